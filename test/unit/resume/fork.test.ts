import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import * as claude from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import * as gemini from "../../support/logs/gemini-cli.ts";
import * as pi from "../../support/logs/pi.ts";
import * as qwen from "../../support/logs/qwen-code.ts";
import { timeAt } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const { user, answer, call, result, compaction } = claude;

async function opened(lines, name = "original.jsonl") {
  const folder = scratchDir();
  const path = writeLog(join(folder, name), ...lines);
  const service = await openService([folder]);
  const { key } = service.catalog.at(path)[0];
  const fork = (before, of = key) => service.ask("fork", { key: of, loop: before - 1 });
  /** The numbered words that the agent would load from a new fork. */
  async function loadedBefore(number) {
    const { messages } = await service.ask("context", { key: (await fork(number)).key });
    return (JSON.stringify(messages).match(/\b(ask|say|out|sum)\d\b/g) ?? []).join(" ");
  }
  return { ...service, folder, path, key, fork, loadedBefore };
}

test("a Claude Code fork follows its loop's own way through parallel calls, branches and compactions", async () => {
  const { loadedBefore, fork, ask, key, path } = await opened(
    claude.log(
      user("ask1"),
      call("a", "Bash", {}, { id: "m1" }, { uuid: "call-a" }),
      call("b", "Bash", {}, { id: "m1" }, { uuid: "call-b" }),
      { ...result("b", "out2"), parentUuid: "call-b" },
      { ...result("a", "out1"), parentUuid: "call-a" },
      answer("say1", { uuid: "end1" }),
      user("ask2"),
      answer("say2"),
      { type: "queue-operation", operation: "enqueue", content: "ask3" },
      user("ask3", { parentUuid: "end1" }),
      answer("say3", { uuid: "end3" }),
      compaction("sum3", { preservedMessages: { uuids: ["end3"] } }),
      user("ask4"),
      call("c", "Edit", { file_path: "/code/app/a.ts" }),
      result("c"),
      call("d", "Bash", { command: "echo x > b.ts" }),
      result("d"),
      answer("say4"),
      { type: "progress", parentUuid: "end1" },
      { ...claude.attachment("hook_success"), parentUuid: null },
      user("ask5"),
      { type: "custom-title", customTitle: "Fruit" },
    ),
  );
  const bytes = readFileSync(path);
  expect(await loadedBefore(1)).toBe("");
  expect(await loadedBefore(2)).toBe("ask1 out2 out1 say1");
  expect(await loadedBefore(3)).toBe("ask1 out2 out1 say1");
  expect(await loadedBefore(4)).toBe("sum3 say3");
  expect(await loadedBefore(5)).toBe("sum3 say3 ask4 say4");

  const made = await fork(4);
  expect(made).toMatchObject({
    prompt: "ask4",
    changedFiles: ["a.ts", "b.ts"],
    resume: expect.stringContaining("claude --resume"),
  });
  expect(readFileSync(made.path, "utf8")).not.toMatch(/ask2|ask4/);
  expect(readFileSync(made.path, "utf8")).toContain('"id":"m1"');
  expect(await ask("session", { key: made.key })).toMatchObject({
    forkedFromKey: key,
    summary: { title: "Fruit (retry of loop 4)", loopCount: 2, undoable: "fork" },
  });
  expect(await ask("forks")).toContainEqual({ key: made.key, originalKey: key });
  expect(statSync(made.path).mtimeMs).toBeLessThan(statSync(path).mtimeMs);
  expect(readFileSync(path)).toEqual(bytes);
});

test("a pi fork follows its branch, and leaves out the extension's message that opened the loop", async () => {
  const { loadedBefore, fork, ask, key } = await opened(
    pi.log(
      pi.user("ask1"),
      pi.answer("say1", { id: "end1" }),
      pi.user("ask2"),
      pi.answer("say2"),
      pi.user("ask3", { parentId: "end1", id: "third" }),
      pi.answer("say3"),
      { type: "compaction", summary: "sum3", firstKeptEntryId: "third" },
      { type: "custom_message", customType: "timer", content: "ask4", display: true },
      pi.answer("say4"),
    ),
  );
  expect(await loadedBefore(1)).toBe("");
  expect(await loadedBefore(3)).toBe("ask1 say1");
  expect(await loadedBefore(4)).toBe("sum3 ask3 say3");
  expect(await ask("forks")).toContainEqual({ key: expect.any(String), originalKey: key });
  await expect(fork(5)).rejects.toThrow("has no loop 5");
});

test("a fork of pi's first format, whose entries have no ids, repeats its calls by their times", async () => {
  const [header, ...entries] = pi.log(pi.user("ask1"), pi.answer("say1"), pi.user("ask2"));
  const { fork, key, catalog } = await opened([
    { ...header, version: undefined },
    ...entries.map((entry) => ({ ...entry, id: undefined, parentId: undefined })),
  ]);
  const firstCall = async (of) => (await catalog.open(of)).outline.loops[0].turns[0].id;
  expect(await firstCall((await fork(2)).key)).toBe(String(await firstCall(key)));
});

test("a Gemini CLI fork has the context that its loop was sent with, under its own id", async () => {
  const { loadedBefore, fork, catalog } = await opened(
    gemini.log(
      gemini.user("ask1", { id: "first" }),
      gemini.answer("say1", { id: "reply" }),
      gemini.user("ask2", { id: "left" }),
      gemini.answer("say2"),
      { $rewindTo: "left" },
      gemini.user("ask3"),
      gemini.answer("say3"),
      { $set: { sessionId: "gemini-session" } },
      gemini.user("<state_snapshot>sum3</state_snapshot>"),
      { $patch: { removeIds: ["first", "reply", "gemini-session-5", "gemini-session-6"] } },
      gemini.user("ask4"),
    ),
  );
  await expect(fork(1)).rejects.toThrow("opens no empty session");
  expect([await loadedBefore(3), await loadedBefore(4)]).toEqual(["ask1 say1", "sum3"]);
  const { key, path } = await fork(4);
  const ids = readFileSync(path, "utf8").match(/(?<="sessionId":")[^"]+/g);
  expect(ids).toEqual(Array(2).fill(catalog.get(key).header.id));
});

test("a Qwen Code fork follows its branch, and leaves out the notification that opened the loop", async () => {
  const { loadedBefore, fork, catalog } = await opened(
    qwen.log(
      qwen.user("ask1"),
      qwen.answer("say1", { uuid: "end1" }),
      qwen.user("ask2"),
      qwen.answer("say2"),
      qwen.system("rewind", {}, { parentUuid: "end1" }),
      qwen.user("ask3"),
      qwen.answer("say3"),
      qwen.system("chat_compression", { compressedHistory: [{ role: "user", parts: [{ text: "sum3" }] }] }),
      qwen.user("ask4", { subtype: "cron" }),
      qwen.answer("say4"),
    ),
  );
  expect([await loadedBefore(1), await loadedBefore(2)]).toEqual(["", "ask1 say1"]);
  expect([await loadedBefore(3), await loadedBefore(4)]).toEqual(["ask1 say1", "sum3"]);
  expect(catalog.get((await fork(2)).key).header.forkedFromId).toBe("qwen-session");
});

test("undo removes a fork only while it holds nothing of its own", async () => {
  const { fork, ask, path, key, folder } = await opened(
    claude.log(user("a"), answer("b"), user("c"), answer("d")),
  );
  const undo = (made) => ask("undo", { key: made.key });
  const unused = await fork(2);
  appendFileSync(unused.path, jsonLines({ type: "last-prompt", lastPrompt: "a" }));
  await ask("rename", { key: unused.key, title: "Mine" });
  expect(await undo(unused)).toMatchObject({ message: "The title is removed." });
  expect(await ask("undo", { key: unused.key, editId: unused.editId })).toMatchObject({
    message: "The fork is removed.",
  });
  expect(readdirSync(folder)).toEqual(["original.jsonl"]);
  await expect(undo({ key })).rejects.toThrow("no edit");

  const [used, forked, orphan] = [await fork(2), await fork(2), await fork(2)];
  appendFileSync(used.path, jsonLines(user("e", { uuid: "new", parentUuid: "u1" })));
  await expect(undo(used)).rejects.toThrow("it has been used");
  expect((await ask("session", { key: used.key })).summary.lastEditId).toBeUndefined();
  await fork(1, forked.key);
  await expect(undo(forked)).rejects.toThrow("another session was forked from it");
  for (const lines of [[user("c"), answer("d")], [user("a"), answer("redacted"), user("c")], []]) {
    writeLog(path, ...claude.log(...lines));
    await expect(undo(orphan)).rejects.toThrow("The fork stays, because its original");
  }
  rmSync(path);
  await expect(undo(orphan)).rejects.toThrow("its original is gone");
  expect([used, forked, orphan].map((made) => existsSync(made.path))).toEqual([true, true, true]);
});

test("a retry offers the user's own words, steering too, and no report", async () => {
  const { ask, key } = await opened(
    claude.log(
      [
        user("ask1"),
        call("a"),
        result("a"),
        claude.attachment("queued_command", { prompt: "use tabs" }),
        answer("ok"),
      ],
      [user("<task-notification><summary>Delete it</summary></task-notification>"), answer("ok")],
    ),
  );
  expect(await Promise.all([0, 1].map((loop) => ask("retryPreview", { key, loop })))).toMatchObject([
    { prompt: "ask1\n\nuse tabs", note: expect.stringContaining("1 message that you sent while") },
    { prompt: "", note: expect.stringContaining("Background task") },
  ]);
});

test("Codex is not started on a folder that was merely opened", async () => {
  const { fork, folder } = await opened(codex.busyLog);
  await expect(fork(1)).rejects.toThrow(/Only Codex can fork.*starts no agent/);
  expect(readdirSync(folder)).toHaveLength(1);
});

test("a fork that was forked stays also where only its own file is in view", async () => {
  const { fork, home } = await opened(claude.log(user("a"), answer("b"), user("c"), answer("d")));
  const forked = await fork(2);
  await fork(1, forked.key);
  const { ask } = await openService([forked.path], { home });
  await expect(ask("undo", { key: forked.key })).rejects.toThrow("another session was forked from it");
});

test("undo leaves the backup of a fork whose own file is gone", async () => {
  const { fork, folder, home } = await opened(claude.log(user("a"), answer("b"), user("c"), answer("d")));
  const made = await fork(2);
  const backup = join(folder, "backup", basename(made.path));
  cpSync(made.path, backup);
  rmSync(made.path);
  const { ask } = await openService([folder], { home });
  await expect(ask("undo", { key: made.key })).rejects.toThrow("a copy of the one that Loopscope made");
  expect(existsSync(backup)).toBe(true);
});

test("a retry names each changed file once, also that of a sub-agent which was cut off", async () => {
  const edit = (id, file_path) => [
    call(id, "Edit", { file_path, old_string: "a", new_string: "b" }),
    result(id),
  ];
  const inProject = (lines, more = {}) =>
    claude.log(...lines).map((line) => ({ ...line, cwd: "C:\\app", ...more }));
  const { ask, key, folder, catalog } = await opened(
    inProject([
      user("a"),
      edit("0", "C:/app/early.ts"),
      answer("ok"),
      user("b"),
      edit("1", "C:\\app\\a.ts"),
      edit("2", "c:/app/a.ts"),
      call("t", "Task", { prompt: "Go" }),
    ]),
  );
  writeLog(
    join(folder, "original/subagents/agent-a1.jsonl"),
    ...inProject([user("Worded otherwise"), edit("s", "C:/app/sub.ts")], {
      isSidechain: true,
      agentId: "a1",
      sessionId: "original",
      timestamp: timeAt(60),
    }),
  );
  await catalog.rescan();
  expect(await ask("retryPreview", { key, loop: 1 })).toMatchObject({ changedFiles: ["a.ts", "sub.ts"] });
});
