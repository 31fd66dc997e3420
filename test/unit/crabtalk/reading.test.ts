import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SOURCES } from "../../../electron/sources/registry.ts";
import { FileReader } from "../../../electron/stores/file-reader.ts";
import { readOutlines } from "../../support/read-outlines.ts";
import { GOLDEN, jsonLines, scratchCopy, scratchDir } from "../../support/scratch.ts";

const golden = (name: string) => join(GOLDEN, "crabtalk", name);
const read = async (path: string) => (await readOutlines(path))[0]!;
const META = { agent: "crab", created_by: "user", created_at: "2026-06-01T00:00:00+00:00" };
const user = (content: unknown) => ({ message: { role: "user", content } });
const reply = (content: string) => ({ message: { role: "assistant", content } });
const DONE = { event: "done", stop_reason: "text_response", ts: "2026-06-01T00:01:00+00:00" };

function fileOf(...lines: unknown[]) {
  const path = join(scratchDir(), "crab_user_1.jsonl");
  writeFileSync(path, jsonLines(META, ...lines));
  return path;
}

test.each([
  ["v0.0.18/crab_user_1.jsonl", []],
  ["v0.0.18/crab_user_4_move-to-vitest.jsonl", ["completed", "completed", "completed"]],
  ["v0.0.18-damaged/crab_user_1.jsonl", ["unknown"]],
  ["v0.0.20/crab_user_3_waiting-for-postgres.jsonl", ["limit"]],
  ["v0.0.20/crab_user_4.jsonl", ["provider-error"]],
  ["v0.0.20/crab_user_5.jsonl", ["rate-limit", "completed"]],
  ["v0.0.20/crab_user_6_update-dependencies.jsonl", ["completed"]],
  ["v0.0.20/crab_tg-12345_2.jsonl", ["completed", "completed"]],
  ["v0.0.21/sessions/crab_user_1", ["completed"]],
  ["v0.0.22/sessions/crab_user_1", ["completed"]],
  ["v0.0.22/sessions/crab_tg-12345_1", ["completed", "completed"]],
])("the loops of %s end as %j", async (name, endings) => {
  const { loops } = await read(golden(name));
  expect(loops.map((loop) => loop.ending?.kind)).toEqual(endings);
});

test("the id leaves out title slugs, and the rest comes from the meta line", async () => {
  const { header } = await read(golden("v0.0.18/crab_user_7_docker-question_shrink-the-image.jsonl"));
  expect(header).toMatchObject({
    id: "crab_user_7",
    title: "Shrink the image",
    agent: "crab",
    createdBy: "user",
  });
  expect((await read(golden("v0.0.18/Code_Reviewer_ana-maría_1.jsonl"))).header).toMatchObject({
    id: "Code_Reviewer_ana-maría_1",
    title: null,
  });
});

test.each(["v0.0.20/crab_user_2_fix-flaky-date-test.jsonl", "v0.0.21/sessions/crab_user_1"])(
  "calls in %s are paired with their results and durations by id",
  async (name) => {
    const [loop] = (await read(golden(name))).loops;
    const calls = loop!.items.filter((item) => item.tool);
    expect(
      calls.map((call) => [call.label, call.tool!.endedAt! - call.at!, call.output!.text.slice(0, 4)]),
    ).toEqual([
      ["bash", 4210, "FAIL"],
      ["read", 3, "expo"],
      ["edit", 6, "ok"],
    ]);
    expect(calls[2]!.tool).toMatchObject({ state: "returned", writes: ["src/dates.ts"] });
    expect(loop!.turns.map((turn) => turn.tokens)).toEqual([
      { input: 600, output: 185, cacheRead: 2983, cacheWrite: 0 },
    ]);
  },
);

test("a run with only a done line has no start time, so no made-up duration", async () => {
  const [loop] = (await read(golden("v0.0.20/crab_user_1.jsonl"))).loops;
  expect([loop!.startedAt, loop!.endedAt]).toEqual([undefined, Date.parse("2026-06-14T01:40:06.809Z")]);
});

test("steering messages join their loop when the run's events arrive", async () => {
  const path = fileOf(user("go"), reply("Done"), user("start"), user("left"), user("go"), reply("Fine"));
  const reader = new FileReader(path, SOURCES);
  expect((await reader.read()).outlines[0]!.loops).toHaveLength(4);
  const steered = (content: string) => ({ event: "user_steered", content });
  appendFileSync(path, jsonLines(steered("left"), steered("go"), DONE, user("next")));
  const { loops } = (await reader.read()).outlines[0]!;
  expect(
    loops.map((loop) => [loop.id, loop.prompt, loop.items.filter((item) => item.steering).length]),
  ).toEqual([
    ["1", "go", 0],
    ["2", "start", 2],
    ["3", "next", 0],
  ]);
});

test("a reply after a marker opens a loop, since its run's prompt was never written", async () => {
  const outline = await read(fileOf(user("a"), reply("b"), { compact: "So far" }, reply("c"), DONE));
  expect(outline.loops.map((loop) => loop.items.map((item) => item.text))).toEqual([
    ["a", "b", "So far"],
    ["c"],
  ]);
  expect(outline.contextStart).toEqual({ loop: 0, item: 2 });
});

test("a message glued to a torn line shows in the history", async () => {
  const { loops, faultCount } = await read(golden("v0.0.18-damaged/crab_user_2.jsonl"));
  expect([loops.map((loop) => loop.prompt), faultCount]).toEqual([
    ["Which port is Redis on?", "And Postgres?"],
    1,
  ]);
});

test("numbers in quotes are still numbers", async () => {
  const usage = { prompt_tokens: "600", completion_tokens: "185" };
  const { loops } = await read(fileOf(user("a"), reply("b"), { ...DONE, usage }));
  expect(loops[0].turns).toMatchObject([{ tokens: { input: 600, output: 185 } }]);
});

test("the tokens of 0.0.23 are counted, with reasoning as output", async () => {
  const usage = {
    input_tokens: 600,
    cache_read_tokens: 3000,
    cache_write_tokens: 400,
    output_tokens: 185,
    reasoning_tokens: 15,
  };
  const { loops } = await read(fileOf(user("a"), reply("b"), { ...DONE, iterations: 1, usage }));
  expect(loops[0].turns).toMatchObject([
    { tokens: { input: 600, output: 200, cacheRead: 3000, cacheWrite: 400 }, contextTokens: 4000 },
  ]);
});

test("a torn meta line hides none of the messages", async () => {
  const path = fileOf(user("a"), reply("b"));
  writeFileSync(path, readFileSync(path, "utf8").replace('+00:00"}', ""));
  expect(await read(path)).toMatchObject({
    header: { id: "crab_user_1" },
    faultCount: 1,
    loops: [{ prompt: "a" }],
  });
});

test("images, guests and unknown lines are kept", async () => {
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const prompt = user([{ type: "text", text: "Look" }, image]);
  const outline = await read(fileOf(prompt, { agent: "reviewer", ...reply("Seen") }, { event: "paused" }));
  expect(outline.loops[0]!.items).toMatchObject([
    { kind: "prompt", text: "Look", images: [{ mediaType: "image/png", base64: "AAAA" }] },
    { kind: "reply", label: "reviewer" },
    { kind: "unknown", text: '{"event":"paused"}' },
  ]);
});

test("a folder shows its latest summary, reports a broken step and ignores crabtalk's temporary files", async () => {
  const folder = scratchCopy(golden("v0.0.22/sessions/crab_tg-12345_1"));
  writeFileSync(join(folder, "step-000007"), '{"message":');
  writeFileSync(join(folder, "step-000008.tmp.1.2"), JSON.stringify(user("ghost")));
  const { loops, faults, header } = await read(folder);
  expect(loops.map((loop) => loop.prompt)).toEqual(["Plan the move from Jest to Vitest.", "Now the timers."]);
  expect(loops[0]!.items.at(-1)!.text).toBe("Moving from Jest to Vitest; fake timers remain.");
  expect(faults).toEqual([expect.stringContaining("step-000007")]);
  expect(header.uptimeSecs).toBeUndefined();
});

test.each([
  [undefined, 0],
  ["12", 12],
  ["n/a", undefined],
  [null, undefined],
])("an uptime written as %j is %j", async (written, secs) => {
  const path = fileOf();
  writeFileSync(path, jsonLines({ ...META, uptime_secs: written }));
  expect((await read(path)).header.uptimeSecs).toBe(secs);
});
