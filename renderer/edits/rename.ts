import { create } from "zustand";
import { excerpt } from "../../shared/text/excerpt.ts";
import { focusPane } from "../app/pane-focus.ts";
import { call } from "../ipc/client.ts";
import { useCatalog } from "../store/catalog.ts";
import { useSelection } from "../store/selection.ts";
import { currentArrangement } from "../tree/tree-state.ts";
import { confirmEdit } from "./undo.ts";

/** The session whose title is being edited. */
export const useRenaming = create<{ key: string | null }>(() => ({ key: null }));

let opener: Element | null = null;

useSelection.subscribe(({ selection }) => {
  if (selection?.key !== useRenaming.getState().key) useRenaming.setState({ key: null });
});

// Otherwise the field would open again, and take the keyboard, if the session's file came back.
useCatalog.subscribe(({ sessions }) => {
  const { key } = useRenaming.getState();
  if (key !== null && !sessions.has(key)) useRenaming.setState({ key: null });
});

export function startRenaming(key: string): void {
  if (!document.activeElement?.closest(".rename-field")) opener = document.activeElement;
  useRenaming.setState({ key });
}

export function stopRenaming({ restoreFocus }: { restoreFocus: boolean }): void {
  useRenaming.setState({ key: null });
  if (!restoreFocus) return;
  // The field takes the place of the header's buttons, so one of those is gone.
  if (opener instanceof HTMLElement && opener.isConnected) opener.focus();
  else focusPane("centre");
}

export async function saveTitle(key: string, title: string): Promise<void> {
  const outcome = await call("rename", { key, title });
  confirmEdit(key, { text: `Renamed to “${excerpt(outcome.title, 60)}”`, detail: outcome.note });
}

/** The next one down the tree, starting again from the top. Sub-agents are passed over. */
export function nextUntitledKey(after: string): string | undefined {
  const sessions = currentArrangement().groups.flatMap((group) => group.sessions);
  const index = sessions.findIndex((session) => session.key === after);
  const others = [...sessions.slice(index + 1), ...sessions.slice(0, Math.max(0, index))];
  return others.find((session) => session.title === null && !session.keptCopy)?.key;
}
