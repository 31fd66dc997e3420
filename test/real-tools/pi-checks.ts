import assert from "node:assert/strict";
import { STALL } from "./mock-model.ts";
import { LONG_COMMAND, sitting } from "./sitting.ts";
import { pi } from "./tools.ts";

// pi asks for no permission.
const tool = { name: "pi", setUp: pi, ready: /escape interrupt/ };
const bash = (command: string) => ({ name: "bash", input: { command } });

sitting(tool, "an edit, a command that works and one that fails", async (person) => {
  const edit = {
    name: "edit",
    input: { path: person.notes, edits: [{ oldText: "quince", newText: "medlar" }] },
  };
  await person.ask("Change the fruit.", edit, bash("cat notes.txt"), bash("exit 3"));
  const { loops, changedFiles } = await person.expectLoops(["completed", "edit ok", "bash ok", "bash error"]);
  assert.equal(person.readNotes(), "medlar\n");
  assert.deepEqual(changedFiles, [person.notes]);
  assert.equal(loops[0].items.findLast((item) => item.tool).tool.exitCode, 3);
});

sitting(tool, "Esc during a command", async (person) => {
  await person.ask("Watch the notes.", bash(LONG_COMMAND));
  await person.commandStarted();
  await person.expectLoops(["running", "bash pending"]);
  await person.press("Escape");
  await person.expectLoops(["aborted, cancelled", "bash cancelled"]);
});

sitting(tool, "Esc while the model is asked", async (person) => {
  await person.ask("Read the notes.", bash("cat notes.txt"), STALL);
  await person.expectLoops(["running", "bash ok"]);
  await person.press("Escape");
  await person.expectLoops(["aborted, cancelled", "bash ok"]);
});

sitting(
  { ...tool, args: ["--tools", "write,bash,codemode"] },
  "a script that writes and commits",
  async (person) => {
    const git = "git init -q && git -c user.name=a -c user.email=a@example.com commit --allow-empty -m Start";
    const code = `await tools.write({ path: "new.txt", content: "fig" });
    text(await tools.bash({ command: "${git}" }));`;
    await person.ask("Start the list.", { name: "codemode", input: { code } });
    const { key } = await person.expectLoops(["completed", "codemode ok"]);
    const { filesWithoutDiff, commits } = await person.loopscope("changes", key);
    assert.deepEqual(
      [filesWithoutDiff.map(({ relativePath }) => relativePath), commits.map(({ subject }) => subject)],
      [["new.txt"], ["Start"]],
    );
  },
);
