import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import type { LargeSessions } from "../corpus/make-corpus.ts";
import { medianOf, report, timed } from "../tools/results.ts";

export async function measureLibrary({ crabtalk, events }: LargeSessions) {
  const { Session } = await import(join(PACKAGE_ROOT, "dist/node/crabtalk.js"));
  const { SessionRecorder, parseEvent } = await import(join(PACKAGE_ROOT, "dist/node/recorder.js"));

  const session = new Session(1, "crab", "user");
  session.filePath = join(scratchDir(), "crab_user_1.jsonl");
  copyFileSync(crabtalk.path, session.filePath);
  const residentBytes = process.memoryUsage.rss();
  report(
    "Library: `setTitle`, 100 MB",
    await medianOf(5, (run) => timed(() => session.setTitle(`Title ${"x".repeat(run)}`))),
    "ms",
    170,
    "crabtalk 340 ms (stated)",
  );
  report(
    "Library: memory it adds",
    Math.max(0, process.memoryUsage.rss() - residentBytes) / 1e6,
    "MB",
    96,
    "crabtalk 193 MB (stated)",
  );

  const load = () =>
    assert(
      JSON.stringify(Session.loadContext(session.filePath).messages.at(-1)).includes(crabtalk.lastMessage),
    );
  report(
    "Library: `loadContext`, 100 MB, never compacted",
    await medianOf(5, () => timed(load)),
    "ms",
    95,
    "crabtalk 190 ms (stated)",
  );
  session.appendCompact("Summary.");
  appendFileSync(session.filePath, jsonLines({ message: { role: "user", content: crabtalk.lastMessage } }));
  report(
    "Library: `loadContext`, 100 MB, compacted",
    await medianOf(5, () => timed(load)),
    "ms",
    95,
    "crabtalk 190 ms (stated)",
  );

  const bytes = readFileSync(events.path);
  const record = () => {
    const recorder = new SessionRecorder();
    for (let start = 0, end; (end = bytes.indexOf(10, start)) !== -1; start = end + 1)
      recorder.onEvent(parseEvent(bytes.toString("utf8", start, end)));
    recorder.flush();
    assert.equal(recorder.drainCompleted()[0].loops.length, events.loops);
  };
  report(
    "Library: recorder, from JSON Lines",
    bytes.length / 1000 / (await medianOf(5, () => timed(record))),
    "MB/s",
    140,
    "phi-core 69 MB/s (stated)",
  );
}
