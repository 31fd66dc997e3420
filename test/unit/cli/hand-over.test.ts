import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";

/** Its project folder is gone, so no agent can be started. */
function runOnSession(command: string, ...args: string[]) {
  const home = scratchDir();
  const lines = log(user("Water the ferns", { cwd: join(home, "gone") }), answer("Done"));
  writeLog(join(home, ".claude/projects/app/abc.jsonl"), ...lines);
  return loopscope([command, "claude-code:abc", ...args], { home });
}

test("a hand-over that cannot start prints its note, and says that the command lacks it", () => {
  const { status, stdout, stderr } = runOnSession("hand-over", "--to", "codex");
  expect(status).toBe(1);
  expect(stdout).toContain("Water the ferns");
  expect(stderr).toMatch(/Run this, and then paste the note: .*codex\n/);
});

test("a resume that cannot start says that the command lacks the prompt", () => {
  expect(runOnSession("resume", "--prompt", "Go on").stderr).toContain("and then paste the prompt: ");
  expect(runOnSession("resume").stderr).toContain("The command is: ");
});

test("a hand-over to an unknown tool names the known ones", () => {
  const { status, stderr } = runOnSession("hand-over", "--to", "claude");
  expect(status).toBe(2);
  expect(stderr).toMatch(/Choose one of .*claude-code/);
});
