// Kills `loopscope record`, and then its recovery, at seeded moments. Usage: node test/soak/record-kills.ts [RUNS] [SEED]
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, watch } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parseJsonOrUndefined } from "../../electron/files/json-value.ts";
import { loadSession } from "../../electron/recorder/index.ts";
import { recoverJournals } from "../../electron/recorder/journals.ts";
import { loopEvents } from "../support/phi-events.ts";
import { filesIn, recordingPlace } from "../support/run-record.ts";
import { jsonLines } from "../support/scratch.ts";

const EARLIER_LOOPS = 2;
const stream = (from: number, count: number) =>
  Array.from({ length: count }, (_, index) =>
    jsonLines(...loopEvents("s", from + index, { reply: "é word ".repeat(3000) })),
  ).join("");

/** Counting the changes it makes to its folders, not time, finds every step on a machine of any speed. */
async function recordUntilChange(place: ReturnType<typeof recordingPlace>, input: Buffer, changes: number) {
  const { child, done } = place.start();
  const watchers = [place.out, join(place.host.dataDir, "journals")].map((dir) =>
    watch(dir, () => {
      if (changes-- === 0) child.kill("SIGKILL");
    }),
  );
  child.stdin.end(input);
  const { status } = await done;
  for (const watcher of watchers) watcher.close();
  return status === null;
}

async function runOnce({ loops, cutPercent, killAt, killRecoveryAt }: Record<string, number>) {
  const place = recordingPlace();
  mkdirSync(place.out);
  await place.run(stream(1, EARLIER_LOOPS));
  const earlier = loadSession("s", place.out).loops;
  const whole = Buffer.from(stream(1 + EARLIER_LOOPS, loops!));
  const input = whole.subarray(0, Math.floor((whole.length * cutPercent!) / 100));

  const wasKilled = await recordUntilChange(place, input, killAt!);
  const [journal] = place.journals();
  // The journal's creation is the first change, so one that is gone must have been saved whole.
  const lines = journal ? readFileSync(journal, "utf8").split("\n").slice(1) : input.toString().split("\n");
  assert.deepEqual(loadSession("s", place.out).loops.slice(0, EARLIER_LOOPS), earlier);
  await recordUntilChange(place, Buffer.alloc(0), killRecoveryAt!);
  assert.deepEqual(loadSession("s", place.out).loops.slice(0, EARLIER_LOOPS), earlier);
  await recoverJournals(place.host, (why) => assert.fail(why));

  const agentLines = lines.filter((line) => !line.startsWith('{"loopscope_at"'));
  const expected = agentLines.flatMap((line) => parseJsonOrUndefined(line) ?? []) as {
    type: string;
    loop_id: string;
  }[];
  const saved = loadSession("s", place.out)
    .loops.slice(EARLIER_LOOPS)
    .flatMap((loop) => loop.events.map(({ event }) => event));
  const names = (events: { type: string; loop_id?: string }[]) =>
    events
      .filter(({ type }, index) => type !== "MessageUpdate" || index === events.length - 1)
      .map(({ type, loop_id }) => `${loop_id} ${type}`);
  assert.deepEqual(names(saved), names(expected));
  assert.deepEqual(filesIn(place.out), [join(place.out, "s.json")]);
  assert.deepEqual(place.journals(), []);
  rmSync(place.host.homeDir, { recursive: true });
  return wasKilled;
}

/** Returns how many runs were killed before they finished. */
export async function soakRecordKills(runs: number, seed: number) {
  const plan = fc.record({
    loops: fc.integer({ min: 1, max: 6 }),
    cutPercent: fc.integer({ min: 10, max: 130 }),
    killAt: fc.nat(16),
    killRecoveryAt: fc.nat(6),
  });
  let kills = 0;
  for (const run of await fc.sample(plan, { numRuns: runs, seed, unbiased: true })) {
    const wasKilled = await runOnce(run).catch((cause: unknown) => {
      throw new Error(`Failed with seed ${seed} at ${JSON.stringify(run)}`, { cause });
    });
    if (wasKilled) kills++;
  }
  return kills;
}

if (import.meta.main) {
  const [runs = 1000, seed = 1] = process.argv.slice(2).map(Number);
  console.log(`${runs} runs, ${await soakRecordKills(runs, seed)} of them killed: no line was lost.`);
}
