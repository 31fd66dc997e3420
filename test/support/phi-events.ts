import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SessionRecorder, parseEvent } from "../../electron/recorder/index.ts";
import { GOLDEN, jsonLines, scratchDir } from "./scratch.ts";

export const PHI_GOLDEN = join(GOLDEN, "phi-core");
export const SCENARIOS = readdirSync(PHI_GOLDEN);

export const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));
export const goldenEvents = (scenario: string) => join(PHI_GOLDEN, scenario, "events.jsonl");

export function goldenFiles(scenario: string, folder = "sessions") {
  const dir = join(PHI_GOLDEN, scenario, folder);
  return readdirSync(dir)
    .sort()
    .map((name) => join(dir, name));
}

export function eventsFile(events: unknown[]) {
  const path = join(scratchDir(), "events.jsonl");
  writeFileSync(path, jsonLines(...events));
  return path;
}

const usage = { input: 10, output: 5 };

/** The events of one short loop. Loop `number` starts that many seconds into 2026. */
export function loopEvents(sessionId: string, number: number, { reply = "Done.", start = {} } = {}) {
  const ms = Date.UTC(2026, 0, 1, 0, 0, number);
  const timestamp = new Date(ms).toISOString();
  const loop_id = `${sessionId}.main.${number}`;
  const prompt = { role: "user", content: [{ type: "text", text: `Task ${number}` }], timestamp: ms };
  const answer = {
    role: "assistant",
    content: [{ type: "text", text: reply }],
    stopReason: "stop",
    model: "m",
    provider: "p",
    usage,
    timestamp: ms,
  };
  return [
    { type: "AgentStart", agent_id: "agent", session_id: sessionId, loop_id, timestamp, ...start },
    { type: "TurnStart", loop_id, turn_index: 0, timestamp, triggered_by: "User" },
    { type: "MessageEnd", loop_id, message: prompt },
    {
      type: "MessageUpdate",
      loop_id,
      message: { ...answer, content: [] },
      delta: { Text: { delta: reply } },
    },
    { type: "MessageEnd", loop_id, message: answer },
    { type: "TurnEnd", loop_id, message: answer, usage, timestamp, tool_results: [] },
    { type: "AgentEnd", loop_id, messages: [prompt, answer], usage, timestamp },
  ];
}

export function sessionOf(events: unknown[]) {
  const recorder = new SessionRecorder();
  for (const event of events) recorder.onEvent(parseEvent(JSON.stringify(event)));
  recorder.flush();
  return recorder.drainCompleted()[0]!;
}
