import { ITEM_LETTERS, PREAMBLE } from "../../../shared/model/item.ts";
import type { LoopShape } from "../../../shared/model/loop.ts";
import type { SessionDetail } from "../../../shared/model/session.ts";
import { contextStartKey, endingKey, headingKey, itemKey, type RowKey, stepsKey } from "./row-key.ts";

const { prompt, reply, tool, failedTool, compaction, unreadable } = ITEM_LETTERS;

export type Shape = Pick<SessionDetail, "preambleLetters" | "loops" | "contextStart">;

export type Folds = {
  /** Whether every loop is open; undefined leaves that to its status. */
  all?: boolean;
  /** The reader's choices, which win. */
  loops: ReadonlyMap<number, boolean>;
};

export type View = {
  folds: Folds;
  hiddenLetters: string;
  /** Shown whatever its letter, because the reader asked for this very item. */
  revealed?: RowKey;
};

export function lettersOf(shape: Shape, loop: number): string {
  return loop === PREAMBLE ? shape.preambleLetters : (shape.loops[loop]?.letters ?? "");
}

export function isLoopOpen(folds: Folds, index: number, loop: LoopShape): boolean {
  return folds.loops.get(index) ?? folds.all ?? loop.status !== "completed";
}

/** Where a loop's final answer starts: its replies after the last call or prompt. */
export function answerStart(letters: string): number {
  let start = letters.length;
  for (; start > 0; start--) {
    const before = letters[start - 1];
    if (before === tool || before === failedTool || before === prompt) break;
  }
  return start;
}

/** Where a loop's ending is told: before any compactions that were added after it had stopped. */
export function endingAt({ letters, status }: LoopShape): number {
  let at = letters.length;
  while (status !== "running" && letters[at - 1] === compaction) at--;
  return at;
}

/** A step is what folding a loop hides. */
export function isStep(letters: string, item: number, answerAt = answerStart(letters)): boolean {
  const letter = letters[item];
  if (letter === reply) return item < answerAt;
  return letter !== prompt && letter !== compaction && letter !== unreadable;
}

/** Every row of the history, in order. */
export function layOut(shape: Shape, { folds, hiddenLetters, revealed }: View): RowKey[] {
  const rows: RowKey[] = [];
  const { contextStart } = shape;

  const addItems = (loop: number, letters: string, isOpen: boolean, evidence?: number, endsAt = -1): void => {
    const answerAt = answerStart(letters);
    const contextAt = contextStart?.loop === loop ? contextStart.item : -1;
    // The line that folds the steps goes below the opening prompt, and stays there when they are open.
    const stepsAfter = loop !== PREAMBLE && hasSteps(letters, answerAt) ? letters.indexOf(prompt) : undefined;
    if (stepsAfter === -1) rows.push(stepsKey(loop, -1));
    for (let item = 0; item < letters.length; item++) {
      const key = itemKey(loop, item);
      if (item === endsAt) rows.push(endingKey(loop, item));
      if (item === contextAt) rows.push(contextStartKey({ loop, item }));
      const passes = key === revealed || item === evidence || !hiddenLetters.includes(letters.charAt(item));
      if (passes && (isOpen || !isStep(letters, item, answerAt))) rows.push(key);
      if (item === stepsAfter) rows.push(stepsKey(loop, item));
    }
    if (endsAt === letters.length) rows.push(endingKey(loop, endsAt));
    if (contextAt >= letters.length) rows.push(contextStartKey({ loop, item: contextAt }));
  };

  addItems(PREAMBLE, shape.preambleLetters, true);
  shape.loops.forEach((loop, index) => {
    rows.push(headingKey(index));
    const endsAt = loop.status === "completed" ? undefined : endingAt(loop);
    addItems(index, loop.letters, isLoopOpen(folds, index, loop), loop.evidence, endsAt);
  });
  return rows;
}

export function hasSteps(letters: string, answerAt = answerStart(letters)): boolean {
  for (let item = 0; item < letters.length; item++) if (isStep(letters, item, answerAt)) return true;
  return false;
}
