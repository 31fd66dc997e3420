import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { currentHost } from "../../../electron/files/host.ts";
import { loadSession } from "../../../electron/recorder/index.ts";
import { phiCore } from "../../../electron/sources/phi-core/index.ts";
import { goldenEvents, goldenFiles, PHI_GOLDEN, readJson, SCENARIOS } from "../../support/phi-events.ts";
import { readOutlines } from "../../support/read-outlines.ts";
import { scratchCopy } from "../../support/scratch.ts";

async function targetOf(path: string, running = false) {
  const outline = (await readOutlines(path))[0]!;
  return { path, header: outline.header, host: currentHost(), outline, running };
}

const messagesOf = async (path: string, id?: string) =>
  (await phiCore[id === undefined ? "context" : "loopContext"](await targetOf(path), id && { id })).messages;

async function compact(path: string, summary: string) {
  const { change, messagesAfter } = await phiCore.editing.planCompact!(await targetOf(path), summary);
  let bytes = readFileSync(path);
  for (const { offsetBytes, lengthBytes, text } of change.kind === "rewrite"
    ? change.splices.toReversed()
    : []) {
    bytes = Buffer.concat([
      bytes.subarray(0, offsetBytes),
      Buffer.from(text),
      bytes.subarray(offsetBytes + lengthBytes),
    ]);
  }
  writeFileSync(path, bytes);
  return messagesAfter;
}

test.each(["compaction-block", "compaction-manual"])("%s gives phi-core's contexts", async (scenario) => {
  const path = goldenFiles(scenario, "compacted")[0]!;
  const { contexts } = readJson(join(PHI_GOLDEN, scenario, "contexts.json"));
  for (const { loop_id, chain, messages } of contexts) {
    expect(await phiCore.loopContext(await targetOf(path), { id: loop_id })).toMatchObject({
      meta: { chain },
      messages,
    });
  }
  expect(await messagesOf(path)).toEqual(contexts.at(-1).messages);
});

test("a file of events has the context of the session saved from it", async () => {
  expect(await messagesOf(goldenEvents("compaction-block"))).toEqual(
    await messagesOf(goldenFiles("compaction-block")[0]!),
  );
});

test.each(["parallel-group", "parallel-judge"])("%s goes on from the branch that won", async (scenario) => {
  const path = goldenFiles(scenario)[0]!;
  expect(await messagesOf(path)).toEqual(
    await messagesOf(path, readJson(path).loops[0].parallel_group.selected_loop_id),
  );
});

test.each(SCENARIOS)(
  "compacting %s leaves the summary as the context and every other byte alone",
  async (scenario) => {
    const original = goldenFiles(scenario)[0]!;
    const path = scratchCopy(original);
    await compact(path, "first");
    const planned = await compact(path, 'Fixed "login" ✓');
    expect(await messagesOf(path)).toEqual(planned);
    expect(planned).toMatchObject([{ role: "user", content: [{ text: '[Summary] Fixed "login" ✓' }] }]);
    expect(loadSession(basename(path, ".json"), dirname(path)).loops.length).toBe(
      readJson(original).loops.length,
    );
    expect(readFileSync(path, "utf8").replace(/,\n {6}"compaction_block": \{[^]*?\n {6}\}/g, "")).toBe(
      readFileSync(original, "utf8"),
    );
  },
);

test("going on from an ancestor after a compaction still finds its messages", async () => {
  const path = scratchCopy(goldenFiles("continuation-rerun-branch")[0]!);
  const root = readJson(path).loops[0];
  await compact(path, "summary");
  expect(await messagesOf(path, root.loop_id)).toEqual(root.messages);
});

test("a running session and a file of events are not compacted", async () => {
  const { compactRefusal } = phiCore.editing;
  const path = goldenFiles("single-loop")[0]!;
  expect(await compactRefusal(await targetOf(path))).toBeNull();
  expect(await compactRefusal(await targetOf(path, true))).toMatch(/running/);
  expect(await compactRefusal(await targetOf(goldenEvents("single-loop")))).toMatch(/file of events/);
});
