import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../../shared/text/parse-markdown.ts";

const PIECES = [
  ..."a1 \n-:|~*_`[]^>#.".split(""),
  "\n\n",
  "- ",
  "[x] ",
  "www",
  ".a.bc",
  "http",
  "://",
  "a@b.cd",
  "&#64;",
  "\\",
  "\n:-",
  "\n-:",
];
const withoutPositions = (nodes) =>
  JSON.stringify(nodes, (key, value) => (key === "position" ? undefined : value));

test("a text reads the same whether or not something else in it needs GitHub's extensions", async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }), (pieces) => {
      const text = pieces.join("");
      const [, ...afterTilde] = parseMarkdown(`~\n\n${text}`).children;
      expect(withoutPositions(parseMarkdown(text).children)).toBe(withoutPositions(afterTilde));
    }),
    { numRuns: 1500 },
  );
});
