import { join } from "node:path";
import { expect, test } from "vitest";
import { costOf, spendOf } from "../../../electron/catalog/usage/spend.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { vscodeChat } from "../../../electron/sources/vscode-chat/index.ts";
import { filesWritten } from "../../../shared/model/item.ts";
import { call, terminal, text, vscodeChatLog } from "../../support/logs/vscode-chat.ts";
import { openLines, openLogAt } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const uri = (path) => ({ scheme: "file", path });

test("each way that a request ends has its cause, and an error is the evidence", async () => {
  const log = vscodeChatLog("a");
  const failed = (errorDetails) => log.ask("Go").end({ errorDetails }, 3);
  failed({ message: "Monthly quota used", isQuotaExceeded: true });
  failed({ message: "Filtered", code: "promptFiltered" });
  failed({ message: "Failed. Request id: ab-429-cd" });
  failed({ message: "prompt is too long" });
  log.ask("Go").end({ metadata: { maxToolCallsExceeded: true } });
  log.ask("Stopped").end({}, 2);
  log.ask("Killed, and opened again").set("modelState", { value: 2, completedAt: Date.now() });
  log.ask("Running").parts([terminal("t", "sleep 9")]);
  const { endings, loops } = await openLines(log.lines);
  expect(endings.join()).toBe(
    "rate-limit,input-rejected,provider-error,context-overflow,limit,cancelled,cut-off,open",
  );
  expect(loops[0].items[loops[0].cause.item].text).toBe("Monthly quota used");
  expect([loops[6].endedAt, loops[7].items[1].tool.state]).toEqual([loops[6].startedAt, "pending"]);

  const running = { message: "Running", response: "Half", modelState: { value: 2 } };
  const document = await openLines([{ responderUsername: "Agent", requests: [running] }], "chat.json");
  expect([document.header.id, document.endings, document.shown]).toEqual([
    "chat",
    ["open"],
    [["prompt: Running", "reply: Half"]],
  ]);
});

test("calls get their arguments and results from the rounds, and an edit shows once", async () => {
  const edit = (path) => ({ kind: "textEditGroup", uri: uri(path), edits: [[{ text: "new" }]], done: true });
  const replace = { filePath: "/a.ts", oldString: "old", newString: "new" };
  const metadata = {
    toolCallRounds: [
      { toolCalls: [{ id: "x", name: "replace_string_in_file", arguments: JSON.stringify(replace) }] },
    ],
    toolCallResults: {
      x: { content: [{ value: { node: { children: [{ text: "Edited" }, { text: " it" }] } } }] },
    },
  };
  const { lines } = vscodeChatLog("a")
    .ask("Edit")
    .parts([
      call("copilot_replaceString", "other"),
      text("\n```\n"),
      edit("/a.ts"),
      text("\n```\nAnd"),
      edit("/c:/b.ts"),
    ])
    .parts([
      call("copilot_findFiles", "f"),
      call("mcp", "m", { isConfirmed: { type: 0 } }),
      terminal("t", "false", "", 1),
    ])
    .parts([
      terminal(
        "c",
        "git commit -m Fix && gh pr create",
        "[main abc1234] Fix\r\nhttps://example.com/o/r/pull/7\r\n",
      ),
    ])
    .end({ metadata });
  const { loops, header } = await openLines(lines);
  const [, replaced, ...rest] = loops[0].items;
  expect([replaced.view.edits, replaced.output.text]).toEqual([
    [{ before: "old", after: "new" }],
    "Edited it",
  ]);
  expect(rest.map(({ tool, text }) => tool?.writes?.[0] ?? tool?.state ?? text)).toEqual([
    "And",
    "c:\\b.ts",
    "unrecorded",
    "refused",
    "error",
    "ok",
  ]);
  expect([rest.at(-1).commits, header.pullRequest.number]).toEqual([[{ sha: "abc1234", subject: "Fix" }], 7]);
});

test.for([
  ["The following files were successfully edited:\n/a.ts", "returned", ["/a.ts"]],
  ["The user cancelled the tool call.", "cancelled", []],
  ["The user chose to skip the tool call, they want to proceed without running it", "refused", []],
  ["String replacement failed: Could not find matching text", "error", []],
  ["String replacement failed: No match\nThe edit to /a.ts was applied successfully.", "returned", ["/a.ts"]],
  ["Applying patch failed with error: Invalid context", "error", []],
  ["ERROR while calling tool: File does not exist", "error", []],
  ["ERROR: Your input to the tool was invalid (must have required property)", "error", []],
] as const)("an edit went as Copilot told the model: %s", async ([told, state, written]) => {
  const input = JSON.stringify({ filePath: "/a.ts", oldString: "old", newString: "new" });
  const metadata = {
    toolCallRounds: [{ toolCalls: [{ id: "x", name: "replace_string_in_file", arguments: input }] }],
    toolCallResults: { x: { content: [{ value: told }] } },
  };
  const { lines } = vscodeChatLog("a")
    .ask("Edit")
    .parts([call("copilot_replaceString", "x")])
    .end({ metadata });
  const [, edit] = (await openLines(lines)).loops[0].items;
  expect([edit.tool.state, filesWritten(edit)]).toEqual([state, written]);
});

test.for([
  ["make: not found\n\nCommand exited with code 127", { state: "error", exitCode: 127 }],
  ["old.log:\nCommand exited with code 1\nand was run again", { state: "returned" }],
] as const)("a command with no saved state went as Copilot told the model: %j", async ([told, tool]) => {
  const metadata = {
    toolCallRounds: [{ toolCalls: [{ id: "x", name: "run_in_terminal", arguments: "{}" }] }],
    toolCallResults: { x: { content: [{ value: told }] } },
  };
  const toolSpecificData = { kind: "terminal", commandLine: { original: "make" } };
  const { lines } = vscodeChatLog("a")
    .ask("Build")
    .parts([{ ...call("run_in_terminal", "x"), toolSpecificData }])
    .end({ metadata });
  expect((await openLines(lines)).loops[0].items[1].tool).toMatchObject(tool);
});

test("a notebook's edit has the new text of its cells", async () => {
  const edits = [[{ uri: uri("/n.ipynb"), edit: { text: "a = 1" } }], [{ cells: [{ source: "b = 2" }] }]];
  const group = { kind: "notebookEditGroup", uri: uri("/n.ipynb"), edits, done: true };
  const { loops } = await openLines(vscodeChatLog("a").ask("Edit").parts([group]).end().lines);
  expect(loops[0].items[1].view.edits).toEqual([{ before: "", after: "a = 1\nb = 2" }]);
});

test("a request whose input is not recorded has no cost, and is not taken for a model without a price", async () => {
  const { lines } = vscodeChatLog("a").ask("One", { completionTokens: 500 }).end();
  const spend = spendOf((await openLines(lines)).loops[0].turns);
  expect(costOf(spend, {})).toEqual({ costUsd: null, lacksInput: true });
  expect(costOf(spend, { "gpt-5": { input: 1, output: 2 } })).toEqual({
    costUsd: 0.001,
    costIsEstimate: true,
    lacksInput: true,
  });
});

test("tokens do not overlap, and a model call has an id", async () => {
  const modelTotals = [{ model: "m", inputTokens: 100, cachedTokens: 70, outputTokens: 5 }];
  const { lines } = vscodeChatLog("a")
    .ask("One", { modelTotals, completionTokens: 5, promptTokens: 60 })
    .end()
    .ask("Two")
    .end();
  const [one, two] = (await openLines(lines)).loops.flatMap(({ turns }) => turns);
  expect(one).toMatchObject({
    model: "m",
    contextTokens: 60,
    tokens: { input: 30, cacheRead: 70, output: 5 },
  });
  expect([two.model, two.tokens, new Set([one.id, two.id, undefined]).size]).toEqual(["gpt-5", undefined, 3]);
});

test("a sub-agent is a session with its own calls and edits", async () => {
  const toolSpecificData = { kind: "subagent", description: "Look", prompt: "Find it", result: "Found" };
  const inner = { ...terminal("t", "ls", "a"), subAgentInvocationId: "s" };
  const edit = { kind: "textEditGroup", uri: uri("/a.ts"), edits: [] };
  const { lines } = vscodeChatLog("a")
    .ask("Go")
    .parts([call("runSubagent", "s", { toolSpecificData }), inner, edit])
    .end();
  const { inline, loops } = await openLines(lines);
  expect([loops[0].items.length, inline[0].header.parent]).toEqual([2, { id: "a", callId: "s" }]);
  expect(inline[0].loops[0].items.map(({ label, text }) => label ?? text)).toEqual([
    "Find it",
    "run_in_terminal",
    "edit",
    "Found",
  ]);
});

test("a change cannot reach a prototype or make a list huge", async () => {
  const { lines } = vscodeChatLog("a").ask("Go").end();
  for (const k of [
    ["__proto__", "x"],
    ["constructor", "prototype", "x"],
    ["requests", "length"],
    ["requests", 4e9],
    ["a", "b"],
  ])
    lines.push({ kind: 1, k, v: 4e9 });
  expect([(await openLines(lines)).endings, {}.x]).toEqual([["completed"], undefined]);
});

test("a log without its start is refused", async () => {
  await expect(openLines(vscodeChatLog("a").ask("Go").lines.slice(1))).rejects.toThrow("its first line");
});

test("a chat is followed, waits for you, and is found by words that its log pieces together", async () => {
  const home = scratchDir();
  const user = join(vscodeChat.folders(hostOf(process.platform, {}, home))[2], "..");
  const log = vscodeChatLog("a", Date.now() - 3_600_000)
    .ask("Go")
    .parts([text("A straw"), text("mistake")]);
  const path = log.write(user, "w1", "vscode-remote://ssh-remote%2Bbox/work/my%20app");
  writeLog(path.slice(0, -1), {
    version: 3,
    sessionId: "a",
    responderUsername: "",
    requests: [{ message: "Stale" }],
  });
  vscodeChatLog("empty").write(user, "w2");
  const service = await openService(null, { home, watch: true });
  const summaries = () => service.catalog.sessions().map(({ summary }) => summary);
  expect(summaries()).toMatchObject([
    { key: "vscode-chat:a", path, project: "/work/my app", status: "running" },
  ]);

  log.parts([text("berry"), terminal("t", "rm a")], 1).set("modelState", { value: 4 });
  writeLog(path, ...log.lines);
  await expect.poll(() => summaries()[0].waitingFor, SOON).toBe("permission");
  const found = async (query) => (await service.ask("search", { query })).hits.length;
  expect([await found("strawberry"), await found("mistake")]).toEqual([1, 0]);
  expect((await openLogAt(path)).shown[0][1]).toBe("reply: A strawberry");
});

test.each([
  ["linux", "/h", "/h/.config/Code - Insiders/User/workspaceStorage"],
  ["darwin", "/h", "/h/Library/Application Support/VSCodium/User/workspaceStorage"],
  ["win32", "C:\\h", "C:\\h\\AppData\\Roaming\\Code\\User\\globalStorage\\emptyWindowChatSessions"],
])("chats are looked for on %s", (platform, home, folder) => {
  expect(vscodeChat.folders(hostOf(platform, {}, home))).toContain(folder);
});

test("an export does not get the title of an earlier one with the same name", async () => {
  const [home, folder] = [scratchDir(), scratchDir()];
  const save = (message, timestamp) =>
    writeLog(join(folder, "chat.json"), { responderUsername: "", requests: [{ message, timestamp }] });
  save("One", 1.7e12);
  const first = await openService([folder], { home });
  await first.ask("rename", { key: "vscode-chat:chat", title: "Mine" });
  await first.close();
  save("Another", 1.8e12);
  expect((await openService([folder], { home })).catalog.sessions()[0].summary.title).toBeNull();
});

test("a failed request's verdict gives the reason in place of the apology", async () => {
  const log = vscodeChatLog("a");
  const message = "Sorry, your request failed. Request id: ab-12\n\nReason: The line went dead.";
  log.ask("Go").end({ errorDetails: { message } }, 3);
  const { loops } = await openLines(log.lines);
  expect(loops[0].cause.message).toBe("The model call failed: The line went dead.");
});

test.for([
  [{ prompt: "Draw a ship", completion: "Drawn." }, []],
  [{ message: { content: "Draw a ship" } }, []],
  [{ message: { text: "Draw a ship" } }, ["Draw a ship"]],
])("JSON with a chat's outer keys is a chat only if its requests are: %j", async ([request, prompts]) => {
  const dir = scratchDir();
  writeLog(join(dir, "chat.json"), { version: 3, requesterUsername: "me", requests: [request] });
  const { catalog } = await openService([dir]);
  expect(catalog.summaries().map(({ firstPrompt }) => firstPrompt)).toEqual(prompts);
});
