import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseAbridged } from "../../../electron/files/abridged-json.ts";
import { isObject, parseJsonOrUndefined } from "../../../electron/files/json-value.ts";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { abridgingFor } from "../../../electron/sources/claude-code/abridging.ts";
import { ClaudeCodeReader } from "../../../electron/sources/claude-code/reader.ts";
import {
  answer,
  attachment,
  busyLog,
  call,
  log,
  result,
  system,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import { readJsonLine } from "./read-line.ts";

/** Cuts every string that may be cut, however short. */
const EAGER = { fromLineBytes: 48 };

function outlinesOf(lines: Buffer[], eagerness?) {
  const reader = new ClaudeCodeReader("/projects/app/session.jsonl");
  const abridging = eagerness && { ...reader.abridging, ...eagerness };
  const visitor = { line: (line) => reader.line(line), badLine: (line) => reader.badLine(line), abridging };
  for (const line of lines) readJsonLine(line, visitor);
  return reader.outlines();
}

const report = "<task-notification><task-id>b1</task-id><status>failed</status></task-notification>";
const background = (id) => [
  call(id),
  result(id, "started", {}, { toolUseResult: { backgroundTaskId: "b1" } }),
];
const wordyLog = log(
  user("build it"),
  call("t1"),
  result("t1", "Exit code 3\nno such file", { is_error: true }),
  call("t2"),
  result("t2", [text("<persisted-output>\nToo large. Full output saved to: /tmp/out.txt\nPreview")]),
  call("t3", "Write", { file_path: "größe.ts", content: '"\\\u0007 🚀' }),
  user([
    { type: "tool_result", tool_use_id: "t3", content: "→ written" },
    text("[Request interrupted by user]"),
  ]),
  user("go on"),
  background("t4"),
  { type: "queue-operation", content: report },
  background("t5"),
  attachment("queued_command", { prompt: [text(report)] }),
  call("t6"),
  { type: "progress", parentToolUseID: "t6", data: { output: "compiling", elapsedTimeSeconds: 2 } },
  result("t6", "The user doesn't want to proceed", { is_error: true }),
  system("local_command", { content: "<local-command-stdout>ok</local-command-stdout>" }),
  { type: "telepathy", text: "   words after blanks" },
  answer("Built."),
);
const commits = (id, sha, fields = {}) => [
  call(id, "Bash", { command: "git commit -m Fix" }, {}, fields),
  result(id, `[main ${sha}] Fix`, {}, fields),
];
const relayed = (message) => ({
  type: "progress",
  parentToolUseID: "t1",
  data: { type: "agent_progress", agentId: "a1", message },
});
const committingLog = log(
  user("commit it"),
  call("t1", "Task", { prompt: "there" }),
  commits("r1", "1111111").map(relayed),
  result("t1"),
  commits("t2", "2222222").toReversed(),
  call("t3", "Task", { prompt: "here" }),
  user("here", { isSidechain: true, parentUuid: null }),
  commits("s1", "3333333", { isSidechain: true }),
  result("t3"),
);
const DEMO = join(PACKAGE_ROOT, "demo/claude-code");
const demoLogs = readdirSync(DEMO, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) =>
    readFileSync(join(DEMO, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );

/** JSON as other programs may spell it: keys in any order, blanks after colons, and more escapes. */
function spell(value, order: number, style: number) {
  const rank = (key) => Math.sin(order + key.length * 7 + key.charCodeAt(1));
  const json = JSON.stringify(
    value,
    (_, member) =>
      member?.constructor === Object
        ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => rank(a) - rank(b)))
        : member,
    style === 1 ? 1 : 0,
  ).replace(/\n */g, " ");
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return Buffer.from(style === 2 ? `${json.replace(/[<x]|[^\0-\x7f]/g, escape)}\r` : json);
}

const damage = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 0, 1, 9, 1e6),
  added: fc.oneof(
    fc
      .constantFrom("", '"', "\\", "\\x", "\\u12", "\0", "\t", "\x1f", '","content":"', '{"type":"user"}')
      .map((bytes) => Buffer.from(bytes)),
    fc.uint8Array({ maxLength: 2 }),
  ),
});

function damaged(line: Buffer, { at, removed, added }) {
  const start = at % line.length;
  return Buffer.concat([line.subarray(0, start), added, line.subarray(start + removed)]);
}

test("a log reads the same abridged and whole, however it is spelled or damaged", async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom(busyLog, wordyLog, committingLog, ...demoLogs),
      fc.nat(1000),
      fc.nat(2),
      fc.array(fc.tuple(fc.nat(), damage), { maxLength: 6 }),
      (values, order, style, damages) => {
        const lines = values.map((value) => spell(value, order, style));
        for (const [index, change] of damages)
          lines[index % lines.length] = damaged(lines[index % lines.length], change);
        expect(outlinesOf(lines, EAGER)).toEqual(outlinesOf(lines));
      },
    ),
    { numRuns: 300 },
  );
});

test("a commit is found in an abridged line that is relayed, comes before its call, or is an inline sub-agent's", () => {
  const lines = committingLog.map((value) => Buffer.from(JSON.stringify(value)));
  const items = outlinesOf(lines, EAGER).flatMap(({ loops }) => loops.flatMap((loop) => loop.items));
  const made = items.flatMap((item) => item.relayed ?? item).flatMap((item) => item.commits ?? []);
  expect(made.map(({ sha }) => sha)).toEqual(["1111111", "2222222", "3333333"]);
});

test("abridging takes just the lines that JSON.parse takes, and changes only the strings it may", async () => {
  const abridging = { fromLineBytes: 0, keys: new Set(["content"]), suffices: () => true };
  const words = fc.string({
    unit: fc.constantFrom(...'ab "\\/\n\0\x7f!#[]é→'.split(""), "🚀"),
    maxLength: 40,
  });
  const firstsOnly = (key, value) =>
    key === "content" && typeof value === "string" ? value.slice(0, 1) : value;
  await fc.assert(
    fc.property(
      words,
      words,
      fc.nat(1000),
      fc.nat(2),
      fc.option(damage),
      (content, other, order, style, change) => {
        const clean = spell({ content, other, list: ["content", other] }, order, style);
        const line = change ? damaged(clean, change) : clean;
        const abridged = parseAbridged(line, 0, line.length, abridging);
        const parse = (json) => JSON.parse(json, firstsOnly);
        if (abridged) expect(parse(abridged.text)).toEqual(parse(line.toString()));
        else expect(isObject(parseJsonOrUndefined(line.toString()))).toBe(false);
      },
    ),
    { numRuns: 5000 },
  );
});

test("a long tool result reaches the reader without its text", () => {
  const seen: unknown[] = [];
  const visitor = {
    line: ({ value }) => seen.push(value),
    badLine: () => {},
    abridging: abridgingFor(() => false),
  };
  readJsonLine(Buffer.from(JSON.stringify(result("t1", "→ line\n".repeat(1000)))), visitor);
  expect(seen).toEqual([result("t1", "→")]);
});
