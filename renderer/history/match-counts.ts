import type { RowKey } from "./layout/row-key.ts";

/** A row, and a match's number in that row. */
export type MatchPlace = { row: RowKey; match: number };

/** How many matches each row has, in the order of the rows. */
export type RowCounts = (readonly [RowKey, number])[];

/** The first of these rows from the reader's place on, or else the last before it. */
export function nearestRow(rows: RowKey[], readerPlace: RowKey): RowKey | undefined {
  return rows.find((row) => row >= readerPlace) ?? rows.at(-1);
}

/** Moves by this many matches, round the ends. */
export function stepAmong(
  counts: RowCounts,
  from: MatchPlace | undefined,
  by: number,
): { position: { at: number; total: number }; place?: MatchPlace } {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const at = total && (positionOf(counts, from) + by + total) % total;
  return { position: { at, total }, place: matchAt(counts, at) };
}

function positionOf(counts: RowCounts, at: MatchPlace | undefined): number {
  if (!at) return 0;
  return counts.reduce(
    (sum, [row, count]) => sum + (row < at.row ? count : row === at.row ? Math.min(at.match, count - 1) : 0),
    0,
  );
}

function matchAt(counts: RowCounts, position: number): MatchPlace | undefined {
  let match = position;
  for (const [row, count] of counts) {
    if (match < count) return { row, match };
    match -= count;
  }
  return undefined;
}
