import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  loadSession,
  parseEvent,
  saveSession,
  type Session,
  SessionRecorder,
} from "../../../electron/recorder/index.ts";
import { goldenEvents, goldenFiles, PHI_GOLDEN, readJson, SCENARIOS } from "../../support/phi-events.ts";
import { scratchDir } from "../../support/scratch.ts";

const STREAMED_TEXT_KEPT = ["cancelled-in-stream", "cut-mid-stream", "provider-error"];

const counted = (sessions: Session[]) =>
  sessions
    .map(({ session_id, loops }) => ({ session_id, loops: loops.length }))
    .sort((left, right) => left.session_id.localeCompare(right.session_id));

/** Runs a scenario's steps, checks what each shows, and returns the drained sessions. */
function play(scenario: string) {
  const { config, steps } = readJson(join(PHI_GOLDEN, scenario, "steps.json"));
  const events = readFileSync(goldenEvents(scenario), "utf8").trimEnd().split("\n").map(parseEvent);
  const loopIds = events.flatMap((event) => ("loop_id" in event ? event.loop_id : []));
  const [before, after, drained]: [string[], string[], Session[]] = [[], [], []];
  const recorder = new SessionRecorder({
    ...config,
    beforeTask: ({ session_id }) => before.push(session_id),
    after_task: ({ session_id }) => after.push(session_id),
  });
  for (const step of steps) {
    if (step.op === "feed") for (const event of events.splice(0, step.count)) recorder.onEvent(event);
    if (step.op === "flush") recorder.flush();
    const sessions = step.op === "drain" ? recorder.drainCompleted() : undefined;
    drained.push(...(sessions ?? []));
    expect({
      op: step.op,
      count: step.count,
      returned: step.op === "checkpoint" ? recorder.checkpoint() : sessions && counted(sessions),
      sessions: counted(recorder.sessions()),
      get_session: Object.fromEntries(
        recorder.sessions().map(({ session_id: id }) => [id, recorder.getSession(id)?.loops.length]),
      ),
      current_loop: Object.fromEntries(
        loopIds.map((id) => {
          const loop = recorder.currentLoop(id);
          return [id, loop && { status: loop.status, events: loop.events.length, turns: loop.turns.length }];
        }),
      ),
      before_task: before.splice(0),
      after_task: after.splice(0).sort(),
    }).toEqual({ sessions: [], get_session: {}, current_loop: {}, before_task: [], after_task: [], ...step });
  }
  return drained;
}

function withoutDeltas(session: Session) {
  for (const loop of session.loops) {
    loop.events = loop.events
      .filter(({ event }) => event.type !== "MessageUpdate")
      .map(({ event }, sequence) => ({ sequence, event }));
  }
}

describe.each(SCENARIOS)("%s", (scenario) => {
  test("gives phi-core's values and bytes", async () => {
    const sessions = new Map(play(scenario).map((session) => [session.session_id, session]));
    const dir = scratchDir();
    for (const path of goldenFiles(scenario)) {
      const session = sessions.get(basename(path, ".json"))!;
      if (STREAMED_TEXT_KEPT.includes(scenario)) withoutDeltas(session);
      if (scenario === "cut-mid-parallel") {
        const order = readJson(path).loops.map((loop: { loop_id: string }) => loop.loop_id);
        session.loops.sort((left, right) => order.indexOf(left.loop_id) - order.indexOf(right.loop_id));
      }
      expect(readFileSync(await saveSession(session, dir), "utf8")).toBe(readFileSync(path, "utf8"));
    }
    expect(readdirSync(dir)).toHaveLength(sessions.size);
  });

  test("loads and saves again without a changed byte", async () => {
    const folders = readdirSync(join(PHI_GOLDEN, scenario)).filter(
      (name) => name === "sessions" || name === "compacted",
    );
    for (const path of folders.flatMap((folder) => goldenFiles(scenario, folder))) {
      const saved = await saveSession(loadSession(basename(path, ".json"), dirname(path)), scratchDir());
      expect(readFileSync(saved, "utf8")).toBe(readFileSync(path, "utf8"));
    }
  });
});

test.each(STREAMED_TEXT_KEPT)("%s keeps the deltas of its unfinished reply, and no others", (scenario) => {
  const streamed = readFileSync(goldenEvents(scenario), "utf8").trimEnd().split("\n").map(parseEvent);
  const lastReply = streamed.slice(streamed.findLastIndex(({ type }) => type === "MessageStart"));
  const { events } = play(scenario)[0]!.loops.at(-1)!;
  const deltas = events.map(({ event }) => event).filter(({ type }) => type === "MessageUpdate");
  expect(deltas).not.toEqual([]);
  expect(deltas).toEqual(lastReply.filter(({ type }) => type === "MessageUpdate"));
  expect(events.map(({ sequence }) => sequence)).toEqual([...events.keys()]);
});

test.each([
  ["checkpoint-overwrite", 2],
  ["checkpoint-twin", 3],
])("%s keeps the loops that phi-core overwrites", async (scenario, loopCount) => {
  const dir = scratchDir();
  for (const session of play(scenario)) await saveSession(session, dir);
  const [older, newer] = ["overwritten", "sessions"].map((folder) =>
    readJson(goldenFiles(scenario, folder)[0]!),
  );
  const merged = readJson(join(dir, `${older.session_id}.json`));
  expect(merged.loops).toHaveLength(loopCount);
  expect(merged).toEqual({
    ...older,
    last_active_at: newer.last_active_at,
    loops: [...older.loops, ...newer.loops],
  });
});

test.each([
  ["plainly parsed events", (line: string) => JSON.parse(line)],
  ["lines of a file with a BOM and CRLF", (line: string) => `\ufeff${line}\r`],
])("%s give the same session", (_name, prepare) => {
  const recorder = new SessionRecorder({ includeStreamingEvents: true, captureTurnRequests: true });
  for (const line of readFileSync(goldenEvents("streaming-on"), "utf8").trimEnd().split("\n"))
    recorder.onEvent(prepare(line));
  expect(recorder.sessions()).toEqual(goldenFiles("streaming-on").map(readJson));
});

test.each([
  ["subagent-linked", "ToolExecutionEnd", ({ parent_spawn_ref }) => parent_spawn_ref !== null],
  ["parallel-group", "ParallelLoopEnd", ({ loops }) => loops.some(({ parallel_group }) => parallel_group)],
])("in %s, only %s names a session that it linked", (scenario, type, isLinked) => {
  const recorder = new SessionRecorder();
  const events = readFileSync(goldenEvents(scenario), "utf8").trimEnd().split("\n").map(parseEvent);
  const named = events.flatMap((event) => recorder.onEvent(event).map((id) => [event.type, id]));
  expect(named).toEqual([[type, recorder.sessions().find(isLinked).session_id]]);
});
