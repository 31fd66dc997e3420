import { PIXEL, START_MS, timeAt } from "./write-log.ts";

export const header = {
  type: "session",
  version: 3,
  id: "pi-session",
  timestamp: timeAt(0),
  cwd: "/code/app",
};

/** Puts a header first and chains the entries, a second apart. An entry's own fields win. */
export function log(...entries) {
  let parentId = null;
  const chained = entries.flat().map((entry, index) => {
    const whole = { id: `e${index}`, parentId, timestamp: timeAt(index), ...entry };
    if (entry.message) whole.message = { timestamp: START_MS + index * 1000, ...entry.message };
    parentId = whole.id;
    return whole;
  });
  return [header, ...chained];
}

export const text = (words) => ({ type: "text", text: words });
export const image = { type: "image", mimeType: "image/png", data: PIXEL };
export const message = (role, fields, entry = {}) => ({
  type: "message",
  message: { role, ...fields },
  ...entry,
});
export const user = (content, entry = {}) => message("user", { content }, entry);
export const steering = (content) => message("user", { content, timestamp: START_MS });
export const assistant = (stopReason, content: object[] = [], fields = {}, entry = {}) =>
  message("assistant", { model: "model-a", stopReason, content, ...fields }, entry);
export const answer = (words, entry = {}) => assistant("stop", [text(words)], {}, entry);
export const failure = (errorMessage) => assistant("error", [], { errorMessage });
export const call = (id) =>
  assistant("toolUse", [{ type: "toolCall", id, name: "bash", arguments: { command: "ls" } }]);
export const result = (toolCallId, words = "done", isError = false) =>
  message("toolResult", { toolCallId, content: [text(words)], isError });
export const usage = (output, cost = 0) => ({
  input: 10,
  output,
  cacheRead: 5,
  cacheWrite: 0,
  totalTokens: 15 + output,
  cost: { total: cost },
});

/** The same entries one at a time, for a test that sets the clock. Times count in seconds from `startMs`. */
export function piLog(id: string, startMs = Date.UTC(2026, 5, 1, 12)) {
  let count = 0;
  const at = (seconds: number, entry) => {
    const ms = startMs + seconds * 1000;
    const parentId = count === 0 ? null : `e${count}`;
    const timestamp = new Date(ms).toISOString();
    return { ...entry, id: `e${++count}`, parentId, timestamp, message: { ...entry.message, timestamp: ms } };
  };
  const spent = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0, totalTokens: 15 };
  const said = (seconds: number, stopReason: string, content: object[], errorMessage?: string) =>
    at(seconds, assistant(stopReason, content, { model: "m", usage: spent, errorMessage }));
  return {
    header: { ...header, id, timestamp: new Date(startMs).toISOString(), cwd: `/code/${id}` },
    prompt: (seconds: number, words: string) => at(seconds, user(words)),
    reply: (seconds: number, words: string) => said(seconds, "stop", [text(words)]),
    think: (seconds: number, thinking: string) => said(seconds, "stop", [{ type: "thinking", thinking }]),
    stop: (seconds: number, stopReason: string, error?: string) => said(seconds, stopReason, [], error),
    call: (seconds: number, callId: string, name: string, input: object) =>
      said(seconds, "toolUse", [{ type: "toolCall", id: callId, name, arguments: input }]),
    result: (seconds: number, callId: string, words: string) => at(seconds, result(callId, words)),
  };
}

/** A little of everything. */
export const busyLog = log(
  { type: "model_change", modelId: "model-a" },
  user([text("tidy the größe parser 🚀"), image]),
  call("c1"),
  result("c1"),
  steering("and test it"),
  assistant(
    "stop",
    [{ type: "thinking", thinking: "Done?" }, text("Tidied.")],
    { usage: usage(4, 0.5) },
    { id: "first" },
  ),
  { type: "custom_message", customType: "timer", content: "time is up", display: true },
  failure("529 overloaded"),
  { type: "label", targetId: "first", label: "good" },
  { type: "branch_summary", parentId: "first", summary: "A timer rang." },
  user("again", { id: "again" }),
  { type: "compaction", summary: "So far: tidying.", firstKeptEntryId: "again", usage: usage(2) },
  { type: "telepathy" },
  { type: "session_info", name: "Parser" },
  call("c2"),
);
