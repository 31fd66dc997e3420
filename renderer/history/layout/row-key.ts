import { lastAtMost } from "../../../shared/last-at-most.ts";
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
// Each item has a slot of its own, and after it one for each row that can come before the next item.
const BETWEEN_ITEMS = ["steps", "ending", "context-start"] as const;
const SLOTS_PER_ITEM = 1 + BETWEEN_ITEMS.length;
const FIRST_ITEM_SLOT = SLOTS_PER_ITEM;

export const headingKey = (loop: number): RowKey => (loop + 1) * SLOTS_PER_LOOP;
export const itemKey = (loop: number, item: number): RowKey =>
  headingKey(loop) + FIRST_ITEM_SLOT + item * SLOTS_PER_ITEM;
export const endingKey = (loop: number, beforeItem: number): RowKey => itemKey(loop, beforeItem) - 2;
export const contextStartKey = ({ loop, item }: ItemAddress): RowKey => itemKey(loop, item) - 1;
/** `afterItem` is -1 for steps that no prompt comes before. */
export const stepsKey = (loop: number, afterItem: number): RowKey => itemKey(loop, afterItem) + 1;

export function rowOf(key: RowKey): Row {
  const loop = Math.floor(key / SLOTS_PER_LOOP) - 1;
  const slot = key - headingKey(loop);
  if (slot === 0) return { kind: "heading", loop };
  const kind = BETWEEN_ITEMS[(slot % SLOTS_PER_ITEM) - 1];
  return kind ? { kind, loop } : { kind: "item", loop, item: (slot - FIRST_ITEM_SLOT) / SLOTS_PER_ITEM };
}

/** The position of the row with this key, or else of the nearest one before it. */
export function indexAtOrBefore(rows: RowKey[], key: RowKey): number {
  return Math.max(0, lastAtMost(rows, key));
}

/** The first item that can come at or after a place among the rows. */
export function itemFrom(key: number): ItemAddress {
  const loop = Math.floor(key / SLOTS_PER_LOOP) - 1;
  return { loop, item: Math.max(0, Math.ceil((key - itemKey(loop, 0)) / SLOTS_PER_ITEM)) };
}
