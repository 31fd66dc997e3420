import { join } from "node:path";
import { expect, test } from "vitest";
import * as claudeCode from "../../support/logs/claude-code.ts";
import * as cline from "../../support/logs/cline.ts";
import * as codex from "../../support/logs/codex.ts";
import * as copilot from "../../support/logs/copilot-cli.ts";
import * as cursor from "../../support/logs/cursor.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import * as pi from "../../support/logs/pi.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { vscodeChatLog } from "../../support/logs/vscode-chat.ts";
import { openLines, openLogAt, PIXEL } from "../../support/logs/write-log.ts";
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

const mimeType = "image/png";
const inCopilot = (...events) => copilot.writeSession(scratchDir(), "s", events);
const inVscode = (value: object) =>
  vscodeChatLog("s")
    .ask("", {
      variableData: {
        variables: [
          { kind: "image", mimeType, value },
          { kind: "file", value: {} },
        ],
      },
    })
    .write(scratchDir());

test.for([
  [
    "Copilot CLI",
    () => inCopilot(copilot.user("", { attachments: [{ type: "blob", mimeType, data: PIXEL }] })),
  ],
  [
    "Copilot CLI, with the bytes apart",
    () =>
      inCopilot(
        copilot.event("session.binary_asset", { assetId: "a", type: "image", mimeType, data: PIXEL }),
        copilot.user("", { attachments: [{ type: "file", path: "/cat.png", mimeType, assetId: "a" }] }),
      ),
  ],
  [
    "a session of Cline",
    () =>
      cline.writeSession(scratchDir(), "s", [
        {
          role: "user",
          content: [...cline.user("").content, { type: "image", mediaType: mimeType, data: PIXEL }],
        },
      ]),
  ],
  [
    "a task of Cline",
    () =>
      cline.writeTask(scratchDir(), "t", [
        cline.say("task", "", { images: [`data:${mimeType};base64,${PIXEL}`] }),
      ]),
  ],
  ["VS Code", () => inVscode({ $base64: PIXEL })],
  ["an earlier VS Code", () => inVscode(Object.fromEntries(Buffer.from(PIXEL, "base64").entries()))],
] as const)("a prompt of %s that is only an image has a heading, and shows it", async ([, write]) => {
  const { loops } = await openLogAt(write());
  expect(loops.map(({ prompt }) => prompt)).toEqual(["[Image]"]);
  expect(loops[0].items.flatMap(({ images = [] }) => images)).toEqual([
    { mediaType: mimeType, base64: PIXEL },
  ]);
});

test("a session goes by its first prompt that has words", async () => {
  const { user, answer, image, log } = claudeCode;
  const dir = scratchDir();
  writeLog(join(dir, "a.jsonl"), ...log(user([image]), answer("A cat."), user("Draw a dog")));
  const { catalog } = await openService([dir]);
  expect(catalog.summaries()).toMatchObject([{ firstPrompt: "Draw a dog" }]);
});
