import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withSubAgents } from "../../../electron/catalog/session/family.ts";
import { loopscope } from "../../support/cli.ts";
import { age } from "../../support/editing.ts";
import { inIndex } from "../../support/index.ts";
import { billedLoop } from "../../support/logs/billed.ts";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import { busyDocument, busyLog } from "../../support/logs/vscode-chat.ts";
import { SAMPLES } from "../../support/samples.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

async function readAlone(path: string) {
  const service = await openService([path]);
  await service.readFamily(path, false);
  return service.catalog;
}

test("a session that is named by its file has the sub-agents that it has by key", () => {
  const home = scratchDir();
  const write = (name: string, cents: number, fields: object) =>
    writeLog(
      join(home, ".claude/projects/-app", name),
      ...log(billedLoop(`m${cents}`, cents)).map((line) => ({ ...line, sessionId: "main", ...fields })),
    );
  const path = write("main.jsonl", 1, {});
  write("main/subagents/agent-a.jsonl", 2, { isSidechain: true });
  write("agent-b.jsonl", 4, { isSidechain: true });
  write("agent-c.jsonl", 8, { isSidechain: true, sessionId: "other" });
  const [byKey, byPath] = ["claude-code:main", path].map((name) =>
    loopscope(["show", name, "--json"], { home }),
  );
  expect(byPath.json().subAgents.costUsd).toBeCloseTo(0.06);
  expect([byPath.json(), byPath.stderr]).toEqual([byKey.json(), ""]);
});

test("sub-agents are found at every depth and on later days, and no fork or copy comes with them", async () => {
  const root = scratchDir();
  const idOf = (n: number) => codex.THREAD.slice(0, -1) + n;
  const write = (n: number, day: string, fields = {}) =>
    writeLog(
      join(root, "sessions/2026/03", day, `rollout-2026-03-${day}T10-00-00-${idOf(n)}.jsonl`),
      ...[
        codex.meta({ id: idOf(n), timestamp: `2026-03-${day}T10:00:00Z`, ...fields }),
        ...codex.turn(`t${n}`, "Go", "Done"),
      ].map((line) => ({ ...line, timestamp: `2026-03-${day}T10:00:00Z` })),
    );
  const original = write(1, "01");
  const path = original.replace(/\.jsonl$/, " copy.jsonl");
  copyFileSync(original, path);
  const family = [
    path,
    write(2, "02", { parent_thread_id: idOf(1) }),
    write(3, "04", { parent_thread_id: idOf(2) }),
  ];
  write(4, "02", { forked_from_id: idOf(1) });
  write(5, "02");
  expect(
    (await readAlone(path))
      .sessions()
      .map((one) => one.path)
      .sort(),
  ).toEqual(family);
});

test.skipIf(!SAMPLES)(
  "every real session has by its file the sub-agents that it has in its library",
  async () => {
    const { catalog } = await openService([SAMPLES]);
    const idsOf = (session, among) =>
      withSubAgents(session, among)
        .map(({ header }) => header.id)
        .sort();
    const parents = catalog
      .sessions()
      .filter((one) => catalog.childrenOf(one).some(({ path }) => path !== one.path));
    expect(parents.length).toBeGreaterThan(0);
    for (const parent of parents) {
      const alone = await readAlone(parent.path);
      expect.soft(idsOf(alone.at(parent.path)[0], alone), parent.path).toEqual(idsOf(parent, catalog));
    }
  },
);

test("a secret that only a relative names is masked, by file too", () => {
  const [home, secret] = [scratchDir(), "q7Zk2mVx9RbT4wLp8NcY3hJd"];
  const write = (name: string, text: string, fields: object) =>
    writeLog(
      join(home, ".claude/projects", name),
      ...log(user("Go"), answer(text)).map((line) => ({ ...line, sessionId: "main", ...fields })),
    );
  const repeat = `It is ${secret}.`;
  const original = write("-app/main.jsonl", repeat, {});
  write("-app/main/subagents/agent-a.jsonl", `API_TOKEN=${secret}`, { isSidechain: true });
  const paths = [
    original,
    write("-app/main/subagents/agent-b.jsonl", repeat, { isSidechain: true }),
    write("-other/fork.jsonl", repeat, { sessionId: "fork", forkedFrom: { sessionId: "main" } }),
  ];
  for (const name of [...paths, "claude-code:fork"])
    expect(loopscope(["export", name, "--json"], { home }).stdout).toContain("It is [masked].");
});

test("looking through the library for a missing original costs the index nothing", async () => {
  const home = scratchDir();
  const write = (id: string, fields = {}) =>
    writeLog(
      join(home, `.claude/projects/-app/${id}.jsonl`),
      ...log(user(id)).map((line) => ({ ...line, sessionId: id, ...fields })),
    );
  const [other, fork] = [write("other"), write("fork", { forkedFrom: { sessionId: "gone" } })];
  const service = await openService([fork], { home });
  await service.readFamily(fork, true);
  expect(service.catalog.sessions()).toMatchObject([{ path: fork }]);
  expect(inIndex(service, (index) => index.units((id) => id === other))).toHaveLength(1);
});

test("a backup that was looked at or renamed by its path does not get the session's key", () => {
  const [home, dir] = [scratchDir(), scratchDir()];
  const lines = log(user("One"), answer("Done."), user("Two"), answer("Done."));
  const live = writeLog(join(dir, "session.jsonl"), ...lines);
  const backup = writeLog(join(dir, "old/session.jsonl"), ...lines.slice(0, 2));
  const run = (...args) => loopscope([...args, "--json"], { home }).json();
  run("show", backup);
  expect(run("rename", backup, "Old", "--dir", dir).key).toMatch(/^claude-code:session~/);
  expect(run("show", "claude-code:session", "--dir", dir).path).toBe(live);
});

test("a crabtalk conflict copy keeps the name that marks it", () => {
  const path = writeLog(
    join(scratchDir(), "crab_user_1_plan (conflicted copy).jsonl"),
    CRAB_META,
    ...exchange("Hi"),
  );
  age(path);
  expect(loopscope(["rename", path, "Old", "--json"]).json()).toMatchObject({ path, pending: false });
});

test("an edit goes to the file that was named, though a newer storage stands in for it in the library", () => {
  const home = scratchDir();
  writeLog(join(home, "storage/chatSessions/busy.jsonl"), ...busyLog);
  const path = writeLog(join(home, "out/chat.json"), busyDocument);
  const run = (...args) => loopscope([...args, "--dir", join(home, "storage"), "--json"], { home }).json();
  expect(run("list")).toHaveLength(1);
  expect(run("show", path).path).toBe(path);
  expect(run("rename", path, "Mine").path).toBe(path);
});
