import { expect, test } from "vitest";
import { answer, assistant, log as piLog, message, text, user } from "../../support/logs/pi.ts";
import { openLines, START_MS } from "../../support/logs/write-log.ts";

const log = (...entries) => piLog({ type: "custom", customType: "model-snapshot" }, ...entries);
const facts = (label: string) => `${label} (untrusted metadata):\n\`\`\`json\n{ "id": 7 }\n\`\`\`\n\n`;
const TIME = "[Wed 2026-02-18 11:21 GMT+1] ";

let count = 0;
function used(name: string, details: object, fields = {}) {
  const id = `call-${++count}`;
  return [
    assistant("toolUse", [{ type: "toolCall", id, name, arguments: { command: "git commit -m Prune" } }]),
    message("toolResult", {
      toolCallId: id,
      toolName: name,
      content: [text("done")],
      isError: false,
      details,
      ...fields,
    }),
  ];
}
const callsIn = async (...entries) =>
  (await openLines(log(user("Go"), ...entries))).loops[0].items.filter(({ tool }) => tool);

test.each([
  `${TIME}Water the figs\n[message_id: 12-ab]`,
  `System: [2026-02-18 11:20:00 GMT+1] A message was deleted.\nSystem: In #garden\n\n${TIME}Water the figs`,
  `${facts("Conversation info")}${facts("Sender")}Conversation context (untrusted, chronological, selected for current message):\n#1 A: Hi\n#2 A: Hello\n\nWater the figs`,
  `[Queued messages while agent was busy]\n\n---\nQueued #1 (from A)\n${facts("Sender")}Water the figs`,
  `${facts("Sender")}Note: The previous agent run was aborted by the user. Resume carefully.\n\nWater the figs`,
  `[Inter-session message] sourceTool=sessions_send isUser=false\nThis content was routed by OpenClaw from elsewhere.\n${TIME}Water the figs`,
  "[Telegram A (@a) id:7 +2m 2026-01-18T11:21Z] Water the figs\n[message_id: 12]",
  "[WhatsApp +100 2026-02-03 11:21 UTC] Water the figs",
  "[cron:12-ab Morning round] Water the figs\nCurrent time: Monday, 8:00 AM\n\nReturn your summary as plain text.",
  `${TIME}[Subagent Context] You are a subagent.\n\n[Subagent Task]\n\nWater the figs\n\nBegin. Execute the assigned task to completion.`,
])("a prompt shows only its own words: %j", async (prompt) => {
  const { loops, shown } = await openLines(log(user(prompt)));
  expect([loops[0].prompt, shown[0]]).toEqual(["Water the figs", ["prompt: Water the figs"]]);
});

test.each([
  "System: be brief\n\nWater the figs",
  "[ERROR 2026-02-03 11:21] No figs",
  "[note] The input (untrusted, mind) is:\n\nfigs\n",
])("a prompt that only looks wrapped stays whole: %j", async (prompt) => {
  expect((await openLines(log(user(prompt)))).shown[0]).toEqual([`prompt: ${prompt}`]);
});

test.each([
  "A new session was started via /new or /reset. Greet the user.",
  "[OpenClaw heartbeat poll]",
  "System: [2026-01-30T14:54:56Z] A command ended\n\n[OpenClaw heartbeat poll]",
  "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nOpenClaw runtime context (internal):\nA task ended.",
  '[Queued announce messages while agent was busy]\n\nA background task "Figs" just failed.',
  `${TIME}A background task "Figs" just completed successfully.`,
  "Water the figs\n\nThe previous attempt did not produce a user-visible answer. Continue.",
])("what OpenClaw asks by itself is not the person's: %j", async (prompt) => {
  const { loops, endings } = await openLines(log(user(prompt), answer("Hello.")));
  expect(loops[0]).toMatchObject({ prompt: "", items: [{ kind: "notice", label: "From OpenClaw" }, {}] });
  expect(endings).toEqual(["completed"]);
});

test("only OpenClaw's sessions lose its wrapping, and its folder is proof enough", async () => {
  const prompts = [`${TIME}Water the figs`, 'A background task "Figs" just hangs. Why?'];
  const lines = piLog(prompts.flatMap((prompt) => [user(prompt), answer("Yes.")]));
  const plain = await openLines(lines);
  expect(plain.loops.map(({ prompt }) => prompt)).toEqual(prompts);
  expect(plain.shown.map(([first]) => first)).toEqual(prompts.map((prompt) => `prompt: ${prompt}`));
  const { loops } = await openLines(lines, "agents/main/sessions/pi-session.jsonl");
  expect(loops.map(({ prompt }) => prompt)).toEqual(["Water the figs", ""]);
});

test("a reply shows without its tags, and a thought in it apart", async () => {
  const words = [
    text("<think>Dry?</think><final>[[reply_to_current]] Watered.</final>"),
    text("Keep `<final>`."),
  ];
  const { shown } = await openLines(log(user("Go"), assistant("stop", words)));
  expect(shown[0].slice(1)).toEqual(["thinking: Dry?", "reply: Watered.", "reply: Keep `<final>`."]);
});

test("a call's outcome is in its details", async () => {
  const madeUp = { isError: true, content: [text("[openclaw] missing tool result in session history")] };
  const calls = await callsIn(
    used("exec", { status: "completed", exitCode: 0 }),
    used("exec", { status: "completed", exitCode: 2 }),
    used("exec", { status: "error", error: "No figs\n\nCommand exited with code 3" }),
    used("exec", { status: "failed" }),
    used("edit", { status: "error", error: "No match" }),
    used("web_search", { error: "missing_api_key" }),
    used("sessions_spawn", { status: "forbidden", error: "Not allowed" }),
    used("exec", {}, madeUp),
  );
  expect(calls.map(({ tool }) => [tool.state, tool.exitCode].join(" ").trim())).toEqual([
    "ok 0",
    "error 2",
    "error 3",
    "error",
    "error",
    "error",
    "refused",
    "unrecorded",
  ]);
});

test("a command is in the background until a look or an event ends it", async () => {
  const running = (sessionId: string) => used("exec", { status: "running", sessionId });
  const calls = await callsIn(
    running("green-fig"),
    running("purple-plum"),
    running("still-going"),
    used("process", { status: "running", sessionId: "still-going" }),
    used(
      "process",
      { status: "completed", sessionId: "green-fig", exitCode: 0 },
      { content: [text("[main abc1234] Prune")] },
    ),
    answer("Started."),
    user("System: [2026-02-18 11:20:00 GMT+1] Exec completed (purple-p, code 1) :: no\n\nAnd?"),
  );
  expect(calls.slice(0, 3)).toMatchObject([
    { tool: { state: "ok", ranUntil: START_MS + 11_000 }, commits: [{ sha: "abc1234" }] },
    { tool: { state: "error", exitCode: 1, ranUntil: Date.UTC(2026, 1, 18, 10, 20) } },
    { tool: { state: "background" } },
  ]);
});

test("yielding to sub-agents completes a loop", async () => {
  const { endings } = await openLines(log(user("Go"), used("sessions_yield", { status: "yielded" })));
  expect(endings).toEqual(["completed"]);
});

test.each([
  [{ kind: "inter_session", sourceTool: "sessions_send" }, "From another agent", "Water the figs"],
  [{ kind: "inter_session", sourceTool: "image_generate" }, "From OpenClaw", ""],
  [{ kind: "internal_system" }, "From OpenClaw", ""],
  [{ kind: "internal_system", jobId: "12-ab" }, undefined, "Water the figs"],
  [{ kind: "external_user" }, undefined, "Water the figs"],
])("a prompt is the person's only if its provenance allows: %j", async (provenance, label, prompt) => {
  const content = `${TIME}Water the figs`;
  const [loop] = (await openLines(log(message("user", { content, provenance }), answer("Done.")))).loops;
  expect([loop.items[0].kind, loop.items[0].label, loop.prompt]).toEqual([
    label ? "notice" : "prompt",
    label,
    prompt,
  ]);
});
