import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadSession } from "../../../electron/recorder/index.ts";
import { Recording } from "../../../electron/recorder/live/recording.ts";
import { SOURCES } from "../../../electron/sources/registry.ts";
import { FileReader } from "../../../electron/stores/file-reader.ts";
import { goldenEvents } from "../../support/phi-events.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";

describe("the end of a parallel run reaches a losing branch in another session", () => {
  const events = readFileSync(goldenEvents("parallel-group"), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  events.findLast(({ type }) => type === "AgentStart").session_id = "other";
  const endsAt = events.findIndex(({ type }) => type === "ParallelLoopEnd");
  const pieces = [events.slice(0, endsAt), events.slice(endsAt)];

  test("in a file that is being followed", async () => {
    const path = join(scratchDir(), "events.jsonl");
    writeFileSync(path, "");
    const follower = new FileReader(path, SOURCES);
    const abandoned = [];
    for (const piece of pieces) {
      appendFileSync(path, jsonLines(...piece));
      const { outlines } = await follower.read();
      abandoned.push(outlines.find(({ header }) => header.id === "other").loops[0].abandoned);
    }
    expect(abandoned).toEqual([undefined, true]);
  });

  test("in a recording that has been saved", async () => {
    const outDir = scratchDir();
    using recording = new Recording(scratchDir(), { outDir, streamingEvents: false });
    const selected = [];
    for (const piece of pieces) {
      for (const value of piece) recording.line({ value, text: JSON.stringify(value) });
      await recording.save();
      selected.push(loadSession("other", outDir).loops[0].parallel_group?.is_selected);
    }
    expect(selected).toEqual([undefined, false]);
  });
});
