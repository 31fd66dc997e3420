// Whether each tool accepts what Loopscope writes into its sessions.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { STALL, startMockModel } from "./mock-model.ts";
import { claudeCode, codex, pi } from "./tools.ts";
import { until } from "./until.ts";

const TITLE = 'A "new" title, größer';
const SUMMARY = "The person named two fruits.";
const model = await startMockModel();
after(() => model.stop());

/** The tool with one session of two loops. */
async function withSession(setUp) {
  const tool = setUp(model.url);
  await tool.run(tool.promptArgs("Remember the quince."));
  const [session] = await tool.loopscope("list");
  /** Resumes the session, and returns what the model was sent. */
  const resume = async (prompt) => {
    model.requests.length = 0;
    await tool.run(tool.promptArgs(prompt, session));
    return model.requests.join();
  };
  await resume("Remember the medlar.");
  return { ...tool, session, resume, show: () => tool.loopscope("show", session.key) };
}

for (const setUp of [claudeCode, codex, pi]) {
  void describe(setUp.name, () => {
    void test("its session is found and read, with nothing unknown or injected", async () => {
      const { loops } = await (await withSession(setUp)).show();
      const expected = ["quince", "medlar"].map((fruit) => ["completed", `Remember the ${fruit}.`, "Noted."]);
      assert.deepEqual(
        loops.map((loop) => [loop.status, ...loop.items.map((item) => item.text)]),
        expected,
      );
    });

    void test("it lists a new title and keeps its context, and each undo takes a title back", async () => {
      const { loopscope, session, idWithTitle, resume } = await withSession(setUp);
      await loopscope("rename", session.key, TITLE);
      assert.equal(await idWithTitle(TITLE), session.id);
      assert.match(await resume("Which fruits?"), /quince.*medlar/s);

      await loopscope("rename", session.key, "Second");
      await loopscope("undo", session.key);
      assert.equal(await idWithTitle("Second"), undefined);
      assert.equal(await idWithTitle(TITLE), session.id);
    });

    void test("undoing the first rename works after it has written on", async () => {
      const { loopscope, session, idWithTitle, resume } = await withSession(setUp);
      await loopscope("rename", session.key, TITLE);
      await resume("Remember the sloe.");
      await loopscope("undo", session.key);
      assert.equal(await idWithTitle(TITLE), undefined);
      assert.match(await resume("Which fruits?"), /quince.*medlar.*sloe/s);
    });

    void test("with two entries on one line, it loads what `context` says, also after a rename", async () => {
      const { loopscope, session, resume, show } = await withSession(setUp);
      await resume("Remember the sloe.");
      const log = readFileSync(session.path, "utf8");
      writeFileSync(session.path, log.replaceAll(/("role":"user".*medlar.*)\n/g, "$1"));
      assert.equal((await show()).loops.length, 3);
      await loopscope("rename", session.key, TITLE);
      const fruitsIn = (text) => ["quince", "medlar", "sloe"].filter((fruit) => text.includes(fruit));
      const { messages } = await loopscope("context", session.key);
      assert.deepEqual(fruitsIn(JSON.stringify(messages)), fruitsIn(await resume("Which fruits?")));
    });

    void test("a loop is running while it works, and is not compacted then", async (context) => {
      const { loopscope, session, start, promptArgs, show } = await withSession(setUp);
      model.requests.length = 0;
      const working = start(promptArgs(STALL, session));
      const ended = once(working, "exit");
      const kill = () => working.signalCode ?? working.exitCode ?? process.kill(-working.pid, "SIGKILL");
      context.after(kill);
      working.stdin.end();
      await until(async () => model.requests.length > 0 && (await show()).status === "running");
      await assert.rejects(loopscope("compact", session.key, "--summary", SUMMARY), /\/compact/);
      kill();
      await ended;
      // pi leaves no proof of its death.
      if (setUp !== pi) await until(async () => (await show()).loops.at(-1).cause?.kind === "cut-off");
    });

    if (setUp === codex) {
      void test("a compaction is refused, and nothing is written", async () => {
        const { loopscope, session } = await withSession(setUp);
        const before = readFileSync(session.path);
        await assert.rejects(loopscope("compact", session.key, "--summary", SUMMARY), /\/compact in Codex/);
        assert.deepEqual(readFileSync(session.path), before);
      });
      return;
    }

    void test("after a compaction it sends the summary and not the old turns", async () => {
      const { loopscope, session, resume } = await withSession(setUp);
      await loopscope("compact", session.key, "--summary", SUMMARY);
      const sent = await resume("Which fruits?");
      assert(sent.includes(SUMMARY));
      assert.doesNotMatch(sent, setUp === pi ? /quince/ : /quince|medlar/);
    });

    void test("with a torn summary it sends the old turns, as `context` and undo say", async () => {
      const { loopscope, session, resume } = await withSession(setUp);
      await loopscope("compact", session.key, "--summary", SUMMARY);
      writeFileSync(session.path, readFileSync(session.path).subarray(0, -20));
      assert.match(JSON.stringify(await loopscope("context", session.key)), /quince.*medlar/s);
      assert.match((await loopscope("undo", session.key)).message, /gone already/);
      assert.match(await resume("Which fruits?"), /quince.*medlar/s);
    });

    void test("after an undone compaction it sends the old turns again", async () => {
      const { loopscope, session, resume } = await withSession(setUp);
      await loopscope("compact", session.key, "--summary", SUMMARY);
      await loopscope("undo", session.key);
      const sent = await resume("Which fruits?");
      assert(!sent.includes(SUMMARY));
      assert.match(sent, /quince.*medlar/s);
    });
  });
}
