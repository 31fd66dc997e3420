import { Bell, Brain, ChevronsDownUp, ChevronsUpDown, OctagonAlert, Search, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { useFilters } from "./filters.ts";

const TOGGLES = [
  { filter: "thinking", label: "Thinking", icon: Brain },
  { filter: "tools", label: "Tools", icon: Wrench },
  { filter: "notices", label: "Notices", icon: Bell },
] as const;

export function HistoryBar(): ReactNode {
  const hidden = useFilters((state) => state.hidden);
  return (
    <div className="history-bar" role="group" aria-label="History view">
      {TOGGLES.map(({ filter, label, icon }) => (
        <Button
          key={filter}
          variant="quiet"
          className="history-filter"
          icon={icon}
          command={`toggle-${filter}`}
          title={`${hidden.includes(filter) ? "Show" : "Hide"} ${filter}`}
          aria-pressed={!hidden.includes(filter)}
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
