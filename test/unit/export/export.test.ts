import { appendFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { describe, expect, test } from "vitest";
import { exportSession } from "../../../electron/features/export/export.ts";
import { ACTIVE_CHARACTER, HOSTILE_TEXT, SVG_IMAGE } from "../../support/hostile-text.ts";
import {
  answer,
  apiError,
  call,
  image,
  interrupt,
  log,
  result,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { sessionOf } from "../inspect/claude-session.ts";

const FORMATS = ["md", "html", "json"];
const title = (customTitle) => ({ type: "custom-title", customTitle, sessionId: "session" });
const twoLoops = [
  title("Tidy: the parser"),
  user([text("first task"), image]),
  [call("e", "Edit", { file_path: "a.ts", old_string: "old", new_string: "new" }), result("e")],
  answer("It is **done**."),
  [user("second task"), call("b", "Bash", { command: "sleep 99" }), interrupt],
];
const exported = async (lines, format, request = {}) =>
  (await sessionOf(lines))("export", { format, mask: true, ...request });

test("a masked secret before a parenthesis is neither a link nor an image", async () => {
  const secret = `ghp_${"aB3dE5fG7hI9".repeat(3)}`;
  const reply = (key) => `Call ${key}(x), !${key}(y) or ${key}(https://a.bc)`;
  const lines = [user("Go"), answer(reply(secret))];
  expect((await exported(lines, "html")).text).toContain(`<p>${reply("[masked]")}</p>`);
  const texts: string[] = [];
  const tree = unified()
    .use(remarkParse)
    .parse((await exported(lines, "md")).text);
  visit(tree, "text", ({ value }) => void texts.push(value));
  expect(texts).toContain(reply("[masked]"));
});

test("Markdown reads like the history", async () => {
  const { text, fileName, maskedCount } = await exported(twoLoops, "md");
  expect([fileName, maskedCount]).toEqual(["tidy-the-parser.md", 0]);
  for (const part of [
    "# Tidy: the parser",
    "## Loop 2 · aborted",
    "-old\n+new",
    "It is **done**.",
    "```sh\nsleep 99\n```",
    "> **Stopped:** Cancelled while `Bash`",
  ])
    expect(text).toContain(part);
});

test("an export is of one moment, though its agent goes on meanwhile", async () => {
  const lines = log(user("Go"), call("b", "Bash", { command: "make" }), result("b", "Built"), answer("Done"));
  const path = writeLog(join(scratchDir(), "session.jsonl"), ...lines.slice(0, 2));
  const { catalog } = await openService([path]);
  const session = await catalog.open("claude-code:session");
  const before = await exportSession(session, { format: "json", mask: true });
  async function openFamily() {
    appendFileSync(path, jsonLines(...lines.slice(2)));
    await catalog.open("claude-code:session");
    return [];
  }
  expect(await exportSession({ ...session, openFamily }, { format: "json", mask: true })).toEqual(before);
  expect(session.outline.loops[0].ending).toMatchObject({ kind: "completed" });
});

test("HTML holds its styles and images", async () => {
  const { text } = await exported(twoLoops, "html");
  for (const part of [
    "<strong>done</strong>",
    '<span class="added">+new',
    'src="data:image/png;base64,',
    "<style>",
  ])
    expect(text).toContain(part);
});

test.each([
  ["md", "__bold__", "**bold**", "The key is **\\[masked]**"],
  ["html", "__bold__", "<strong>bold</strong>", "The key is <strong>[masked]</strong>"],
])(
  "many long replies in %s are formatted as they are after masking",
  async (format, typed, shown, masked) => {
    const secret = "Qx7Zj2Xq9Jz4Wv8K";
    const replies = Array.from({ length: 30 }, (_, index) => `${index} < ${typed} ${"word ".repeat(800)}`);
    const lines = [
      title("Long"),
      ...replies.map((reply) => [user(reply), answer(reply)]),
      [user(`export API_TOKEN=${secret}`), answer(`The key is **${secret}**`)],
    ];
    const { text } = await exported(lines, format);
    expect(text).not.toContain(secret);
    expect(text).toContain(masked);
    // A prompt stays literal, even where a reply has the same words.
    expect([typed, shown].map((part) => text.split(part).length - 1)).toEqual([30, 30]);
  },
);

test("one loop can be exported, with its items whole", async () => {
  const output = "x".repeat(100_000);
  const { text, fileName } = await exported(
    [...twoLoops, user("third"), call("c"), result("c", output)],
    "json",
    { loop: 2 },
  );
  expect(fileName).toBe("tidy-the-parser-loop-3.json");
  expect(JSON.parse(text).loops).toMatchObject([
    { index: 2, items: [{ text: "third" }, { result: { text: output } }] },
  ]);
});

test.each([
  ["../../etc/passwd", "etc-passwd.md"],
  ["CON", "session.md"],
  ["a\nb\u202e:*?", "a-b.md"],
  ["...", "session.md"],
  ["語".repeat(1000), `${"語".repeat(59)}.md`],
])("the title %j gives a safe file name", async (name, fileName) => {
  expect((await exported([title(name), user("hi")], "md")).fileName).toBe(fileName);
});

describe("session text stays text", () => {
  const hostile = [
    title(HOSTILE_TEXT),
    user([text(HOSTILE_TEXT), SVG_IMAGE]),
    [call("c", HOSTILE_TEXT, { input: HOSTILE_TEXT }), result("c", HOSTILE_TEXT)],
    [
      answer(HOSTILE_TEXT),
      user("again"),
      apiError("`<img src=x>` <img src=x> ![a](https://images.invalid/a) `"),
    ],
  ];

  test.each(FORMATS)("%s has no control character", async (format) => {
    expect((await exported(hostile, format)).text).not.toMatch(ACTIVE_CHARACTER);
  });

  test("Markdown, read back, has no HTML, image or link off the web, and keeps its structure", async () => {
    const tree = unified()
      .use(remarkParse)
      .use(remarkGfm)
      .parse((await exported(hostile, "md")).text);
    const nodes = [];
    visit(tree, (node) => void nodes.push(node));
    expect(nodes.filter(({ type }) => /html|image|definition|Reference/.test(type))).toEqual([]);
    expect(nodes.filter(({ url }) => url && !url.startsWith("https://"))).toEqual([]);
    expect(nodes.filter(({ type }) => type === "heading")).toHaveLength(3);
  });

  test("HTML has no element or attribute that the session chose", async () => {
    const { text } = await exported(hostile, "html");
    const tags = text.match(/<[a-z][^>]*>/g);
    expect(tags.filter((tag) => /^<(script|svg|img|iframe)|\son\w+=|href="(?!https:)/.test(tag))).toEqual([]);
    expect(text).toContain("&#x3C;script>globalThis.pwned");
  });

  test("the page forbids itself scripts and requests before any of its content", async () => {
    const { text } = await exported(hostile, "html");
    expect(text.slice(0, text.indexOf("<title>"))).toContain(
      `"Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:;`,
    );
  });

  test("JSON keeps every character", async () => {
    expect(JSON.parse((await exported(hostile, "json")).text).loops[0].items[1].result.text).toBe(
      HOSTILE_TEXT,
    );
  });

  test("a reply that would take the parser minutes is written literally", async () => {
    const slow = `${"*a ".repeat(100_000)}${"a_ ".repeat(100_000)}${"[a](".repeat(50_000)}`;
    expect((await exported([user("hi"), answer(slow)], "md")).text).toContain("```\n*a *a ");
  });
});

test("an export of one loop is of the log as it was, though that is replaced meanwhile", async () => {
  const dir = scratchDir();
  const lines = log(user("First"), answer("One."), user("Second"), answer("Two."));
  const path = writeLog(join(dir, "session.jsonl"), ...lines);
  const shorter = writeLog(join(scratchDir(), "next.jsonl"), ...lines.slice(2));
  const { catalog } = await openService([dir]);
  const session = await catalog.open(catalog.at(path)[0].key);
  const exporting = exportSession(session, { format: "json", mask: true, loop: 0 });
  renameSync(shorter, path);
  expect(JSON.parse((await exporting).text).loops[0].items).toMatchObject([
    { text: "First" },
    { text: "One." },
  ]);
});
