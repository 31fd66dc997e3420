import { describe, expect, test } from "vitest";
import {
  call,
  compacted,
  complete,
  event,
  image,
  item,
  log,
  meta,
  output,
  prompt,
  reply,
  start,
  THREAD,
  tokenCount,
  tokenRecord,
  turn,
  userItem,
} from "../../support/logs/codex.ts";
import { openLines, PIXEL, timeAt } from "../../support/logs/write-log.ts";

const open = (...lines) => openLines(log(meta(), ...lines));
const failure = (info) => complete("a", { error: { message: "no", codex_error_info: info } });
const outputTokens = (turns) => turns.map((modelCall) => modelCall.tokens?.output);

describe.for([
  ["events", (type, fields?) => event(`${type.toLowerCase()}_review_mode`, fields)],
  ["items", (type, fields?) => event("item_completed", { item: { type: `${type}ReviewMode`, ...fields } })],
] as const)("a review, logged as %s, ends under another turn id than it starts with", ([, mark]) => {
  const asked = event("user_message", { message: "Review it" });
  const begun = [mark("Entered"), start("reviewer"), asked, asked];
  const exit = (found) => [mark("Exited", { review_output: found }), ...reply("The verdict")];

  test.for([
    ["with findings", [...exit({ findings: [] }), complete("own")], "completed"],
    ["interrupted", [...exit(null), event("turn_aborted", { turn_id: "own" })], "cancelled"],
    ["without a result", [...exit(null), complete("own")], "unknown"],
    ["after an error", [event("error", { message: "no" }), ...exit(null), complete("own")], "provider-error"],
  ] as const)("%s", async ([, lines, ending]) => {
    const { endings, shown } = await open(begun, lines, start("b"), prompt("fix it"), complete("own"));
    expect(endings).toEqual([ending, "open"]);
    expect(shown[0].filter((row) => row.startsWith("prompt"))).toEqual(["prompt: Review it"]);
  });
});

describe("how a turn ends", () => {
  test.for([
    ["after a reply", [...reply("ok"), complete("a")], "completed"],
    ["with a last message", [call("c"), complete("a", { last_agent_message: "ok" })], "completed"],
    ["with no answer", [call("c"), complete("a")], "unknown"],
    ["aborted", [call("c"), event("turn_aborted", { turn_id: "a" })], "cancelled"],
    ["unclosed after a final answer", reply("ok", "final_answer"), "completed"],
    ["unclosed after commentary", reply("next", "commentary"), "open"],
    ["not by another turn's ending", [call("c"), complete("z")], "open"],
    ["after an error event", [event("error", { message: "stream broke" }), complete("a")], "provider-error"],
    [
      "after an error that was overcome",
      [event("error", { message: "x" }), ...reply("ok"), complete("a")],
      "completed",
    ],
    ["out of context", [failure("context_window_exceeded")], "context-overflow"],
    ["at a spend limit", [failure("workspace_spend_limit_exceeded")], "rate-limit"],
    [
      "with status 429",
      [failure({ response_too_many_failed_attempts: { http_status_code: 429 } })],
      "rate-limit",
    ],
    ["out of budget", [failure("session_budget_exceeded")], "limit"],
    ["by policy", [failure("cyber_policy")], "input-rejected"],
    ["in another error", [...reply("ok", "final_answer"), failure("other")], "provider-error"],
  ])("%s", async ([, lines, ending]) => {
    expect((await open(start("a"), prompt("go"), lines)).endings).toEqual([ending]);
  });

  test("without turn events, each prompt opens a loop", async () => {
    const { endings } = await open(
      prompt("a"),
      reply("ok"),
      prompt("b"),
      event("turn_aborted"),
      prompt("c"),
      prompt("d"),
    );
    expect(endings).toEqual(["completed", "cancelled", "unknown", "open"]);
  });

  test("the first format has no wrapper, and names its project only to the model", async () => {
    const items = [userItem("<environment_context><cwd>/code/old</cwd>"), userItem("hi"), reply("hello")[1]];
    const first = { id: THREAD, timestamp: timeAt(0), instructions: null };
    const { shown, header } = await openLines([
      first,
      { record_type: "state" },
      ...items.map((line) => line.payload),
    ]);
    expect(shown).toEqual([["prompt: hi", "reply: hello"]]);
    expect(header).toMatchObject({ id: THREAD, project: "/code/old" });
  });
});

describe("what is shown", () => {
  test("a prompt without the instructions of the program that sent it", async () => {
    const { shown } = await open(turn("a", "<system_instruction>Be brief</system_instruction>\n\ngo", "ok"));
    expect(shown).toEqual([["prompt: go", "reply: ok"]]);
  });

  test("everything once, and nothing injected", async () => {
    const announced = event("item_completed", {
      item: { type: "UserMessage", content: [{ type: "text", text: "go" }] },
    });
    const rules = [
      item("message", { role: "developer", content: "rules" }),
      userItem("# AGENTS.md instructions"),
    ];
    const { shown, loops } = await open(
      start("a"),
      rules,
      prompt("go"),
      announced,
      reply("hm"),
      prompt("faster"),
      reply("ok"),
      complete("a"),
    );
    expect(shown).toEqual([["prompt: go", "reply: hm", "prompt: faster", "reply: ok"]]);
    expect(loops[0].items[2].steering).toBe(true);
  });

  test("a `!` command is a notice with its output, and its turn is no loop", async () => {
    const ran = (command, code, printed) =>
      userItem(
        `<user_shell_command>\n<command>\n${command}\n</command>\n<result>\nExit code: ${code}\nDuration: 0.0154 seconds\nOutput:\n${printed}\n</result>\n</user_shell_command>`,
      );
    const { shown, preamble, endings, loops } = await open(
      [start("a"), ran("pwd", 0, "/code\n"), complete("a")],
      [start("b"), ...prompt("Go"), ran("true", 0, ""), ...reply("Done"), complete("b")],
      [start("c"), ran("sleep 9", -1, "command aborted by user"), event("turn_aborted", { turn_id: "c" })],
    );
    expect(preamble).toMatchObject([{ label: "Shell command", text: "pwd\n\n/code" }]);
    expect(shown).toEqual([
      [
        "prompt: Go",
        "notice: true",
        "reply: Done",
        "notice: sleep 9\n\ncommand aborted by user\n\nExit code: -1",
      ],
    ]);
    expect(loops[0].items.map(({ isError }) => isError)).toEqual([undefined, undefined, undefined, true]);
    expect(endings).toEqual(["completed"]);
  });

  test("a prompt has its images and not the editor's preamble", async () => {
    const text = "# Files mentioned by the user:\n\n## My request for Codex:\nadd this";
    const { loops } = await open(
      start("a"),
      userItem(text, { type: "input_text", text: "<image name=[1]>" }, image),
      event("user_message", { message: text }),
    );
    expect(loops[0].items).toMatchObject([
      { text: "add this", images: [{ mediaType: "image/png", base64: PIXEL }] },
    ]);
  });

  test.for([
    ["Process exited with code 0\nOutput:\naborted by user", { state: "ok", exitCode: 0 }],
    ["Exit code: 2\nOutput:\n", { state: "error", exitCode: 2 }],
    ['{"output":"gone","metadata":{"exit_code":1}}', { state: "error", exitCode: 1 }],
    ["Wall time: 2 seconds\naborted by user", { state: "cancelled" }],
    ["Process running\nOutput:\nExit code: 1", { state: "returned" }],
  ])("the output %j", async ([text, tool]) => {
    expect((await open(prompt("go"), call("c"), output("c", text))).loops[0].items[1].tool).toMatchObject(
      tool,
    );
  });

  test("an event adds a call's status, and a spawn names its child", async () => {
    const { loops } = await open(
      prompt("go"),
      call("c", "apply_patch"),
      event("patch_apply_end", { call_id: "c", success: false }),
      output("c", "hm"),
      call("s", "spawn_agent"),
      output("s", '{"agent_id":"child"}'),
    );
    expect(loops[0].items.slice(1)).toMatchObject([
      { tool: { state: "error" } },
      { tool: { childId: "child" } },
    ]);
  });

  test("a manual compaction is no loop, and its summary is shown once", async () => {
    const summary = { ...reply("Greeted.")[1], metadata: { compaction_output: true } };
    const session = await open(
      turn("a", "hi", "hello"),
      start("b"),
      summary,
      tokenRecord("r", 9),
      compacted("Greeted."),
      complete("b"),
    );
    expect(session.shown).toEqual([["prompt: hi", "reply: hello", "compaction: Greeted."]]);
    expect(session.contextStart).toEqual({ loop: 0, item: 2 });
    expect(outputTokens(session.otherTurns)).toEqual([9]);
  });

  test("unknown lines, items and events are counted", async () => {
    const { unknownTypes } = await open({ type: "telepathy", payload: {} }, item("hunch"), event("omen"), {
      type: "world_state",
      payload: {},
    });
    expect(unknownTypes).toEqual({ telepathy: 1, hunch: 1, omen: 1 });
  });
});

describe("tokens", () => {
  test("a repeated count is counted once, with cache reads apart", async () => {
    const { loops } = await open(
      prompt("go"),
      call("c"),
      tokenCount(5, 5),
      output("c", ""),
      tokenCount(5, 5),
      reply("ok"),
      tokenCount(12, 7),
    );
    expect(loops[0].turns).toMatchObject([
      { item: 1, tokens: { input: 30, cacheRead: 70, output: 5 }, contextTokens: 105 },
      { item: 2, tokens: { output: 7 } },
    ]);
  });

  test("a call in fast mode is named apart, until the thread's settings drop the tier", async () => {
    const { loops } = await open(
      { type: "turn_context", payload: { model: "gpt-5.5" } },
      ...["priority", "default", "fast", undefined].flatMap((tier, at) => [
        event("thread_settings_applied", { thread_settings: { service_tier: tier } }),
        prompt(`go ${at}`),
        reply("ok"),
        tokenCount(5 * (at + 1), 5),
      ]),
    );
    expect(loops.flatMap(({ turns }) => turns.map(({ model }) => model))).toEqual([
      "gpt-5.5-fast",
      "gpt-5.5",
      "gpt-5.5-fast",
      "gpt-5.5",
    ]);
  });

  test("records replace counts, once for each response", async () => {
    const { loops } = await open(
      prompt("go"),
      reply("ok"),
      tokenRecord("r", 5),
      tokenRecord("r", 5),
      tokenCount(5, 5),
    );
    expect(outputTokens(loops[0].turns)).toEqual([5]);
  });

  test("a fork does not count the total it starts from", async () => {
    const fork = meta({ forked_from_id: "origin", history_base: { thread_id: "origin" } });
    const { loops, header } = await openLines(
      log(fork, start("a"), prompt("go"), tokenCount(90, 40), reply("ok"), tokenCount(95, 5)),
    );
    expect(outputTokens(loops[0].turns)).toEqual([5]);
    expect(header.forkedFromId).toBe("origin");
  });
});

describe("history that is not the session's own", () => {
  const [earlier, later] = [THREAD.replace(/5$/, "1"), THREAD.replace(/5$/, "9")];
  const lines = [
    meta({ id: "parent" }),
    ...turn(earlier, "theirs", "1"),
    tokenCount(50, 50),
    ...turn(later, "mine", "2"),
    tokenCount(50, 50),
  ];

  test("a copy ends at the first turn that is younger than the thread", async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: "parent", agent_nickname: "Ada" } } };
    const { shown, header, loops, otherTurns } = await openLines(log(meta({ source }), lines));
    expect(shown).toEqual([["prompt: mine", "reply: 2"]]);
    expect(outputTokens([...loops[0].turns, ...otherTurns])).toEqual([undefined]);
    expect(header).toMatchObject({ id: THREAD, agent: "Ada", parent: { id: "parent" } });
  });

  test("or at the ordinal that the meta names", async () => {
    const numbered = log(
      meta({ subagent_history_start_ordinal: 7 }),
      turn("a", "theirs", "1"),
      turn("b", "mine", "2"),
    );
    const { shown } = await openLines(numbered.map((line, ordinal) => ({ ...line, ordinal })));
    expect(shown).toEqual([["prompt: mine", "reply: 2"]]);
  });

  test("turns that were rolled back stay, marked", async () => {
    const { loops } = await open(
      turn("a", "1", "ok"),
      turn("b", "2", "ok"),
      event("thread_rolled_back", { num_turns: 1 }),
      turn("c", "3", "ok"),
    );
    expect(loops.map((loop) => Boolean(loop.abandoned))).toEqual([false, true, false]);
    expect(loops[2].from).toEqual({ loop: 0, relation: "branch" });
  });
});

describe("a turn that the person did not start", () => {
  const goal = (rest = "") =>
    userItem(
      `<codex_internal_context source="goal">\nKeep going.\n${rest}\nRules.\n</codex_internal_context>`,
    );
  const objective = item("function_call_output", { name: "goal_objective", output: "Fix CI" });
  const heartbeat =
    "<heartbeat>\n<automation_id>a</automation_id>\n<instructions>\nFix CI\n</instructions>\n</heartbeat>\n";
  const delegation =
    "<codex_delegation>\n  <source_thread_id>a</source_thread_id>\n  <input>Fix &lt;a&gt; &amp;lt;</input>\n</codex_delegation>";
  const spoken =
    "<realtime_delegation>\n  <input>Fix CI</input>\n  <transcript_delta>user: Hm</transcript_delta>\n</realtime_delegation>";
  const given = (name, text) => item("function_call_output", { name, namespace: "codex_app", output: text });
  const approval = (action) =>
    [
      "The following is the Codex agent history whose request action you are assessing.",
      ">>> TRANSCRIPT START\n[1] user: Ship it\n>>> TRANSCRIPT END",
      ">>> APPROVAL REQUEST START\nAssess the exact planned action below.\nPlanned action JSON:",
      JSON.stringify(action, null, 2),
      ">>> APPROVAL REQUEST END\n",
    ].join("\n");
  const push = approval({ command: ["/bin/zsh", "-lc", "git push"], justification: "It needs the network." });

  test.for([
    [[objective, goal()], "Goal", "Fix CI"],
    [[goal("<objective>\nFix CI\n</objective>")], "Goal", "Fix CI"],
    [[goal()], "Goal", "Keep going."],
    [prompt(heartbeat), "Scheduled task", "Fix CI"],
    [[given("automation_update", heartbeat)], "Scheduled task", "Fix CI"],
    [prompt(delegation), "Another thread", "Fix <a> &lt;"],
    [[given("create_thread", delegation)], "Another thread", "Fix <a> &lt;"],
    [prompt(spoken), "Voice", "Fix CI"],
    [[given("monitor", [{ type: "input_text", text: "CI is red" }])], "From monitor", "CI is red"],
    [prompt(push), "Approval request", "git push\n\nIt needs the network."],
    [[userItem(push)], "Approval request", "git push\n\nIt needs the network."],
    [prompt(approval({ patch: "*** Delete File: a" })), "Approval request", "*** Delete File: a"],
    [prompt(approval({ host: "a" })), "Approval request", '{\n  "host": "a"\n}'],
    [[objective, goal(), ...prompt("Stop")], undefined, "Stop"],
  ] as const)("says what did: %#", async ([lines, label, text]) => {
    const { loops, shown } = await open(
      turn("z", "hi", "hello"),
      start("a"),
      lines,
      reply("ok"),
      complete("a"),
    );
    expect(shown).toEqual([
      ["prompt: hi", "reply: hello"],
      [`prompt: ${text}`, "reply: ok"],
    ]);
    expect([loops[1].prompt, loops[1].items[0].label]).toEqual([text.replace(/\s+/g, " "), label]);
  });

  test("another thread's message to a turn at work is a notice in it", async () => {
    const sent = given("send_message_to_thread", delegation);
    const { shown } = await open(start("a"), prompt("go"), sent, reply("ok"), complete("a"));
    expect(shown).toEqual([["prompt: go", "notice: Fix <a> &lt;", "reply: ok"]]);
  });

  test.for([
    [failure("usage_limit_exceeded"), "rate-limit"],
    [event("turn_aborted", { turn_id: "a", reason: "budget_limited" }), "limit"],
  ] as const)("is a loop even if it stops before any work: %#", async ([end, ending]) => {
    expect((await open(turn("z", "hi", "hello"), start("a"), goal(), end)).endings).toEqual([
      "completed",
      ending,
    ]);
  });
});

test.for([
  "# Files mentioned by the user:\n\n## a.png",
  "<in-app-browser-context>A page</in-app-browser-context>",
])("the desktop app's preamble is not the person's words: %s", async (preamble) => {
  const { shown } = await open(start("a"), prompt(`${preamble}\n\n## My request:\nfix it`));
  expect(shown).toEqual([["prompt: fix it"]]);
});

test.for([
  [{ type: "input_text", text: "look" }, "look", "Message between agents"],
  [
    { type: "encrypted_content", encrypted_content: "gAAAA" },
    "Message to /root/scout",
    "Encrypted message between agents",
  ],
] as const)(
  "a loop that another agent starts is named by its message: %#",
  async ([payload, named, label]) => {
    const headers = { type: "input_text", text: "Message Type: NEW_TASK\nSender: /root\nPayload:\n" };
    const sent = item("agent_message", { recipient: "/root/scout", content: [headers, payload] });
    const [loop] = (await open(start("a"), sent, reply("ok"))).loops;
    expect([loop.prompt, loop.items[0].label]).toEqual([named, label]);
    expect(loop.items[0].text).not.toContain("encrypted_content");
  },
);

test("a prompt that the provider finds invalid is rejected", async () => {
  expect((await open(start("a"), prompt("go"), failure("invalid_prompt"))).endings).toEqual([
    "input-rejected",
  ]);
});
