import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { causeOf } from "../../../electron/catalog/session/verdict.ts";
import {
  answer,
  assistant,
  attachment,
  call,
  compaction,
  interrupt,
  log,
  result,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import { openLines, openLogAt, scratchLog } from "../../support/logs/write-log.ts";
import { scratchDir } from "../../support/scratch.ts";

const NO = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const failure = (id, words, fields = {}) => result(id, words, { is_error: true }, fields);
const edit = (id) => call(id, "Edit", { file_path: "a.ts", old_string: "a", new_string: "b" });
const toolsOf = ({ loops }) => loops.flatMap((loop) => loop.items.flatMap((item) => item.tool ?? []));

describe("a result that is written before its call", () => {
  test("reads as if it came after, however far ahead it is", async () => {
    const reply = { id: "m1", stop_reason: "tool_use" };
    const ordered = log(
      user("go"),
      assistant(text("Looking."), reply),
      call("a", "Read", { file_path: "a.ts" }, reply),
      result("a", "first"),
      call("b", "Bash", { command: "make" }, { id: "m2" }),
      failure("b", "Exit code 2"),
      answer("Done."),
    );
    const read = async (lines) => {
      const { loops, source, target } = await openLines(lines);
      const items = loops[0].items.map(({ kind, tool, text, output }) => ({ kind, tool, text, output }));
      const { messages } = await source.context(target);
      return { items, turns: loops[0].turns.map((turn) => turn.item), ending: loops[0].ending, messages };
    };
    const expected = await read(ordered);
    expect(expected.items.map(({ tool }) => tool?.state)).toEqual([
      undefined,
      undefined,
      "ok",
      "error",
      undefined,
    ]);
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 3 }),
        fc.integer({ min: 1, max: 5 }),
        async (first, second) => {
          const moved = ordered.toSpliced(3, 1).toSpliced(first, 0, ordered[3]);
          const found = await read(moved.toSpliced(5, 1).toSpliced(second, 0, ordered[5]));
          expect(found).toEqual(expected);
        },
      ),
      { numRuns: 20 },
    );
  });

  test("stops the loop if it is a refusal", async () => {
    const { loops } = await openLines(log(user("go"), failure("a", NO), edit("a")));
    expect(loops[0].cause).toMatchObject({ kind: "cancelled", message: "You refused `Edit`", item: 1 });
  });

  test("is shown by itself if the call never comes", async () => {
    const { shown } = await openLines(log(user("go"), result("a", "stray"), answer("Done.")));
    expect(shown[0]).toEqual(["prompt: go", "notice: stray", "reply: Done."]);
  });
});

test.for([
  ["an edit", edit("a"), NO, {}, "refused", "You refused `Edit`"],
  [
    "a question",
    call("a", "ExitPlanMode", {}),
    NO,
    {},
    "refused",
    "You refused `ExitPlanMode`, or approved its plan for a fresh context",
  ],
  ["a command, in an old log", call("a"), NO, {}, "cancelled", "You refused or cancelled `Bash`"],
  [
    "a command, with a reason",
    call("a"),
    `${NO} To tell you how to proceed, the user said:\nno`,
    {},
    "refused",
    "You refused `Bash`",
  ],
  ["a command, before it ran", call("a"), NO, { toolDenialBeforeRun: true }, "refused", "You refused `Bash`"],
  [
    "a command, while it ran",
    call("a"),
    NO,
    { toolCallEnded: "stopped_during_run" },
    "cancelled",
    "Cancelled while `Bash` had run for 1 s",
  ],
])("turning down %s", async ([, made, words, fields, state, message]) => {
  const session = await openLines(log(user("go"), made, failure("a", words, fields), interrupt));
  expect(toolsOf(session)[0].state).toBe(state);
  expect(session.loops[0].cause).toMatchObject({ kind: "cancelled", message });
});

test("of several calls that one refusal answers, the verdict names the first", async () => {
  const same = { id: "m1" };
  const { loops } = await openLines(
    log(
      user("go"),
      call("a", "Write", { file_path: "a" }, same),
      call("b", "Bash", {}, same),
      failure("a", NO),
      failure("b", NO),
    ),
  );
  expect(loops[0].cause.message).toBe("You refused `Write`");
});

test("a rule's refusal is not the person's, and stops no loop", async () => {
  const session = await openLines(
    log(user("go"), call("a"), failure("a", "Permission to use Bash with command ls has been denied.")),
  );
  expect(toolsOf(session)[0]).toMatchObject({ state: "refused", byRule: true });
  expect(session.loops[0].cause).toMatchObject({
    kind: "cut-off",
    message: "The log ends after `Bash` was refused",
  });
});

const report = (status) =>
  `<task-notification>\n<task-id>job</task-id>\n<status>${status}</status>\n<result><status>quoted</status></result>\n</task-notification>`;
test.for([
  ["nothing more is logged", [], "background"],
  ["its report opens a loop", [user(report("completed"))], "ok"],
  ["its report is queued", [attachment("queued_command", { prompt: report("failed") })], "error"],
  ["its report only joins the queue", [{ type: "queue-operation", content: report("killed") }], "cancelled"],
  [
    "the agent looks it up",
    [
      call("b", "TaskOutput"),
      result("b", "", {}, { toolUseResult: { task: { task_id: "job", status: "completed" } } }),
    ],
    "ok",
  ],
  [
    "the agent finds it running",
    [
      call("b", "TaskOutput"),
      result("b", "", {}, { toolUseResult: { task: { task_id: "job", status: "running" } } }),
    ],
    "background",
  ],
])("a command in the background, when %s", async ([, later, state]) => {
  const started = result("a", "Running", {}, { toolUseResult: { backgroundTaskId: "job" } });
  expect(toolsOf(await openLines(log(user("go"), call("a"), started, later)))[0].state).toBe(state);
});

test("a result that an automatic compaction kept out of the log is not called missing", async () => {
  const read = (trigger) =>
    openLines(log(user("go"), call("a"), compaction("So far", { trigger }), answer("Done.")));
  expect(toolsOf(await read("auto"))[0].state).toBe("returned");
  expect(toolsOf(await read("manual"))[0].state).toBe("pending");
});

describe("an output that was saved beside the log", () => {
  const preview = (path) =>
    `<persisted-output>\nOutput too large (40KB). Full output saved to: ${path}\n\nPreview (first 2KB):\nthe start`;
  async function outputOf(named, prepare, logName = "session.jsonl", fields = {}) {
    const root = scratchDir();
    const saved = join(root, "session/tool-results/out.txt");
    mkdirSync(dirname(saved), { recursive: true });
    writeFileSync(join(root, "private.txt"), "private");
    prepare(saved, root);
    const lines = log(
      user("go", fields),
      call("a", "Bash", {}, {}, fields),
      result("a", preview(named.replace("ROOT", root)), {}, fields),
    );
    return (await openLogAt(scratchLog(lines, logName, root))).loops[0].items[1].output.text;
  }
  const write = (saved) => writeFileSync(saved, "the whole of it");

  test("is shown whole, wherever the log was written", async () => {
    expect(await outputOf("/elsewhere/tool-results/out.txt", write)).toBe("the whole of it");
    expect(await outputOf("C:\\elsewhere\\tool-results\\out.txt", write)).toBe("the whole of it");
    expect(
      await outputOf("/x/out.txt", write, "session/subagents/agent-1.jsonl", { isSidechain: true }),
    ).toBe("the whole of it");
  });

  const long = `${"a row of the report\n".repeat(200)}the last row`;
  test.for([
    ["a command", { stdout: long, stderr: "" }],
    ["a search", { mode: "content", content: long }],
    ["a read", { type: "text", file: { filePath: "a.txt", content: long } }],
    ["an MCP tool", [text(long)]],
  ])("is taken from the line when it is gone, for %s", async ([, toolUseResult]) => {
    expect(await outputOf("/x/out.txt", () => undefined, undefined, { toolUseResult })).toBe(long);
  });

  test("keeps the notice of its size where the line has only its start", async () => {
    const fields = { toolUseResult: { stdout: long, persistedOutputSize: 40_000 } };
    expect(await outputOf("/x/out.txt", () => undefined, undefined, fields)).toBe(
      `Output too large (40KB). Full output saved to: /x/out.txt\n\n${long}`,
    );
    expect(await outputOf("/x/out.txt", write, undefined, fields)).toBe("the whole of it");
  });

  test("leaves its preview when it is gone, lies elsewhere or is a link", async () => {
    expect(await outputOf("/x/out.txt", () => undefined)).toContain("the start");
    expect(await outputOf("ROOT/private.txt", write)).toContain("the start");
    expect(
      await outputOf("/x/out.txt", (saved, root) => symlinkSync(join(root, "private.txt"), saved)),
    ).toContain("the start");
  });
});

test("a call that was seen running was cancelled, not refused", async () => {
  const verdictAfter = async (...lines) =>
    (await openLines(log(user("go"), call("a"), ...lines))).loops[0].cause.message;
  const progress = (type) => ({ type: "progress", parentToolUseID: "a", data: { type } });
  expect(await verdictAfter(progress("bash_progress"), failure("a", NO))).toMatch(/^Cancelled while/);
  expect(await verdictAfter(progress("hook_progress"), failure("a", NO))).toMatch(/refused or cancelled/);
  expect(
    await verdictAfter(failure("a", "Exit code 137\n[Request interrupted by user for tool use]")),
  ).toMatch(/^Cancelled while/);
});

test("a plan that is logged as refused may have been approved for a fresh context", async () => {
  const plan = [user("plan it"), call("p", "ExitPlanMode", { plan: "# Plan" }), failure("p", NO), interrupt];
  const verdictOf = async (...lines) => causeOf((await openLines(log(...lines))).loops[0])?.message;
  expect(await verdictOf(...plan)).toBe(
    "You refused `ExitPlanMode`, or approved its plan for a fresh context",
  );
  expect(
    await verdictOf(...plan, user("Implement the following plan:\n\n# Plan"), answer("Done.")),
  ).toContain("you approved the plan");
  expect(await verdictOf(...plan.with(2, failure("p", `${NO} To tell you how, the user said: no`)))).toBe(
    "You refused `ExitPlanMode`",
  );
});

const rejectedBy = (source) => ({ permissionDecision: { decision: "reject", source } });

test.for([
  ["touch needs approval", rejectedBy("config"), ["refused", true]],
  ["Not that", { toolDenialKind: "permission-rule", ...rejectedBy("user_reject") }, ["refused", undefined]],
  ["Not that", { toolDenialKind: "permission-rule" }, ["refused", true]],
  ["This command requires approval", {}, ["refused", true]],
  ["Claude requested permissions to use Bash, but you haven't granted it yet.", {}, ["refused", true]],
  ["Exit code 1\nThis command requires approval", {}, ["error", undefined]],
] as const)(
  "a call without permission was refused, and did not fail: %s",
  async ([words, fields, expected]) => {
    const [{ state, byRule }] = toolsOf(
      await openLines(log(user("go"), call("a"), failure("a", words, fields))),
    );
    expect([state, byRule]).toEqual(expected);
  },
);

test("a tool that reports no success has failed, even without the error flag", async () => {
  const unsent = result("a", "No such agent", {}, { toolUseResult: { success: false } });
  expect(toolsOf(await openLines(log(user("go"), call("a", "SendMessage"), unsent)))[0].state).toBe("error");
});

test.each(["Sibling tool call errored", "Cancelled: parallel tool call Bash(make) errored"])(
  "a call that is answered with “%s” was skipped",
  async (words) => {
    const lines = [
      call("a"),
      call("b"),
      failure("a", "Exit code 1"),
      failure("b", `<tool_use_error>${words}`),
    ];
    const session = await openLines(log(user("go"), lines));
    expect(toolsOf(session).map(({ skipped }) => skipped)).toEqual([undefined, true]);
  },
);

test.for([
  "Hook PreToolUse:Bash denied this tool",
  "ls in '/srv' was blocked. For security, Claude Code may only list files in the allowed working directories.",
])("a call that was not let through is refused by a rule, and the loop goes on: %s", async (words) => {
  const session = await openLines(log(user("go"), call("t"), failure("t", words)));
  expect(toolsOf(session)).toMatchObject([{ state: "refused", byRule: true }]);
  expect(session.loops[0].ending).toBeNull();
});
