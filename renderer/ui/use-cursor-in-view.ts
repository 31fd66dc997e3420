import type { Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef } from "react";

type DrawnRow = { id: string; start: number; size: number };

/**
 * Scrolls to a row when it becomes the current one, and holds it still on the screen while rows above it
 * come and go. `coveredPx` at the top are hidden behind a heading.
 */
export function useCursorInView(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  drawn: DrawnRow[],
  currentId: string | undefined,
  coveredPx: number,
): void {
  const last = useRef<{ drawn: DrawnRow[]; currentId?: string }>({ drawn: [] });
  useLayoutEffect(() => {
    const before = last.current;
    last.current = { drawn, currentId };
    const scroller = virtualizer.scrollElement;
    const row = drawn.find(({ id }) => id === currentId);
    const wasAt = before.drawn.find(({ id }) => id === currentId)?.start;
    const isNew = currentId !== before.currentId;
    if (!scroller || !row || (!isNew && wasAt === row.start)) return;

    const height = scroller.clientHeight;
    // A list that has shrunk has already pulled its scroll position in; the virtualiser still has the old one.
    let top = wasAt === row.start ? scroller.scrollTop : (virtualizer.scrollOffset ?? 0);
    const wasVisible = wasAt !== undefined && wasAt + row.size > top && wasAt < top + height;
    if (!isNew && !wasVisible) return;
    // At the very top, new rows are what the person wants to see.
    if (wasVisible && top > 0) top += row.start - wasAt;
    scroller.scrollTo({ top: Math.min(row.start - coveredPx, Math.max(top, row.start + row.size - height)) });
  });
}
