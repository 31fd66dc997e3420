import { join } from "node:path";
import { expect, test } from "vitest";
import * as claudeCode from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import * as cursor from "../../support/logs/cursor.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import * as pi from "../../support/logs/pi.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { openLines, PIXEL } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const inlineImage = { inlineData: { mimeType: "image/png", data: PIXEL } };
const cursorImage = { type: "text", text: "[Image]\n<user_query>\n\n</user_query>" };

test.for([
  ["Claude Code", claudeCode.log(claudeCode.user([claudeCode.image]), claudeCode.answer("A cat."))],
  [
    "Codex",
    codex.log(
      codex.meta(),
      codex.start("t"),
      codex.userItem("", codex.image),
      codex.event("user_message", { message: "" }),
    ),
  ],
  ["pi", pi.log(pi.user([pi.image]), pi.answer("A cat."))],
  ["Gemini CLI", gemini.log(gemini.user("", { content: [inlineImage] }), gemini.answer("A cat."))],
  ["Qwen Code", qwen.log(qwen.user("", { message: { role: "user", parts: [inlineImage] } }))],
  ["Cursor", [{ ...cursor.user(""), message: { content: [cursorImage] } }]],
])("a prompt of %s that is only an image has a heading", async ([, lines]) => {
  const { loops } = await openLines(lines);
  expect(loops.map(({ prompt }) => prompt)).toEqual(["[Image]"]);
});

test("a session goes by its first prompt that has words", async () => {
  const { user, answer, image, log } = claudeCode;
  const dir = scratchDir();
  writeLog(join(dir, "a.jsonl"), ...log(user([image]), answer("A cat."), user("Draw a dog")));
  const { catalog } = await openService([dir]);
  expect(catalog.summaries()).toMatchObject([{ firstPrompt: "Draw a dog" }]);
});
