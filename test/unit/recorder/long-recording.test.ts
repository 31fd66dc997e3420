import { statSync } from "node:fs";
import { setImmediate as nextRead } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadSession } from "../../../electron/recorder/index.ts";
import { LiveRecording } from "../../../electron/recorder/live/live-recording.ts";
import { loopEvents } from "../../support/phi-events.ts";
import { recordingPlace } from "../../support/run-record.ts";
import { jsonLines } from "../../support/scratch.ts";

test("the journal of an agent that never pauses between loops is replaced", async () => {
  const { host, out, journals } = recordingPlace();
  const recording = new LiveRecording(host, { outDir: out, streamingEvents: false });
  const filler = Buffer.from(jsonLines({ log: "x".repeat(4e6) }));
  for (let number = 1; number <= 12; number++) {
    const start = { parent_loop_id: `s.main.${number - 1}` };
    const lines = loopEvents("s", number, { start }).map((event) => Buffer.from(jsonLines(event)));
    recording.add(lines.toSpliced(1, 0, filler));
    await nextRead();
  }
  expect(journals().map((path) => Math.round(statSync(path).size / 4e6))).toEqual([3]);
  expect(await recording.finish()).toMatchObject({ keptJournals: [], problems: [] });
  const children = loadSession("s", out).loops.map(({ children_loop_ids }) => children_loop_ids.length);
  expect(children).toEqual([...Array(11).fill(1), 0]);
});
