import { expect, test } from "vitest";
import { shiftOf } from "../../../renderer/ui/rows-shift.ts";

// The rows d, e and f are in view.
test.each([
  ["rows arrive above", "xyabcdefg", 20],
  ["rows go above", "cdefg", -20],
  ["the first row in view leaves for the top", "dabcefg", 0],
  ["the first row in view unfolds", "abcdxyefg", 0],
  ["the order is another", "gfedcbaxyz", 0],
  ["they have all gone", "ab", 0],
])("the reader goes with the rows in view when %s", (_, now, shift) => {
  const source = { rows: now.split(""), idOf: (id: string) => id, heightOf: () => 10 };
  expect(shiftOf("abcdefg".split(""), source, 30, 60)).toBe(shift);
});
