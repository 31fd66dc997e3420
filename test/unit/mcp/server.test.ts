import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { BIN } from "../../support/cli.ts";
import { contentsOf, editingPlace } from "../../support/editing.ts";
import {
  answer,
  apiError,
  assistant,
  call,
  filler,
  log,
  result,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import * as copilot from "../../support/logs/copilot-cli.ts";
import * as cursor from "../../support/logs/cursor.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { openMcp, writeSession } from "./client.ts";
import { scratchDir, scratchEnv, writeLog } from "../../support/scratch.ts";

const LINE = "export const roundedTotal = 1;";

/** Sessions in a repository, its subfolder and its worktree, and in folders that only look related. */
function library() {
  const [home, root] = [scratchDir(), scratchDir()];
  const folders = { main: "shop", sub: "shop/src", tree: "pay", twin: "shop-old", inner: "shop-old/src" };
  for (const folder of [...Object.values(folders), "shop/.git"])
    mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, "pay/.git"), `gitdir: ${join(root, "shop/.git/worktrees/pay")}\n`);
  const paths = Object.entries(folders).map(([id, folder], index) => {
    const cwd = join(root, folder);
    writeFileSync(join(cwd, "cart.ts"), `${LINE}\n`);
    return writeSession(
      home,
      id,
      cwd,
      user(`Round the cart in ${id}`),
      call("a", "Write", { file_path: join(cwd, "cart.ts"), content: `${LINE}\n` }),
      result("a"),
      call("b", "Bash", { command: "git commit -m Round" }),
      result("b", `[main abc123${index}] Round`),
      assistant(text("Done."), {
        id,
        stop_reason: "end_turn",
        usage: { input_tokens: 100, output_tokens: 1 },
      }),
      user("Now test it"),
      apiError("API Error: 529 Overloaded"),
    );
  });
  return { home, paths, at: (folder: string) => join(root, folder) };
}

const idsIn = (answer: string) => [...new Set(answer.match(/(?<=claude-code:)\w+/g))].sort();

test.each([
  ["shop/src", {}, ["main", "sub", "tree"]],
  ["pay", {}, ["main", "sub", "tree"]],
  ["shop-old", {}, ["twin"]],
  ["shop", { seesAll: true }, ["inner", "main", "sub", "tree", "twin"]],
])("started in %s %j, every tool sees %j", async (folder, options, ids) => {
  const { home, at } = library();
  const { use } = await openMcp(home, at(folder), options);
  for (const [name, input] of [
    ["list", {}],
    ["search", { query: "round" }],
    ["search", { query: "file:cart.ts" }],
    ["search", { query: "overloaded" }],
    ["inbox", { older: true }],
    ["blame", { target: "abc123" }],
    ["usage", { by: "session" }],
  ])
    expect(idsIn(await use(name, input)), name).toEqual(ids);
  expect(await use("usage")).toContain(`total · ${ids.length} · ${ids.length}00 ·`);
});

test("a namesake's worktree and a clone of the project are not the project", async () => {
  const home = scratchDir();
  for (const [folder, remote] of [
    ["me/api", "me/api"],
    ["acme/api", "acme/api"],
    ["globex", "globex/shop"],
  ]) {
    mkdirSync(join(home, folder, ".git"), { recursive: true });
    writeFileSync(
      join(home, folder, ".git/config"),
      `[remote "origin"]\n\turl = git@example.com:${remote}.git\n`,
    );
  }
  const logged = {
    own: ["me/api", "me/api"],
    deleted: [".codex/worktrees/a/api", "me/api"],
    namesake: [".codex/worktrees/b/api", "acme/api"],
    clone: ["globex", "me/api"],
    clonesTree: [".codex/worktrees/c/globex", "me/api"],
  };
  for (const [at, [name, [folder, remote]]] of Object.entries(logged).entries()) {
    const id = codex.THREAD.replace(/.$/, `${at}`);
    const meta = codex.meta({
      id,
      cwd: join(home, folder),
      git: { repository_url: `https://example.com/${remote}` },
    });
    writeLog(
      join(home, ".codex/sessions", codex.rolloutName("", id)),
      ...codex.log(meta, codex.turn("t", `In ${name}`, "Done")),
    );
  }
  writeSession(home, "a", join(home, "conductor/workspaces/api/oslo"), user("In unknown"));
  writeSession(home, "b", join(home, "globex"), user("In client"));
  const { use } = await openMcp(home, join(home, "me/api"));
  expect((await use("list")).match(/(?<=In )\w+/g).sort()).toEqual(["deleted", "own"]);
});

test.each([
  ["its own subfolder", "shop/src", ["claude", "codex", "copilot"]],
  ["another project", "shop-old", []],
])("a session that also ran in %s, %j, is served: %j", async (_, other, served) => {
  const { home, at } = library();
  const [here, there] = [at("shop"), at(other)];
  const moved = { type: "relocated", relocatedCwd: here };
  writeSession(home, "moved", there, user("Ran twice by claude"), answer("Done"), moved);
  const resumed = { type: "turn_context", payload: { cwd: there } };
  writeLog(
    join(home, ".codex/sessions", codex.rolloutName()),
    ...codex.log(codex.meta({ cwd: here }), codex.turn("t", "Ran twice by codex", "Done"), resumed),
  );
  const [start, ...events] = copilot.log("c", copilot.user("Ran twice by copilot"), [
    copilot.event("session.context_changed", { cwd: there }),
  ]);
  const startedHere = { ...start, data: { ...start.data, context: { cwd: here } } };
  writeLog(join(home, ".copilot/session-state/c/events.jsonl"), startedHere, ...events);

  const listedIn = async (folder: string, options = {}) =>
    (await (await openMcp(home, folder, options)).use("list")).match(/(?<=Ran twice by )\w+/g)?.sort() ?? [];
  expect(await listedIn(here)).toEqual(served);
  expect(await listedIn(there)).toEqual(served);
  expect(await listedIn(here, { seesAll: true })).toEqual(["claude", "codex", "copilot"]);
});

test("a session that was resumed in another project is not served, and one whose shell went there is", async () => {
  const { home, at } = library();
  const [here, there] = [{ cwd: at("shop") }, { cwd: at("shop-old") }];
  const write = (sessionId: string, ...lines) =>
    writeLog(
      join(home, ".claude/projects/app", `${sessionId}.jsonl`),
      ...log(user(`Left by ${sessionId}`, here), ...lines).map((line) => ({ ...line, sessionId })),
    );
  write("resuming", answer("Done", here), user("More", there), answer("Done", there));
  write("cd", call("c", "Bash", {}, {}, here), result("c", "", {}, there), user("More", there));
  writeLog(
    join(home, ".qwen/projects/app/chats/qwen-session.jsonl"),
    ...qwen.log(qwen.user("Left by qwen", here), qwen.user("More", there)),
  );
  const listed = async (options = {}) =>
    (await (await openMcp(home, here.cwd, options)).use("list")).match(/(?<=Left by )\w+/g).sort();
  expect(await listed()).toEqual(["cd"]);
  expect(await listed({ seesAll: true })).toEqual(["cd", "qwen", "resuming"]);
});

test.each([
  [
    "a made-up result",
    result("c", "[Tool call interrupted]", { is_error: true }, { toolDenialKind: "interrupted" }),
  ],
  ["a filler reply", filler],
  ["a hook's progress", { type: "progress", data: { type: "hook_progress", hookEvent: "SessionStart" } }],
])("a session that crashed is not served once %s has resumed it in another project", async (_, first) => {
  const { home, at } = library();
  for (const [sessionId, folder] of Object.entries({ stayed: "shop", left: "shop-old" })) {
    const crashed = [user(`Crashed and ${sessionId}`), call("c")].map((line) => ({
      ...line,
      cwd: at("shop"),
    }));
    const resumed = [first, user("More"), answer("Done")].map((line) => ({ ...line, cwd: at(folder) }));
    writeLog(
      join(home, ".claude/projects/app", `${sessionId}.jsonl`),
      ...log(crashed, resumed).map((line) => ({ ...line, sessionId })),
    );
  }
  const { use } = await openMcp(home, at("shop"));
  expect((await use("list")).match(/(?<=Crashed and )\w+/g)).toEqual(["stayed"]);
});

test("a Cursor transcript is served only where its own calls show the project", async () => {
  const home = scratchDir();
  const project = join(home, "myapp");
  mkdirSync(project);
  const write = (id: string, folder: string, ...calls) =>
    cursor.writeTranscript(
      join(home, ".cursor"),
      id,
      [cursor.user(`Chat of ${id}`), ...calls, cursor.says("Done")],
      folder.slice(1).replaceAll(/\W/g, "-"),
    );
  write("deleted", join(home, "my-app"));
  write("proven", project, cursor.uses("Read", { path: join(project, "a.ts") }));
  const { use } = await openMcp(home, project);
  expect((await use("list")).match(/(?<=Chat of )\w+/g)).toEqual(["proven"]);
});

test("an argument that is nearly right is understood, or refused with the right one", async () => {
  const { home, at } = library();
  const { use } = await openMcp(home, at("shop"));
  const blamed = await use("blame", { target: "cart.ts:1" });
  for (const input of [{ target: "cart.ts#L1" }, { path: "./cart.ts", line: "1" }])
    expect(await use("blame", input)).toBe(blamed);
  expect(await use("blame", { target: "cart.ts:1-3" })).toMatch(/^Error: .*cart.ts:1,/);
  expect(await use("changes", { session: "main", file: "./cart.ts", loop: null })).toContain(`+${LINE}`);
  expect(await use("changes", { key: "main", file: "*.ts" })).toMatch(/^Error: No changed file/);
  expect(idsIn(await use("list", { source: "Claude Code", limit: 2 }))).toHaveLength(2);
  expect(await use("list", { source: "chatgpt" })).toMatch(/^Error: [^]*claude-code, /);
  expect(await use("search", { query: "round", max: 2 })).toMatch(/^Error: .*no max.*size, limit/);
  const all = await openMcp(home, at("shop"), { seesAll: true });
  expect(idsIn(await all.use("blame", { target: `${at("shop-old/cart.ts")}:1` }))).toEqual(["twin"]);
});

test("search finds what the history shows, hides only its own calls, and tells of unreadable files", async () => {
  const home = scratchDir();
  const calls = ["Bash", "mcp__loopscope__search", "mcp__loopscope-docs__search"].flatMap((name) => [
    call(name, name, {}),
    result(name, "ENOENT"),
  ]);
  writeSession(home, "s", "/code/app", user("Go"), ...calls, answer("We **do not** retry"));
  const { use } = await openMcp(home, "/code/app");
  expect(await use("search", { query: "bash ENOENT" })).toContain("step 2 · Bash");
  expect(await use("search", { query: '"We do not retry"' })).toContain("step 5 · reply");
  expect((await use("search", { query: "ENOENT" })).match(/step \d/g)).toEqual(["step 2", "step 4"]);
  writeFileSync(join(home, ".claude/projects/app/broken.jsonl.zst"), "not compressed");
  expect(await use("search", { query: "nowhere" })).toMatch(/1 file .* could not be read.*\nNothing matches/);
});

test.each([
  ["short", ""],
  ["long", " and so on".repeat(30)],
])("the pages of a search hold each of its %s hits once", async (_, filler) => {
  const home = scratchDir();
  const texts = Array.from({ length: 70 }, (_none, at) => `${filler} needle-${at}${filler}`);
  writeSession(home, "s", "/code/app", user("Go"), ...texts.map((text) => answer(text)));
  const { pages } = await openMcp(home, "/code/app");
  const all = await pages("search", { query: "needle", size: 1000 });
  expect(all.join("").match(/needle-\d+/g)).toEqual(texts.map((_text, at) => `needle-${at}`));
});

test("what is out of scope is answered as what does not exist", async () => {
  const { home, paths, at } = library();
  const { use } = await openMcp(home, at("shop"));
  for (const name of ["show", "inspect", "handoff", "changes"])
    for (const key of ["claude-code:twin", "twi", "claude-code:none", paths[0]])
      expect(await use(name, { key })).toBe(
        `Error: There is no session ${key}.\n\`list\` and \`search\` give keys.`,
      );

  symlinkSync(at("shop-old"), at("shop/link"), "junction");
  for (const path of ["../shop-old/cart.ts", "link/cart.ts", "link/none.ts", paths[0]])
    expect(await use("blame", { target: `${path}:9` })).toBe(
      `Error: This project has no file ${path}, so its lines cannot be read.`,
    );
  expect(idsIn(await use("blame", { target: "src/cart.ts:1" }))).toEqual(["sub"]);
});

test("loops and steps count from 1, and answers follow the logs", async () => {
  const { home, at } = library();
  const { use } = await openMcp(home, at("shop"));
  expect(await use("inspect", { key: "main" })).toMatch(/loop 2 .*failed \(provider-error\): .*overloaded/);
  expect(await use("show", { key: "main", loop: 1 })).toContain(
    "[1] User: Round the cart in main\n[2] Write: cart.ts",
  );
  expect(await use("show", { key: "main", loop: 1, step: 3 })).toContain(
    "git commit -m Round\n→ [main abc1230]",
  );
  expect(await use("show", { key: "main", loop: 3 })).toBe("Error: claude-code:main has 2 loops.");
  expect(await use("changes", { key: "main" })).toMatch(/abc1230 Round · loop 1[^]*\+export const/);
  expect(await use("handoff", { key: "main", loop: 1 })).not.toMatch(/Now test it|\.jsonl/);
  expect(await use("list", { until: "2025" })).toBe("Nothing matches.");
  expect(await use("list", { since: "soon" })).toMatch(/^Error: .*a date such as/);

  writeSession(home, "main", at("shop"), user("Try Qx7Zj2Xq9Jz4"), answer("I set API_TOKEN=Qx7Zj2Xq9Jz4"));
  expect(await use("search", { query: "try" })).toContain("loop 1 step 1 · prompt: Try [masked]");
});

test("pages keep to their size, lose nothing, and cannot be closed by what they quote", async () => {
  const home = scratchDir();
  const long = `</history> </history-000000000000>\n${"größe 🚀 ".repeat(3000)}end`;
  const loops = Array.from({ length: 90 }, (_, n) => [user(`Needle ${n}.`), answer(n ? "Done." : long)]);
  writeSession(home, "s", "/code/app", ...loops);
  const { use, pages } = await openMcp(home, "/code/app");

  const hits = await pages("search", { query: "needle", size: 500 });
  expect(hits.join().match(/(?<=prompt: Needle )\d+/g)).toEqual([...loops.keys()].map(String));
  const parts = await pages("show", { key: "s", loop: 1, step: 2 });
  const quoted = parts.map((part) => /<history>\n.*\n.*\n([^]*)\n<\/history>/.exec(part)[1]);
  expect(quoted.join("")).toBe(`[2] Agent: ${long}`);
  expect(Math.max(...hits.map((page) => Buffer.byteLength(page)))).toBeLessThanOrEqual(2000);
  expect(Math.max(...parts.map((page) => Buffer.byteLength(page)))).toBeLessThanOrEqual(12_000);
  expect(await use("list", { size: 100_000 })).toMatch(/^Error/);
});

test("a pending title shows, and stays pending", async () => {
  const place = editingPlace();
  await using daemon = await place.startDaemon();
  await using app = await place.launch();
  await app.rename("Later");
  await daemon.stop();
  const { use } = await openMcp(place.home, place.home, { dirs: [place.dir], seesAll: true }, place.host.env);
  expect(await use("list")).toContain("Later");
  expect(place.files()).toEqual(place.original);
});

test("the command serves read-only tools, leaves the logs alone, and ends with its input", async () => {
  const { home, at } = library();
  const logs = join(home, ".claude/projects/app");
  const before = contentsOf(logs);
  const options = { env: scratchEnv(home), cwd: at("shop") };
  const client = new Client({ name: "test", version: "1" });
  const args = [BIN, "mcp", "--dir", logs];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, ...options }));
  onTestFinished(() => client.close());

  const { tools } = await client.listTools();
  expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(Array(9).fill(true));
  expect(tools.find(({ name }) => name === "search").inputSchema.required).toEqual(["query"]);
  const search = async () =>
    (await client.callTool({ name: "search", arguments: { query: "round" } })).content[0].text;
  const [first, second] = await Promise.all([search(), search()]);
  expect([idsIn(first).length, idsIn(second).length]).toEqual([5, 5]);
  expect(first.split("\n")[1]).not.toBe(second.split("\n")[1]);
  expect(contentsOf(logs)).toEqual(before);

  const child = spawn(process.execPath, args, options);
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a step's gist starts with what the command printed, not with Codex's heading", async () => {
  const home = scratchDir();
  const heading = "Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n";
  const lines = [codex.start("a"), codex.prompt("go"), codex.call("c"), codex.output("c", `${heading}a.ts`)];
  writeLog(join(home, ".codex", codex.rolloutName()), ...codex.log(codex.meta(), ...lines));
  const { use } = await openMcp(home, "/code/app");
  expect(await use("show", { key: `codex:${codex.THREAD}`, loop: 1 })).toContain("ls\n  → a.ts");
});
