import { join } from "node:path";
import { expect, test } from "vitest";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import * as claudeCode from "../../support/logs/claude-code.ts";
import * as cline from "../../support/logs/cline.ts";
import * as codex from "../../support/logs/codex.ts";
import * as copilot from "../../support/logs/copilot-cli.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

/** Each prompt of a session with its speaker, by loop. */
async function promptsIn(dir: string, key: string) {
  const { ask, catalog } = await openService([dir]);
  const { outline } = await catalog.open(key);
  return Promise.all(
    outline.loops.map(async ({ items }, loop) => {
      const whole = await Promise.all(
        items.map((_, item) => ask("wholeItem", { key, address: { loop, item } })),
      );
      return whole.filter(({ kind }) => kind === "prompt").map((one) => `${itemHeading(one)}: ${one.text}`);
    }),
  );
}

test("Claude Code marks what the person types to a sub-agent, at work or after it", async () => {
  const { answer, attachment, call, log, result, user } = claudeCode;
  const origin = { kind: "human" };
  const lines = log(
    user("Pick figs"),
    call("t"),
    result("t"),
    attachment("queued_command", {
      prompt: "Harvest",
      isMeta: true,
      forwardedIntent: { source: "unattributed" },
    }),
    attachment("queued_command", { prompt: "Only ripe ones", origin }),
    answer("Picked."),
    user(
      "The user sent a new message while you were working:\nNow pears.\n\nAll of them.\n\nThis is how Claude Code surfaces them.",
      { isMeta: true, origin },
    ),
    user("The text of a skill", { isMeta: true, origin }),
    answer("Picked."),
    user(
      "The coordinator sent a message while you were working:\nNow plums.\n\nAddress this before completing the rest.",
      { isMeta: true, origin: { kind: "coordinator" } },
    ),
    answer("Picked."),
  );
  const dir = scratchDir();
  writeLog(join(dir, "s/subagents/agent-a.jsonl"), ...lines.map((line) => ({ ...line, isSidechain: true })));
  expect(await promptsIn(dir, "claude-code:agent-a")).toEqual([
    ["Parent session: Pick figs", "You, while it worked: Only ripe ones"],
    ["You: Now pears.\n\nAll of them."],
    ["Another agent: Now plums."],
  ]);
});

const BY_TURNS = [["Parent session: Pick figs"], ["You: Now pears"], ["Parent session: Now plums"]];

test.for([
  codex.event("user_message", { message: "Now pears", client_id: "c" }),
  codex.event("item_completed", {
    item: { type: "UserMessage", client_id: "c", content: [{ type: "text", text: "Now pears" }] },
  }),
])("Codex gives a typed message a client's id: $payload.type", async (typed) => {
  const { complete, log, meta, reply, rolloutName, start, THREAD, turn } = codex;
  const lines = log(
    meta({ source: { subagent: { thread_spawn: { parent_thread_id: "parent" } } } }),
    turn("t1", "Pick figs", "Picked."),
    [start("t2"), typed, ...reply("Picked."), complete("t2")],
    turn("t3", "Now plums", "Picked."),
  );
  const dir = scratchDir();
  writeLog(join(dir, rolloutName()), ...lines);
  expect(await promptsIn(dir, `codex:${THREAD}`)).toEqual(BY_TURNS);
});

test("Copilot CLI names the sender of all but a typed message", async () => {
  const { ofAgent, reply, user, writeSession } = copilot;
  const fromParent = (words: string) => user(words, { source: "agent-s" });
  const asked = [fromParent("Pick figs"), user("Now pears"), fromParent("Now plums")];
  const dir = scratchDir();
  writeSession(dir, "s", [
    user("Harvest"),
    ...ofAgent("a", ...asked.flatMap((one) => [one, reply("Picked.")])),
  ]);
  expect(await promptsIn(join(dir, ".copilot"), "copilot-cli:s.agent-1")).toEqual(BY_TURNS);
});

test("in a sub-task of Roo Code, all but the first prompt are the person's", async () => {
  const { say, writeJson, writeTask } = cline;
  const dir = scratchDir();
  writeTask(dir, "t", [
    say("text", "Pick figs"),
    say("completion_result", "Picked."),
    say("user_feedback", "Now pears"),
  ]);
  writeJson(join(dir, "tasks/t/history_item.json"), { parentTaskId: "parent" });
  expect(await promptsIn(dir, "cline:t")).toEqual(BY_TURNS.slice(0, 2));
});
