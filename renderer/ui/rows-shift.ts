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
  const inView = new Map<string, { wasAt: number; shift?: number }>();
  let start = 0;
  for (const row of before) {
    if (start >= bottomPx) break;
    if (start + heightOf(row) > topPx) inView.set(idOf(row), { wasAt: start });
    start += heightOf(row);
  }
  start = 0;
  for (const row of rows) {
    const seen = inView.get(idOf(row));
    if (seen) seen.shift = start - seen.wasAt;
    start += heightOf(row);
  }
  const shifts = [...inView.values()].flatMap(({ shift }) => shift ?? []);
  return shifts.find((shift, index) => shift === 0 || shift === shifts[index + 1]) ?? 0;
}
