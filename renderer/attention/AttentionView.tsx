import "./attention-view.css";
import { BellOff, BellRing, CheckCheck, ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { openSessionMenu } from "../session/session-menu.ts";
import { CARD_HEIGHT_PX } from "../session/SessionCard.tsx";
import { useCatalog } from "../store/catalog.ts";
import { type Selection, select, useSelection } from "../store/selection.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { type MenuAnchor, openMenu } from "../ui/menus.ts";
import { toggled } from "../ui/toggled.ts";
import type { TreeRow } from "../ui/tree-keys.ts";
import { LINE_HEIGHT_PX } from "../ui/use-drawn-rows.ts";
import { VirtualTree } from "../ui/VirtualTree.tsx";
import { type Entry, type EntryGroup, groupEntries, isSelected } from "./entries.ts";
import { EntryCard } from "./EntryCard.tsx";
import { type Scope, SCOPES, setDismissed, useStops } from "./stops.ts";

type Row = TreeRow & { group: EntryGroup; entry?: Entry };

const EMPTY_TITLES: Record<Scope, string> = {
  open: "Nothing needs attention",
  cancelled: "No loop was cancelled",
  dismissed: "Nothing is dismissed",
};

export function AttentionView(): ReactNode {
  const { stops, scope } = useStops();
  const waiting = useCatalog((state) => state.waiting);
  const selection = useSelection((state) => state.selection);
  const [folded, setFolded] = useState<string[]>([]);
  const [onHeading, setOnHeading] = useState<{ heading: string; selection: Selection | null }>();
  const rows = useMemo(
    () => listRows(groupEntries(stops[scope], scope === "open" ? waiting : []), folded),
    [stops, scope, waiting, folded],
  );
  const cursor = rows.findIndex(({ group, entry }) =>
    onHeading?.selection === selection
      ? group.heading === onHeading.heading
      : entry && isSelected(entry, selection),
  );
  const verb = scope === "dismissed" ? "Restore" : "Dismiss";

  const toggle = ({ group }: Row): void => setFolded(toggled(folded, group.heading));

  function move({ group, entry }: Row): void {
    if (entry) select({ key: entry.key, loop: entry.loop });
    else setOnHeading({ heading: group.heading, selection });
  }

  function showMenu(row: Row, anchor: MenuAnchor): void {
    const session = row.entry && useCatalog.getState().sessions.get(row.entry.key);
    if (session) return openSessionMenu(session, anchor, [{ command: "dismiss-stop", label: verb }]);
    const all = row.group.entries.flatMap((entry) => entry.stop ?? []);
    const entries = [
      { label: `${verb} All ${all.length}`, run: () => setDismissed(all, scope !== "dismissed") },
    ];
    if (all.length > 0) openMenu("Group actions", anchor, [{ entries }]);
  }

  return (
    <>
      <div className="sidebar-tools">
        <div className="chips" role="group" aria-label="Show">
          {(Object.keys(SCOPES) as Scope[]).map((one) => (
            <Chip key={one} pressed={one === scope} onClick={() => useStops.setState({ scope: one })}>
              {SCOPES[one]}{" "}
              <span className="muted">{stops[one].length + (one === "open" ? waiting.length : 0)}</span>
            </Chip>
          ))}
        </div>
      </div>
      {rows.length === 0 ? (
        <EmptyState icon={CheckCheck} title={EMPTY_TITLES[scope]}>
          {scope === "open" &&
            "Loops that fail or are cut off show up here, as do sessions that wait for you."}
        </EmptyState>
      ) : (
        <>
          <VirtualTree
            label="Needs attention"
            rows={rows}
            idOf={({ group, entry }) => entry?.id ?? group.heading}
            heightOf={({ entry }) => (entry ? CARD_HEIGHT_PX : LINE_HEIGHT_PX)}
            cursor={cursor}
            onMove={move}
            onToggle={toggle}
            onMenu={showMenu}
          >
            {drawRow}
          </VirtualTree>
          <div className="attention-actions">
            <Button
              icon={scope === "dismissed" ? BellRing : BellOff}
              command="dismiss-stop"
              disabled={!rows[cursor]?.entry?.stop}
            >
              {verb}
            </Button>
            <IconButton icon={ChevronUp} label="Previous" command="previous-stop" />
            <IconButton icon={ChevronDown} label="Next" command="next-stop" />
          </div>
        </>
      )}
    </>
  );
}

function listRows(groups: EntryGroup[], folded: string[]): Row[] {
  return groups.flatMap((group, index): Row[] => {
    const expanded = !folded.includes(group.heading);
    const entries = expanded ? group.entries : [];
    return [
      { group, level: 1, position: index + 1, siblings: groups.length, expanded },
      ...entries.map((entry, at) => ({ group, entry, level: 2, position: at + 1, siblings: entries.length })),
    ];
  });
}

function drawRow({ group, entry }: Row): ReactNode {
  if (entry) return <EntryCard entry={entry} />;
  return (
    <span className="tree-heading">
      <span className="truncate">{group.heading}</span>
      <span className="tree-count">{group.entries.length}</span>
    </span>
  );
}
