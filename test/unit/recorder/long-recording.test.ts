import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextRead } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSession, saveSession } from "../../../electron/recorder/index.ts";
import { recoverJournals } from "../../../electron/recorder/journals.ts";
import { LiveRecording } from "../../../electron/recorder/live/live-recording.ts";
import { OutputSplitter } from "../../../electron/recorder/live/output-splitter.ts";
import { createService } from "../../../electron/service/service.ts";
import { inIndex } from "../../support/index.ts";
import { loopEvents, readJson, sessionOf } from "../../support/phi-events.ts";
import { filesIn, lines, recordingPlace, statuses } from "../../support/run-record.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";

/** Gives a recording twelve loops of 4 MB, each this long after the last, with no lull between them. */
async function recordBusyAgent(loopMs: number) {
  const place = recordingPlace();
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const recording = new LiveRecording(place.host, { outDir: place.out, streamingEvents: false }, vi.fn());
  const splitter = new OutputSplitter();
  const filler = Buffer.from(jsonLines({ log: "x".repeat(4e6) }));
  const loops = Array.from({ length: 12 }, (_, before) => {
    const start = { parent_loop_id: `s.main.${before}` };
    const own = loopEvents("s", before + 1, { start }).map((event) => Buffer.from(jsonLines(event)));
    return own.toSpliced(1, 0, filler).flatMap((line) => [...splitter.push(line)][0]!.entry!);
  });
  for (const entries of loops) {
    vi.advanceTimersByTime(loopMs);
    recording.add(entries);
    await nextRead();
  }
  return { ...place, recording };
}

test("the journal of an agent that never pauses between loops is replaced", async () => {
  const { out, journals, recording } = await recordBusyAgent(1000);
  expect(journals().map((path) => Math.round(statSync(path).size / 4e6))).toEqual([3]);
  expect(await recording.finish()).toMatchObject({ keptJournals: [], problems: [] });
  const children = loadSession("s", out).loops.map(({ children_loop_ids }) => children_loop_ids.length);
  expect(children).toEqual([...Array(11).fill(1), 0]);
});

test("events that are poured in are saved once, and their journal ends at the lull", async () => {
  const { out, journals, recording } = await recordBusyAgent(0);
  expect([existsSync(out), journals().length]).toEqual([false, 1]);
  await expect.poll(journals, { timeout: 30_000 }).toEqual([]);
  expect(statuses(out)).toHaveLength(12);
  expect(await recording.finish()).toMatchObject({ keptJournals: [], problems: [] });
});

/** One loop whose turns are about 120 kB each. */
function longLoop(turnCount: number, number = 1) {
  const events = loopEvents("s", number, { reply: "é word ".repeat(5000) });
  return [events[0], ...Array(turnCount).fill(events.slice(1, -1)).flat(), events.at(-1)];
}

function deadJournal({ host, out }: ReturnType<typeof recordingPlace>, events: unknown[]) {
  const path = join(host.dataDir, "journals", "dead.jsonl");
  mkdirSync(join(host.dataDir, "journals"), { recursive: true });
  writeFileSync(path, jsonLines({ loopscope_journal: 1, out_dir: out }, ...events));
  return path;
}

test("long loops that run side by side are saved byte for byte as from memory", async () => {
  const { out, run } = recordingPlace();
  const second = longLoop(15, 2);
  const events = longLoop(15).flatMap((event, index) => [event, second[index]]);
  await run(jsonLines(...events));
  const expected = await saveSession(sessionOf(events), scratchDir());
  expect(readFileSync(join(out, "s.json")).equals(readFileSync(expected))).toBe(true);
});

test("one loop far larger than the heap is recorded, and its session can be added to", async () => {
  const { out, start } = recordingPlace();
  const events = longLoop(800);
  for (const input of [events, loopEvents("s", 2)]) {
    const { child, done } = start([], ["--max-old-space-size=48"]);
    for (const event of input) await new Promise((resolve) => child.stdin.write(jsonLines(event), resolve));
    child.stdin.end();
    expect((await done).status).toBe(0);
  }
  const [long, short] = loadSession("s", out).loops;
  expect([long?.turns.length, short?.status]).toEqual([800, "Completed"]);
  expect(long?.events.at(-1)?.sequence).toBe(800 * 4 + 1);
});

test("a large journal is neither read nor saved by a command that does not show it", async () => {
  const place = recordingPlace();
  const path = deadJournal(place, longLoop(40));
  const { catalog, ready, ...service } = createService(
    { dirs: [scratchDir()], demo: false, watch: false },
    place.host,
    vi.fn(),
  );
  await ready;
  expect([catalog.sessions(), inIndex(place, (index) => index.units(() => true))]).toEqual([[], []]);
  await service[Symbol.asyncDispose]();
  expect(place.journals()).toEqual([path]);

  const { stdout } = await place.command(["list", "--json", "--dir", place.out]).done;
  expect(JSON.parse(stdout)).toMatchObject([{ status: "completed", path: join(place.out, "s.json") }]);
  expect(place.journals()).toEqual([]);
});

test("a small journal of a large session counts as large", async () => {
  const place = recordingPlace();
  await saveSession(sessionOf(longLoop(40)), place.out);
  deadJournal(place, loopEvents("s", 2));
  await recoverJournals(place.host);
  expect(place.journals()).toHaveLength(1);
  await place.run(lines("s", 3));
  expect(statuses(place.out)).toHaveLength(3);
});

test("a large journal that failed is tried again only when something has changed", async () => {
  const place = recordingPlace();
  const target = join(place.out, "s.json");
  mkdirSync(place.out);
  writeFileSync(target, "{ damaged");
  deadJournal(place, longLoop(40));
  const list = () => place.command(["list", "--dir", place.out]).done;
  expect((await list()).stderr).toContain("A recording is not saved yet");

  const [report, save] = [vi.fn(), vi.fn()];
  // Other programs free and fill the disk meanwhile.
  const note = filesIn(join(place.host.dataDir, "failed-saves"))[0]!;
  writeFileSync(note, JSON.stringify({ ...readJson(note), freeBytes: 1e18 }));
  await recoverJournals(place.host, report, { concerns: () => true, save });
  expect(save).not.toHaveBeenCalled();
  expect(report.mock.calls[0]?.[0]).toContain(target);

  rmSync(target);
  await list();
  expect(statuses(place.out)).toEqual(["Completed"]);
  expect(filesIn(join(place.host.dataDir, "failed-saves"))).toEqual([]);
});
