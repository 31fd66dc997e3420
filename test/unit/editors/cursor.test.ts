import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { cursor } from "../../../electron/sources/cursor/index.ts";
import {
  cursorDatabase,
  ended,
  prompt,
  reply,
  says,
  tool,
  user,
  uses,
  writeTranscript,
} from "../../support/logs/cursor.ts";
import { openLines, openLogAt, START_MS, timeAt } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

function place() {
  const home = scratchDir();
  return { home, path: cursor.folders(hostOf(process.platform, {}, home))[0], dot: join(home, ".cursor") };
}
const summariesOf = ({ catalog }) =>
  Object.fromEntries(catalog.sessions().map(({ summary }) => [summary.id, summary]));
const shell = uses("Shell", { command: "make" });

test("a prompt after a call is steering only where a stop would have left a marker", async () => {
  const start = [user("One"), shell, user("Two"), says("Done\n\n[REDACTED]"), ended()];
  expect((await openLines(start)).endings).toEqual(["unknown", "completed"]);
  const { endings, shown, loops } = await openLines([
    ...start,
    user("Three"),
    ended("error", "Your spend limit is hit"),
  ]);
  expect([endings, shown[0].slice(2)]).toEqual([
    ["completed", "rate-limit"],
    ["prompt: Two", "reply: Done"],
  ]);
  expect([loops[0].items[0].at, loops[1].items[loops[1].cause.item].text]).toEqual([
    START_MS,
    "Your spend limit is hit",
  ]);
});

test("a call in a transcript is not unfinished, and its path tells the project", async () => {
  const { home, dot } = place();
  const edit = uses("StrReplace", { path: "/work/my.app/a.ts", old_string: "a", new_string: "b" });
  writeTranscript(dot, "a", [user("Go"), edit, shell]);
  writeTranscript(dot, "here", [user("Go")], home.replaceAll(/\W+/g, "-").replace(/^-/, ""));
  writeTranscript(dot, "cli", [user("Go"), says("Done")]);
  writeLog(join(dot, "chats", "md5", "cli", "meta.json"), { cwd: "/work/my-app", title: "Named" });
  const service = await openService(null, { home });
  expect(summariesOf(service)).toMatchObject({
    a: { project: "/work/my.app", uptimeSecs: null },
    here: { project: home },
    cli: { project: "/work/my-app", title: "Named", status: "completed", statusNote: "inferred" },
  });
  const [a, cli] = [await service.catalog.open("cursor:a"), await service.catalog.open("cursor:cli")];
  expect([cursor.resume(a.place), cursor.resume(cli.place)]).toEqual([
    null,
    ["cursor-agent", "--resume", "cli"],
  ]);
  const { loop, left } = await service.ask("inspect", { key: "cursor:a", loop: 0 });
  expect([left.calls.total, left.files.total, loop.cause.message]).toEqual([
    0,
    1,
    expect.stringContaining("after a call to `Shell`"),
  ]);
  const { text } = await service.ask("export", { key: "cursor:a", format: "md", mask: false });
  expect(text).toContain("result not recorded");
});

test("a prompt in the text form can quote that form", async () => {
  const path = join(scratchDir(), "a.txt");
  const query = "Why\nassistant:\n[Tool call] No";
  writeFileSync(
    path,
    `user:\n<attached_files>${"x".repeat(5000)}</attached_files>\n<user_query>\n${query}\n</user_query>\n\nassistant:\n[Thinking] Hm\n\nSo\n[Tool call] Write\n  path: /a\n  contents: a\n  b: 1\n`,
  );
  const [asked, thought, written] = (await openLogAt(path)).loops[0].items;
  expect([asked.text, thought.text, written.view]).toEqual([
    query,
    "Hm\n\nSo",
    { kind: "write", path: "/a", text: "a\n  b: 1" },
  ]);
});

test("an argument in the text form may be named like a flag", async () => {
  const path = join(scratchDir(), "a.txt");
  writeFileSync(
    path,
    "user:\n<user_query>\nFind\n</user_query>\n\nassistant:\n[Tool call] Grep\n  path: /a\n  -A: 2\n",
  );
  expect((await openLogAt(path)).loops[0].items[1].input).toEqual({ path: "/a", "-A": "2" });
});

test("the text form has tagged thoughts, patches, plans, and messages that are only context", async () => {
  const path = join(scratchDir(), "a.txt");
  const patch = "*** Begin Patch\n*** Update File: /a\n-x\n+y\n*** End Patch";
  const lines = [
    "user:\n<git_status>\nclean\n</git_status>\n",
    "user:\n<user_query>\nFix\n</user_query>\n",
    "assistant:\n<think>\nHm\n</think>\nPlanning.",
    '[Tool call] TodoWrite\n  todos: [{"content":"Patch","status":"pending"}]\n  merge: false\n',
    '[Tool call] TodoWrite\n  todos: [{"id":"1","status":"completed"}]\n  merge: true\n',
    `[Tool call] ApplyPatch${patch}\n`,
    "assistant:\n<think>One</think>\n<think>Two</think>Done with `<think>`.",
  ];
  writeFileSync(path, lines.join("\n"));
  const { shown, loops } = await openLogAt(path);
  expect(shown).toEqual([
    [
      "prompt: Fix",
      "thinking: Hm",
      "reply: Planning.",
      "tool: TodoWrite",
      "tool: TodoWrite",
      "tool: ApplyPatch",
      "thinking: One\n\nTwo",
      "reply: Done with `<think>`.",
    ],
  ]);
  expect(loops[0].items.filter(({ tool }) => tool).map(({ view }) => view)).toEqual([
    { kind: "todo", todos: [{ text: "Patch", state: "open" }] },
    { kind: "other" },
    { kind: "patch", patch, paths: ["/a"] },
  ]);
});

test("the database has results, errors and tokens, and stands in for a transcript", async () => {
  const { home, path, dot } = place();
  using database = cursorDatabase(path);
  const commit = tool(
    "run_terminal_command_v2",
    { command: "git commit -m Fix" },
    { output: "[main abc1234] Fix" },
  );
  const answer = reply("Done", {
    tokenCount: { inputTokens: 9, outputTokens: 2 },
    modelInfo: { modelName: "m" },
  });
  database.chat("a", [prompt("One"), commit, answer, prompt("Two"), prompt("Three"), reply("Half")], {
    status: "aborted",
  });
  const error = JSON.stringify({ error: "ERROR_CONVERSATION_TOO_LONG", details: { title: "Too long" } });
  database.put("bubbleId:a:unlisted", { type: 2, createdAt: timeAt(3.5), errorDetails: { error } });
  database.put("bubbleId:a:edited-away", { ...reply("Gone"), createdAt: timeAt(3.6) });
  database.chat("draft", []);
  database.chat("old", [prompt("Old")], { workspaceIdentifier: undefined });
  const workspace = join(path, "../../workspaceStorage/w1");
  using own = cursorDatabase(join(workspace, "state.vscdb"));
  own.sqlite.exec(
    `INSERT INTO ItemTable VALUES ('composer.composerData', '{"allComposers":[{"composerId":"old"}]}')`,
  );
  writeLog(join(workspace, "workspace.json"), { folder: "file:///c%3A/old" });
  for (const id of ["a", "draft"]) writeTranscript(dot, id, [user("One")]);

  const service = await openService(null, { home });
  expect(service.catalog.sessions()).toHaveLength(3);
  expect(summariesOf(service)).toMatchObject({
    a: { path, causes: ["context-overflow", "cancelled"], statusNote: "inferred", project: "/work/app" },
    draft: { firstPrompt: "One" },
    old: { project: "c:\\old" },
  });
  const [first, second] = (await service.catalog.open("cursor:a")).outline.loops;
  expect([first.items[1].commits[0].sha, second.items[second.ending.item].content.text]).toEqual([
    "abc1234",
    "Too long",
  ]);
  expect(second.turns).toMatchObject([{ model: "m" }]);
  expect(first.turns).toMatchObject([{ id: "cursor:a-2", model: "m", tokens: { input: 9, output: 2 } }]);
});

test("among many chats, only the one whose rows changed is read again", async () => {
  const { home, path } = place();
  using database = cursorDatabase(path);
  database.sqlite.exec("BEGIN");
  for (let index = 0; index < 210; index++) database.chat(`c${index}`, [prompt("Go"), reply("Done")]);
  database.sqlite.exec("COMMIT");
  const service = await openService(null, { home, watch: true });
  const digests = () => new Set(service.catalog.sessions().map(({ digest }) => digest));
  const before = digests();
  database.put("agentKv:blob:1", "unrelated");
  database.sqlite.exec("INSERT INTO ItemTable VALUES ('layout', '1')");
  database.chat("c50", [prompt("Go"), tool("read_file_v2", {}, undefined, "loading")], {
    status: "aborted",
    unfinishedRunAt: Date.now(),
  });
  await expect.poll(() => summariesOf(service).c50.status, SOON).toBe("running");
  expect(digests().difference(before).size).toBe(1);
  database.sqlite.exec("DELETE FROM cursorDiskKV WHERE key = 'composerData:c7'");
  await expect.poll(() => service.catalog.sessions().length, SOON).toBe(209);
});

test("broken and newer chats, and a broken database, are named and hide nothing else", async () => {
  const { home, path, dot } = place();
  using database = cursorDatabase(path);
  database.chat("a", [prompt("Go"), reply("Lost"), reply("Done")]);
  database.put("bubbleId:a:a-1", "{");
  database.put("composerData:broken", "{");
  database.put("composerData:newer", { _v: 40, messages: "elsewhere" });
  writeLog(join(dot, "projects", "state.vscdb"), "Not a database, whatever its name says.".repeat(9));
  const service = await openService(null, { home });
  expect(summariesOf(service)).toEqual({
    a: expect.objectContaining({ faultCount: 1, status: "completed" }),
  });
  const messages = service.catalog
    .problems()
    .map(({ message }) => message)
    .join();
  for (const cause of ["chat broken", "a newer Cursor", "not a SQLite database"])
    expect(messages).toContain(cause);
});

test("a locked database is named, and its transcripts stay listed", async () => {
  const { home, path, dot } = place();
  using database = cursorDatabase(path);
  database.chat("a", [prompt("Go")]);
  database.sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  writeTranscript(dot, "b", [user("Go")]);
  const service = await openService(null, { home });
  expect(Object.keys(summariesOf(service))).toEqual(["b"]);
  expect(service.catalog.problems()).toEqual([{ path, message: expect.stringContaining("locked") }]);
});
