import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { STALL } from "./mock-model.ts";
import { LONG_COMMAND, sitting } from "./sitting.ts";
import { copilotCli } from "./tools.ts";
import { until } from "./until.ts";

const asking = { name: "copilot-cli", setUp: copilotCli, ready: /\? help|\/ commands/ };
const allowing = { ...asking, args: ["--allow-all-tools"] };
const bash = (command: string) => ({
  name: "bash",
  input: { command, description: "Run", initial_wait: 120 },
});

sitting(allowing, "calls, a failed model call, a kill, a rename and a resume", async (person) => {
  const edit = { name: "edit", input: { path: person.notes, old_str: "quince", new_str: "medlar" } };
  const loops = [["completed", "edit ok", "bash ok", "bash error"]];
  await person.ask("Change the fruit.", edit, bash("cat notes.txt"), bash("exit 3"));
  const { key, id, changedFiles } = await person.expectLoops(...loops);
  assert.deepEqual([person.readNotes(), changedFiles], ["medlar\n", [person.notes]]);

  const error = { message: "This model's maximum context length is 100 tokens." };
  await person.ask("Read everything.", { status: 400, error });
  loops.push(["failed, context-overflow"]);
  await person.expectLoops(...loops);

  await person.ask("Watch the notes.", bash(LONG_COMMAND));
  await person.commandStarted();
  await person.expectLoops(...loops, ["running", "bash pending"]);
  const lock = readdirSync(join(person.home, person.logsFolder, id)).find((name) =>
    /^inuse.*lock$/.test(name),
  );
  process.kill(Number(lock.split(".")[1]), "SIGKILL");
  loops.push(["aborted, cut-off", "bash pending"]);
  await person.expectLoops(...loops);

  const title = "Fruit: the late one #2";
  assert.equal((await person.call("rename", { key, title })).pending, false);
  await person.run([...person.interactiveArgs, "--resume", title, "--prompt", "Still there?"]);
  assert.equal((await person.expectLoops(...loops, ["completed"])).title, title);
  await person.call("undo", { key });
  assert.equal((await person.show()).title, null);
});

sitting(asking, "Esc at a permission prompt, and while the model is asked", async (person) => {
  await person.ask("Remove the notes.", bash("rm notes.txt"));
  await person.see(/Do you want to run/);
  await until(async () => (await person.loopscope("list"))[0].waitingFor !== undefined);
  await person.press("Escape");
  const refused = ["aborted, cancelled", "bash refused"];
  await person.expectLoops(refused);

  await person.ask("Read the notes.", { name: "view", input: { path: person.notes } }, STALL);
  await person.expectLoops(refused, ["running", "view ok"]);
  await person.press("C-c");
  await person.expectLoops(refused, ["aborted, cancelled", "view ok"]);
});

sitting(allowing, "a command in the background that the model stops", async (person) => {
  const started = { command: LONG_COMMAND, description: "Run", mode: "async", shellId: "watch" };
  const stop = { name: "stop_bash", input: { shellId: "watch" } };
  await person.ask("Watch the notes.", { name: "bash", input: started }, stop);
  await person.expectLoops(["completed", "bash cancelled", "stop_bash ok"]);
});
