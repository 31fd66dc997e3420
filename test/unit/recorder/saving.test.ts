import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadSession, parseEvent, saveSession } from "../../../electron/recorder/index.ts";
import { goldenFiles, loopEvents, readJson, sessionOf } from "../../support/phi-events.ts";
import { scratchCopy, scratchDir } from "../../support/scratch.ts";

const statuses = (dir: string) => loadSession("s", dir).loops.map(({ status }) => status);

test("saving twice leaves the file untouched", async () => {
  const dir = scratchDir();
  const path = await saveSession(sessionOf(loopEvents("s", 1)), dir);
  const { ino, mtimeMs } = statSync(path);
  await saveSession(sessionOf(loopEvents("s", 1)), dir);
  expect(statSync(path)).toMatchObject({ ino, mtimeMs });
  expect(readdirSync(dir)).toEqual(["s.json"]);
});

test("a loop with a used id but another start is another loop", async () => {
  const dir = scratchDir();
  await saveSession(sessionOf(loopEvents("s", 1)), dir);
  await saveSession(
    sessionOf(loopEvents("s", 1, { start: { timestamp: "2026-01-01T00:00:01.000000001Z" } })),
    dir,
  );
  expect(statuses(dir)).toEqual(["Completed", "Completed"]);
});

test("a finished loop replaces its aborted copy, and never the other way round", async () => {
  const dir = scratchDir();
  const events = loopEvents("s", 1);
  await saveSession(sessionOf(events.slice(0, 3)), dir);
  expect(statuses(dir)).toEqual(["Aborted"]);
  await saveSession(sessionOf(events), dir);
  await saveSession(sessionOf(events.slice(0, 3)), dir);
  expect(statuses(dir)).toEqual(["Completed"]);
});

test("a stored parent learns of a child from a later run", async () => {
  const dir = scratchDir();
  await saveSession(sessionOf(loopEvents("s", 1)), dir);
  await saveSession(sessionOf(loopEvents("s", 2, { start: { parent_loop_id: "s.main.1" } })), dir);
  expect(loadSession("s", dir).loops[0]?.children_loop_ids).toEqual(["s.main.2"]);
});

test("a stored parent keeps what a later phi-core wrote in it", async () => {
  const dir = scratchDir();
  const config_snapshot = { model: "m", provider: "p", api: "google_vertex" };
  const path = await saveSession(sessionOf(loopEvents("s", 1, { start: { config_snapshot } })), dir);
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(/google_vertex|TurnStart/g, "Future"));
  const [parent] = readJson(path).loops;
  await saveSession(sessionOf(loopEvents("s", 2, { start: { parent_loop_id: "s.main.1" } })), dir);
  expect(readJson(path).loops[0]).toEqual({ ...parent, children_loop_ids: ["s.main.2"] });
});

test("a stored session keeps the fields that a later phi-core wrote beside its loops", async () => {
  const dir = scratchDir();
  const path = await saveSession(sessionOf(loopEvents("s", 1)), dir);
  writeFileSync(path, JSON.stringify({ ...readJson(path), title: "Mine" }));
  await saveSession(sessionOf(loopEvents("s", 2)), dir);
  expect(readJson(path)).toMatchObject({ title: "Mine", loops: [{}, {}] });
});

test("compaction blocks on disk survive a save that has none", async () => {
  const path = scratchCopy(goldenFiles("compaction-block", "compacted")[0]!);
  const before = readFileSync(path, "utf8");
  await saveSession(readJson(goldenFiles("compaction-block")[0]!), dirname(path));
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("saves at the same time all arrive", async () => {
  const dir = scratchDir();
  await Promise.all([1, 2, 3, 4].map((number) => saveSession(sessionOf(loopEvents("s", number)), dir)));
  expect(statuses(dir)).toHaveLength(4);
});

test("a linked file stays linked and keeps its mode", async () => {
  const real = await saveSession(sessionOf(loopEvents("s", 1)), scratchDir());
  chmodSync(real, 0o640);
  const link = join(scratchDir(), "s.json");
  symlinkSync(real, link);
  await saveSession(sessionOf(loopEvents("s", 2)), dirname(link));
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o640);
  expect(statuses(dirname(real))).toHaveLength(2);
});

test.each([
  ["cut short", (text: string) => text.slice(0, -40), /cut short/],
  ["damaged inside a loop", (text: string) => text.replace('"input": 10', '"input": ten'), /not a readable/],
  ["foreign", () => '{"name": "app"}', /not a readable/],
  ["another session's", (text: string) => text.replace('"s"', '"S"'), /another session/],
])("a file that is %s is never overwritten", async (_name, damage, message) => {
  const dir = scratchDir();
  const path = await saveSession(sessionOf(loopEvents("s", 1)), dir);
  const damaged = damage(readFileSync(path, "utf8"));
  writeFileSync(path, damaged);
  await expect(saveSession(sessionOf(loopEvents("s", 2)), dir)).rejects.toThrow(message);
  expect(readFileSync(path, "utf8")).toBe(damaged);
  expect(readdirSync(dir)).toEqual(["s.json"]);
});

test.each(["../up", "/etc/x", "a\\b", "..", "", "two\nlines", "x".repeat(1000)])(
  "the id %j stays in the folder",
  async (id) => {
    const dir = join(scratchDir(), "out");
    expect(dirname(await saveSession(sessionOf(loopEvents(id, 1)), dir))).toBe(dir);
    expect(loadSession(id, dir).session_id).toBe(id);
  },
);

test("what phi-core could not load is not written", async () => {
  const session = sessionOf(loopEvents("s", 1, { reply: "half \ud83d" }));
  const path = await saveSession(session, scratchDir());
  expect(readFileSync(path, "utf8")).not.toContain("\\ud83d");
  session.loops[0]!.usage.input = -1;
  await expect(saveSession(session, scratchDir())).rejects.toThrow(
    "loops.0.usage.input is not a whole number",
  );
});

test("a malformed event is refused by the name of its field", () => {
  const [start] = loopEvents("s", 1);
  expect(() => parseEvent(JSON.stringify({ ...start, agent_id: undefined }))).toThrow("agent_id is missing");
  const metadata = JSON.parse("[".repeat(200) + "]".repeat(200));
  expect(() => parseEvent(JSON.stringify({ ...start, metadata }))).toThrow("levels of nesting");
});

test.each([
  ["2026-01-31T02:00:00.123456789+02:00", "2026-01-31T00:00:00.123456789Z"],
  ["2026-01-01T00:00:00.120000Z", "2026-01-01T00:00:00.120Z"],
  ["2026-01-01 00:00:00.000", "2026-01-01T00:00:00Z"],
])("the time %s is stored as %s", (timestamp, stored) => {
  expect(sessionOf(loopEvents("s", 1, { start: { timestamp } })).created_at).toBe(stored);
});
