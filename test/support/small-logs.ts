import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { jsonLines } from "./scratch.ts";

export const CRAB_META = {
  agent: "crab",
  created_by: "user",
  created_at: "2026-06-10T01:20:07+00:00",
  title: "",
  uptime_secs: 3,
};

export const exchange = (prompt: string, reply = "Done.") => [
  { role: "user", content: prompt },
  { role: "assistant", content: reply },
];

export function writeLog(path: string, ...lines: unknown[]) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, jsonLines(...lines));
  return path;
}

/** Lines of a pi session, each the child of the one before. Times count in seconds from `startMs`. */
export function piLog(id: string, startMs = Date.UTC(2026, 5, 1, 12)) {
  let count = 0;
  const entry = (seconds: number, message: object) => {
    const at = startMs + seconds * 1000;
    const parentId = count === 0 ? null : `e${count}`;
    return {
      type: "message",
      id: `e${++count}`,
      parentId,
      timestamp: new Date(at).toISOString(),
      message: { ...message, timestamp: at },
    };
  };
  const usage = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0, totalTokens: 15 };
  const assistant = (seconds: number, fields: object) =>
    entry(seconds, { role: "assistant", model: "m", usage, content: [], ...fields });
  return {
    header: {
      type: "session",
      version: 3,
      id,
      timestamp: new Date(startMs).toISOString(),
      cwd: `/code/${id}`,
    },
    prompt: (seconds: number, text: string) => entry(seconds, { role: "user", content: text }),
    reply: (seconds: number, text: string) =>
      assistant(seconds, { content: [{ type: "text", text }], stopReason: "stop" }),
    think: (seconds: number, thinking: string) =>
      assistant(seconds, { content: [{ type: "thinking", thinking }], stopReason: "stop" }),
    stop: (seconds: number, stopReason: string, errorMessage?: string) =>
      assistant(seconds, { stopReason, errorMessage }),
    call: (seconds: number, callId: string, name: string, input: object) =>
      assistant(seconds, {
        content: [{ type: "toolCall", id: callId, name, arguments: input }],
        stopReason: "toolUse",
      }),
    result: (seconds: number, toolCallId: string, text: string) =>
      entry(seconds, { role: "toolResult", toolCallId, content: [{ type: "text", text }], isError: false }),
  };
}
