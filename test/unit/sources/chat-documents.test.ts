import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLogAt, timeAt } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

/** The first layout of Gemini CLI and Qwen Code. The texts are the user's and the model's by turns. */
function openChat(author: string, ...texts: string[]) {
  const messages = texts.map((content, index) => ({
    id: `m${index}`,
    timestamp: timeAt(index * 60),
    ...(index % 2 === 0 ? { type: "user" } : { type: author, model: "model-a" }),
    content,
  }));
  return openLogAt(writeLog(join(scratchDir(), "chat.json"), { sessionId: "s", projectHash: "h", messages }));
}

test("a prompt shows without the reminders before it and the files after it", async () => {
  const files = "\n--- Content from referenced files ---\nContent from @a.md:\nFigs\n--- End of content ---";
  const { loops, shown } = await openChat(
    "qwen",
    `<system-reminder>Delegate.</system-reminder>Read @a.md${files}`,
    "Read.",
  );
  expect([loops[0].prompt, shown]).toEqual(["Read @a.md", [["prompt: Read @a.md", "reply: Read."]]]);
});

test.each([
  ["qwen", "[Function Response: take_screenshot]Took one.<image/png>"],
  [
    "gemini",
    "You have exceeded the maximum number of turns. You have one final chance to complete the task.",
  ],
])("what %s tells the model in mid-loop is no prompt", async (author, told) => {
  const { loops, endings } = await openChat(author, "Look", "Looking.", told, "A fig.");
  expect(endings).toEqual(["completed"]);
  expect(loops[0].items.filter(({ kind }) => kind === "prompt")).toHaveLength(1);
});

/** A file of session `s`, whose messages come at these minutes. */
function writeChat(folder: string, author: string, minutes: number[], fields = {}) {
  const messages = minutes.map((minute, index) => ({
    id: `m${minute}`,
    timestamp: timeAt(minute * 60),
    ...(index % 2 === 0 ? { type: "user" } : { type: author, model: "model-a" }),
    content: "Figs.",
  }));
  const head = { sessionId: "s", projectHash: "h", startTime: messages[0].timestamp, ...fields };
  return writeLog(join(folder, `chats/session-2026-01-05T09-${minutes[0]}-s.json`), { ...head, messages });
}
const agentAt = (minute: number) => `s.agent-${Date.parse(timeAt(minute * 60))}`;

test.each([
  ["qwen-code", "qwen", {}],
  ["gemini-cli", "gemini", {}],
  ["gemini-cli", "gemini", { kind: "subagent" }],
])(
  "an early sub-agent of %s, which has its parent's id, belongs to it (%s %j)",
  async (source, author, fields) => {
    const folder = scratchDir();
    writeChat(folder, author, [10, 20]);
    writeChat(folder, author, [11, 12], fields);
    writeChat(folder, author, [13, 14], fields);
    const { catalog } = await openService([folder]);
    const children = catalog.childrenOf(catalog.get(`${source}:s`));
    expect(children.map(({ header }) => header.id).sort()).toEqual([agentAt(11), agentAt(13)]);
  },
);

test("the chat after a /clear, which keeps the id too, is no sub-agent", async () => {
  const folder = scratchDir();
  writeChat(folder, "qwen", [10, 11]);
  const { header } = await openLogAt(writeChat(folder, "qwen", [12, 13]));
  expect([header.id, header.parent]).toEqual(["s", undefined]);
});

test("a starred early sub-agent is the same session in its kept copy", async () => {
  const folder = scratchDir();
  const paths = [writeChat(folder, "qwen", [10, 20]), writeChat(folder, "qwen", [11, 12])];
  const key = `qwen-code:${agentAt(11)}`;
  const { ask, home } = await openService([folder]);
  await ask("star", { key, starred: true });
  for (const path of paths) rmSync(path);
  const { catalog } = await openService([folder], { home });
  expect(catalog.get(key).summary).toMatchObject({ starred: true, keptCopy: true });
});

test.each([
  [["GOAL"], "call-0", "completed"],
  [["MAX_TURNS"], "call-0", "limit"],
  [["GOAL", "GOAL"], undefined, "open"],
])(
  "an early sub-agent takes its call and ending from its parent's report of %j",
  async (reasons, callId, ending) => {
    const folder = scratchDir();
    const toolCalls = reasons.map((reason, at) => {
      const output = `Subagent 'scout' finished.\nTermination Reason: ${reason}`;
      return {
        id: `call-${at}`,
        timestamp: timeAt(900),
        result: [{ functionResponse: { response: { output } } }],
      };
    });
    const messages = [{ type: "gemini", timestamp: timeAt(1200), toolCalls }];
    writeLog(join(folder, "chats/session-2026-01-05T09-10-s.json"), { sessionId: "s", messages });
    const { header, endings } = await openLogAt(writeChat(folder, "gemini", [11]));
    expect([header.parent, endings]).toEqual([{ id: "s", callId }, [ending]]);
  },
);

test("a prompt shows without what an editor adds after it", async () => {
  const added = "\nCurrent File Path:\n```css\n/code/a.css\n```\n\n PRIOR CHAT HISTORY: Hello";
  expect((await openChat("gemini", `Tidy it${added}`, "Done.")).shown[0][0]).toBe("prompt: Tidy it");
});
