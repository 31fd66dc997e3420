import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chunkStarts } from "../../../renderer/history/content/chunks.ts";
import { nextLandmark } from "../../../renderer/history/layout/landmarks.ts";
import { layOut } from "../../../renderer/history/layout/lay-out.ts";
import { headingKey, itemKey, rowOf } from "../../../renderer/history/layout/row-key.ts";

const SIGNS = { heading: "#", steps: ">", ending: "!", "context-start": "|" };
const loop = (letters, status = "completed", evidence?) => ({ letters, status, evidence });
const shapeOf = (loops, contextStart = null) => ({ preambleLetters: "", loops, contextStart });
const plainView = { folds: { loops: new Map() }, hiddenLetters: "" };

/** The rows as a string: an item by its letter, the others by a sign. */
const drawn = (shape, view = {}) =>
  layOut(shape, { ...plainView, ...view })
    .map(rowOf)
    .map((row) => (row.kind === "item" ? shape.loops[row.loop].letters[row.item] : SIGNS[row.kind]))
    .join("");

test("a finished loop folds to its prompt, its steps and its answer", () => {
  expect(drawn(shapeOf([loop("phrtThrr"), loop("pr")]))).toBe("#p>rr#pr");
});

test("folding hides no compaction, unreadable line or later prompt", () => {
  expect(drawn(shapeOf([loop("ptctXptr")]))).toBe("#p>cXpr");
});

test("a loop that is running or ended badly is open", () => {
  expect(drawn(shapeOf([loop("ptN", "failed"), loop("ht", "running")]))).toBe("#p>tN!#>ht!");
});

test("a compaction that was added after a loop had stopped comes after its ending", () => {
  expect(drawn(shapeOf([loop("pctc", "aborted", 2)], { loop: 0, item: 3 }))).toBe("#p>ct!|c");
});

test("a filter hides neither the evidence nor the item that was asked for", () => {
  const shape = shapeOf([loop("pthtt", "aborted", 4)]);
  expect(drawn(shape, { hiddenLetters: "th" })).toBe("#p>t!");
  expect(drawn(shape, { hiddenLetters: "th", revealed: itemKey(0, 2) })).toBe("#p>ht!");
});

test("the start of the context is marked even inside a fold", () => {
  expect(drawn(shapeOf([loop("pttr")], { loop: 0, item: 2 }))).toBe("#p>|r");
});

test("rows are always in the order of their keys", async () => {
  const letters = fc.string({ unit: fc.constantFrom("p", "r", "h", "t", "T", "c", "n", "X") });
  const loops = fc.array(fc.record({ letters, status: fc.constantFrom("completed", "failed") }));
  await fc.assert(
    fc.property(letters, loops, fc.nat(12), (preambleLetters, loops, item) => {
      const rows = layOut({ preambleLetters, loops, contextStart: { loop: 0, item } }, plainView);
      expect(rows).toEqual([...new Set(rows)].sort((a, b) => a - b));
    }),
  );
});

test("errors are failed calls and the places where loops stopped", () => {
  const shape = shapeOf([loop("ptTr"), loop("pr"), loop("ptt", "aborted", 2)]);
  expect(nextLandmark(shape, "error", headingKey(0), 1)).toBe(itemKey(0, 2));
  expect(nextLandmark(shape, "error", itemKey(0, 2), 1)).toBe(itemKey(2, 2));
  expect(nextLandmark(shape, "error", itemKey(2, 2), -1)).toBe(itemKey(0, 2));
  expect(nextLandmark(shape, "error", itemKey(2, 2), 1)).toBeUndefined();
});

test("long text is cut into small, whole pieces that lose nothing", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "\n", "🚀"), size: "medium" }), (text) => {
      const pieces = chunkStarts(text, { lines: 3, chars: 9 }).map((start, index, all) =>
        text.slice(start, all[index + 1]),
      );
      expect(pieces.join("")).toBe(text);
      expect(pieces.filter((piece) => piece.length > 9 || !piece.isWellFormed())).toEqual([]);
    }),
  );
});
