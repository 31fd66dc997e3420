import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SOURCES } from "../../../electron/sources/registry.ts";
import { contentsOf } from "../../support/editing.ts";
import * as claudeCode from "../../support/logs/claude-code.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { openLines } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { indexed, placesOf } from "../search/searching.ts";

const LOGS = [
  ["gemini-cli:gemini-session", ".gemini/tmp/app/chats/session-1.jsonl", gemini.busyLog],
  ["qwen-code:qwen-session", ".qwen/projects/-code-app/chats/qwen-session.jsonl", qwen.busyLog],
];

test("no line has two claims, and a document goes by its replies wherever it lies", async () => {
  const claimants = (lines) =>
    SOURCES.filter((source) => lines.some((line) => source.lines?.claims(line, "/a.jsonl"))).map(
      ({ name }) => name,
    );
  expect([qwen.busyLog, gemini.busyLog, claudeCode.busyLog].map(claimants)).toEqual([
    ["qwen-code"],
    ["gemini-cli"],
    ["claude-code"],
  ]);
  const sourceOf = async (name, ...replies) =>
    (await openLines([gemini.documentOf("a", [gemini.user("long ".repeat(1000)), ...replies])], name))
      .sourceName;
  expect(await sourceOf("a.json", gemini.answer("Hi", { type: "qwen" }))).toBe("qwen-code");
  expect(await sourceOf("a.json", gemini.answer("Hi"))).toBe("gemini-cli");
  expect(await sourceOf(".qwen/tmp/a/chats/a.json")).toBe("qwen-code");
});

test.for(LOGS)("%s is searched, exported, renamed and kept", async ([key, name, lines]) => {
  const home = scratchDir();
  const path = writeLog(join(home, name), ...lines);
  const service = await indexed([home]);
  for (const word of ["größe", "1a2b3c4", "const", "Tidied", "Done?", "broken", "tidying"])
    expect(
      (await placesOf(service, word)).filter((place) => !place.endsWith("title")),
      word,
    ).not.toEqual([]);
  expect((await service.ask("export", { key, format: "md", mask: false })).text).toContain("Tidied.");
  await service.close();

  const { ask, close } = await openService(null, { home });
  await ask("rename", { key, title: "Orchard" });
  expect(readFileSync(path, "utf8")).toMatch(/"Orchard".*\n$/);
  await ask("star", { key, starred: true });
  await close();
  rmSync(path);
  const kept = (await openService(null, { home })).catalog.summaries();
  expect(kept).toMatchObject([{ key, keptCopy: true, title: "Orchard", loopCount: 4, project: "/code/app" }]);
});

test("credentials are neither opened nor kept, even when their folder or they are named", async () => {
  const [root, MARK] = [scratchDir(), "PLANTED-SECRET"];
  const names = [
    "oauth_creds.json",
    "gemini-credentials.json",
    "google_accounts.json",
    "mcp-oauth-tokens.json",
    "settings.json",
    ".env",
  ];
  // Each would be listed if it were opened.
  const planted = [...names, "sessions/12.json"].map((name) =>
    writeLog(join(root, name), ...qwen.logOf(name, [qwen.user(MARK)])),
  );
  writeLog(join(root, "projects/p/chats/qwen-session.jsonl"), ...qwen.log(qwen.user("Go")));
  const agent = join(root, "projects/p/subagents/qwen-session/agent-a");
  writeLog(`${agent}.jsonl`, ...qwen.log(qwen.user("Look", { isSidechain: true })));
  writeLog(`${agent}.meta.json`, { persistedCliFlags: { baseUrl: `https://${MARK}@example.com` } });
  const { ask, catalog, close, host } = await openService([root, ...planted.slice(0, -1)]);
  expect(
    catalog
      .summaries()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(["agent-a", "qwen-session"]);
  await ask("star", { key: "qwen-code:qwen-session", starred: true });
  await close();
  const stored = Object.values(contentsOf(host.dataDir)).join();
  expect([stored.includes('"Look"'), stored.includes(MARK)]).toEqual([true, false]);
});

/** The same call as each tool logs it, with the status `success` unless another is given. */
async function callInBoth(name, response, facts = {}) {
  const args = name === "run_shell_command" ? { command: "make" } : { file_path: "/code/app/a.ts" };
  const [asked, ended] = gemini.call("a", name, args, response);
  Object.assign(ended.toolCalls[0], facts);
  const result = qwen.result("a", response, "success", name);
  Object.assign(result.toolCallResult, facts);
  const logs = [
    gemini.log(gemini.user("Go"), asked, ended),
    qwen.log(qwen.user("Go"), qwen.call("a", name, args), result),
  ];
  return Promise.all(logs.map(async (lines) => (await openLines(lines)).loops[0].items[1]));
}

test.for([
  ["Command timed out after 5ms before it could complete.", "error"],
  ["Command was automatically cancelled because it exceeded the timeout of 1 minute.", "error"],
  ["Output: linking\nSignal: 9\nProcess Group PGID: 7", "error"],
  ["Command was cancelled by user before it could complete.", "cancelled"],
  ["Output: Signal: 9\nProcess Group PGID: 7", "ok"],
  ["Output: linked\nExit Code: 0\nSignal: (none)", "ok"],
])("a command that is logged as a success with %j is %s", async ([output, state]) => {
  const calls = await callInBoth("run_shell_command", { output }, { resultDisplay: "Error: none" });
  expect(calls.map(({ tool }) => tool.state)).toEqual([state, state]);
});

test.for([
  ["edit", "Error: the text is not there.", "error"],
  ["read_file", "File not found.", "error"],
  ["read_file", "", "ok"],
])("%s that is logged as a success and shown as %j is %s", async ([name, resultDisplay, state]) => {
  const calls = await callInBoth(name, { output: "Error: words for the model" }, { resultDisplay });
  expect(calls.map(({ tool }) => tool.state)).toEqual([state, state]);
});

test("a cancelled command keeps what it had printed", async () => {
  const response = { output: "linking", error: "[Operation Cancelled] Esc" };
  const call = { tool: { state: "cancelled" }, output: { text: "[Operation Cancelled] Esc\n\nlinking" } };
  expect(await callInBoth("run_shell_command", response, { status: "cancelled" })).toMatchObject([
    call,
    call,
  ]);
});

test.for(["Output too large. Showing its ends.", "Tool output was too large and has been truncated."])(
  "an output that the model got as %j is shown whole",
  async (notice) => {
    const response = { output: `${notice}\nOutput: one\n...\nthree\nExit Code: 2` };
    const call = { tool: { state: "error", exitCode: 2 }, output: { text: "one\ntwo\nthree" } };
    const calls = await callInBoth("run_shell_command", response, { resultDisplay: "one\ntwo\nthree" });
    expect(calls).toMatchObject([call, call]);
  },
);
