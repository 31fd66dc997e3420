import type { ItemAddress } from "../../../shared/model/item.ts";

/**
 * A row of the history is one number, which says what it shows and sorts in the order shown. A session of
 * 50,000 loops is then laid out without making an object for each row.
 */
export type RowKey = number;

export type Row =
  | { kind: "heading" | "steps" | "ending" | "context-start"; loop: number }
  | { kind: "item"; loop: number; item: number };

const SLOTS_PER_LOOP = 2 ** 30;
// Each item has a slot of its own, one before it for the context's start and one after it for the steps.
const SLOTS_PER_ITEM = 3;
const FIRST_ITEM_SLOT = 3;

export const headingKey = (loop: number): RowKey => (loop + 1) * SLOTS_PER_LOOP;
export const endingKey = (loop: number): RowKey => headingKey(loop + 1) - 1;
export const itemKey = (loop: number, item: number): RowKey =>
  headingKey(loop) + FIRST_ITEM_SLOT + item * SLOTS_PER_ITEM;
export const contextStartKey = ({ loop, item }: ItemAddress): RowKey => itemKey(loop, item) - 1;
/** `afterItem` is -1 for steps that no prompt comes before. */
export const stepsKey = (loop: number, afterItem: number): RowKey => itemKey(loop, afterItem) + 1;

export function rowOf(key: RowKey): Row {
  const loop = Math.floor(key / SLOTS_PER_LOOP) - 1;
  const slot = key - headingKey(loop);
  if (slot === 0) return { kind: "heading", loop };
  if (slot === SLOTS_PER_LOOP - 1) return { kind: "ending", loop };
  const place = slot % SLOTS_PER_ITEM;
  if (place === 0) return { kind: "item", loop, item: (slot - FIRST_ITEM_SLOT) / SLOTS_PER_ITEM };
  return { kind: place === 1 ? "steps" : "context-start", loop };
}

/** The position of the row with this key, or else of the nearest one before it. */
export function indexAtOrBefore(rows: RowKey[], key: RowKey): number {
  let [low, high] = [0, rows.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((rows[middle] ?? Infinity) <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}
