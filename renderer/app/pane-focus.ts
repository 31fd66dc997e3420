/** Of two reading panes, `centre` is the one that commands act on. */
type Pane = "sidebar" | "centre" | "other" | "inspector";

const KEYBOARD_TARGETS = "[data-pane-focus], [role=log]";

function focusIn(pane: HTMLElement | null | undefined): void {
  (pane?.querySelector<HTMLElement>(KEYBOARD_TARGETS) ?? pane)?.focus();
}

/** Focuses the list or log that is the point of a pane. */
export function focusPane(name: Pane): void {
  focusIn(document.querySelector<HTMLElement>(`[data-pane=${name}]`));
}

export function focusNextPane(): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")];
  const current = panes.findIndex((pane) => pane.contains(document.activeElement));
  focusIn(panes[(current + 1) % panes.length]);
}

/** Takes the focus if it was lost with the pane's former contents, waits for the new ones, or was left on the other side. */
export function reclaimFocus(name: Pane): void {
  if (document.activeElement?.matches(`body, [data-pane=${name}], [data-pane=other], [data-pane=other] *`))
    focusPane(name);
}

/** The ref of a row that scrolls away, or a button that goes once pressed. The keyboard stays in its list or page. */
export function handFocusBack(element: HTMLElement | null): () => void {
  return () => {
    if (element?.contains(document.activeElement))
      element.closest<HTMLElement>(KEYBOARD_TARGETS)?.focus({ preventScroll: true });
  };
}
