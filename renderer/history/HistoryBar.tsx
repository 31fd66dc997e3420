import { Bell, Brain, ChevronsDownUp, ChevronsUpDown, OctagonAlert, Search, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { useHiddenKinds } from "./hidden-kinds.ts";

const TOGGLES = [
  { kind: "thinking", label: "Thinking", icon: Brain },
  { kind: "tools", label: "Tools", icon: Wrench },
  { kind: "notices", label: "Notices", icon: Bell },
] as const;

export function HistoryBar(): ReactNode {
  const hidden = useHiddenKinds((state) => state.hidden);
  return (
    <div className="history-bar" role="group" aria-label="History view">
      {TOGGLES.map(({ kind, label, icon }) => (
        <Button
          key={kind}
          variant="quiet"
          className="history-filter"
          icon={icon}
          command={`toggle-${kind}`}
          title={`${hidden.includes(kind) ? "Show" : "Hide"} ${kind}`}
          aria-pressed={!hidden.includes(kind)}
        >
          {label}
        </Button>
      ))}
      <span className="history-bar-gap" />
      <IconButton icon={OctagonAlert} label="Previous error" command="previous-error" />
      <IconButton icon={ChevronsUpDown} label="Unfold all loops" command="unfold-all" />
      <IconButton icon={ChevronsDownUp} label="Fold all loops" command="fold-all" />
      <IconButton icon={Search} label="Find in session" command="find" />
    </div>
  );
}
