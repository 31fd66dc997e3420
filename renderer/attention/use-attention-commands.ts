import { useCommand } from "../commands/registry.ts";
import { useCatalog } from "../store/catalog.ts";
import { showSidebar, useLayout } from "../store/layout.ts";
import { select, useSelection } from "../store/selection.ts";
import { showToast } from "../ui/toasts.ts";
import { type Entry, groupEntries, isSelected } from "./entries.ts";
import { setDismissed, useStops } from "./stops.ts";

export function useAttentionCommands(): void {
  const selection = useSelection((state) => state.selection);
  const stop = useStops(({ stops }) =>
    [stops.open, stops.cancelled, stops.dismissed].flat().find((one) => isSelected(one, selection)),
  );
  useCommand("next-stop", () => step(1));
  useCommand("previous-stop", () => step(-1));
  useCommand(
    "dismiss-stop",
    stop
      ? () => {
          const listed = useLayout.getState().sidebarView === "attention";
          const { entries, index } = place();
          const next = listed && index >= 0 ? (entries[index + 1] ?? entries[index - 1]) : undefined;
          setDismissed([stop], !stop.dismissed);
          if (next) select({ key: next.key, loop: next.loop });
          const action = { label: "Undo", run: () => setDismissed([stop], stop.dismissed) };
          showToast({ topic: "dismissal", text: stop.dismissed ? "Restored" : "Dismissed", action });
        }
      : null,
  );
}

/** The entries in the order shown, and where among them the selection is. */
function place(): { entries: Entry[]; index: number } {
  const { stops, scope } = useStops.getState();
  const waiting = scope === "open" ? useCatalog.getState().waiting : [];
  const entries = groupEntries(stops[scope], waiting).flatMap((group) => group.entries);
  return {
    entries,
    index: entries.findIndex((entry) => isSelected(entry, useSelection.getState().selection)),
  };
}

function step(direction: 1 | -1): void {
  const { entries, index } = place();
  const next = index < 0 ? entries[0] : entries.at((index + direction) % entries.length);
  showSidebar("attention");
  if (next) select({ key: next.key, loop: next.loop });
}
