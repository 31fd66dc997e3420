import { join } from "node:path";
import { createPatch } from "diff";
import { expect, test } from "vitest";
import * as copilot from "../../support/logs/copilot-cli.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import { opencodeDatabase } from "../../support/logs/opencode.ts";
import * as pi from "../../support/logs/pi.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const path = "/code/app/a.txt";
const [from, to] = ["  fig", "  sloe\n  pear"];
const fileWith = (fruit: string) => `${"  top\n".repeat(8)}${fruit}\n  end\n`;
const fileDiff = createPatch("a.txt", fileWith(from), fileWith(to), "", "", { context: 1 });
const asked = { file_path: path, old_string: from, new_string: to };
const geminiLog = () => {
  const [, reply] = gemini.call("c", "replace", asked);
  reply.toolCalls[0].resultDisplay = { fileDiff };
  return [gemini.user("Go"), reply];
};
const piLog = (input: object, diff: string) =>
  pi.log(
    pi.user("Go"),
    pi.assistant("toolUse", [{ type: "toolCall", id: "c", name: "edit", arguments: input }]),
    pi.message("toolResult", { toolCallId: "c", content: [], details: { diff } }),
  );

function writePatch(folder: string, section: string, file: object) {
  using database = opencodeDatabase(join(folder, "opencode.db"));
  const session = database.session("ses_1");
  const input = { patchText: `*** Begin Patch\n${section}\n*** End Patch` };
  const state = { status: "completed", input, metadata: { files: [{ filePath: path, ...file }] } };
  session.prompt("Go");
  session.reply([{ type: "tool", tool: "apply_patch", callID: "c", state }]);
}

const WRITERS: Record<string, (folder: string) => unknown> = {
  "Gemini CLI's log": (folder) => writeLog(join(folder, "a.jsonl"), ...gemini.log(...geminiLog())),
  "Gemini CLI's document": (folder) => writeLog(join(folder, "a.json"), gemini.documentOf("a", geminiLog())),
  "Qwen Code's log"(folder) {
    const result = { ...qwen.result("c"), toolCallResult: { callId: "c", resultDisplay: { fileDiff } } };
    writeLog(join(folder, "a.jsonl"), ...qwen.log(qwen.user("Go"), qwen.call("c", "edit", asked), result));
  },
  "Copilot CLI's log": (folder) =>
    copilot.writeSession(folder, "a", [
      copilot.user("Go"),
      copilot.call("c", "edit", { path, old_str: from, new_str: to }),
      copilot.result("c", "", { result: { detailedContent: `\ndiff --git a/a b/a\n${fileDiff} \n` } }),
    ]),
  "OpenCode's database"(folder) {
    using database = opencodeDatabase(join(folder, "opencode.db"));
    const session = database.session("ses_1");
    const input = { filePath: path, oldString: from, newString: to };
    const state = { status: "completed", input, metadata: { diff: fileDiff.replace(/^(.) {2}/gm, "$1") } };
    session.prompt("Go");
    session.reply([{ type: "tool", tool: "edit", callID: "c", state }]);
  },
  "OpenCode's patch"(folder) {
    const patch = fileDiff.replace(/^(.) {2}/gm, "$1");
    writePatch(folder, `*** Update File: ${path}\n@@\n-  fig\n+  sloe\n+  pear`, { type: "update", patch });
  },
  "pi's log"(folder) {
    const diff = "    ...\n  8   top\n- 9   fig\n+ 9   sloe\n+10   pear\n 10   end";
    writeLog(join(folder, "a.jsonl"), ...piLog({ path, oldText: from, newText: to }, diff));
  },
  "oh-my-pi's log"(folder) {
    const diff = " 8|  top\n-9|  fig\n+9|  sloe\n+10|  pear\n 10|  end";
    writeLog(join(folder, "a.jsonl"), ...piLog({ input: "[a.txt#0127]\nPUT 9.=9:" }, diff));
  },
};

test.for(Object.keys(WRITERS))("an edit has the lines and numbers that %s holds", async (name) => {
  const folder = scratchDir();
  WRITERS[name](folder);
  const { catalog, ask } = await openService([folder]);
  const [{ key }] = catalog.summaries();
  const [{ text, hasLineNumbers }] = await ask("diffs", { edits: [{ key, loop: 0, item: 1, file: 0 }] });
  expect([text.slice(text.indexOf("@@")), hasLineNumbers]).toEqual([
    "@@ -8,3 +8,4 @@\n   top\n-  fig\n+  sloe\n+  pear\n   end\n",
    true,
  ]);
});

test.for([
  [`*** Delete File: ${path}`, "delete", "@@ -1,2 +0,0 @@\n-fig\n-end\n", "@@ -1,2 +0,0 @@\n-fig\n-end\n"],
  [
    `*** Update File: ${path}\n@@\n   top\n-  fig`,
    "update",
    "@@ -8,2 +8,1 @@\n top\n-fig\n",
    "@@ -8,2 +8,1 @@\n   top\n-  fig\n",
  ],
])(
  "an OpenCode patch that only removes has the lines as they were: %j",
  async ([section, type, diff, hunk]) => {
    const folder = scratchDir();
    writePatch(folder, section, { type, diff });
    const { catalog, ask } = await openService([folder]);
    const [{ key }] = catalog.summaries();
    const [{ text }] = await ask("diffs", { edits: [{ key, loop: 0, item: 1, file: 0 }] });
    expect(text.slice(text.indexOf("@@"))).toBe(hunk);
  },
);
