import { ITEM_LETTERS, PREAMBLE } from "../../../shared/model/item.ts";
import { endingAt, lettersOf, type Shape } from "./lay-out.ts";
import { endingKey, headingKey, itemKey, type RowKey, rowOf } from "./row-key.ts";

export type Landmark = "loop" | "prompt" | "error";

const ERROR_LETTERS: string[] = [ITEM_LETTERS.failedTool, ITEM_LETTERS.errorNotice, ITEM_LETTERS.unreadable];

/** The nearest landmark in a direction, whether or not it is folded or hidden. */
export function nextLandmark(shape: Shape, kind: Landmark, from: RowKey, step: 1 | -1): RowKey | undefined {
  for (let loop = rowOf(from).loop; loop >= PREAMBLE && loop < shape.loops.length; loop += step) {
    const keys = landmarksIn(shape, kind, loop);
    const found = step === 1 ? keys.find((key) => key > from) : keys.findLast((key) => key < from);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Where a loop is entered: at the place where it stopped, if it ended badly. */
export function entryOf(shape: Shape, loop: number): RowKey {
  return stopOf(shape, loop) ?? headingKey(loop);
}

function stopOf(shape: Shape, index: number): RowKey | undefined {
  const loop = shape.loops[index];
  if (!loop || loop.status === "completed" || loop.status === "running") return undefined;
  return loop.evidence === undefined ? endingKey(index, endingAt(loop)) : itemKey(index, loop.evidence);
}

function landmarksIn(shape: Shape, kind: Landmark, loop: number): RowKey[] {
  if (kind === "loop") return loop === PREAMBLE ? [] : [headingKey(loop)];
  const wanted: string[] = kind === "prompt" ? [ITEM_LETTERS.prompt] : ERROR_LETTERS;
  const letters = lettersOf(shape, loop);
  const keys: RowKey[] = [];
  for (let item = 0; item < letters.length; item++)
    if (wanted.includes(letters.charAt(item))) keys.push(itemKey(loop, item));
  const stop = kind === "error" ? stopOf(shape, loop) : undefined;
  return stop === undefined ? keys : [...keys, stop].sort((a, b) => a - b);
}
