import { readFileSync, rmSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OutputSplitter } from "../../../electron/recorder/live/output-splitter.ts";
import { MAX_LINE_BYTES } from "../../../shared/limits.ts";
import { loopEvents } from "../../support/phi-events.ts";
import { agent, filesIn, lines, print, recordingPlace, statuses } from "../../support/run-record.ts";
import { jsonLines } from "../../support/scratch.ts";

const EVENTS = loopEvents("s", 1, { reply: 'é } { "quoted" \\' });
const TEXTS = [
  "> ",
  "\x1b[0m",
  "Answer: ",
  "[1,",
  "fn main() {",
  '{"a":1} ok',
  'say "hi',
  "é…",
  "50%\r",
  "x\n",
];

function split(chunks: Buffer[]) {
  const splitter = new OutputSplitter();
  const parts = [...chunks.flatMap((chunk) => [...splitter.push(chunk)]), ...splitter.endLine()];
  return {
    events: parts.flatMap(({ entry }) => (entry?.kind === "object" ? entry.value : [])),
    text: Buffer.concat(
      parts.flatMap(({ entry, output }) => (entry?.kind === "object" ? [] : output)),
    ).toString(),
  };
}

test("every event is found and all other text is passed on, wherever lines and writes end", async () => {
  const surroundings = fc.array(
    fc.tuple(fc.array(fc.constantFrom(...TEXTS), { maxLength: 3 }), fc.boolean()),
    {
      minLength: EVENTS.length,
      maxLength: EVENTS.length,
    },
  );
  await fc.assert(
    fc.property(surroundings, fc.integer({ min: 1, max: 400 }), (around, size) => {
      const texts = around.map(([parts]) => parts.join(""));
      const bytes = Buffer.from(
        EVENTS.map((event, at) => texts[at] + JSON.stringify(event) + (around[at]![1] ? "\n" : "")).join(""),
      );
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(split(chunks)).toEqual({ events: EVENTS, text: texts.join("") });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an event with another key order is found after text that was already shown", () => {
  const { type, ...rest } = EVENTS[0]!;
  const line = Buffer.from(`> ${JSON.stringify({ ...rest, type })}\n`);
  expect(split([line.subarray(0, 30), line.subarray(30)]).events).toEqual([EVENTS[0]]);
});

test("a question that quotes JSON is not held back", () => {
  const question = 'Run {"type":"shell","command":"ls"}? ';
  expect([...new OutputSplitter().push(Buffer.from(question))][0]?.output.toString()).toBe(question);
});

test("coloured events are recorded without a complaint", async () => {
  const { out, run } = recordingPlace();
  const { status, stdout, stderr } = await run(lines("s", 1).replace(/.+/g, "\x1b[32m$&\x1b[0m"));
  expect({ status, stdout }).toEqual({ status: 0, stdout: "\x1b[32m\x1b[0m\n".repeat(7) });
  expect(stderr).not.toContain("line ");
  expect(statuses(out)).toEqual(["Completed"]);
});

test("both halves of an event that text was printed into are kept", async () => {
  const end = JSON.stringify(EVENTS.at(-1));
  const halves = `> ${end.slice(0, 50)}working\n${end.slice(50)}\n`;
  const { status, stdout } = await recordingPlace().run(lines("s", 1, 6) + halves, ["--json"]);
  expect(status).toBe(1);
  expect(readFileSync(JSON.parse(stdout).keptJournals[0], "utf8")).toContain(halves);
});

test("an event that was printed whole with a NaN in it is called invalid", async () => {
  const { status, stderr } = await recordingPlace().run(lines("s", 1).replace(/"input":\d+/, '"input":NaN'));
  expect(status).toBe(1);
  expect(stderr).toContain("is not an event: it is not valid JSON");
});

const coloured = (json: string) =>
  json.replace(/"(?:[^"\\]|\\.)*"|[{}:,]/g, (token) => `\x1b[1;34m${token}\x1b[0m`);
const isLost = (text: string) => {
  const splitter = new OutputSplitter();
  return [...splitter.push(Buffer.from(text)), ...splitter.endLine()].some(
    ({ entry }) => entry?.kind === "fragment" && entry.cause && !entry.isTorn,
  );
};

test.each([1, 7, 100_000])("events with colours inside are read, in writes of %i bytes", (size) => {
  const bytes = Buffer.from(EVENTS.map((event) => `${coloured(JSON.stringify(event))}\n`).join(""));
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  expect(split(chunks)).toEqual({ events: EVENTS, text: "\x1b[1;34m\x1b[0m\n".repeat(EVENTS.length) });
});

test("an event that is coloured and pretty-printed counts as lost", () => {
  expect(isLost(`${coloured(JSON.stringify(EVENTS[0], null, 2))}\n`)).toBe(true);
});

test("an event counts as lost wherever a line lands in it, but never when it is only cut off", () => {
  const end = JSON.stringify(EVENTS.at(-1));
  for (let at = 1; at < end.length; at++) {
    for (const line of ["WARN slow\n", 'one\n{"level":"warn"}\n', jsonLines(EVENTS[1])])
      expect([at, line, isLost(`${end.slice(0, at)}${line}${end.slice(at)}\n`)]).toEqual([at, line, true]);
    expect([at, isLost(end.slice(0, at))]).toEqual([at, false]);
  }
});

test("a torn last line is no failure", async () => {
  expect((await recordingPlace().run(lines("s", 1).slice(0, -20))).status).toBe(0);
});

test.skipIf(process.platform === "win32")("an agent can open /dev/stdout", async () => {
  const { out, tmp, run } = recordingPlace();
  const { status } = await run(lines("s", 1), ["--", "sh", "-c", "cat > /dev/stdout"]);
  expect({ status, saved: statuses(out), left: filesIn(tmp) }).toEqual({
    status: 0,
    saved: ["Completed"],
    left: [],
  });
});

test("an agent runs though there is no temporary folder to make its pipe in", async () => {
  const { out, tmp, run } = recordingPlace();
  rmSync(tmp, { recursive: true });
  expect((await run("", agent(print(lines("s", 1))))).status).toBe(0);
  expect(statuses(out)).toEqual(["Completed"]);
});

test("an overlong event is kept whole, fails the run, and costs no other event", async () => {
  const { out, start } = recordingPlace();
  const { child, done } = start(["--json"]);
  const filler = Buffer.alloc(MAX_LINE_BYTES / 250, "x");
  child.stdin.write(`${lines("s", 1, 6)}> {"type":"AgentEnd","loop_id":"s.main.1","rejection":"`);
  for (let count = 0; count < 251; count++) child.stdin.write(filler);
  child.stdin.end(`"}\n${lines("s", 2)}`);
  const { status, stdout, stderr } = await done;
  expect(status).toBe(1);
  expect(stderr).toContain("line 7 is over the limit of 250 MB; kept in the journal");
  const [kept] = JSON.parse(stdout).keptJournals;
  expect(statSync(kept).size).toBeGreaterThan(251 * filler.length);
  rmSync(kept);
  expect(statuses(out)).toEqual(["Completed", "Aborted"]);
});

const utf16 = (text: string) => Buffer.from(text, "utf16le");
const pretty = (events: unknown[]) => events.map((event) => `${JSON.stringify(event, null, 2)}\n`).join("");

test.each([
  ["UTF-16", utf16(`\ufeff${lines("s", 1)}`), /UTF-16/],
  ["UTF-16 without a BOM", utf16(lines("s", 1)), /UTF-16/],
  ["big-endian UTF-16", utf16(`\ufeff${lines("s", 1)}`).swap16(), /UTF-16/],
  ["pretty-printed", pretty(EVENTS), /pretty-printed/],
  ["pretty-printed after a greeting", `hello\n${pretty(EVENTS)}`, /pretty-printed/],
  ["plain text", "hello\n", /No loop was recorded/],
])("input that is %s fails, and says why", async (_name, input, cause) => {
  const { status, stderr } = await recordingPlace().run(input);
  expect(status).toBe(1);
  expect(stderr).toMatch(cause);
});

test("one pretty-printed event among others is kept, and fails the run", async () => {
  const input = lines("s", 1, 6) + pretty(EVENTS.slice(-1));
  const { status, stdout } = await recordingPlace().run(`${input}bye\n${jsonLines({ a: 1 })}`, ["--json"]);
  expect(status).toBe(1);
  const kept = readFileSync(JSON.parse(stdout).keptJournals[0], "utf8").replace(/.*loopscope_at.*\n/g, "");
  expect(kept).toContain(`${input}{"a":1}`);
});

test("events appended in UTF-16 fail the run, though others were saved", async () => {
  const { out, run } = recordingPlace();
  const { status, stderr } = await run(Buffer.concat([Buffer.from(lines("s", 1)), utf16(lines("s", 2))]));
  expect(status).toBe(1);
  expect(stderr).toContain("line 8 is in UTF-16");
  expect(statuses(out)).toEqual(["Completed"]);
});

test("no input, or a command that prints only text, is no failure", async () => {
  const { run } = recordingPlace();
  expect((await run("")).status).toBe(0);
  expect((await run("", agent(print("Usage: agent\n")))).status).toBe(0);
});
