import { type RefObject, useEffect, useEffectEvent } from "react";
import { patternOf } from "../../shared/search/matcher.ts";
import type { RowKey } from "./layout/row-key.ts";
import { useReading } from "./reading.ts";
import { rowElements } from "./scroll-anchor.ts";

const MAX_MARKS_PER_ROW = 200;

/**
 * Marks the search words in whatever is drawn. CSS highlights leave the elements alone, so a match can
 * run across the spans of coloured code. `onMatch` hears of the first match in the revealed item.
 */
export function useHighlights(
  scrollerRef: RefObject<HTMLElement | null>,
  onMatch: (row: RowKey, element: HTMLElement, match: Range) => void,
): void {
  const words = useReading((state) => state.words);
  const revealed = useReading((state) => state.revealed);
  const report = useEffectEvent(onMatch);

  useEffect(() => {
    const scroller = scrollerRef.current;
    const terms = words.filter(Boolean);
    if (!scroller || terms.length === 0) return undefined;
    const pattern = patternOf(terms, "g");
    const mark = (): void => {
      const [others, current] = [new Highlight(), new Highlight()];
      for (const element of rowElements(scroller)) {
        const row = Number(element.dataset.row);
        const matches = matchesIn(element, pattern);
        for (const match of matches) (row === revealed ? current : others).add(match);
        if (row === revealed && matches[0]) report(row, element, matches[0]);
      }
      CSS.highlights.set("history-match", others).set("history-current-match", current);
    };
    mark();
    const observer = new MutationObserver(mark);
    observer.observe(scroller, { childList: true, characterData: true, subtree: true });
    return () => {
      observer.disconnect();
      CSS.highlights.delete("history-match");
      CSS.highlights.delete("history-current-match");
    };
  }, [scrollerRef, words, revealed]);
}

function matchesIn(element: HTMLElement, pattern: RegExp): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    pieces.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.nodeValue;
  }
  const matches = text.matchAll(pattern).take(MAX_MARKS_PER_ROW);
  return Array.from(matches, ({ index, 0: found }) => {
    const end = index + found.length;
    const first = pieces.findLast((piece) => piece.start <= index);
    const last = pieces.findLast((piece) => piece.start < end);
    const range = new Range();
    if (first) range.setStart(first.node, index - first.start);
    if (last) range.setEnd(last.node, end - last.start);
    return range;
  });
}
