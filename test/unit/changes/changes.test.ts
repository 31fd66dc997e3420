import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch, structuredPatch } from "diff";
import { expect, test } from "vitest";
import { writerTest } from "../../../electron/features/changes/wrote-line.ts";
import { diffsOf } from "../../../electron/sources/claude-code/diffs.ts";
import { loopscope } from "../../support/cli.ts";
import { BUSY, writeAgent } from "../../support/logs/agents.ts";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const CART = "/code/shop/src/cart.go";
const FIRST = "func total() {\n\treturn sum(prices)\n}\n";
const SECOND = `${FIRST}func vat() {\n\treturn total() * rate\n}\n`;

/** As Claude Code logs it, with spaces for tabs in the patch. */
function write(id, filePath, originalFile, content) {
  const [before, after] = [originalFile ?? "", content].map((text) => text.replaceAll("\t", "  "));
  const type = originalFile === null ? "create" : "update";
  const patch = originalFile === null ? [] : structuredPatch("", "", before!, after!).hunks;
  const toolUseResult = { type, filePath, content, originalFile, structuredPatch: patch };
  return [call(id, "Write", { file_path: filePath, content }), result(id, "done", {}, { toolUseResult })];
}
const run = (id, command, output, fields = {}) => [
  { ...call(id, "Bash", { command }), ...fields },
  result(id, output, {}, fields),
];

const relay = (agentId, message) => ({
  type: "progress",
  parentToolUseID: "c",
  data: { type: "agent_progress", agentId, message },
});

/** One session in the main checkout, with a sub-agent and a backup, and a later one in a worktree. */
function shop(main = "/code/shop", worktree = "/code/shop/.claude/worktrees/vat") {
  const home = scratchDir();
  const edit = { file_path: `${main}/README.md`, old_string: "Shop\nold", new_string: "Shop\nnew" };
  const lines = [
    user("Add a total"),
    ...write("a", `${main}/src/cart.go`, null, FIRST),
    call("b", "Edit", { file_path: `${main}/failed.go`, old_string: "a", new_string: "b" }),
    result("b", "No match", { is_error: true }),
    answer("Done."),
    user("Document and ship it"),
    call("c", "Agent", { prompt: "Document" }),
    ...[call("g", "Edit", edit), result("g")].map((line) => relay("doc", line)),
    ...run("j", "git commit -m Notes", "[main 5678def] Notes").map((line) => relay("gone", line)),
    result("c", "done", {}, { toolUseResult: { agentId: "doc" } }),
    ...run("d", "git add go.mod src/cart.go && git commit -m Total", "", {
      toolUseResult: { backgroundTaskId: "t1" },
    }),
    call("e", "Read", { file_path: "/tmp/tasks/t1.output" }),
    result("e", `     1→${"checking ".repeat(500)}\n     2→[main 1234abc] Total\n`),
    ...run(
      "f",
      "gh pr create --fill && git log --oneline",
      "https://example.com/a/shop/pull/7\n9999abc Older",
    ),
    answer("Done."),
  ];
  const path = writeAgent(home, "one", lines, { secsAgo: 5000, cwd: main });
  copyFileSync(path, path.replace("one.jsonl", "one copy.jsonl"));
  const timestamp = new Date(Date.now() - 5007_000).toISOString();
  const inChild = [user("Document"), call("g", "Edit", edit), result("g"), answer("Done.")];
  writeLog(
    path.replace(".jsonl", "/subagents/agent-doc.jsonl"),
    ...log(
      inChild.map((line, at) => ({
        ...line,
        parentUuid: at ? `u${at - 1}` : null,
        sessionId: "one",
        isSidechain: true,
        agentId: "doc",
        cwd: main,
        timestamp,
      })),
    ),
  );
  const later = [user("Add VAT"), ...write("h", `${worktree}/src/cart.go`, FIRST, SECOND), answer("Done.")];
  writeAgent(home, "two", later, { secsAgo: 100, cwd: worktree });
  writeAgent(home, "other", [user("Begin"), ...write("i", "/code/blog/src/cart.go", null, FIRST)], {
    secsAgo: 9000,
    cwd: "/code/blog",
  });
  return home;
}

test("changes gives diffs that apply, a sub-agent's under its parent's loop, and what has no diff apart", () => {
  const home = shop();
  const one = loopscope(["changes", "claude-code:one", "--json"], { home }).json();
  expect(one).toMatchObject({
    files: [
      { path: CART, edits: [{ loop: 1, prompt: "Add a total", subAgent: false }] },
      {
        relativePath: "README.md",
        edits: [{ loop: 2, subAgent: true, hasLineNumbers: false }],
      },
    ],
    filesWithoutDiff: [{ relativePath: "go.mod", how: "committed" }],
    commits: [
      { sha: "5678def", subAgent: true },
      { sha: "1234abc", subject: "Total", loop: 2 },
    ],
    pullRequests: ["https://example.com/a/shop/pull/7"],
  });
  expect(applyPatch("", one.files[0].edits[0].diff)).toBe(FIRST);
  expect(applyPatch("Top\nShop\nold\n", one.files[1].edits[0].diff)).toBe("Top\nShop\nnew\n");
  const two = loopscope(["changes", "claude-code:two", "--json"], { home }).json();
  expect(applyPatch(FIRST, two.files[0].edits[0].diff)).toBe(SECOND);
});

test("a commit without a hash is listed apart with its files, and no hash leads to it", () => {
  const home = scratchDir();
  const lines = [
    user("Ship it"),
    ...run("a", "git add cart.go && git commit -qm Total", ""),
    call("b", "Bash", { command: "git add vat.go && git commit -qm VAT && touch done.txt" }),
    result("b", "Exit code 1", { is_error: true }),
    answer("Done."),
  ];
  const path = writeAgent(home, "one", lines, { secsAgo: 5000, cwd: "/code/shop" });
  expect(loopscope(["changes", path, "--json"], { home }).json()).toMatchObject({
    commits: [],
    commitsWithoutHash: [{ subject: "Total", loop: 1 }],
    filesWithoutDiff: [{ relativePath: "cart.go", how: "committed" }],
  });
  expect(loopscope(["changes", path], { home }).stdout).toContain("(hash not in the log) Total  loop 1");
  expect(loopscope(["blame", "1234abc", "--json"], { home }).json()).toEqual([]);
});

test("blame reads a line in any worktree on disk, and says when no edit wrote it", () => {
  const [main, worktree] = [join(scratchDir(), "shop"), join(scratchDir(), "vat")];
  for (const folder of [join(main, ".git"), join(worktree, "src")]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(worktree, ".git"), `gitdir: ${main}/.git/worktrees/vat`);
  writeFileSync(join(worktree, "src/cart.go"), `\ufeff${SECOND}// By hand\n`.replaceAll("\n", "\r\n"));
  const home = shop(main, worktree);
  const blame = (target) => loopscope(["blame", target, "--json"], { home, cwd: join(worktree, "src") });
  expect(blame("cart.go:3").json()).toMatchObject([
    { key: "claude-code:one", loop: 1, prompt: "Add a total" },
  ]);
  expect(blame("cart.go:7")).toMatchObject({ stdout: "[]\n", stderr: expect.stringContaining("No edit") });
  expect(blame("cart.go:8").stderr).toContain("has 7 lines");
  for (const name of ["cart.go:2-4", "deleted.go:2-4"])
    expect(blame(name).stderr).toContain("not the number of a line");
  expect(blame("../src").stderr).toContain("is a folder");
});

test("blame and search name each edit and commit once, across worktrees but not across repositories", async () => {
  const { ask } = await openService(null, { home: shop() });
  const ids = (found) => found.map(({ key }) => key.replace("claude-code:", ""));
  expect(ids(await ask("blameFile", { path: CART }))).toEqual(["two", "one"]);
  expect(ids(await ask("blameFile", { path: "src/cart.go" }))).toEqual(["two", "one", "other"]);
  for (const path of ["art.go", "failed.go", "/elsewhere/src/cart.go"])
    expect(await ask("blameFile", { path })).toEqual([]);
  expect(await ask("blameCommit", { sha: "1234ABC".padEnd(40, "0") })).toMatchObject([
    { key: "claude-code:one", loop: 1 },
  ]);
  expect(await ask("blameCommit", { sha: "9999abc" })).toEqual([]);
  expect(await ask("sessionChanges", { key: "claude-code:one", loop: 0 })).toMatchObject({
    files: [{ path: CART }],
    commits: [],
  });

  const hits = async (query) =>
    (await ask("search", { query })).hits.map((hit) => `${ids([hit])} ${hit.label ?? hit.kind}`);
  expect(await hits(`file:${CART}`)).toEqual(["two Write", "one Write"]);
  expect(await hits("file:src project:blog")).toEqual(["other Write"]);
  expect(await hits("file:cart.go vat()")).toEqual(["two Write"]);
  expect(await hits('file:cart.go "a total"')).toEqual(["one Write", "one prompt"]);
  expect(await hits("commit:1234a")).toEqual(["one Bash"]);
});

test.each([
  ["the second function's brace", 5, true],
  ["the first function's brace", 2, false],
  ["its own line", 4, true],
  ["a line that is only context", 1, false],
])("a line is told from its twins by its neighbours: %s", (_, at, wrote) => {
  const file = SECOND.split("\n");
  const { hunks } = structuredPatch("", "", FIRST, SECOND);
  const line = { text: file[at]!, above: file.slice(0, at), below: file.slice(at + 1) };
  expect(writerTest(line)({ path: CART, kind: "updated", hunks })).toBe(wrote);
});

test("a Codex patch is a valid diff for each of its files", async () => {
  const input =
    "*** Begin Patch\n*** Add File: a.ts\n+one\n*** Update File: b.ts\n*** Move to: c.ts\n@@ f\n x\n-y\n+z\n@@\n+w\n*** Delete File: d.ts\n*** End Patch";
  const dir = scratchDir();
  const patch = [
    codex.item("custom_tool_call", { call_id: "a", name: "apply_patch", input }),
    codex.output("a", "Exit code: 0"),
  ];
  writeLog(
    join(dir, codex.rolloutName()),
    ...codex.log(codex.meta(), codex.start("t"), codex.prompt("Go"), patch),
  );
  const { ask } = await openService([dir]);
  const key = `codex:${codex.THREAD}`;
  const { files } = await ask("sessionChanges", { key });
  const edits = files.map(({ changes: [{ call: made, file }] }) => ({ key, loop: 0, item: made.item, file }));
  const diffs = await ask("diffs", { edits });
  expect(diffs.map(({ removed }) => removed)).toEqual([0, 0, 1, null]);
  expect(diffs.flatMap(({ text }) => parsePatch(text))).toMatchObject([
    { oldFileName: "/dev/null", newFileName: "b/a.ts", hunks: [{ lines: ["+one"] }] },
    { oldFileName: "a/b.ts", hunks: [] },
    { newFileName: "b/c.ts", hunks: [{ lines: [" x", "-y", "+z"] }, { lines: ["+w"] }] },
    { newFileName: "/dev/null" },
  ]);
});

test("tabs come back where the log leaves out a long file's text", () => {
  const { toolUseResult } = write("a", CART, FIRST, SECOND)[1] as never;
  const [diff] = diffsOf({ toolUseResult: { ...(toolUseResult as object), originalFile: null } });
  expect(diff?.hunks[0]?.lines).toEqual(structuredPatch("", "", FIRST, SECOND).hunks[0]?.lines);
});

test("what Claude Code saw a command change has its diff, even if the command then failed", () => {
  const home = scratchDir();
  const files = [{ filePath: CART, hunks: structuredPatch("", "", FIRST, SECOND).hunks }];
  const toolUseResult = { bashEditDiff: { files, changedFiles: [CART, "/code/shop/go.sum"] } };
  writeAgent(home, "one", [
    user("Go"),
    call("a"),
    result("a", "Exit code 1", { is_error: true }, { toolUseResult }),
  ]);
  const changes = loopscope(["changes", "claude-code:one", "--json"], { home }).json();
  expect(applyPatch(FIRST, changes.files[0].edits[0].diff)).toBe(SECOND);
  expect(changes.filesWithoutDiff).toMatchObject([{ relativePath: "go.sum" }]);
});

test("recent files warn only where two live agents edit the same one", async () => {
  const home = shop();
  const editing = (id, ...paths) =>
    writeAgent(home, id, [user(id), ...paths.flatMap((path) => write(id + path, path, FIRST, SECOND))], {
      live: BUSY,
    });
  editing("left", "/code/shop/both.go", CART);
  editing("right", "/code/shop/both.go", "/code/plans/loose.md");
  const files = await (await openService(null, { home })).ask("recentFiles");
  expect(files.map(({ repository, path, clash }) => [repository, path, clash?.calls.length])).toEqual([
    ["/code/shop", "both.go", 2],
    ["/code/shop", "src/cart.go", undefined],
    ["/code/shop", "README.md", undefined],
    ["/code/blog", "src/cart.go", undefined],
  ]);
});

test("a diff is also found in a Codex script's event, and in a progress line whose sub-agent has no log", () => {
  const home = scratchDir();
  const changes = { "/code/app/a.ts": { type: "update", unified_diff: "@@ -7 +7 @@\n-old\n+new\n" } };
  const script = [
    codex.item("custom_tool_call", { call_id: "a", name: "exec", input: "tools.apply_patch(patch)" }),
    codex.event("item_completed", {
      item: { type: "FileChange", id: "exec-1", status: "completed", changes },
    }),
    codex.output("a", "Script completed\n"),
  ];
  writeLog(
    join(home, ".codex", codex.rolloutName()),
    ...codex.log(codex.meta(), codex.start("t"), codex.prompt("Go"), script),
  );
  const edit = [call("e", "Edit", { file_path: CART, old_string: "old", new_string: "new" }), result("e")];
  writeAgent(home, "one", [user("Go"), call("c", "Agent", {}), ...edit.map((line) => relay("gone", line))]);
  const editOf = (key) => loopscope(["changes", key, "--json"], { home }).json().files[0].edits[0];
  expect(editOf(`codex:${codex.THREAD}`).diff).toContain("@@ -7,1 +7,1 @@\n-old\n+new\n");
  expect(editOf("claude-code:one")).toMatchObject({
    subAgent: true,
    diff: expect.stringContaining("-old\n+new"),
  });
});

test("a fork that was taken in mid-loop hides none of the original's later work", async () => {
  const home = scratchDir();
  const [first, written] = write("a", "/code/shop/a.go", null, FIRST);
  const start = [user("Build it"), { ...first, message: { ...first!.message, id: "msg_first" } }, written];
  const rest = [...write("b", CART, null, FIRST), ...run("c", "git commit -am B", "[main bbb1234] B")];
  const whole = writeAgent(home, "whole", [
    ...start,
    ...rest,
    answer("Done."),
    user("Thanks"),
    answer("Bye."),
  ]);
  const lines = readFileSync(whole, "utf8").replaceAll('"whole"', '"fork"').split("\n");
  writeFileSync(whole.replace("whole.jsonl", "fork.jsonl"), `${lines.slice(0, start.length).join("\n")}\n`);
  copyFileSync(whole, whole.replace("whole.jsonl", "whole copy.jsonl"));
  const { ask } = await openService(null, { home });
  expect(await ask("blameFile", { path: "a.go" })).toHaveLength(1);
  expect(await ask("blameFile", { path: CART })).toMatchObject([{ key: "claude-code:whole" }]);
  expect(await ask("blameCommit", { sha: "bbb1234" })).toMatchObject([{ key: "claude-code:whole" }]);
});

test("a relative path starts from its call's own folder", async () => {
  const home = scratchDir();
  const [cli, top] = [{ cwd: "/code/shop/cli" }, { cwd: "/code/shop" }];
  const steps = [
    ...run("a", "cd cli && rm a.md", "", top),
    ...run("b", "rm b.md && cd ..", "", cli),
    ...run("c", "cd cli", "", top),
    // Resuming takes the shell back to the project.
    ...run("d", "cd cli && rm c.md", "", top),
  ];
  writeAgent(home, "one", [user("Go"), ...steps], top);
  const patch = "*** Begin Patch\n*** Add File: $id.ts\n+x\n*** End Patch";
  const command = ["bash", "-lc", `cd src && apply_patch <<'EOF'\n${patch}\nEOF`];
  const calls = [
    { type: "turn_context", payload: { cwd: "/code/ledger" } },
    codex.item("custom_tool_call", { call_id: "a", name: "apply_patch", input: patch }),
    codex.output("a", "Exit code: 0"),
    codex.item("function_call", {
      call_id: "b",
      name: "shell",
      arguments: JSON.stringify({ command, workdir: "web" }),
    }),
    codex.output("b", "Exit code: 0"),
  ];
  writeLog(
    join(home, ".codex", codex.rolloutName()),
    ...codex.log(codex.meta(), codex.start("t"), codex.prompt("Go"), calls),
  );
  const { ask } = await openService(null, { home });
  const filesOf = async (key) => (await ask("sessionChanges", { key })).files;
  const named = (await filesOf("claude-code:one")).map(({ relativePath }) => relativePath);
  expect(named).toEqual(["cli/a.md", "cli/b.md", "cli/c.md"]);
  const key = `codex:${codex.THREAD}`;
  const edits = (await filesOf(key)).map(({ changes }) => ({
    key,
    loop: 0,
    item: changes[0].call.item,
    file: 0,
  }));
  expect((await ask("diffs", { edits })).map(({ text }) => text.split("\n")[1])).toEqual([
    "+++ b/code/ledger/$id.ts",
    "+++ b/code/ledger/web/src/$id.ts",
  ]);
});

test("a file has the edits of a removed worktree, and none of another project's namesake", () => {
  const [home, code] = [scratchDir(), scratchDir()];
  for (const folder of ["shop/.git", "plain"]) mkdirSync(join(code, folder), { recursive: true });
  for (const folder of ["shop", "plain"]) writeFileSync(join(code, folder, "cart.go"), FIRST);
  const texts = { shop: "", "shop-gone": FIRST, "shop-api": "func anotherProgram() {}\n", blog: FIRST };
  for (const [name, text] of Object.entries(texts)) {
    const cwd = join(code, name);
    writeAgent(home, name, [user(name), ...(text ? write(name, join(cwd, "cart.go"), null, text) : [])], {
      cwd,
    });
  }
  const blame = (folder) =>
    loopscope(["blame", "cart.go", "--json"], { home, cwd: join(code, folder) }).json();
  expect(blame("shop")).toMatchObject([{ key: "claude-code:shop-gone" }]);
  expect(blame("plain")).toEqual([]);
});

test.each([
  ["NFD", "NFC"],
  ["NFC", "NFD"],
  ["NFD", "NFD"],
])("a path with accents that is logged in %s is found for a file that is named in %s", (logged, onDisk) => {
  const [home, cwd, path] = [scratchDir(), join(scratchDir(), "shop"), "menü/café.go"];
  for (const folder of [".git", "menü".normalize(onDisk)]) mkdirSync(join(cwd, folder), { recursive: true });
  writeFileSync(join(cwd, path.normalize(onDisk)), FIRST);
  writeAgent(home, "a", [user("Go"), ...write("w", join(cwd, path.normalize(logged)), null, FIRST)], { cwd });
  for (const line of ["", ":2"])
    expect(loopscope(["blame", path.normalize(onDisk) + line, "--json"], { home, cwd }).json()).toMatchObject(
      [{ key: "claude-code:a" }],
    );
});

const linesOf = (name, count) =>
  Array.from({ length: count }, (_, at) => `const ${name}Number${at} = compute(${at})\n`).join("");
const [LICENCE, KEPT, DROPPED, FRESH] = [
  linesOf("licence", 5),
  linesOf("kept", 4),
  linesOf("dropped", 30),
  linesOf("fresh", 30),
];

/** Blames a line of shop/cart.go, after sessions that each wrote the file in a folder beside it, or in it. */
function blameAfter(text, line, writes) {
  const [home, code] = [scratchDir(), scratchDir()];
  mkdirSync(join(code, "shop/.git"), { recursive: true });
  writeFileSync(join(code, "shop/cart.go"), text);
  for (const [name, change] of Object.entries({ shop: null, ...writes })) {
    const cwd = join(code, name);
    const lines = change ? write(name, join(cwd, "cart.go"), ...change) : [];
    writeAgent(home, name, [user(name), ...lines], { cwd });
  }
  const found = loopscope(["blame", `cart.go:${line}`, "--json"], { home, cwd: join(code, "shop") }).json();
  return found.map(({ key }) => key.replace("claude-code:", ""));
}

test("a removed worktree keeps its line when a logged edit has rewritten the rest", () => {
  const [before, after] = [DROPPED + linesOf("kept", 1), FRESH + linesOf("kept", 1)];
  expect(blameAfter(after, 31, { "shop-gone": [null, before], shop: [before, after] })).toEqual([
    "shop-gone",
  ]);
  expect(blameAfter(after, 31, { "shop-api": [null, before], shop: ["old\n", FRESH] })).toEqual([]);
});

test.each([
  ["a passage of a removed worktree's", "shop-gone", DROPPED + KEPT, 37, ["shop-gone"]],
  ["a passage that an unrelated project has too", "blog", DROPPED + KEPT, 37, []],
  ["too short a passage", "shop-api", DROPPED + linesOf("kept", 3), 37, []],
  ["the licence that a sister project has too", "shop-api", LICENCE + DROPPED, 2, []],
])("in a file that was rewritten by hand, a line in %s", (_, folder, written, line, found) => {
  expect(blameAfter(LICENCE + FRESH + KEPT, line, { [folder]: [null, written] })).toEqual(found);
});

/** Blames shop/src/cart.go, which holds KEPT, after a session in shop that wrote two other files, and one in `folder`. */
function blameBeside(folder, written, others, checkout = "shop") {
  const [home, code] = [scratchDir(), scratchDir()];
  for (const name of [".git", "src"]) mkdirSync(join(code, checkout, name), { recursive: true });
  writeFileSync(join(code, checkout, "src/cart.go"), FRESH + KEPT);
  const work = (name, paths, text) => {
    const cwd = join(code, name);
    const writes = paths.flatMap((path) => write(name + path, join(cwd, path), null, text));
    writeAgent(home, name, [user(name), ...writes], { cwd });
  };
  work("shop", ["src/tax.go", "src/pay.go", "README.md", ".github/ci.yml"], "");
  work(folder, ["src/cart.go", ...others], written);
  return loopscope(["blame", "src/cart.go", "--json"], { home, cwd: join(code, checkout) }).json().length;
}

const SAME_FILES = ["src/tax.go", "src/pay.go"];

test.each([
  ["its name and its other files, though this one was rewritten", "shop-vat", DROPPED, SAME_FILES, 1],
  ["its name and a passage", "shop-vat", DROPPED + KEPT, [], 1],
  ["its other files and its text", "vat", KEPT, SAME_FILES, 1],
  ["neither its other files alone", "vat", DROPPED, SAME_FILES, 0],
  ["nor files that any project has", "shop-api", DROPPED, ["README.md", ".github/ci.yml", "src/api.go"], 0],
])("a removed worktree is known by %s", (_, folder, written, others, count) => {
  expect(blameBeside(folder, written, others)).toBe(count);
});

test("in a clone where no session worked, a sister project's copy of a file is not that file", () => {
  expect(blameBeside("blog", KEPT, ["src/post.go", "src/feed.go"], "new/shop")).toBe(0);
  expect(blameBeside("vat", KEPT, SAME_FILES, "new/shop")).toBe(1);
});

test("a removed worktree that is named after a branch with a slash has the repository's files", async () => {
  const home = scratchDir();
  const folders = { nested: "fix/vat", flat: "fix-tax/web" };
  for (const [id, folder] of Object.entries(folders)) {
    const cwd = `/code/shop/.worktrees/${folder}`;
    const lines = [user(id), ...write(id, `${cwd}/src/cart.go`, null, FIRST)];
    const gitBranch = id === "nested" ? "fix/vat" : "fix/web";
    writeAgent(
      home,
      id,
      lines.map((line) => ({ ...line, gitBranch })),
      { cwd },
    );
  }
  const { ask } = await openService(null, { home });
  expect(await ask("blameFile", { path: CART })).toMatchObject([{ key: "claude-code:nested" }]);
  const { hits } = await ask("search", { query: "file:cart.go" });
  expect(hits.map(({ snippet }) => snippet.text).sort()).toEqual(["src/cart.go", "web/src/cart.go"]);
});

test("a line is found in a worktree of another clone, though the rest of its edit was rewritten", () => {
  const [home, clone] = [scratchDir(), join(scratchDir(), "shop")];
  mkdirSync(join(clone, ".git"), { recursive: true });
  writeFileSync(join(clone, "cart.go"), SECOND.replace("total() * rate", "0"));
  const cwd = "/code/shop/.worktrees/1";
  writeAgent(home, "one", [user("Add a total"), ...write("a", `${cwd}/cart.go`, null, SECOND)], { cwd });
  expect(loopscope(["blame", "cart.go:2", "--json"], { home, cwd: clone }).json()).toMatchObject([
    { key: "claude-code:one" },
  ]);
});

test("a loop's changes to a file are one hit, which leads to the last, and words still find each", async () => {
  const home = scratchDir();
  writeAgent(home, "one", [
    user("Add a total"),
    ...write("a", CART, null, FIRST),
    ...write("b", "/code/shop/src/tax.go", null, "package tax\n"),
    ...write("c", CART, FIRST, SECOND),
    answer("Done."),
    user("Take it back"),
    ...write("d", CART, SECOND, FIRST),
  ]);
  const { ask } = await openService(null, { home });
  const hits = async (query) =>
    (await ask("search", { query })).hits.map(({ address, snippet }) => [
      address!.loop,
      address!.item,
      snippet.text,
    ]);
  expect(await hits("file:src")).toEqual([
    [1, 1, "src/cart.go"],
    [0, 3, "src/cart.go (2 changes)"],
    [0, 2, "src/tax.go"],
  ]);
  expect(await hits("file:cart.go prices")).toHaveLength(3);
});

test("an edit that only indents a line anew has not written it", async () => {
  const home = scratchDir();
  const guarded = "func total() {\n\tif len(prices) > 0 {\n\t\treturn sum(prices)\n\t}\n}\n";
  writeAgent(home, "one", [
    user("Add a total"),
    ...write("a", CART, null, FIRST),
    answer("Done."),
    user("Guard it"),
    ...write("b", CART, FIRST, guarded),
  ]);
  const { ask } = await openService(null, { home });
  const lines = guarded.trimEnd().split("\n");
  const writers = [1, 2].map((at) =>
    ask("blameFile", {
      path: CART,
      line: { text: lines[at], above: lines.slice(0, at), below: lines.slice(at + 1) },
    }),
  );
  expect((await Promise.all(writers)).flat()).toMatchObject([{ loop: 1 }, { loop: 0 }]);
});

test("a line is followed to the folder that its file was moved from, but not to a namesake that begins alike", () => {
  const [home, cwd] = [scratchDir(), join(scratchDir(), "shop")];
  for (const folder of [".git", "new", "other"]) mkdirSync(join(cwd, folder), { recursive: true });
  const rates = Array.from({ length: 20 }, (_, at) => `const rateOfRegion${at} = ${at}\n`);
  writeFileSync(join(cwd, "new/tax.go"), rates.join(""));
  writeFileSync(join(cwd, "other/tax.go"), rates.slice(0, 5).join(""));
  const lines = [
    user("Add rates"),
    ...write("a", join(cwd, "old/tax.go"), null, rates.join("")),
    ...write("b", join(cwd, "short/tax.go"), null, rates.slice(0, 5).join("")),
  ];
  writeAgent(home, "one", lines, { cwd });
  const blame = (target) => loopscope(["blame", target, "--json"], { home, cwd }).json();
  expect(blame("new/tax.go:3")).toMatchObject([
    { path: expect.stringMatching(/old\/tax\.go$/), isMoved: true },
  ]);
  expect(blame("old/tax.go")[0]).not.toHaveProperty("isMoved");
  expect(loopscope(["blame", "new/tax.go:3"], { home, cwd }).stdout).toContain("Inferred from its text");
  expect(blame("other/tax.go:3")).toEqual([]);
});

test("a line is followed through a rename that a log shows", () => {
  const [home, cwd] = [scratchDir(), join(scratchDir(), "shop")];
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFileSync(join(cwd, "vat.go"), FRESH);
  const lines = [
    user("Add rates"),
    ...write("a", join(cwd, "tax.go"), null, FRESH),
    ...run("b", "git mv tax.go vat.go", ""),
  ];
  writeAgent(home, "one", lines, { cwd });
  expect(loopscope(["blame", "vat.go:3", "--json"], { home, cwd }).json()).toMatchObject([
    { path: expect.stringMatching(/tax\.go$/), isMoved: true },
  ]);
});

test("a line is not followed to a lookalike that was written after its own file was changed", () => {
  const [home, cwd] = [scratchDir(), join(scratchDir(), "shop")];
  for (const folder of [".git", "web"]) mkdirSync(join(cwd, folder), { recursive: true });
  const rules = Array.from({ length: 20 }, (_, at) => `settingOfTheBuild${at} = true\n`).join("");
  writeFileSync(join(cwd, "web/build.toml"), `${rules}port = 80\n`);
  const lines = [
    user("Add a port, then a package"),
    ...write("a", join(cwd, "web/build.toml"), rules, `${rules}port = 80\n`),
    ...write("b", join(cwd, "api/build.toml"), null, rules),
  ];
  writeAgent(home, "one", lines, { cwd });
  expect(loopscope(["blame", "web/build.toml:3", "--json"], { home, cwd }).json()).toEqual([]);
});

test("the project's files come before a plan that was written outside it", () => {
  const lines = [user("Go"), ...write("a", "/tmp/plan.md", null, "Plan"), ...write("b", CART, null, FIRST)];
  const path = writeLog(
    join(scratchDir(), "a.jsonl"),
    ...log(...lines).map((line) => ({ ...line, cwd: "/code/shop" })),
  );
  expect(loopscope(["changes", path, "--json"]).json().files).toMatchObject([
    { path: CART },
    { path: "/tmp/plan.md" },
  ]);
});

test("a removed worktree is judged by its latest edits, however many came before", () => {
  const [home, code] = [scratchDir(), scratchDir()];
  mkdirSync(join(code, "shop/.git"), { recursive: true });
  writeFileSync(join(code, "shop/cart.go"), KEPT);
  const cwd = join(code, "shop-gone");
  const work = (name, day, lines) =>
    writeLog(
      join(home, `.claude/projects/app/${name}.jsonl`),
      ...log(user(name), ...lines).map((line) => ({
        ...line,
        cwd,
        sessionId: name,
        timestamp: `2026-03-0${day}T10:00:00Z`,
      })),
    );
  writeAgent(home, "shop", [user("Look")], { cwd: join(code, "shop") });
  work(
    "drafts",
    1,
    Array.from({ length: 25 }, (_, at) => write(`d${at}`, join(cwd, "cart.go"), null, DROPPED)),
  );
  work("final", 2, write("f", join(cwd, "cart.go"), DROPPED, KEPT));
  const found = loopscope(["blame", "cart.go:1", "--json"], { home, cwd: join(code, "shop") }).json();
  expect(found).toMatchObject([{ key: "claude-code:final" }]);
});
