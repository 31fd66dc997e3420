import { type RefObject, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { RowKey } from "./layout/row-key.ts";
import { type CurrentMatch, currentMatchFinder, drawnMatches } from "./row-matches.ts";
import { type Destination, gapOf, keyOf, rowElements } from "./scroll-anchor.ts";
import type { VirtualRows } from "./use-virtual-rows.ts";

/** The current match is in the `revealed` row: the one with this number, or else the one that fits best. */
type Marks = { words?: string[]; revealed?: RowKey; number?: number };
type Following = {
  destination: Destination;
  hold: VirtualRows["hold"];
  /** Hears how many matches the revealed row shows. */
  onCount?: (row: RowKey, count: number) => void;
};

/**
 * Marks the matches, and follows the current one, which can lie far down a tall row, until the reader takes over.
 * Gives the scroller's handlers that notice this.
 */
export function useMatches(
  scrollerRef: RefObject<HTMLElement | null>,
  marks: Marks,
  { destination, hold, onCount }: Following,
): Record<"onKeyDownCapture" | "onWheel" | "onPointerDown", () => void> {
  const takenOver = useRef<Destination>(undefined);
  useHighlights(scrollerRef, marks, (row, element, { current, count }) => {
    const scroller = scrollerRef.current;
    if (
      !scroller ||
      destination.row !== row ||
      destination.align !== "middle" ||
      takenOver.current === destination
    )
      return;
    // An item that has not loaded whole may have more.
    if (!element.querySelector("[data-clipped]")) onCount?.(row, count);
    if (!(current instanceof Range)) return current.draw();
    scrollBoxesTo(current, element);
    // The match can also move up, as when an edit's two texts are replaced by their diff.
    const heightPx = scroller.clientHeight;
    hold(row, Math.round(Math.min(heightPx / 3, heightPx / 2 - gapOf(element, current))));
  });
  const takeOver = (): void => void (takenOver.current = destination);
  return { onKeyDownCapture: takeOver, onWheel: takeOver, onPointerDown: takeOver };
}

/** Scrolls the boxes between a match and its row: a long text, or lines and tables too wide to wrap. */
function scrollBoxesTo(match: Range, row: HTMLElement): void {
  for (let box = match.startContainer.parentElement; box && box !== row; box = box.parentElement) {
    if (box.matches(".output-scroller")) box.scrollTop += gapOf(box, match) - box.clientHeight / 3;
    if (!box.matches(".numbered, table")) continue;
    const [outer, inner] = [box.getBoundingClientRect(), match.getBoundingClientRect()];
    const gutterPx = box.querySelector(".numbered-gutter")?.clientWidth ?? 0;
    if (inner.left < outer.left + gutterPx || inner.right > outer.right)
      box.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}

/** Highlights belong to the document, so two panes share them and each takes out only its own ranges. */
function highlightNamed(name: string): Highlight {
  const highlight = CSS.highlights.get(name) ?? new Highlight();
  CSS.highlights.set(name, highlight);
  return highlight;
}

/**
 * Marks the search words in whatever is drawn. CSS highlights leave the elements alone, so a match can
 * run across the spans of coloured code. `onMatch` hears of the current match, which is in the revealed item.
 */
function useHighlights(
  scrollerRef: RefObject<HTMLElement | null>,
  { words, revealed, number }: Marks,
  onMatch: (row: RowKey, element: HTMLElement, match: CurrentMatch) => void,
): void {
  const report = useEffectEvent(onMatch);

  useLayoutEffect(() => {
    const scroller = scrollerRef.current;
    const terms = words?.filter(Boolean) ?? [];
    if (!scroller || terms.length === 0) return undefined;
    // A search also finds Markdown as it is written, of which the marks are not drawn.
    const unmarked = terms.map((term) => term.replace(/[*_~`]/g, "").trim() || term);
    const [exactIn, unmarkedIn] = [currentMatchFinder(terms, number), currentMatchFinder(unmarked, number)];
    const [others, currents] = [highlightNamed("history-match"), highlightNamed("history-current-match")];
    currents.priority = 1;
    const marked: Range[] = [];
    const unmark = (): void => {
      for (const match of marked.splice(0)) if (!others.delete(match)) currents.delete(match);
    };
    const add = (highlight: Highlight, match: Range): void => {
      highlight.add(match);
      marked.push(match);
    };
    const mark = (): void => {
      unmark();
      for (const element of rowElements(scroller)) {
        for (const match of drawnMatches(element, terms)) add(others, match);
        if (keyOf(element) !== revealed) continue;
        const match = exactIn(element) ?? unmarkedIn(element);
        if (match?.current instanceof Range) add(currents, match.current);
        if (match) report(revealed, element, match);
      }
    };
    const observer = new MutationObserver(mark);
    observer.observe(scroller, {
      childList: true,
      characterData: true,
      subtree: true,
      attributeFilter: ["data-clipped"],
    });
    mark();
    return () => {
      observer.disconnect();
      unmark();
    };
  }, [scrollerRef, words, revealed, number]);
}
