import { PIXEL, timeAt } from "./write-log.ts";

/** Chains conversation lines as Claude Code does, a second apart. A line's own fields win. */
export function log(...lines) {
  let parentUuid = null;
  return lines.flat().map((line, index) => {
    if (!/^(user|assistant|system|attachment|progress)$/.test(line.type)) return line;
    const shared = {
      uuid: `u${index}`,
      parentUuid,
      timestamp: timeAt(index),
      sessionId: "session",
      cwd: "/code/app",
    };
    const whole = { ...shared, ...line };
    if (!line.isSidechain) parentUuid = whole.uuid;
    return whole;
  });
}

export const text = (words) => ({ type: "text", text: words });
export const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } };
export const user = (content, fields = {}) => ({
  type: "user",
  message: { role: "user", content },
  ...fields,
});
export const assistant = (block, message = {}, fields = {}) => ({
  type: "assistant",
  message: { role: "assistant", model: "model-a", content: [block], stop_reason: null, ...message },
  ...fields,
});
export const answer = (words, fields = {}) => assistant(text(words), { stop_reason: "end_turn" }, fields);
export const call = (id, name = "Bash", input: object = { command: "ls" }, message = {}, fields = {}) =>
  assistant({ type: "tool_use", id, name, input }, { stop_reason: "tool_use", ...message }, fields);
export const result = (id, content = "done", block = {}, fields = {}) =>
  user([{ type: "tool_result", tool_use_id: id, content, ...block }], fields);
export const apiError = (words, fields = {}) =>
  assistant(
    text(words),
    { model: "<synthetic>", stop_reason: "stop_sequence" },
    { isApiErrorMessage: true, ...fields },
  );
export const filler = assistant(text("No response requested."), {
  model: "<synthetic>",
  stop_reason: "stop_sequence",
});
export const interrupt = user([text("[Request interrupted by user]")]);
export const system = (subtype, fields = {}) => ({ type: "system", subtype, ...fields });
export const attachment = (type, fields = {}) => ({ type: "attachment", attachment: { type, ...fields } });
export const command = (name, args = "") =>
  user(
    `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`,
  );
export const compaction = (summary, compactMetadata = {}) => [
  system("compact_boundary", { parentUuid: null, content: "Conversation compacted", compactMetadata }),
  user(summary, { isCompactSummary: true }),
];

/** A little of everything. */
export const busyLog = log(
  { type: "summary", summary: "Tidy the parser", leafUuid: "first" },
  user([text("<ide_selection>x</ide_selection>"), text("tidy the größe parser 🚀"), image]),
  assistant(
    { type: "thinking", thinking: "Where is it?" },
    { id: "m1", usage: { input_tokens: 3, output_tokens: 1 } },
  ),
  call("t1", "Task", { prompt: "find it" }, { id: "m1", usage: { input_tokens: 3, output_tokens: 9 } }),
  user("find it", { isSidechain: true, parentUuid: null, uuid: "s1" }),
  answer("in src", { isSidechain: true, parentUuid: "s1" }),
  result("t1"),
  attachment("queued_command", { prompt: "and test it" }),
  answer("Tidied.", { uuid: "first" }),
  command("review", "now"),
  compaction("So far: tidying."),
  call("t2", "Edit", { file_path: "a.ts", old_string: "a", new_string: "b" }),
  interrupt,
  { type: "telepathy", strength: 3 },
  user("try another way", { parentUuid: "first" }),
  system("api_error", {
    error: { status: 529, error: { message: "Overloaded" } },
    retryAttempt: 1,
    maxRetries: 3,
  }),
  apiError("API Error: 529 Overloaded"),
  { type: "custom-title", customTitle: "Parser", sessionId: "session" },
  user("again"),
  call("t3"),
);
