import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { compacted, event, log, meta, rolloutName, THREAD, turn } from "../../support/logs/codex.ts";
import { openLines, openLogAt, scratchLog } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";

const greeting = log(meta(), turn("a", "hi", "hello"));
const wordsOf = async ({ source, target }) =>
  (await source.context(target)).messages.map((message) => message.content[0].text);

test("the title is the index's last for the thread, else the log's own", async () => {
  const root = scratchDir();
  const path = scratchLog(
    [...greeting, event("thread_name_updated", { thread_name: "In the log" })],
    rolloutName(),
    root,
  );
  const index = scratchLog([{ id: "other", thread_name: "Other" }], "session_index.jsonl", root);
  expect((await openLogAt(path)).header.title).toBe("In the log");
  appendFileSync(index, jsonLines({ id: THREAD, thread_name: "First" }, { id: THREAD, thread_name: "Last" }));
  expect((await openLogAt(path)).header.title).toBe("Last");
});

test("after a revert the newer file's context starts in the older", async () => {
  const root = scratchDir();
  scratchLog([...greeting, ...turn("b", "oops", "eh")], rolloutName(), root);
  const base = { thread_id: THREAD, end_byte_offset: jsonLines(...greeting).length };
  const newer = scratchLog(
    log(meta({ history_base: base }), turn("c", "again", "ok")),
    rolloutName(`_${THREAD.replace(/5$/, "6")}`),
    root,
  );
  expect(await wordsOf(await openLogAt(newer))).toEqual(["hi", "hello", "again", "ok"]);
});

test("the context starts at the last compaction and leaves out what was rolled back", async () => {
  const rest = [
    compacted("Greeted."),
    ...turn("b", "oops", "eh"),
    event("thread_rolled_back", { num_turns: 1 }),
    ...turn("c", "next", "ok"),
  ];
  expect(await wordsOf(await openLines([...greeting, ...rest]))).toEqual(["Greeted.", "next", "ok"]);
});

describe("liveness", () => {
  async function withLocks(names, lines = greeting) {
    const root = scratchDir();
    const locks = names.map((name) => scratchLog([], `thread-writer-locks/${name}.lock`, root));
    const { source, target } = await openLogAt(scratchLog(lines, rolloutName(), root));
    return { locks, state: () => source.liveness(target).state };
  }

  test("no lock means closed only where this Codex would have taken one", async () => {
    expect((await withLocks([])).state()).toBe("unknown");
    expect((await withLocks(["other"])).state()).toBe("closed");
    expect((await withLocks(["other"], log(meta({ cli_version: "0.66.0" })))).state()).toBe("unknown");
  });

  test.runIf(process.platform === "linux")("a lock file counts only while it is held", async () => {
    const { locks, state } = await withLocks([THREAD]);
    const holder = spawn("flock", [locks[0], "-c", "echo held; cat"]);
    onTestFinished(() => void holder.stdin.end());
    await once(holder.stdout, "data");
    expect(state()).not.toBe("closed");
    holder.stdin.end();
    await once(holder, "exit");
    expect(state()).toBe("closed");
  });
});

describe.skipIf(process.platform === "win32")("renaming", () => {
  /** A stand-in for `codex app-server` that notes what it is asked. */
  async function withCodex(answer) {
    const [root, bin] = [scratchDir(), scratchDir()];
    const script = `#!${process.execPath}
      process.getBuiltinModule("readline").createInterface(process.stdin).on("line", (line) => {
        const { id, params } = JSON.parse(line);
        console.log('{"method":"noise"}');
        if (id === 2) process.getBuiltinModule("fs").writeFileSync(process.env.CODEX_HOME + "/asked", JSON.stringify(params));
        if (id) console.log(JSON.stringify({ id, ...(id === 2 ? ${JSON.stringify(answer)} : { result: {} }) }));
      });`;
    if (answer) writeFileSync(join(bin, "codex"), script, { mode: 0o755 });
    const { source, target } = await openLogAt(
      scratchLog(greeting, rolloutName(), root),
      hostOf("linux", { PATH: bin, CODEX_HOME: root }, root),
    );
    return { root, plan: await source.editing.planRename(target, "--new") };
  }

  test("goes through Codex, with the session's root", async () => {
    const { root, plan } = await withCodex({ result: {} });
    await plan.run();
    expect(JSON.parse(readFileSync(join(root, "asked"), "utf8"))).toEqual({
      threadId: THREAD,
      name: "--new",
    });
  });

  test("says why Codex did not take the title", async () => {
    await expect(
      (await withCodex({ error: { message: "no rollout\u2028found" } })).plan.run(),
    ).rejects.toThrow(/no rollout\u2028found/);
    await expect((await withCodex(null)).plan.run()).rejects.toThrow(/not found/);
  });

  test("never starts Codex on a folder that only looks like its root", async () => {
    const { source, target } = await openLines(greeting, rolloutName());
    expect((await source.editing.planRename(target, "New")).kind).toBe("keep");
  });
});

test("the git directives that close a reply are left out, and one that it quotes stays", async () => {
  const quoted = 'Write\n::git-push{cwd="/a"}\nto say so.';
  const closed = 'Pushed.\n\n::git-commit{cwd="/a"}\n::git-push{cwd="/a" branch="b"}\n';
  const lines = log(meta(), turn("t1", "How?", quoted), turn("t2", "Push", closed));
  const { loops } = await openLines(lines);
  expect(loops.map(({ items }) => items.at(-1).text)).toEqual([quoted, "Pushed."]);
});

test("a plan is shown without the tags around it, and a tag in a sentence stays", async () => {
  const plan = "<proposed_plan>\n# Steps\nExplain `<proposed_plan>`.\n</proposed_plan>";
  const { loops } = await openLines(log(meta(), turn("t1", "Plan it", plan)));
  expect(loops[0].items.at(-1).text).toBe("# Steps\nExplain `<proposed_plan>`.\n");
});

test.for([
  [
    'Merge it?\n::git-push{cwd="/a"}\n\n<oai-mem-citation>\n<citation_entries>\nMEMORY.md:1-2|note=[a]\n</citation_entries>\n</oai-mem-citation>',
    "Merge it?",
  ],
  [
    "Looked.\n\n<heartbeat>\n  <automation_id>a</automation_id>\n  <decision>NOTIFY</decision>\n  <message>CI is red.</message>\n</heartbeat>",
    "Looked.\n\nCI is red.",
  ],
  ["It ends in `<oai-mem-citation>` and `</oai-mem-citation>`."],
])("a reply is shown without what it tells the app: %#", async ([said, shown = said]) => {
  const { loops } = await openLines(log(meta(), turn("t1", "Go", said)));
  expect(loops[0].items.at(-1).text).toBe(shown);
});

test.for([
  [
    '[{"questionItemId":"q","question":"Size?","answer":"Large"},{"answer":"Blue"}]',
    "> Size?\n\nLarge\n\nBlue",
  ],
  ["[{"],
])("the person's answers are shown in words, if they can be read: %s", async ([json, words]) => {
  const sent = `<send_user_message_question_reply>\n${json}\n</send_user_message_question_reply>`;
  const { loops } = await openLines(log(meta(), turn("t1", sent, "ok")));
  expect(loops[0].items[0].text).toBe(words ?? sent);
});
