import { expect, test } from "vitest";
import { call, event, log, meta, output, prompt, start } from "../../support/logs/codex.ts";
import { openLines } from "../../support/logs/write-log.ts";
import { openService } from "../../support/service.ts";

const RUNNING =
  "Chunk ID: 1\nWall time: 1.0 seconds\nProcess running with session ID 42\nOutput:\nProcess exited with code 0";
const abort = event("turn_aborted", { turn_id: "t", reason: "interrupted" });
const declined = event("item_completed", { item: { type: "CommandExecution", id: "a", status: "declined" } });
const poll = (words) => [call("b", "write_stdin", { session_id: 42 }), output("b", words)];

async function loopOf(...lines) {
  const { loops } = await openLines(log(meta(), start("t"), prompt("go"), call("a"), ...lines));
  return { tool: loops[0].items[1].tool, verdict: loops[0].cause.message };
}

test("a command that still runs when the turn is aborted is unfinished", async () => {
  expect(await loopOf(output("a", RUNNING), abort)).toMatchObject({
    tool: { state: "background" },
    verdict: "Cancelled while `exec_command` was still running in the background",
  });
});

test.for([
  ["a look finds it running", poll(RUNNING), { state: "background" }],
  ["a look finds it failed", poll("Process exited with code 3\nOutput:\n"), { state: "error", exitCode: 3 }],
  [
    "an event ends it",
    [event("exec_command_end", { call_id: "a", exit_code: 0 })],
    { state: "ok", exitCode: 0 },
  ],
])("a command that outlasts its call, when %s", async ([, later, tool]) => {
  expect((await loopOf(output("a", RUNNING), later, abort)).tool).toMatchObject(tool);
});

test("a command that ends after the abort was still running at the abort", async () => {
  const { verdict } = await loopOf(
    output("a", RUNNING),
    abort,
    event("exec_command_end", { call_id: "a", exit_code: 0 }),
  );
  expect(verdict).toMatch(/still running/);
});

test("a long command above the head does not hide how it went", async () => {
  const words = `Command: echo ${"rejected by user ".repeat(60)}\nProcess exited with code 1\nOutput:\n`;
  expect((await loopOf(output("a", words), abort)).tool).toMatchObject({ state: "error", exitCode: 1 });
});

test.for([
  [
    [declined, output("a", "Wall time: 0.1 seconds\naborted by user")],
    "refused",
    "You refused `exec_command`",
  ],
  [[output("a", "exec command rejected by user")], "refused", "You refused `exec_command`"],
  [
    [output("a", 'exec_command failed: CreateProcess { message: "Rejected(\\"blocked by policy\\")" }')],
    "refused",
    "Cancelled after `exec_command` was refused",
  ],
  [
    [output("a", "aborted by user after 1.0s")],
    "cancelled",
    "Cancelled while `exec_command` had run for 1 s",
  ],
])("a refusal is told from a cancel: %#", async ([lines, state, verdict]) => {
  expect(await loopOf(lines, abort)).toMatchObject({ tool: { state }, verdict });
});

test("a patch that is aborted at its approval prompt was refused", async () => {
  const patch = call("b", "apply_patch", { input: "*** Add File: a.ts\n+a" });
  const { verdict } = await loopOf(
    output("a", "ok"),
    patch,
    output("b", "aborted by user after 1.0s"),
    abort,
  );
  expect(verdict).toBe("You refused `apply_patch`");
});

test.for([
  ["unsupported call: exec_command", { state: "error" }],
  ["failed to parse function arguments: missing field `cmd`", { state: "error" }],
  ["collab spawn failed: no room for another", { state: "error" }],
  ["Full-history forked agents inherit their settings", { state: "error" }],
  ["resources/list failed: no such server", { state: "error" }],
  ["execution error: Io(Os { code: 13, kind: PermissionDenied })", { state: "error" }],
  ["failed in sandbox: touch: a.txt: Operation not permitted", { state: "error" }],
  ["approval policy is Never; reject command", { state: "refused", byRule: true }],
] as const)("a call that Codex does not carry out: %s", async ([words, tool]) => {
  expect((await loopOf(output("a", words))).tool).toMatchObject(tool);
});

test("a call about a running command or a sub-agent is headlined by that, not by its ids and limits", async () => {
  const calls = [
    ["write_stdin", { session_id: 42, chars: "", yield_time_ms: 1000 }, "output of make"],
    ["write_stdin", { session_id: 42, chars: "y\n" }, '"y\\n" to make'],
    ["write_stdin", { session_id: 7 }, "output of terminal 7"],
    ["wait_agent", { targets: ["child", "other"], timeout_ms: 1000 }, "Ada, other"],
    ["wait_agent", { timeout_ms: 1000 }, "any agent"],
    ["send_input", { target: "child", message: "again" }, "Ada: again"],
    ["followup_task", { target: "scout", message: "gAAAA" }, "scout"],
    ["wait", { ids: ["child", "nameless"], timeout_ms: 1000 }, 'Ada, "Count the pears"'],
    ["close_agent", { id: "nameless" }, '"Count the pears"'],
    ["send_input", { id: "nameless", items: [{ type: "text", text: "stop" }] }, '"Count the pears": stop'],
    ["wait", { cell_id: "3", yield_time_ms: 1000 }, "script 3"],
    ["spawn_agent", { model: "model-a", message: "review" }, "review"],
  ] as const;
  const { path } = await openLines(
    log(
      meta(),
      start("t"),
      prompt("go"),
      call("a", "exec_command", { cmd: "make" }),
      output("a", RUNNING),
      call("b"),
      output("b", RUNNING.replace("42", "43")),
      call("c", "spawn_agent"),
      output("c", '{"agent_id":"child","nickname":"Ada"}'),
      call("e", "spawn_agent", { agent_type: "explorer", message: "Count the pears" }),
      output("e", '{"agent_id":"nameless"}'),
      calls.map(([name, input], index) => call(`d${index}`, name, input)),
    ),
  );
  const { ask, keyAt } = await openService([path]);
  for (const [index, [, , headline]] of calls.entries())
    expect(await ask("wholeItem", { key: keyAt(path), address: { loop: 0, item: 5 + index } })).toMatchObject(
      { headline },
    );
});

test.for([
  ["started", "child"],
  ["interacted", undefined],
])("a sub-agent belongs to the call that started it: %s", async ([kind, childId]) => {
  const activity = { kind, agent_thread_id: "child" };
  for (const line of [
    event("sub_agent_activity", { event_id: "a", ...activity }),
    event("item_completed", { item: { type: "SubAgentActivity", id: "a", ...activity } }),
  ])
    expect((await loopOf(line, output("a", "{}"))).tool.childId).toBe(childId);
});
