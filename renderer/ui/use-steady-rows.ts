import type { Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import { onReaderInput } from "./reader-input.ts";
import { type Rows, shiftOf } from "./rows-shift.ts";

type DrawnRow = { id: string; start: number; size: number };

/** What the rows were sorted and picked by. The filter is null while none is set. */
export type RowQuery = { order: string; filter: string | null };

/** How a list was last drawn. It outlives the list, which can then come back as it was left. */
export type ListPlace<Row> = {
  topPx: number;
  rows: Row[];
  drawn: DrawnRow[];
  currentId?: string;
  query?: RowQuery;
  /** Where the list stood when a filter was set. */
  unfiltered?: { topPx: number; rows: Row[] };
};

export const newListPlace = <Row>(): ListPlace<Row> => ({ topPx: 0, rows: [], drawn: [] });

/**
 * Scrolls to a row when it becomes the current one. While rows come and go it holds that row still on the
 * screen, or else the rows in view. `coveredPx` at the top are hidden behind a heading. `wish` differs whenever
 * the person asks for something: a row that turns up by itself does not take them from where they are browsing.
 */
export function useSteadyRows<Row>(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  source: Rows<Row> & { place: ListPlace<Row>; query?: RowQuery },
  drawn: DrawnRow[],
  currentId: string | undefined,
  coveredPx: number,
  wish: unknown,
): void {
  const hasBrowsed = useHasBrowsedSince(wish, virtualizer.scrollElement);
  useLayoutEffect(() => {
    const scroller = virtualizer.scrollElement;
    // Nothing is drawn until the list has been measured.
    if (!scroller || drawn.length === 0) return;
    const before = { ...source.place };
    Object.assign(source.place, { rows: source.rows, drawn, currentId, query: source.query });
    const row = drawn.find(({ id }) => id === currentId);
    const wasAt = before.drawn.find(({ id }) => id === currentId)?.start;
    const isNew = currentId !== before.currentId && !hasBrowsed.current;
    if (!isNew && before.rows === source.rows) return;

    const { clientHeight: height, scrollHeight, scrollTop } = scroller;
    // A list that has shrunk has already pulled its scroll position in; the virtualiser still has the old one.
    const isPulledIn = scrollHeight - scrollTop - height < 1;
    let top = isPulledIn ? Math.max(scrollTop, virtualizer.scrollOffset ?? 0) : scrollTop;
    const wasVisible = row && wasAt !== undefined && wasAt + row.size > top && wasAt < top + height;
    const [was, now] = [before.query, source.query];
    if (was && now && was.order !== now.order) {
      Object.assign(source.place, { unfiltered: undefined });
      scroller.scrollTo({ top: 0 });
      return;
    }
    if (was && now && was.filter !== now.filter) {
      if (was.filter === null) Object.assign(source.place, { unfiltered: { topPx: top, rows: before.rows } });
      const left = now.filter === null ? before.unfiltered : undefined;
      // Other rows are read from their start, unless they are back around the current one or as they were left.
      if (wasVisible && source.rows.length >= before.rows.length) top += row.start - wasAt;
      else top = left?.topPx ? left.topPx + shiftOf(left.rows, source, left.topPx, left.topPx + height) : 0;
      scroller.scrollTo({ top });
      return;
    }
    // At the very top, new rows are what the person wants to see.
    if (top > 0 && wasVisible) top += row.start - wasAt;
    else if (top > 0 && before.rows !== source.rows) top += shiftOf(before.rows, source, top, top + height);
    // A row that turns up far away, as after a launch or a search, is shown with what follows it.
    const stepPx = before.currentId === undefined ? 0 : height;
    const isFar = row && (row.start + row.size < top - stepPx || row.start > top + height + stepPx);
    if (isFar && isNew) top = Math.max(0, row.start - Math.round(height / 3));
    if (row && (isNew || (wasVisible && wasAt !== row.start)))
      top = Math.min(row.start - coveredPx, Math.max(top, row.start + row.size - height));
    if (top !== scrollTop) scroller.scrollTo({ top });
  });
  const { place } = source;
  useLayoutEffect(
    () => () => void Object.assign(place, { topPx: virtualizer.scrollOffset ?? 0 }),
    [place, virtualizer],
  );
}

function useHasBrowsedSince(wish: unknown, scroller: HTMLElement | null): RefObject<boolean> {
  const hasBrowsed = useRef(false);
  useLayoutEffect(() => void (hasBrowsed.current = false), [wish]);
  useEffect(
    () => (scroller ? onReaderInput(scroller, () => (hasBrowsed.current = true)) : undefined),
    [scroller],
  );
  return hasBrowsed;
}
