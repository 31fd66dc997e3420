import { KEYBOARD_TARGETS } from "../app/pane-focus.ts";

/** A row's ref. Scrolling the focused row away must not drop the keyboard out of its list. */
export function handFocusBack(row: HTMLElement | null): () => void {
  return () => {
    if (row?.contains(document.activeElement))
      row.closest<HTMLElement>(KEYBOARD_TARGETS)?.focus({ preventScroll: true });
  };
}
