import { describe, expect, test } from "vitest";
import {
  answer,
  apiError,
  assistant,
  attachment,
  call,
  command,
  compaction,
  filler,
  image,
  interrupt,
  log,
  result,
  system,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import { openLines, PIXEL, START_MS } from "../../support/logs/write-log.ts";

const open = (...lines) => openLines(log(...lines));
const refused = result("t", "The user doesn't want to proceed with this tool use.", { is_error: true });
const hookStop = (hookEvent) =>
  attachment("hook_stopped_continuation", { hookEvent, message: "over budget" });

describe("how a loop ends", () => {
  test.for([
    ["a final answer", [answer("ok")], "completed"],
    ["text with no stop reason", [assistant(text("ok"))], "completed"],
    ["a thought with no stop reason", [assistant({ type: "thinking", thinking: "hm" })], "open"],
    ["line breaks before a thought", [assistant(text("\n\n"))], "open"],
    ["no reply", [], "open"],
    ["a call", [call("t")], "open"],
    ["a result", [call("t"), result("t")], "open"],
    ["an end marker after work", [call("t"), result("t"), system("turn_duration")], "completed"],
    ["an end marker with no reply", [system("turn_duration")], "open"],
    ["an end marker after an error", [apiError("API Error: 500"), system("turn_duration")], "provider-error"],
    ["an interrupt", [assistant(text("Once")), interrupt], "cancelled"],
    ["an interrupt after the end", [answer("ok"), interrupt], "completed"],
    ["a reply cut in mid-stream", [assistant(text("Once"), {}, { isAbortedMidStream: true })], "cancelled"],
    ["a refused call and another result", [call("t"), call("t2"), refused, result("t2")], "cancelled"],
    ["work after a refused call", [call("t"), refused, answer("ok")], "completed"],
    ["a call that ends the turn", [call("t"), result("t", "ok", {}, { toolEndsTurn: true })], "completed"],
    ["a hook's stop", [call("t"), result("t"), hookStop("PostToolUse"), system("turn_duration")], "unknown"],
    [
      "a hook's stop and another result",
      [call("t"), call("u"), result("t"), hookStop("PreToolUse"), result("u")],
      "unknown",
    ],
    ["work after a hook's stop", [call("t"), hookStop("PreToolUse"), call("u"), result("u")], "open"],
    ["a hook's stop after the answer", [answer("ok"), hookStop("Stop")], "completed"],
    ["a rate limit", [apiError("Slow down", { error: "rate_limit" })], "rate-limit"],
    ["an overlong prompt", [apiError("Prompt is too long")], "context-overflow"],
    ["a plan's limit in words", [apiError("5-hour limit reached ∙ resets 3pm")], "rate-limit"],
    [
      "no room for a reply",
      [apiError("input length and `max_tokens` exceed context limit")],
      "context-overflow",
    ],
    [
      "the output limit in words",
      [apiError("The response exceeded the 32000 output token maximum.")],
      "limit",
    ],
    ["the output limit", [assistant(text("a"), { stop_reason: "max_tokens" })], "limit"],
    ["the output limit as an error", [apiError("Too much", { error: "max_output_tokens" })], "limit"],
    ["the turn limit", [call("t"), result("t"), attachment("max_turns_reached", { maxTurns: 1 })], "limit"],
    ["a refusal", [assistant(text("no"), { stop_reason: "refusal" })], "input-rejected"],
    ["a hook's refusal", [user("Operation stopped by hook: not now")], "input-rejected"],
    [
      "an error that was retried",
      [system("api_error"), apiError("API Error: 500"), answer("ok")],
      "completed",
    ],
  ])("%s", async ([, lines, ending]) => {
    expect((await open(user("go"), lines)).endings).toEqual([ending]);
  });

  test("line breaks are no reply, though a long reply may begin with them", async () => {
    const long = `\n\n${"word ".repeat(1000)}`;
    const { shown, endings } = await open(user("go"), assistant(text("\n\n")), assistant(text(long)));
    expect([shown, endings]).toEqual([[["prompt: go", `reply: ${long}`]], ["completed"]]);
  });

  test("what resuming adds after a crash neither ends the loop nor lengthens it", async () => {
    const madeUp = result(
      "t",
      "[Tool call interrupted]",
      { is_error: true },
      { toolDenialKind: "interrupted" },
    );
    const { endings, loops } = await open(user("go"), call("t"), madeUp, filler, user("hello"), answer("hi"));
    expect(endings).toEqual(["open", "completed"]);
    expect(loops[0]).toMatchObject({ endedAt: START_MS + 1000, items: [{}, { tool: { state: "pending" } }] });
  });
});

describe("a budget of $2", () => {
  const budget = (used = 0) => attachment("budget_usd", { used, total: 2, remaining: 2 - used });
  const exit = (totalCostUSD) => ({ type: "cost-state", totalCostUSD });
  const run = [user("go"), budget(), call("t"), result("t"), budget(1.5), call("u")];
  const earlier = [user("hi"), answer("hello")];

  test.for([
    ["stops a run that reaches it", [...run, exit(2)], ["limit"]],
    ["stops a command's run", [command("init"), budget(), call("t"), exit(3)], ["limit"]],
    ["did not stop a run that ended below it", [...run, exit(1.9)], ["open"]],
    ["leaves an answer completed", [user("go"), budget(), answer("ok"), exit(3)], ["completed"]],
    ["starts afresh in a resumed run", [...earlier, exit(5), ...run, exit(6.9)], ["completed", "open"]],
    ["stops a resumed run", [...earlier, exit(5), ...run, exit(7.1)], ["completed", "limit"]],
    [
      "says nothing in a fork, whose total has its origin's",
      [...earlier, ...run, exit(6)],
      ["completed", "open"],
    ],
    ["is not the next run's", [...run, filler, user("on"), call("v"), exit(9)], ["open", "open"]],
  ])("%s", async ([, lines, endings]) => {
    expect((await open(lines)).endings).toEqual(endings);
  });

  test("is named, and stays the cause when the session is resumed", async () => {
    const madeUp = result("u", "Interrupted", { is_error: true }, { toolDenialKind: "interrupted" });
    const { loops } = await open(run, exit(2.4), madeUp, filler, earlier);
    expect(loops[0].ending).toEqual({ kind: "limit", detail: "the budget of $2 was used up" });
  });
});

describe("what opens a loop", () => {
  test("injected text is neither a prompt nor shown", async () => {
    const { shown, preamble } = await open(
      user("Caveat", { isMeta: true }),
      user("<system-reminder>Be brief</system-reminder>"),
      attachment("hook_success", { content: "hook" }),
      user([
        text("<ide_opened_file>a.ts</ide_opened_file>"),
        text("fix it\n<system-reminder>x</system-reminder>"),
        image,
      ]),
      answer("ok"),
    );
    expect(preamble).toEqual([]);
    expect(shown).toEqual([["prompt: fix it", "reply: ok"]]);
  });

  const RULES = "<system_instruction>\nStay in /shop.\n- Be brief\n</system_instruction>\n\n";
  const FILES =
    "<system_instruction>\nThe user has attached these files.\n- /shop/plan.md\n</system_instruction>";
  test.for([
    [`${RULES}<system-instruction>Name the branch</system-instruction>\nfix it`, "fix it"],
    [`${RULES}${FILES}\n\nfix it`, "fix it\n\n- /shop/plan.md"],
    [`\n${FILES}\n`, "- /shop/plan.md"],
    ["<system_instruction> is never closed", "<system_instruction> is never closed"],
    ["drop <system_instruction>a</system_instruction>", "drop <system_instruction>a</system_instruction>"],
  ])("a host program's instructions are not the person's words: %#", async ([sent, typed]) => {
    expect((await open(user(sent), answer("ok"))).shown).toEqual([[`prompt: ${typed}`, "reply: ok"]]);
  });

  test.for([
    ["<ci-monitor-event>Lint failed</ci-monitor-event>", "CI monitor", "Lint failed"],
    [
      ["One", "Two"]
        .map((said) => `<teammate-message teammate_id="a">\n${said}\n</teammate-message>`)
        .join("\n\n"),
      "Teammate",
      "One\n\nTwo",
    ],
  ])("what another program sends is under its name, without its tags: %#", async ([sent, label, said]) => {
    const { loops } = await open(user(sent), answer("ok"));
    expect(loops[0].items[0]).toMatchObject({ kind: "prompt", label, text: said });
  });

  test.for([
    [
      [
        {
          type: "task_assignment",
          taskId: "7",
          subject: "Fix CI",
          description: "Lint\nTypes",
          assignedBy: "lead",
        },
      ],
      "Fix CI\n\nLint\nTypes",
    ],
    [
      [
        {
          type: "idle_notification",
          from: "ann",
          timestamp: "2026-02-15T15:03:16Z",
          idleReason: "available",
        },
        { type: "idle_notification", from: "bo", idleReason: "failed", failureReason: "API Error: 503" },
      ],
      "ann: idle\n\nbo: idle\n\nfailed\n\nAPI Error: 503",
    ],
    [
      [{ type: "shutdown_request", requestId: "r", from: "lead", reason: "Done" }],
      "lead: shutdown request\n\nDone",
    ],
    [[{ type: "teammate_terminated", message: "ann has shut down." }], "ann has shut down."],
    [
      [{ type: "plan_approval_response", requestId: "r", approved: false }],
      "plan approval response\n\napproved: false",
    ],
    [[{ type: "object", title: "A schema" }], '{"type":"object","title":"A schema"}'],
  ] as const)("a team's assignments and signals are shown in words: %#", async ([notes, said]) => {
    const sent = notes.map(
      (note) => `<teammate-message teammate_id="a">\n${JSON.stringify(note)}\n</teammate-message>`,
    );
    const { loops } = await open(user(sent.join("\n\n")), answer("ok"));
    expect([loops[0].items[0].text, loops[0].prompt]).toEqual([said, said.replace(/\s+/g, " ")]);
  });

  test("a compaction's summary is no prompt, even without its flag", async () => {
    const { shown } = await open(
      user("go"),
      call("a"),
      result("a"),
      system("compact_boundary"),
      user("So far", { isVisibleInTranscriptOnly: true }),
      answer("ok"),
    );
    expect(shown).toHaveLength(1);
    expect(shown[0].slice(-2)).toEqual(["compaction: So far", "reply: ok"]);
  });

  test("a prompt that quotes the markers is kept whole", async () => {
    const words = "why [Request interrupted by user] and <system-reminder>this</system-reminder>";
    expect((await open(user(words), answer("ok"))).shown).toEqual([[`prompt: ${words}`, "reply: ok"]]);
  });

  test("an image alone is a prompt", async () => {
    const { loops } = await open(user([image]), answer("a cat"));
    expect(loops[0].items[0].images).toEqual([{ mediaType: "image/png", base64: PIXEL }]);
  });

  test("a command opens one only if the model answers it", async () => {
    const output = user("<local-command-stdout>Model set</local-command-stdout>");
    const { shown } = await open(
      user("hi"),
      answer("hello"),
      command("model"),
      output,
      command("review", "a.ts"),
      answer("fine"),
    );
    expect(shown).toEqual([
      ["prompt: hi", "reply: hello", "notice: /model", "notice: Model set"],
      ["prompt: /review a.ts", "reply: fine"],
    ]);
  });

  test("a background task's report opens one, under its own name", async () => {
    const report = user(
      "<task-notification><task-id>a1</task-id><summary>Agent finished</summary></task-notification>",
    );
    const { loops } = await open(user("hi"), answer("hello"), report, answer("noted"));
    expect(loops[1].items[0]).toMatchObject({
      kind: "prompt",
      label: "Background task",
      text: "Agent finished",
    });
  });

  test("a compaction between a command and its answer moves with them", async () => {
    const { shown, contextStart } = await open(
      user("hi"),
      answer("hello"),
      command("review"),
      compaction("Greeted."),
      answer("fine"),
    );
    expect(shown[1]).toEqual(["prompt: /review", "compaction: Greeted.", "reply: fine"]);
    expect(contextStart).toEqual({ loop: 1, item: 1 });
  });

  test("a second prompt joins an unanswered one, unless that was withdrawn", async () => {
    expect((await open(user("a"), user("b"), answer("ok"))).endings).toEqual(["completed"]);
    const withdrawn = await open(user("a"), user("b", { parentUuid: null }), answer("ok"));
    expect(withdrawn.endings).toEqual(["unknown", "completed"]);
  });

  test("input queued while the agent works is steering", async () => {
    const { loops } = await open(
      user("go"),
      call("t"),
      result("t"),
      attachment("queued_command", { prompt: "faster" }),
      answer("ok"),
    );
    expect(loops.map((loop) => loop.items[2])).toMatchObject([
      { kind: "prompt", steering: true, text: "faster" },
    ]);
  });

  test("a blocked prompt is a loop of its own", async () => {
    const content =
      "UserPromptSubmit operation blocked by hook:\n[check.sh]: no secrets\n\nOriginal prompt: my key";
    const { loops } = await open(user("hi"), answer("hello"), system("informational", { content }));
    expect(loops[1]).toMatchObject({
      prompt: "my key",
      ending: { kind: "input-rejected", detail: "no secrets" },
    });
  });

  test("a reply with nothing before it opens one without a prompt", async () => {
    const { loops, contextStart } = await open(compaction("Earlier."), answer("going on"));
    expect(loops).toMatchObject([{ prompt: "", ending: { kind: "completed" } }]);
    expect(contextStart).toEqual({ loop: -1, item: 0 });
  });
});

describe("the tree", () => {
  const first = [user("one"), answer("1", { uuid: "fork" })];

  test("a rewind abandons the loops it leaves and branches from the one before them", async () => {
    const { loops } = await open(
      first,
      user("two"),
      answer("2"),
      user("three"),
      answer("3"),
      user("other", { parentUuid: "fork" }),
      answer("4"),
    );
    expect(loops.map((loop) => Boolean(loop.abandoned))).toEqual([false, true, true, false]);
    expect(loops[3].from).toEqual({ loop: 0, relation: "branch" });
  });

  test("a rewind counts before any prompt follows, and a command after it opens the branch", async () => {
    const rewound = [
      first,
      user("two"),
      answer("2"),
      { type: "last-prompt", leafUuid: "fork", rewound: true },
    ];
    expect((await open(...rewound)).loops.map((loop) => Boolean(loop.abandoned))).toEqual([false, true]);
    const review = user("<command-name>/review</command-name>", { parentUuid: "fork" });
    const { loops, shown } = await open(...rewound, review, answer("3"));
    expect(loops.map((loop) => Boolean(loop.abandoned))).toEqual([false, true, false]);
    expect(shown).toEqual([
      ["prompt: one", "reply: 1"],
      ["prompt: two", "reply: 2"],
      ["prompt: /review", "reply: 3"],
    ]);
  });

  test("parallel calls and missing parents are no branches", async () => {
    const { loops } = await open(
      user("go"),
      call("a", "Bash", {}, {}, { uuid: "call-a" }),
      call("b"),
      result("b", "from b"),
      result("a", "from a", {}, { parentUuid: "call-a" }),
      answer("ok"),
      user("next", { parentUuid: "lost" }),
    );
    expect(loops.filter((loop) => loop.abandoned || loop.from)).toEqual([]);
    expect(loops[0].items.map((item) => item.output?.text)).toEqual([
      undefined,
      "from a",
      "from b",
      undefined,
    ]);
  });

  test("a compaction that the agent went past is not where its context starts", async () => {
    expect((await open(first, compaction("One."), user("two"))).contextStart).toEqual({ loop: 0, item: 2 });
    expect(
      (await open(first, compaction("One."), user("two", { parentUuid: "fork" }))).contextStart,
    ).toBeNull();
  });

  test("a line written twice is shown once, and equal words are not merged", async () => {
    const lines = log(user("go"), answer("ok"), user("go"), answer("ok"));
    expect((await openLines([...lines, ...lines.slice(0, 2)])).endings).toEqual(["completed", "completed"]);
  });
});

test("a verdict quotes the provider's message and not its JSON", async () => {
  const { loops } = await open(
    user("go"),
    apiError('API Error: 400 {"error":{"type":"x","message":"Bad image"}}'),
  );
  expect(loops[0].ending.detail).toBe("API Error: 400 Bad image");
});

test("a reply's tokens count once, from its last line", async () => {
  const usage = { input_tokens: 3, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 };
  const { loops } = await open(
    user("go"),
    assistant(text("Looking"), { id: "m", usage: { ...usage, output_tokens: 1 } }),
    call("t", "Bash", {}, { id: "m", usage: { ...usage, output_tokens: 40 } }),
    { type: "cost-state", totalCostUSD: 9 },
  );
  const tokens = { input: 3, output: 40, cacheRead: 100, cacheWrite: 20 };
  expect(loops[0].turns).toMatchObject([
    { item: 1, model: "model-a", tokens, contextTokens: 123, costUsd: undefined },
  ]);
});

test("an unknown line is counted, and ends nothing", async () => {
  const { unknownTypes, shown, endings } = await open(
    user("go"),
    answer("ok"),
    { type: "telepathy" },
    { type: "api-request-blob", message: { role: "user", content: "go" } },
  );
  expect(unknownTypes).toEqual({ telepathy: 1 });
  expect(shown).toEqual([["prompt: go", "reply: ok"]]);
  expect(endings).toEqual(["completed"]);
});

describe("hooks", () => {
  test.for([
    [[result("t"), hookStop("PostToolUse")], "A hook ended the run: over budget", "over budget"],
    [
      [attachment("hook_deferred_tool", { toolName: "Bash" })],
      "A hook put off a call until the session is resumed",
      "Bash",
    ],
  ] as const)("one that stops the agent is the cause: %#", async ([lines, why, evidence]) => {
    const [{ cause, items }] = (await open(user("go"), call("t"), ...lines)).loops;
    expect(cause.message).toBe(why);
    expect(items[cause.item]).toMatchObject({ label: "Stopped by a hook", text: evidence });
  });

  test("one that sends the agent back to work is shown, in the same loop", async () => {
    const feedback = "Stop hook feedback:\nrun the tests";
    const { shown } = await open(user("go"), answer("done"), user(feedback, { isMeta: true }), answer("ran"));
    expect(shown).toEqual([["prompt: go", "reply: done", `notice: ${feedback}`, "reply: ran"]]);
  });
});

describe("what the person did not send", () => {
  const injected = { isMeta: true, promptSource: "system" };
  const peer = { ...injected, origin: { kind: "peer" } };
  const framed = (tag, words) =>
    `Another Claude session sent a message:\n<${tag} from="ann">\n${words}\n</${tag}>\n\nHow to treat it.`;

  test.for([
    ["Scheduled task", [user("check CI", { ...injected, turnOrigin: "scheduled" })]],
    ["Scheduled task", [user("check CI", { ...injected, scheduledTaskId: "a1" })]],
    ["Scheduled task", [system("scheduled_task_fire"), user("check CI", { isMeta: true })]],
    ["Another agent", [user(framed("cross-session-message", "check CI"), peer)]],
    ["Another agent", [user(framed("agent-message", "[Subagent hand-back] It follows:\n  check CI"), peer)]],
    ["Another agent", [user("check CI", { isMeta: true, origin: { kind: "coordinator" } })]],
    ["Teammate", [user(framed("teammate-message", "check CI"))]],
    ["Channel", [user("check CI", { origin: { kind: "channel" } })]],
    ["Automatic message", [user("[MESSAGE FROM NON-USER SOURCE - NOT USER INPUT]\ncheck CI", injected)]],
  ] as const)(
    "opens a loop under the name %s, and leaves the one before as it ended",
    async ([label, lines]) => {
      const { loops, endings } = await open(
        user("go"),
        apiError("API Error: 500"),
        ...lines,
        answer("green"),
      );
      expect(endings).toEqual(["provider-error", "completed"]);
      expect(loops[1].items[0]).toMatchObject({ kind: "prompt", label, text: "check CI" });
    },
  );

  test.for([
    attachment("queued_command", { prompt: "hurry", origin: { kind: "peer" } }),
    attachment("queued_command", { prompt: '<agent-message from="ann">hurry</agent-message>' }),
    user("hurry", { isMeta: true, origin: { kind: "coordinator" } }),
  ])("is a notice in the middle of a loop: %#", async (line) => {
    const { loops } = await open(user("go"), call("t"), result("t"), line, answer("ok"));
    expect(loops).toHaveLength(1);
    expect(loops[0].items[2]).toMatchObject({ kind: "notice", label: "Another agent", text: "hurry" });
  });

  test.for([
    [
      "<summary>Review ended</summary><result>## Verdict</result>",
      "Review ended",
      "Review ended\n\n## Verdict",
    ],
    ["<summary>Monitor event</summary><event>3 failed</event>", "Monitor event", "Monitor event\n\n3 failed"],
  ])("a task's summary stands for its report: %#", async ([inner, prompt, text]) => {
    const { loops } = await open(user(`<task-notification>${inner}</task-notification>`), answer("ok"));
    expect(loops[0]).toMatchObject({ prompt, items: [{ text }, {}] });
  });

  test("an agent's message has no Markdown in its one line", async () => {
    const { loops } = await open(user(framed("agent-message", "## Verdict\n**Fine**"), peer), answer("ok"));
    expect(loops[0].prompt).toBe("Verdict Fine");
  });
});

test("a local command that another process logs in mid-loop does not take the loop over", async () => {
  const { loops, shown } = await open(
    user("tidy up"),
    call("t"),
    result("t", "done", {}, { uuid: "work" }),
    user("<local-command-caveat>Run directly.</local-command-caveat>", { isMeta: true, parentUuid: "u0" }),
    command("context"),
    user("<local-command-stdout>Half full.</local-command-stdout>"),
    answer("Tidied.", { parentUuid: "work" }),
  );
  expect(loops).toMatchObject([{ prompt: "tidy up", ending: { kind: "completed" } }]);
  expect(shown[0].slice(2)).toEqual(["notice: /context", "notice: Half full.", "reply: Tidied."]);
});

describe("a command that runs in a sub-agent", () => {
  test("is no unanswered prompt in the parent", async () => {
    const { shown } = await open(
      user("hi"),
      answer("hello"),
      user("<local-command-caveat>Run directly.</local-command-caveat>", { isMeta: true }),
      user("/review"),
      system("local_command", { content: "<local-command-stdout>Fine.</local-command-stdout>" }),
      user("/etc is full"),
    );
    expect(shown).toEqual([
      ["prompt: hi", "reply: hello", "notice: /review", "notice: Fine."],
      ["prompt: /etc is full"],
    ]);
  });

  test("gives the sub-agent its prompt", async () => {
    const inAgent = { isSidechain: true, agentId: "a" };
    const { loops } = await open(
      user("Review the diff", { ...inAgent, isMeta: true }),
      answer("Fine.", inAgent),
    );
    expect(loops[0]).toMatchObject({
      prompt: "Review the diff",
      items: [{ label: "Automatic message" }, {}],
    });
  });
});

test.each([
  [{ status: 529, message: '529 {"type":"error"}', formatted: "529 Overloaded" }, "529 Overloaded"],
  [{ status: 529, error: { error: { message: "Overloaded" } } }, "529 Overloaded"],
  [{ status: 502, headers: { "set-cookie": "a=b" } }, "HTTP 502"],
  [{ cause: { code: "ECONNRESET" }, headers: {} }, '{"cause":{"code":"ECONNRESET"}}'],
])("a retried error is told without its wrapping: %j", async (error, words) => {
  const { loops } = await open(user("go"), system("api_error", { error }));
  expect(loops[0].items[1].text).toBe(words);
});

describe("reasoning that the model wrote into its text", () => {
  const long = "Which fig? ".repeat(400).trim();

  test.for([
    [
      "<thinking>\nWhich fig?\n</thinking>\n\nThe ripe one.",
      ["thinking: Which fig?", "reply: The ripe one."],
    ],
    [`<thinking>${long}</thinking>The ripe one.`, [`thinking: ${long}`, "reply: The ripe one."]],
    ["<think>Which fig?</think>The ripe one.", ["thinking: Which fig?", "reply: The ripe one."]],
    ["<thinking>Which fig?", ["reply: <thinking>Which fig?"]],
    ["Write <thinking>so</thinking>.", ["reply: Write <thinking>so</thinking>."]],
  ] as const)("is a thought if it is whole and comes first: %#", async ([said, items]) => {
    const { shown } = await open(user("Pick"), answer(said));
    expect(shown).toEqual([["prompt: Pick", ...items]]);
  });

  test("is no answer by itself", async () => {
    const { shown, endings } = await open(user("Pick"), assistant(text("<thinking>Which?</thinking>")));
    expect([shown, endings]).toEqual([[["prompt: Pick", "thinking: Which?"]], ["open"]]);
  });
});
