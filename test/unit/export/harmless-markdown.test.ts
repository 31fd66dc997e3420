import * as fc from "fast-check";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { formatReplies } from "../../../electron/features/export/format-replies.ts";
import { isHarmlessMarkdown } from "../../../electron/features/export/harmless-markdown.ts";

const viewer = unified().use(remarkParse).use(remarkGfm);
const ACTIVE = ["<b>", "![a](http://a.b)", "[a]: b", "&#27;", "a@b.cd", "www.a.b/", "http://a.b/"];
const LAYOUT = ["\n", "\n\n", " ", "   ", "\t", "- ", "> ", "|", "\n-|-\n", "\\", "a", "\u2028", "\u00a0"];
const CODE_ENDS = ["`", "``", "```", "\n```", "\n````", "\n~~~"];

const run = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 3 }).map((chosen) => chosen.join(""));
const inside = run([...ACTIVE, ...LAYOUT, ...CODE_ENDS]);
const markdown = fc
  .array(
    fc.oneof(
      run(LAYOUT),
      inside,
      inside.map((text) => `\`${text}\``),
      inside.map((text) => `\`\`\`\n${text}\n\`\`\``),
    ),
    { maxLength: 4 },
  )
  .map((parts) => parts.join(""));

/** What a viewer would act on, or show wrongly, if a heading followed the text. */
function faultsOf(text: string) {
  const tree = viewer.parse(`${text}\n\n# Next`);
  const faults = tree.children.at(-1)?.type === "heading" ? [] : ["left open"];
  visit(tree, (node) => {
    if (/html|link|image|definition/i.test(node.type)) faults.push(node.type);
    if ("value" in node && node.value.includes("\x1b")) faults.push("escape");
  });
  return faults;
}

test("Markdown that counts as harmless does nothing in a viewer", async () => {
  const texts = new Set(await fc.sample(markdown, { seed: 1, numRuns: 10_000 }));
  const withCode = [...texts].filter((text) => isHarmlessMarkdown(text) && text.includes("`"));
  expect(withCode.length).toBeGreaterThan(500);
  expect(withCode.filter((text) => faultsOf(text).length > 0)).toEqual([]);
});

test.each([
  "a | b\n-|-\n`a|<b>`",
  "\\`<b>`",
  "www.a.b/`x <b>`",
  "http://a.b/`x <b>`",
  "a\u2028```\n<b>\n",
  "- ```\n<b>\n```",
  "```\n ```\n<b>\n```",
  "~~~\n```\n~~~\n<b>\n```",
  "`a\n- <b>`",
])("%j only seems to keep its tag in code", (text) => {
  expect(faultsOf(text)).toContain("html");
  expect(isHarmlessMarkdown(text)).toBe(false);
});

test("a harmless reply is exported as it was written, and another is disarmed", async () => {
  const harmless = "* snake_case & `a[0] <b>`\n\n```ts\nconst a: A<B>[] = [];\n```";
  const replies = await formatReplies([`${harmless}\n`, "* <b>a</b> ![b](c)"], "md");
  expect([...replies.values()]).toEqual([harmless, "- \\<b>a\\</b> \\[image: b, c]"]);
});
