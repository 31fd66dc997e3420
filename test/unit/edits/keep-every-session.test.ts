import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readDocument } from "../../../electron/files/log-bytes.ts";
import { age, SAMPLES } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const KEY = "claude-code:one";
const talk = (...prompts: string[]) =>
  claude.log(...prompts.flatMap((prompt) => [claude.user(prompt), claude.answer("Done.")]));

function quietLog(home: string, name: string, lines: object[]) {
  const path = scratchLog(lines, name, join(home, ".claude/projects/app"));
  age(path);
  return path;
}

async function keeping(home: string) {
  const app = await openService(null, { watch: true, home });
  await app.ask("changeSettings", { keepEverySession: true });
  const copies = async () => (await app.ask("copies")).copies;
  /** A session that is added last is copied last, so its copy shows that the others have had their turn. */
  async function caughtUp() {
    await app.catalog.rescan();
    const name = `marker-${crypto.randomUUID()}`;
    quietLog(home, `${name}.jsonl`, talk("Marker"));
    await app.catalog.rescan();
    await vi.waitFor(async () => {
      const { copies: all, waitingCount } = await app.ask("copies");
      expect([waitingCount, all.some(({ path, sizeBytes }) => path.includes(name) && sizeBytes > 0)]).toEqual(
        [0, true],
      );
    }, SOON);
    return (await copies()).filter(({ path }) => !path.includes("marker-"));
  }
  const keptLogs = () =>
    readdirSync(join(app.host.dataDir, "kept"), { recursive: true, encoding: "utf8" })
      .filter((name) => name.includes("one.jsonl"))
      .map((name) => [name.endsWith(".zst"), readDocument(join(app.host.dataDir, "kept", name))]);
  return { ...app, caughtUp, keptLogs };
}

test("a kept session has no star, and outlives its files with its sub-agents and outputs", async () => {
  const home = scratchDir();
  const outputs = join(home, ".claude/projects/app/one/tool-results");
  const output = join(outputs, "t1.txt");
  const pointer = `<persisted-output>\nOutput too large (50KB). Full output saved to: ${output}\n\nPreview (first 2KB):\nstart\n</persisted-output>`;
  const path = quietLog(
    home,
    "one.jsonl",
    claude.log(claude.user("Fix the zebra"), claude.call("t1"), claude.result("t1", pointer)),
  );
  mkdirSync(outputs, { recursive: true });
  writeFileSync(output, "start, and the whole output");
  quietLog(
    home,
    "one/subagents/agent-a1.jsonl",
    claude.log(claude.user("Look around", { isSidechain: true, agentId: "a1" })),
  );
  scratchLog(talk("Still typing"), "busy.jsonl", join(home, ".claude/projects/app"));
  const opened = scratchLog(talk("Only opened"));
  age(opened);
  const first = await keeping(home);
  await first.openPath(opened);
  expect(await first.caughtUp()).toMatchObject([{ key: KEY, isStarred: false, isOriginalGone: false }]);
  expect(first.keptLogs()).toEqual([[true, readFileSync(path, "utf8")]]);
  expect(first.catalog.summaries().filter(({ starred, keptCopy }) => starred || keptCopy)).toEqual([]);
  await first.ask("changeSettings", { keepEverySession: false });
  rmSync(path);
  await first.catalog.refresh(path);
  expect(first.catalog.get(KEY)?.summary.keptCopy).toBe(true);
  await first.close();
  rmSync(join(home, ".claude"), { recursive: true });

  const app = await openService(null, { home });
  expect(app.catalog.summaries().filter(({ parentKey }) => parentKey)).toMatchObject([
    { parentKey: KEY, keptCopy: true },
  ]);
  expect(JSON.stringify(await app.ask("search", { query: "zebra" }))).toContain(KEY);
  expect(JSON.stringify(await app.ask("export", { key: KEY, format: "md", mask: false }))).toContain(
    "the whole output",
  );
});

test("the copy of each kind of session reads as its original did", async () => {
  const home = scratchDir();
  const dir = scratchDir();
  for (const write of Object.values(SAMPLES)) write(dir);
  for (const name of readdirSync(dir, { recursive: true, encoding: "utf8" })) age(join(dir, name));
  const app = await keeping(home);
  await app.addFolder(dir);
  expect(await app.caughtUp()).toHaveLength(Object.keys(SAMPLES).length);
  const facts = () =>
    app.catalog
      .summaries()
      .map(({ key, title, firstPrompt, loopCount, faultCount }) =>
        [key, title, firstPrompt, loopCount, faultCount].join(),
      )
      .sort();
  const before = facts();
  rmSync(dir, { recursive: true });
  await app.catalog.rescan();
  expect(facts()).toEqual(before);
});

test("the copy follows growth, but no cut or damage, and asks before it is deleted then", async () => {
  const home = scratchDir();
  const path = quietLog(home, "one.jsonl", talk("First"));
  const app = await keeping(home);
  await app.caughtUp();
  quietLog(home, "one.jsonl", talk("First", "Second"));
  const grown = readFileSync(path, "utf8");
  await app.caughtUp();
  expect(app.keptLogs()).toEqual([[true, grown]]);
  for (const damaged of [grown.slice(0, -40), `${grown.replace('"Second"', "\0\0")}{}\n`]) {
    writeFileSync(path, damaged);
    age(path);
    const [{ id }] = await app.caughtUp();
    expect(await app.ask("deleteCopy", { id })).toEqual({ isDeleted: false });
    expect(app.keptLogs()).toEqual([[true, grown]]);
  }
});

test("a command's rename reaches the kept copy at once, a sub-agent's too", async () => {
  const home = scratchDir();
  const dir = join(home, ".codex/sessions");
  const helper = "019b0000-0000-7000-8000-000000000006";
  const source = { subagent: { thread_spawn: { parent_thread_id: codex.THREAD, depth: 1 } } };
  const thread = (id, fields) =>
    scratchLog(
      codex.log(codex.meta({ id, ...fields }), codex.turn(id, "Go", "Done.")),
      codex.rolloutName("", id),
      dir,
    );
  [thread(codex.THREAD, {}), thread(helper, { source })].forEach(age);
  const added = scratchDir();
  for (const write of Object.values(SAMPLES)) write(added);
  for (const name of readdirSync(added, { recursive: true, encoding: "utf8" })) age(join(added, name));
  const window = await keeping(home);
  await window.addFolder(added);
  const keys = [...(await window.caughtUp()).map(({ key }) => key), `codex:${helper}`];
  await window.close();

  const command = await openService(null, { home });
  const titles = keys.map((_, at) => `Name ${at}`);
  for (const [at, key] of keys.entries()) await command.ask("rename", { key, title: titles[at] });
  await command.close();
  for (const gone of [added, join(home, ".codex")]) rmSync(gone, { recursive: true });
  const later = await openService(null, { home });
  const kept = later.catalog.summaries().filter(({ keptCopy }) => keptCopy);
  expect(new Set(kept.map(({ title }) => title))).toEqual(new Set(titles));
});

test("a star comes and goes without costing the copy, also once the setting is off", async () => {
  const home = scratchDir();
  const path = quietLog(home, "one.jsonl", talk("First"));
  const app = await keeping(home);
  await app.caughtUp();
  await app.ask("changeSettings", { keepEverySession: false });
  await app.ask("star", { key: KEY, starred: true });
  expect(app.catalog.get(KEY)?.summary.starred).toBe(true);
  quietLog(home, "one.jsonl", talk("First", "Second"));
  await app.catalog.rescan();
  await app.finishEdits();
  await app.ask("star", { key: KEY, starred: false });
  expect(app.catalog.get(KEY)?.summary.starred).toBeUndefined();
  expect(app.keptLogs()).toEqual([[false, readFileSync(path, "utf8")]]);
});

test.each([false, true])(
  "a deleted copy waits for a change, and the last one for a yes (star: %s)",
  async (starred) => {
    const home = scratchDir();
    const path = quietLog(home, "one.jsonl", talk("First"));
    const first = await keeping(home);
    await first.ask("star", { key: KEY, starred });
    const [{ id }] = await first.caughtUp();
    expect(await first.ask("deleteCopy", { id })).toEqual({ isDeleted: true });
    await first.close();

    const app = await keeping(home);
    await app.finishEdits();
    expect([await app.caughtUp(), app.keptLogs()]).toEqual([[], []]);
    appendFileSync(path, "\n");
    age(path);
    await app.catalog.rescan();
    await app.finishEdits();
    expect(await app.caughtUp()).toMatchObject([{ id, isStarred: starred }]);

    rmSync(path);
    expect(await app.ask("deleteCopy", { id })).toEqual({ isDeleted: false });
    expect(await app.ask("deleteCopy", { id, evenIfOnly: true })).toEqual({ isDeleted: true });
    await app.catalog.rescan();
    expect([app.catalog.get(KEY), app.keptLogs()]).toEqual([undefined, []]);
  },
);

test.each([
  [undefined, 26, null],
  [undefined, 28, { sessionCount: 1, periodDays: 30 }],
  [365, 40, null],
  [7, 5, { sessionCount: 1, periodDays: 7 }],
])("with a period of %s days, a log of %s days is offered as %j", async (cleanupPeriodDays, days, offer) => {
  const home = scratchDir();
  const then = Date.now() / 1000 - days * 86_400;
  utimesSync(quietLog(home, "one.jsonl", talk("First")), then, then);
  writeLog(join(home, ".claude/settings.json"), { cleanupPeriodDays });
  const app = await openService(null, { home });
  expect(await app.ask("keepOffer")).toEqual(offer);
});

test("an unused fork gets no copy, so that an undo leaves nothing of it", async () => {
  const home = scratchDir();
  quietLog(home, "one.jsonl", talk("First", "Second"));
  const app = await keeping(home);
  await app.ask("fork", { key: KEY, loop: 1 });
  expect(await app.caughtUp()).toMatchObject([{ key: KEY }]);
});

test("a kept session that is slowly moved keeps its marks and its one copy", async () => {
  const home = scratchDir();
  const path = quietLog(home, "one.jsonl", talk("Fix the zebra"));
  const app = await keeping(home);
  await app.ask("tag", { changes: [{ key: KEY, add: ["ops"], remove: [] }] });
  const moved = join(home, ".claude/projects/disk/one.jsonl");
  cpSync(path, moved);
  age(moved);
  await app.caughtUp();
  rmSync(path);
  await app.catalog.rescan();
  await app.finishEdits();
  expect(await app.caughtUp()).toMatchObject([{ path: moved }]);
  expect(app.catalog.get(KEY)?.summary).toMatchObject({ path: moved, tags: ["ops"] });
});

test("a backup gets a copy of its own once it differs from the session", async () => {
  const home = scratchDir();
  quietLog(home, "one.jsonl", talk("Fix the zebra"));
  const app = await keeping(home);
  await app.caughtUp();
  const backup = quietLog(home, "backup/one.jsonl", talk("Fix the zebra", "And the yak"));
  expect((await app.caughtUp()).map(({ path }) => path)).toContain(backup);
});
