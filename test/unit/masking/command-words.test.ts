import { expect, test } from "vitest";
import { findInCommandWords } from "../../../electron/masking/command-words.ts";

test("a password that a list of words repeats is found once in each place", () => {
  const json = JSON.stringify({ args: Array.from({ length: 3 }, () => "--password=Zq9maple77") }, null, 2);
  expect(findInCommandWords(json).map(({ start, end }) => json.slice(start, end))).toEqual(
    Array.from({ length: 3 }, () => "Zq9maple77"),
  );
});
