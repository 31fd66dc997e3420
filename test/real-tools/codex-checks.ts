import assert from "node:assert/strict";
import { STALL } from "./mock-model.ts";
import { LONG_COMMAND, sitting } from "./sitting.ts";
import { codex } from "./tools.ts";
import { until } from "./until.ts";

const PATCH = "*** Begin Patch\n*** Update File: notes.txt\n@@\n-quince\n+medlar\n*** End Patch\n";
const PERMISSION = /Would you like to/;
/** The answer to the first run's offer of a newer model. */
const KEEP_MODEL = 'notice.model_migrations={"gpt-5.5"="gpt-6-sol"}';

// Older models call each tool directly. Current ones send `exec` a script that calls the tools.
const STYLES = [
  { name: "codex", model: "gpt-5.5", refusal: "refused", call: (name, input) => ({ name, input }) },
  {
    name: "codex-scripts",
    model: "gpt-6-sol",
    // The script itself had begun to run.
    refusal: "cancelled",
    call: (name, input) => ({ name: "exec", input: `text(await tools.${name}(${JSON.stringify(input)}));` }),
  },
];

sitting({ name: "codex", setUp: codex, ready: /for shortcuts/ }, "a `!` command", async (person) => {
  await person.ask("Wait for me.");
  await person.expectLoops(["completed"]);
  await person.press("!");
  await person.enter("cat notes.txt");
  await until(async () => (await person.show()).loops[0].items.at(-1).text === "cat notes.txt\n\nquince");
  await person.expectLoops(["completed"]);
});

const CURRENT = { name: "codex", setUp: codex, ready: /for shortcuts/, args: ["--model", "gpt-6-sol"] };
sitting(CURRENT, "a question that does not wait", async (person) => {
  const name = "request_user_input_async";
  const questions = [{ title: "Which fruit?", options: ["Quince", "Medlar"] }, { title: "How many?" }];
  await person.ask("Change the fruit.", { name, input: { questions } });
  const asked = ["completed", `${name} returned`];
  await person.expectLoops(asked);
  const [{ kind, message }] = await person.loopscope("inbox");
  assert.deepEqual([kind, message], ["question", "Answer: Which fruit? How many?"]);
  await person.ask("Two medlars.", { name, input: { questions: [] } });
  await person.expectLoops(asked, ["completed", `${name} error`]);
  assert.deepEqual(await person.loopscope("inbox"), []);
});

for (const { name, model, call, refusal } of STYLES) {
  const inSandbox = (mode) => ({
    name,
    setUp: codex,
    ready: /for shortcuts/,
    args: ["--model", model, "--sandbox", mode, "--config", KEEP_MODEL],
  });
  const [writable, readOnly] = [inSandbox("workspace-write"), inSandbox("read-only")];
  const patch = call("apply_patch", PATCH);
  const run = (cmd, fields = {}) => call("exec_command", { cmd, ...fields });
  const shell = run("").name;

  sitting(writable, "an edit and a command that work", async (person) => {
    await person.ask("Change the fruit.", patch, run("cat notes.txt"));
    const { changedFiles } = await person.expectLoops(["completed", `${patch.name} ok`, `${shell} ok`]);
    assert.equal(person.readNotes(), "medlar\n");
    assert.deepEqual(
      changedFiles.map((path) => path.split("/").at(-1)),
      ["notes.txt"],
    );
  });

  sitting(readOnly, "a wait for permission, and a refusal", async (person) => {
    await person.ask("Change the fruit.", patch);
    await person.see(PERMISSION);
    await person.expectLoops(["running", `${patch.name} pending`]);
    await person.press("Escape");
    const { changedFiles } = await person.expectLoops(["aborted, cancelled", `${patch.name} ${refusal}`]);
    assert.deepEqual([changedFiles, person.readNotes()], [[], "quince\n"]);
  });

  sitting(readOnly, "a refused command", async (person) => {
    const outsideSandbox = { sandbox_permissions: "require_escalated", justification: "It writes a file." };
    await person.ask("Empty the notes.", run("echo > notes.txt", outsideSandbox));
    await person.see(PERMISSION);
    await person.press("Escape");
    await person.expectLoops(["aborted, cancelled", `${shell} ${refusal}`]);
    assert.equal(person.readNotes(), "quince\n");
  });

  sitting(writable, "Esc during a command", async (person) => {
    await person.ask("Watch the notes.", run(LONG_COMMAND, { yield_time_ms: 30_000 }));
    await person.commandStarted();
    await person.press("Escape");
    await person.expectLoops(["aborted, cancelled", `${shell} cancelled`]);
  });

  sitting(writable, "Esc while a command runs in the background", async (person) => {
    await person.ask("Watch the notes.", run(LONG_COMMAND, { yield_time_ms: 250 }), STALL);
    await person.scriptEnded();
    await person.press("Escape");
    await person.expectLoops(["aborted, cancelled", `${shell} background`]);
    assert.equal((await person.left()).calls.total, 1);
  });
}
