import { PIXEL, timeAt } from "./write-log.ts";

export const THREAD = "019b0000-0000-7000-8000-000000000005";
export const rolloutName = (suffix = "", id = THREAD) =>
  `sessions/2026/01/05/rollout-2026-01-05T09-00-00-${id}${suffix}.jsonl`;

/** Stamps lines a second apart. A line's own fields win. */
export const log = (...lines) => lines.flat().map((line, index) => ({ timestamp: timeAt(index), ...line }));

export const meta = (fields = {}) => ({
  type: "session_meta",
  payload: { id: THREAD, cwd: "/code/app", timestamp: timeAt(0), ...fields },
});
export const event = (type, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
export const item = (type, fields = {}) => ({ type: "response_item", payload: { type, ...fields } });
export const userItem = (text, ...blocks) =>
  item("message", { role: "user", content: [{ type: "input_text", text }, ...blocks] });
export const image = { type: "input_image", image_url: `data:image/png;base64,${PIXEL}` };
export const prompt = (text) => [userItem(text), event("user_message", { message: text })];
export const start = (id) => event("task_started", { turn_id: id, model_context_window: 1000 });
export const complete = (id, fields = {}) => event("task_complete", { turn_id: id, ...fields });
export const reply = (text, phase?) => [
  event("agent_message", { message: text }),
  item("message", { role: "assistant", phase, content: [{ type: "output_text", text }] }),
];
export const call = (id, name = "exec_command", input: object = { cmd: "ls" }) =>
  item("function_call", { call_id: id, name, arguments: JSON.stringify(input) });
export const output = (id, text) => item("function_call_output", { call_id: id, output: text });
export const usage = (tokens) => ({
  input_tokens: 100,
  cached_input_tokens: 70,
  output_tokens: tokens,
  total_tokens: 100 + tokens,
});
export const tokenCount = (total, last) =>
  event("token_count", { info: { total_token_usage: usage(total), last_token_usage: usage(last) } });
export const tokenRecord = (id, tokens) => ({
  type: "token_usage_record",
  payload: { response_id: id, usage: usage(tokens) },
});
export const compacted = (summary) => ({
  type: "compacted",
  payload: { message: summary, replacement_history: [userItem(summary).payload] },
});
export const turn = (id, asked, answered) => [start(id), ...prompt(asked), ...reply(answered), complete(id)];

/** A little of everything. */
export const busyLog = log(
  meta(),
  start("a"),
  userItem("<environment_context>shell</environment_context>"),
  { type: "turn_context", payload: { model: "model-a" } },
  userItem("tidy the größe parser 🚀", image),
  event("user_message", { message: "tidy the größe parser 🚀" }),
  item("reasoning", { summary: [{ text: "Where is it?" }] }),
  call("c1"),
  tokenCount(5, 5),
  event("exec_command_end", { call_id: "c1", exit_code: 2 }),
  output("c1", "Process exited with code 2\nOutput:\nno such file"),
  prompt("and test it"),
  compacted("So far: tidying."),
  reply("Tidied.", "final_answer"),
  tokenRecord("r1", 7),
  complete("a"),
  start("b"),
  prompt("deploy"),
  item("custom_tool_call", { call_id: "c2", name: "apply_patch", input: "*** Add File: a.ts\n+a" }),
  event("turn_aborted", { turn_id: "b", reason: "interrupted" }),
  event("thread_rolled_back", { num_turns: 1 }),
  { type: "telepathy", payload: {} },
  start("c"),
  prompt("again"),
  complete("c", { error: { message: "slow down", codex_error_info: "usage_limit_exceeded" } }),
  start("d"),
  prompt("once more"),
  call("c3"),
);
