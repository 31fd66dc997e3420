import { join } from "node:path";
import { expect, test } from "vitest";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import { answer, call, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

test("a sub-agent's task is not shown as the person's words", async () => {
  const dir = scratchDir();
  const lines = log(user("Look around"), answer("Done"));
  writeLog(join(dir, "s.jsonl"), ...lines);
  writeLog(join(dir, "s/subagents/agent-a.jsonl"), ...lines.map((line) => ({ ...line, isSidechain: true })));
  const { ask } = await openService([dir]);
  const speakerIn = async (id) =>
    itemHeading(await ask("wholeItem", { key: `claude-code:${id}`, address: { loop: 0, item: 0 } }));
  expect([await speakerIn("s"), await speakerIn("agent-a")]).toEqual(["You", "Parent session"]);
});

test("a script's lines stay apart in its headline", async () => {
  const dir = scratchDir();
  writeLog(join(dir, "s.jsonl"), ...log(user("Test"), call("c", "Bash", { command: "cd app\n\ngo test" })));
  const { ask } = await openService([dir]);
  const { headline } = await ask("wholeItem", { key: "claude-code:s", address: { loop: 0, item: 1 } });
  expect(headline).toBe("cd app ↵ go test");
});
