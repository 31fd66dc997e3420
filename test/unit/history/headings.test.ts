import { join } from "node:path";
import { expect, test } from "vitest";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import { answer, call, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

test.for([
  ["Look around", ["Parent session", "Parent session"]],
  [
    '<teammate-message teammate_id="lead">\nLook around\n</teammate-message>',
    [expect.stringMatching(/team/i), "You"],
  ],
])("a sub-agent's tasks are not shown as the person's words: %#", async ([task, speakers]) => {
  const dir = scratchDir();
  const lines = (first) => log(user(first), answer("Done"), user("Look again"), answer("Done"));
  writeLog(join(dir, "s.jsonl"), ...lines("Hello"));
  writeLog(
    join(dir, "s/subagents/agent-a.jsonl"),
    ...lines(task).map((line) => ({ ...line, isSidechain: true })),
  );
  const { ask } = await openService([dir]);
  const speakersIn = (id) =>
    Promise.all(
      [0, 1].map(async (loop) =>
        itemHeading(await ask("wholeItem", { key: `claude-code:${id}`, address: { loop, item: 0 } })),
      ),
    );
  expect(await speakersIn("s")).toEqual(["You", "You"]);
  expect(await speakersIn("agent-a")).toEqual(speakers);
});

const questions = [{ header: "Soil", question: "Which soil?", options: [{ label: "Clay" }] }];

test.for([
  ["a script's lines, kept apart", "Bash", { command: "cd app\n\ngo test" }, "cd app ↵ go test"],
  ["a question, without its choices", "AskUserQuestion", { questions }, "Which soil?"],
])("a headline gives %s", async ([, name, input, expected]) => {
  const dir = scratchDir();
  writeLog(join(dir, "s.jsonl"), ...log(user("Test"), call("c", name, input)));
  const { ask } = await openService([dir]);
  const { headline } = await ask("wholeItem", { key: "claude-code:s", address: { loop: 0, item: 1 } });
  expect(headline).toBe(expected);
});
