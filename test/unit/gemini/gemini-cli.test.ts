import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rawLinesOf } from "../../../electron/catalog/session/items.ts";
import { hostOf } from "../../../electron/files/host.ts";
import { geminiCli } from "../../../electron/sources/gemini-cli/index.ts";
import {
  answer,
  busyLog,
  call,
  documentOf,
  failure,
  filler,
  headerOf,
  info,
  log,
  numbered,
  opening,
  PROJECT,
  shell,
  user,
} from "../../support/logs/gemini-cli.ts";
import { openLines } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const asked = user("Go", { id: "asked" });
const cancel = info("Request cancelled.");
const stopped = (reason) =>
  call("c", "run_shell_command", {}, { error: `[Operation Cancelled] Reason: ${reason}` }, "cancelled");
const skill = { toolCalls: [{ id: "s", name: "activate_skill", status: "success" }] };

test.for([
  [
    "an error after its prompt was removed",
    [{ $rewindTo: "asked" }, failure("401 bad key")],
    "provider-error",
  ],
  ["a spent quota", [failure("You have exhausted your capacity on this model.")], "rate-limit"],
  ["full servers", [failure("RESOURCE_EXHAUSTED: No capacity available for model m")], "provider-error"],
  ["a missing setting", [failure("403: This API requires a quota project")], "provider-error"],
  ["a nudge after a broken reply", [answer("First"), user("System: Please continue.")], "open"],
  ["a prompt that starts as a nudge does", [answer("First"), user("System: Debian 13")], "completed open"],
  ["too many tokens", [failure("The input token count (9) exceeds the maximum")], "context-overflow"],
  ["an error that a reply follows", [failure("500"), answer("Fine")], "completed"],
  ["a removal with no notice", [{ $patch: { removeIds: ["asked"] } }], "unknown"],
  ["the same in earlier versions", [{ $set: { messages: [] } }], "unknown"],
  ["a truncated reply", [info("⚠️  Response truncated due to token limits."), answer("Ha")], "limit"],
  ["a blocked reply", [info("⚠️  Response stopped due to safety reasons.")], "input-rejected"],
  [
    "a malformed call",
    [info("⚠️  Response stopped due to malformed function call."), answer("")],
    "provider-error",
  ],
  [
    "a cancel before its call",
    [answer("On it"), cancel, { ...stopped("Esc")[1], tokens: undefined }],
    "cancelled",
  ],
  ["a cancel and filler", [cancel, filler("[Interrupted]")], "cancelled"],
  ["a reply whose call is not logged yet", [answer("")], "open"],
  ["a nudge", [answer("First"), user("Please continue.")], "open"],
  ["the same words typed after an error", [failure("500"), user("Please continue.")], "provider-error open"],
  ["a slash command's error", [answer("Done"), { type: "error", content: "No such server" }], "completed"],
  ["a ! command", [answer("Done"), user("I ran the following shell command:\nls")], "completed"],
  [
    "a prompt too large to send",
    [answer("Done"), info("Sending this message (9 tokens) might exceed it")],
    "completed context-overflow",
  ],
  [
    "a skill's command",
    [answer("Done", { id: "a" }), answer("Done", { id: "a", ...skill }), user("/skill")],
    "completed open",
  ],
])("a loop's ending with %s", async ([, entries, expected]) => {
  expect((await openLines(log(asked, entries))).endings.join(" ")).toBe(expected);
});

test("a call's state comes from its words, since a failed command is logged as a success", async () => {
  const denied = call("d", "write_file", {}, { error: "Tool execution denied by policy." }, "error");
  const { loops } = await openLines(
    log(
      asked,
      shell("a", "ls", "Exit Code: 1\nin a file"),
      shell("b", "ls x", "none\nExit Code: 2"),
      denied,
      stopped("User denied execution."),
      cancel,
    ),
  );
  expect(loops[0].items.slice(1, -1)).toMatchObject([
    { tool: { state: "ok" }, output: { text: "Exit Code: 1\nin a file" } },
    { tool: { state: "error", exitCode: 2 }, output: { text: "none" } },
    { tool: { state: "refused", byRule: true } },
    { tool: { state: "refused" } },
  ]);
  expect(loops[0].cause).toEqual({ kind: "cancelled", message: "You refused `run_shell_command`", item: 5 });
});

test("the history keeps what the context loses, and counts a rewritten message once", async () => {
  const session = await openLines(busyLog);
  expect(session).toMatchObject({
    header: { title: "Parser", project: PROJECT },
    endings: ["completed", "provider-error", "completed", "open"],
    loops: [{}, { cause: { item: 1 } }, { abandoned: true }, { from: { loop: 0, relation: "branch" } }],
    contextLoops: [0, 3],
    unknownTypes: { telepathy: 1 },
  });
  expect(session.shown[2]).toEqual([
    "prompt: again",
    "reply: Again.",
    "compaction: <state_snapshot>So far: tidying.</state_snapshot>",
    expect.stringMatching(/^unknown: .*telepathy/),
  ]);
  const [{ items, turns }] = session.loops;
  expect(items.slice(0, 3)).toMatchObject([
    { images: [{ mediaType: "image/png" }] },
    { commits: [{ sha: "1a2b3c4", subject: "Tidy" }] },
    {
      view: { kind: "edit", edits: [{ before: "let", after: "const" }] },
      tool: { writes: [`${PROJECT}/a.ts`] },
    },
  ]);
  expect(turns.map(({ id }) => id)).toEqual(["reply-c1", "reply-c2", "gemini-session-8"]);
  expect(turns[0].tokens).toEqual({ input: 60, cacheRead: 40, output: 7, cacheWrite: 0 });

  const replayed = await openLines(
    log(
      opening,
      asked,
      answer("Old", { id: "a" }),
      user("Lost", { id: "lost" }),
      cancel,
      { $rewindTo: "lost" },
      {
        $patch: { updates: [{ id: "a", content: "New" }], removeIds: ["opening"], orderIds: ["asked"] },
      },
    ),
  );
  expect((await geminiCli.context(replayed.target)).messages).toMatchObject([
    { content: "New" },
    { id: "asked" },
  ]);
});

test("a compaction shows once in either form, and a kill inside one hides no later prompt", async () => {
  const summary = user("<state_snapshot>Short</state_snapshot>", { id: "summary" });
  const all = { $set: { messages: numbered([opening, summary, filler("Got it."), user("Go")]) } };
  const whole = await openLines(log(opening, asked, answer("Done"), all, info(""), all, user("Next")));
  expect(whole.shown).toEqual([
    ["prompt: Go", "reply: Done", `compaction: ${summary.content[0].text}`],
    ["prompt: Next"],
  ]);
  const killed = await openLines(
    log(asked, answer("Done"), summary, user("Go"), user("Next", { timestamp: "2026-02-01T00:00:00Z" })),
  );
  expect(killed.loops.map(({ prompt }) => prompt)).toEqual(["Go", "Next"]);
});

test("a sub-agent has one loop, which its result ends", async () => {
  const entries = numbered([asked, user("You have exceeded the maximum number of turns."), answer("")]);
  const lines = [headerOf("child", { kind: "subagent" }), ...entries, { $set: { summary: "Found" } }];
  expect(await openLines(lines, "chats/parent/child.jsonl")).toMatchObject({
    header: { parent: { id: "parent" }, title: null },
    endings: ["completed"],
  });
});

test("copies that an upgrade or a resume left are one session, and another file with the id is not", async () => {
  const home = scratchDir();
  const path = (project, name) => join(home, ".gemini/tmp", project, "chats", `session-${name}`);
  for (const project of ["a".repeat(64), "app"])
    writeLog(path(project, "1.json"), documentOf("gemini-session", [asked]));
  const resumed = writeLog(path("app", "1.jsonl"), ...log(asked));
  const later = writeLog(path("app", "2.json"), documentOf("gemini-session", [user("Later")]));
  writeLog(`${resumed}.unreadable-1`, ...log(asked));
  writeFileSync(join(home, ".gemini/tmp/app/.project_root"), "/code/named\n");
  const sessions = (await openService(null, { home })).catalog.summaries();
  expect(sessions.map(({ path, project }) => `${path} ${project}`).sort()).toEqual(
    [resumed, later].map((path) => `${path} /code/named`),
  );
});

test("its folders are found on each system", () => {
  const folders = (platform, env, home) => geminiCli.folders(hostOf(platform, env, home));
  expect(folders("linux", { GEMINI_CLI_HOME: "/other" }, "/home/a")).toEqual(["/other/.gemini/tmp"]);
  expect(folders("darwin", {}, "/Users/a")).toEqual(["/Users/a/.gemini/tmp", "/Users/a/.cache/.gemini/tmp"]);
  expect(folders("win32", {}, "C:\\Users\\a")).toEqual(["C:\\Users\\a\\.gemini\\tmp"]);
});

test("a rewind to a kept prompt whose loop is not in the log comes to an end", async () => {
  const summary = user("<state_snapshot>So far.</state_snapshot>");
  const kept = user("Kept", { id: "kept" });
  const changes = [{ $rewindTo: "kept" }, { $patch: { removeIds: ["kept"] } }];
  const { endings } = await openLines(log(summary, kept, ...changes, user("Next"), answer("Done.")));
  expect(endings).toEqual(["completed"]);
});

test("a document's items have their raw records", async () => {
  const path = writeLog(join(scratchDir(), "a.json"), documentOf("a", [asked, shell("c", "ls", "fig.txt")]));
  const session = await (await openService([path])).catalog.open("gemini-cli:a");
  using bodies = session.openBodies();
  const raws = session.outline.loops[0].items.map((item) =>
    rawLinesOf(bodies, item).map((raw) => JSON.parse(raw)),
  );
  expect(raws).toMatchObject([[{ id: "asked" }], [{ id: "c", args: { command: "ls" } }]]);
});

test("a document is read under a log's name too, and a pretty-printed log is not taken for one", async () => {
  const dir = scratchDir();
  const pretty = (...values) => values.map((value) => `${JSON.stringify(value, null, 2)}\n`).join("");
  writeFileSync(join(dir, "document.jsonl"), pretty(documentOf("a", [user("Go"), answer("Done.")])));
  writeFileSync(join(dir, "log.jsonl"), pretty(headerOf("b"), { $set: { messages: [] } }, answer("Done.")));
  const { catalog } = await openService([dir]);
  expect(catalog.summaries()).toMatchObject([{ key: "gemini-cli:a", status: "completed" }]);
  expect(JSON.stringify(catalog.problems())).toMatch(/log\.jsonl: it is pretty-printed/);
});
