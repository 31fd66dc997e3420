export type Rows<Row> = { rows: Row[]; idOf: (row: Row) => string; heightOf: (row: Row) => number };

/**
 * How far the rows between two heights have moved. It goes by the first that stayed or moved with its
 * neighbour, since one that moves alone, as a session does when it wakes, should not take the reader along.
 */
export function shiftOf<Row>(
  before: Row[],
  { rows, idOf, heightOf }: Rows<Row>,
  topPx: number,
  bottomPx: number,
): number {
  const startsOf = (list: Row[], fromPx: number, toPx: number): Map<string, number> => {
    const starts = new Map<string, number>();
    let start = 0;
    for (const row of list) {
      if (start >= toPx) break;
      const end = start + heightOf(row);
      if (end > fromPx) starts.set(idOf(row), start);
      start = end;
    }
    return starts;
  };
  const inView = [...startsOf(before, topPx, bottomPx)];
  const shiftAmong = (starts: Map<string, number>): number | undefined =>
    inView
      .flatMap(([id, wasAt]) => (starts.has(id) ? (starts.get(id) ?? 0) - wasAt : []))
      .find((shift, index, shifts) => shift === 0 || shift === shifts[index + 1]);
  // Mostly they are still in view, and thousands of others need not be named.
  return shiftAmong(startsOf(rows, topPx, bottomPx)) ?? shiftAmong(startsOf(rows, 0, Infinity)) ?? 0;
}
