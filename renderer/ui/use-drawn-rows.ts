import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback } from "react";
import type { Rows } from "./rows-shift.ts";
import type { TreeRow } from "./tree-keys.ts";
import { type ListPlace, type RowQuery, useSteadyRows } from "./use-steady-rows.ts";

export const LINE_HEIGHT_PX = 28;

export type RowSource<Row> = Rows<Row> & {
  /** The index of the current row, or -1. */
  cursor: number;
  /** Differs whenever the person asks for a row or for other rows. Without it, every move of the cursor is theirs. */
  wish?: unknown;
  query?: RowQuery;
  place: ListPlace<Row>;
};

type DrawnRow<Row> = { row: Row; id: string; index: number; start: number; size: number; sticks: boolean };

/** The rows in view, the heading that sticks above them, and the current row, which ARIA has to point at. */
export function useDrawnRows<Row extends TreeRow>(
  scroller: RefObject<HTMLDivElement | null>,
  { rows, idOf, heightOf, cursor, wish, query, place }: RowSource<Row>,
): { drawn: DrawnRow<Row>[]; heightPx: number } {
  const rangeExtractor = useCallback(
    (range: Range) => {
      const wanted = new Set([headingAbove(rows, range.startIndex), cursor, ...defaultRangeExtractor(range)]);
      return [...wanted].filter((index) => index >= 0).sort((a, b) => a - b);
    },
    [rows, cursor],
  );
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index] ? heightOf(rows[index]) : 0),
    // A new function is how the virtualiser learns that the heights have changed.
    // oxlint-disable-next-line react/exhaustive-deps
    getItemKey: useCallback((index: number) => index, [rows]),
    rangeExtractor,
    initialOffset: place.topPx,
    overscan: 4,
    paddingEnd: 8,
    useFlushSync: false,
  });

  const items = virtualizer.getVirtualItems();
  const stuck = headingAbove(rows, virtualizer.range?.startIndex ?? 0);
  const drawn = items.flatMap(({ index, start, size }) => {
    const row = rows[index];
    return row ? { row, id: idOf(row), index, start, size, sticks: index === stuck } : [];
  });
  const current = rows[cursor];
  const currentId = current && idOf(current);
  useSteadyRows(
    virtualizer,
    { rows, idOf, heightOf, place, query },
    drawn,
    currentId,
    current?.level === 1 ? 0 : LINE_HEIGHT_PX,
    wish ?? currentId,
  );
  return { drawn, heightPx: virtualizer.getTotalSize() };
}

function headingAbove(rows: TreeRow[], from: number): number {
  let index = from;
  while (index > 0 && rows[index]?.level !== 1) index--;
  return index;
}
