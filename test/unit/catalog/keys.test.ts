import { appendFileSync, cpSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { isSameOpening } from "../../../electron/catalog/identity.ts";
import * as claude from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { CRAB_META, exchange } from "../../support/logs/crabtalk.ts";
import { piLog } from "../../support/logs/pi.ts";
import { scratchLog } from "../../support/logs/write-log.ts";
import { eventsFile, goldenFiles, loopEvents } from "../../support/phi-events.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const pi = piLog("abc");
const failed = claude.log(claude.user("go"), claude.apiError("API Error: 500"));
const phiFile = goldenFiles("single-loop")[0]!;

/** For each source: the file that its agent resumes from, and places where copies turn up. */
const CASES = [
  [
    ".claude/projects/-code-app/abc.jsonl",
    failed,
    [
      ".claude/projects/-backup/abc.jsonl",
      ".backup/projects/-code-app/abc.jsonl",
      ".claude/projects/-code-app/-old/abc.jsonl",
    ],
  ],
  [
    `.codex/${codex.rolloutName()}`,
    codex.log(codex.meta(), codex.turn("t", "go", "ok")),
    [`.codex/${codex.rolloutName(" (conflicted copy)")}`, `.backup/${codex.rolloutName()}`],
  ],
  [
    ".pi/agent/sessions/--app--/2026-01-05T09-00-00-000Z_abc.jsonl",
    [pi.header, pi.prompt(0, "go")],
    [
      ".pi/agent/sessions/--app--/2026-01-05T09-00-00-000Z_abc 2.jsonl",
      ".pi/agent/sessions/-/2026-01-05T09-00-00-000Z_abc.jsonl",
    ],
  ],
  [
    ".crabtalk/sessions/crab_user_1_deploy.jsonl",
    [{ ...CRAB_META, title: "Deploy" }, ...exchange("go")],
    [
      ".crabtalk/sessions/crab_user_1_deploy (conflicted copy).jsonl",
      ".crabtalk/sessions/crab_user_1_deploy-laptop.jsonl",
      ".backup/crab_user_1_deploy.jsonl",
    ],
  ],
] as const;

const plainPathOf = ({ catalog }) => catalog.summaries().find(({ key }) => !key.includes("~")).path;

test.for(CASES)("%s has the plain key, though its copies were there first", async ([name, lines, copies]) => {
  const home = scratchDir();
  for (const copy of copies) scratchLog([...lines], copy, home);
  const service = await openService([home], { home });
  const live = scratchLog([...lines], name, home);
  await service.catalog.rescan();
  expect(service.catalog.summaries()).toHaveLength(copies.length + 1);
  expect(plainPathOf(service)).toBe(live);
  expect(plainPathOf(await openService([home], { home }))).toBe(live);
});

test("a phi-core session keeps its key beside a conflict copy", async () => {
  const dir = scratchDir();
  for (const name of [basename(phiFile).replace(".json", " (1).json"), basename(phiFile)])
    cpSync(phiFile, join(dir, name));
  expect(plainPathOf(await openService([dir]))).toBe(join(dir, basename(phiFile)));
});

describe("among files that the agent would not tell apart", () => {
  const lines = [CRAB_META, ...exchange("go")];

  test("the key stays with the one that had it, through growth, a rename and a restart", async () => {
    const dir = scratchDir();
    const live = scratchLog(lines, "work/deep/crab_user_1.jsonl", dir);
    const service = await openService([dir]);
    scratchLog([...lines, ...exchange("more")], "backup/crab_user_1.jsonl", dir);
    await service.catalog.rescan();
    expect(plainPathOf(service)).toBe(live);
    const { path } = await service.ask("rename", { key: "crabtalk:crab_user_1", title: "Named" });
    expect([dirname(path), plainPathOf(service)]).toEqual([dirname(live), path]);
    await service.close();
    expect(plainPathOf(await openService([dir], { home: service.home }))).toBe(path);
  });

  test("at first sight it goes to the one that went on", async () => {
    const dir = scratchDir();
    scratchLog(lines, "a/crab_user_1.jsonl", dir);
    const live = scratchLog([...lines, ...exchange("more")], "b/crab_user_1.jsonl", dir);
    expect(plainPathOf(await openService([dir]))).toBe(live);
  });

  test("it stays with a file that was first read alone, and renamed while another was", async () => {
    const [dir, home] = [scratchDir(), scratchDir()];
    const plainPathAmong = async (path: string) => {
      const service = await openService([path], { home });
      await service.close();
      return service.catalog.get("crabtalk:crab_user_1")?.path;
    };
    const live = scratchLog(lines, "a/crab_user_1.jsonl", dir);
    for (const path of [live, dir]) await plainPathAmong(path);
    scratchLog([...lines, ...exchange("more")], "b/crab_user_1.jsonl", dir);
    expect(await plainPathAmong(dir)).toBe(live);

    rmSync(live);
    const renamed = scratchLog(
      [{ ...CRAB_META, title: "Named" }, ...exchange("go")],
      "a/crab_user_1_named.jsonl",
      dir,
    );
    await plainPathAmong(scratchLog(lines, "crab_user_2.jsonl"));
    expect(await plainPathAmong(dir)).toBe(renamed);
  });

  test("it returns to a file that was away for a moment", async () => {
    const dir = scratchDir();
    const live = scratchLog(lines, "b/crab_user_1.jsonl", dir);
    const service = await openService([dir]);
    scratchLog(lines, "a/crab_user_1.jsonl", dir);
    await service.catalog.rescan();
    rmSync(live);
    await service.catalog.rescan();
    scratchLog(lines, "b/crab_user_1.jsonl", dir);
    await service.catalog.rescan();
    expect(plainPathOf(service)).toBe(live);
  });
});

test.for(["2026/01/05/rollout-2026-01-05T09-01-00", "2026/01/06/rollout-2026-01-06T09-00-00"])(
  "a Codex thread goes on in the file of its last revert, %s",
  async (start) => {
    const root = scratchDir();
    const first = codex.log(codex.meta(), codex.turn("a", "hi", "hello"));
    const now = { timestamp: new Date().toISOString() };
    scratchLog(
      [...first, ...[codex.start("b"), ...codex.prompt("oops")].map((line) => ({ ...line, ...now }))],
      codex.rolloutName(),
      root,
    );
    const service = await openService([root]);
    const history_base = { thread_id: codex.THREAD, end_byte_offset: jsonLines(...first).length };
    const revert = (id, asked) =>
      scratchLog(
        codex.log(codex.meta({ history_base }), codex.turn("c", asked, "ok")),
        `sessions/${start}-${codex.THREAD}_${id}-0000-7000-8000-000000000001.jsonl`,
        root,
      );
    const last = revert("019b0002", "at last");
    revert("019b0001", "not this");
    await service.catalog.rescan();
    expect(plainPathOf(service)).toBe(last);
    expect(service.catalog.summaries().flatMap(({ statuses }) => statuses)).not.toContain("running");
    const { source, place } = await service.catalog.open(`codex:${codex.THREAD}`);
    expect((await source.context(place)).messages.map(({ content }) => content[0].text)).toEqual([
      "hi",
      "hello",
      "at last",
      "ok",
    ]);
  },
);

test("the overview counts a copied loop once, and a loop that only the copy has as well", async () => {
  const dir = scratchDir();
  const lines = claude.log(
    claude.user("go", { sessionId: "abc" }),
    claude.apiError("API Error: 500"),
    claude.user("again"),
    claude.answer("Done."),
  );
  scratchLog(lines.slice(0, 2), "-code-app/abc.jsonl", dir);
  scratchLog(lines.slice(0, 2), "backup/abc.jsonl", dir);
  scratchLog(lines, "-code-app/abc (conflicted copy).jsonl", dir);
  const { ask } = await openService([dir]);
  expect(await ask("inbox", { withOlder: true })).toMatchObject([{ key: "claude-code:abc" }]);
  expect(await ask("activity")).toMatchObject([{ activeSecs: 2, outcomes: { failed: 1, completed: 1 } }]);
});

test("an append to a log of many sessions changes only its own", async () => {
  const path = eventsFile(["a", "b", "c"].flatMap((id) => loopEvents(id, 1)));
  const { catalog } = await openService([path]);
  const { revision } = catalog.changesSince(0);
  appendFileSync(path, jsonLines(...loopEvents("b", 2)));
  await catalog.refresh(path);
  expect(catalog.changesSince(revision)).toMatchObject({
    sessions: [{ key: "phi-core:b", loopCount: 2 }],
    removedKeys: [],
  });
});

test.for([
  ["a redacted prompt", { at: 1, loopId: "a", prompt: "y" }, true],
  ["an upgraded format", { at: 1, loopId: "b", prompt: "x" }, true],
  ["an emptied file", {}, true],
  ["the same prompt on another day", { at: 2, loopId: "a", prompt: "x" }, false],
  ["another prompt in a log without times", { loopId: "a", prompt: "y" }, false],
] as const)("whether a session is the same after %s", ([, opening, isSame]) => {
  expect(isSameOpening({ at: 1, loopId: "a", prompt: "x" }, opening)).toBe(isSame);
});

test("a suffixed key survives a rename, and passes to no other session", async () => {
  const dir = scratchDir();
  const chat = (prompt, name) => scratchLog([CRAB_META, ...exchange(prompt)], name, dir);
  const live = chat("live", "crab_user_1.jsonl");
  chat("first", "backup/crab_user_1_b.jsonl");
  chat("second", "backup/crab_user_1_m.jsonl");
  const { catalog, ask } = await openService([dir]);
  const keys = () =>
    Object.fromEntries(catalog.summaries().map(({ firstPrompt, key }) => [firstPrompt, key]));
  const before = keys();
  expect(catalog.get("crabtalk:crab_user_1")!.path).toBe(live);
  const { path } = await ask("rename", { key: before.first, title: "Zulu" });
  expect(keys()).toEqual(before);
  rmSync(path);
  await catalog.rescan();
  expect(keys()).toEqual({ live: before.live, second: before.second });
  await expect(ask("findKey", { name: "crabtalk:crab_u" })).rejects.toThrow("2 sessions start with");
});

test("a conflict copy has a suffix, and the start of a key means the session before its copies", async () => {
  const dir = scratchDir();
  const lines = claude.log(claude.user("go", { sessionId: "abc" }));
  for (const name of ["-code-app/abc", "backup/abc", "-code-app/abc (conflicted copy)"])
    scratchLog(lines, `${name}.jsonl`, dir);
  const numbered = scratchLog(lines, "-code-app/abc 2.jsonl", dir);
  const { catalog, ask } = await openService([dir]);
  const keys = catalog.summaries().map(({ key }) => key.replace(/~[\da-f]{6}$/, "~"));
  expect(keys.sort()).toEqual(["claude-code:abc", ...Array(3).fill("claude-code:abc~")]);
  expect(await ask("findKey", { name: "claude-code:ab" })).toBe("claude-code:abc");
  expect(await ask("findKey", { name: "claude-code:abc 2" })).toBe(catalog.at(numbered)[0].key);
});
