import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { STALL, startMockModel } from "./mock-model.ts";
import { LONG_COMMAND, sitting } from "./sitting.ts";
import { claudeCode } from "./tools.ts";
import { until } from "./until.ts";

const tool = { name: "claude-code", setUp: claudeCode, ready: /for shortcuts/ };
const withVariables = (variables) => ({ ...tool, setUp: (url) => claudeCode(url, variables) });

const PERMISSION = /Do you want to/;
const bash = (command: string) => ({ name: "Bash", input: { command } });
const edit = (file_path: string) => [
  { name: "Read", input: { file_path } },
  { name: "Edit", input: { file_path, old_string: "quince", new_string: "medlar" } },
];

sitting(tool, "an edit and a command that work", async (person) => {
  await person.ask("Change the fruit.", ...edit(person.notes), bash("cat notes.txt"));
  await person.see(PERMISSION);
  await person.press("Enter");
  const { loops, changedFiles } = await person.expectLoops(["completed", "Read ok", "Edit ok", "Bash ok"]);
  assert.equal(person.readNotes(), "medlar\n");
  assert.deepEqual(changedFiles, [person.notes]);
  assert.deepEqual(
    loops[0].items.map(({ kind }) => kind),
    ["prompt", "tool", "tool", "tool", "reply"],
  );
});

sitting(tool, "a wait for permission, and a refusal", async (person) => {
  await person.ask("Change the fruit.", ...edit(person.notes));
  await person.see(PERMISSION);
  await person.expectLoops(["running", "Read ok", "Edit pending"]);
  await until(async () => (await person.show()).waitingFor);
  await person.press("Escape");
  const { loops, changedFiles, waitingFor } = await person.expectLoops([
    "aborted, cancelled",
    "Read ok",
    "Edit refused",
  ]);
  assert.match(loops[0].cause.message, /You refused `Edit`/);
  assert.deepEqual([changedFiles, waitingFor, person.readNotes()], [[], undefined, "quince\n"]);
});

sitting(tool, "a refused command", async (person) => {
  await person.ask("Watch the notes.", bash(LONG_COMMAND));
  await person.see(PERMISSION);
  await person.press("Escape");
  await person.expectLoops(["aborted, cancelled", "Bash refused"]);
});

sitting(tool, "a refusal that says what to do instead", async (person) => {
  await person.ask("Watch the notes.", bash(LONG_COMMAND));
  await person.see(PERMISSION);
  // "No" is the last choice, and Tab lets the person add to it.
  for (const key of ["Up", "Tab"]) await person.press(key);
  await person.enter("Only read them.");
  await person.expectLoops(["completed", "Bash refused"]);
});

sitting(tool, "Esc during a command", async (person) => {
  await person.ask("Watch the notes.", bash(LONG_COMMAND));
  await person.see(PERMISSION);
  await person.press("Enter");
  await person.commandStarted();
  await person.expectLoops(["running", "Bash pending"]);
  await person.press("Escape");
  const { loops } = await person.expectLoops(["aborted, cancelled", "Bash cancelled"]);
  assert.doesNotMatch(loops[0].cause.message, /You refused/);
});

sitting(tool, "cd to another project", async (person) => {
  const other = join(person.cwd, "other");
  mkdirSync(other);
  await person.ask("Start here.");
  await person.expectLoops(["completed"]);
  await person.enter(`/cd ${other}`);
  await person.see(/Moved to/);
  await person.ask("Go on there.");
  const { project } = await person.expectLoops(["completed"], ["completed"]);
  assert.equal(project, other);
});

void test("claude-code: a budget that runs out, in a new session and in a resumed one", async (context) => {
  const model = await startMockModel();
  context.after(model.stop);
  const { run, promptArgs, loopscope } = claudeCode(model.url);
  async function overspend(session?) {
    model.script.push(bash("echo jam"));
    const args = [...promptArgs("Make jam.", session), "--max-budget-usd=0.00001"];
    await assert.rejects(run(args), /error_max_budget_usd/);
    return (await loopscope("list"))[0];
  }
  const { loops } = await loopscope("show", (await overspend(await overspend())).key);
  assert.deepEqual(
    loops.map(({ cause }) => cause.kind),
    ["limit", "limit"],
  );
});

const TODO_TOOLS = { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };

async function assertSecondStepIsLeft({ left, show, call }) {
  assert.deepEqual(
    (await left()).todos.entries.map(({ text }) => text),
    ["Boil them"],
  );
  assert.match(await call("handoff", { key: (await show()).key, loop: 0 }), /Boil them/);
}

sitting(withVariables(TODO_TOOLS), "tasks left open", async (person) => {
  const create = (subject) => ({ name: "TaskCreate", input: { subject, description: subject } });
  const finishFirst = { name: "TaskUpdate", input: { taskId: "1", status: "completed" } };
  await person.ask("Plan the jam.", create("Pick quinces"), create("Boil them"), finishFirst, STALL);
  const calls = ["TaskCreate ok", "TaskCreate ok", "TaskUpdate ok"];
  await person.expectLoops(["running", ...calls]);
  await person.press("Escape");
  await person.expectLoops(["aborted, cancelled", ...calls]);
  await assertSecondStepIsLeft(person);
});

sitting(
  withVariables({ ...TODO_TOOLS, CLAUDE_CODE_ENABLE_TASKS: "0" }),
  "to-dos left open",
  async (person) => {
    const todo = (content, status) => ({ content, status, activeForm: content });
    const todos = [todo("Pick quinces", "completed"), todo("Boil them", "pending")];
    await person.ask("Plan the jam.", { name: "TodoWrite", input: { todos } }, STALL);
    await person.expectLoops(["running", "TodoWrite ok"]);
    await person.press("Escape");
    await person.expectLoops(["aborted, cancelled", "TodoWrite ok"]);
    await assertSecondStepIsLeft(person);
  },
);
