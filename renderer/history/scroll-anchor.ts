import type { KeyboardEvent } from "react";
import type { RowKey } from "./layout/row-key.ts";

/** Closer to the end than this counts as being there. */
const END_MARGIN_PX = 4;
const PLACEHOLDERS = ".history-placeholder, .change[aria-busy=true]";

/** `gapPx` is the distance from the top of the view to the top of the row. */
export type Anchor = "end" | { row: RowKey; gapPx: number };

export const START: Anchor = { row: 0, gapPx: 0 };

/** Where to scroll. Each request is a new object. A number is the row's gap, as an anchor has it. */
export type Destination = { row: RowKey | "end"; align: "top" | "middle" | "nearest" | number };

export function destinationOf(anchor: Anchor): Destination {
  return anchor === "end" ? { row: "end", align: "top" } : { row: anchor.row, align: anchor.gapPx };
}

/** The browser would glide there, and stop at the first row whose height was guessed wrong. */
export function jumpOnHomeOrEnd(event: KeyboardEvent, goTo: (destination: Destination) => void): void {
  // A scroller inside this one has taken the key.
  if (event.defaultPrevented || (event.key !== "Home" && event.key !== "End")) return;
  event.preventDefault();
  goTo(destinationOf(event.key === "End" ? "end" : START));
}

/** A scroller's own rows, and not those of a scroller inside one of them. */
export function rowElements(scroller: HTMLElement): HTMLElement[] {
  return [...scroller.querySelectorAll<HTMLElement>(":scope > * > [data-index]")];
}

export function rowElement(scroller: HTMLElement, row: RowKey): HTMLElement | undefined {
  return rowElements(scroller).find((element) => keyOf(element) === row);
}

/** The pieces of a long text have no key but their position. */
export function keyOf({ dataset }: HTMLElement): RowKey {
  return Number(dataset.row ?? dataset.index);
}

export function gapOf(scroller: HTMLElement, element: Element | Range): number {
  return element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
}

export function isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight < END_MARGIN_PX;
}

/** Whether this row is drawn, and all that are drawn have their content. */
export function isLoadedUpTo(scroller: HTMLElement, row: RowKey): boolean {
  return rowElement(scroller, row) !== undefined && !scroller.querySelector(PLACEHOLDERS);
}

export function isInView(scroller: HTMLElement, element: Element): boolean {
  const gap = gapOf(scroller, element);
  return gap < scroller.clientHeight && gap + element.clientHeight > 0;
}

/** What the reader is looking at: the first row that was in view before this scroll, and has its content. */
export function anchorInView(
  scroller: HTMLElement,
  scrolledPx: number,
  former: Anchor,
): Exclude<Anchor, "end"> | undefined {
  const inView = rowElements(scroller).filter((element) => isInView(scroller, element));
  const wasRead = (row: HTMLElement): boolean =>
    gapOf(scroller, row) + row.offsetHeight + scrolledPx > 0 && !row.querySelector(PLACEHOLDERS);
  const element = inView.find(wasRead) ?? inView[0];
  if (!element) return undefined;
  const gapPx = gapOf(scroller, element) - driftOf(scroller, scrolledPx, former);
  return { row: keyOf(element), gapPx };
}

/** How far the rows have moved besides the scroll: the virtualizer can redraw before the scroll event comes. */
function driftOf(scroller: HTMLElement, scrolledPx: number, former: Anchor): number {
  if (former === "end") return 0;
  const element = rowElement(scroller, former.row);
  return element ? gapOf(scroller, element) - (former.gapPx - scrolledPx) : 0;
}
