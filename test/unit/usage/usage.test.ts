import { appendFileSync, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lostCacheText } from "../../../shared/text/cost-text.ts";
import { billed, billedLoop, cents, PRICED_MODEL } from "../../support/logs/billed.ts";
import { apiError, compaction, interrupt, log, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { START_MS, timeAt } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";

const WORKING = { stop_reason: "tool_use" };

function library() {
  const dir = scratchDir();
  const write = (id: string, ...lines) =>
    writeLog(
      join(dir, `${id}.jsonl`),
      ...log(...lines).map((line) => ({ ...line, sessionId: id.split("/")[0] })),
    );
  return { dir, write };
}

const inCents = ({ costUsd }) => (costUsd === null ? null : Math.round(costUsd * 100));
async function centsBy(service, dimension: string, question = {}) {
  const { rows } = await service.ask("usage", { by: [dimension], timeZone: "UTC", ...question });
  return Object.fromEntries(rows.map((row) => [row[dimension], inCents(row)]));
}

test("each call counts once, for the session that made it, and a session shows all that it holds", async () => {
  const { dir, write } = library();
  const [first, second] = [billedLoop("m1", 1), billedLoop("m2", 2)];
  // The files that only repeat are the older ones, so that age cannot be what decides.
  write("unnamed-fork", first, second, billedLoop("m3", 4));
  write(
    "named-fork",
    first.map((line) => ({ ...line, forkedFrom: { sessionId: "original" } })),
  );
  const aside = [...second, ...billedLoop("m4", 8)].map((line) => ({
    ...line,
    isSidechain: true,
    agentId: "a",
  }));
  write("original/subagents/agent-a", aside);
  const original = write(
    "original",
    first[0],
    billed("m1", { ...cents(1), output_tokens: 1 }),
    first[1],
    second,
  );
  mkdirSync(join(dir, "backup"));
  copyFileSync(original, join(dir, "backup/original.jsonl"));
  const service = await openService([dir]);

  expect(await centsBy(service, "session")).toEqual({
    "claude-code:original": 3,
    "claude-code:unnamed-fork": 4,
    "claude-code:agent-a": 8,
  });
  expect(inCents(service.catalog.get("claude-code:unnamed-fork")!.summary)).toBe(7);
  expect(inCents(await service.ask("subAgentCost", { key: "claude-code:original" }))).toBe(8);
  expect(await service.ask("subAgentCost", { key: "claude-code:named-fork" })).toBeNull();
  expect(await centsBy(service, "source", { where: { session: "claude-code:named-fork" } })).toEqual({});
});

test("a relayed call of a sub-agent counts only while the sub-agent's own log is missing", async () => {
  const { dir, write } = library();
  const progress = { type: "progress", data: { type: "agent_progress", message: billed("s1", cents(2)) } };
  write("parent", user("Go"), progress, progress, billed("m1", cents(1)));
  const service = await openService([dir]);
  const figures = async () => [
    inCents(service.catalog.get("claude-code:parent")!.summary),
    inCents(await service.ask("subAgentCost", { key: "claude-code:parent" })),
    await centsBy(service, "session"),
  ];
  expect(await figures()).toEqual([1, 2, { "claude-code:parent": 3 }]);
  write(
    "parent/subagents/agent-a",
    billedLoop("s1", 4).map((line) => ({ ...line, isSidechain: true })),
  );
  await service.catalog.rescan();
  expect(await figures()).toEqual([1, 4, { "claude-code:parent": 1, "claude-code:agent-a": 4 }]);
});

test("a relayed call counts once though a fork and a copy went on without the sub-agent's log", async () => {
  const { dir, write } = library();
  const progress = { type: "progress", data: { type: "agent_progress", message: billed("s1", cents(4)) } };
  const first = [user("Go"), progress, billed("m1", cents(1))];
  write("parent", first);
  write("fork", first, billedLoop("m2", 2));
  writeLog(join(dir, "copy/parent.jsonl"), ...log(first, billedLoop("m3", 8)));
  const service = await openService([dir]);
  const total = async () => inCents((await service.ask("usage", { by: [] })).total);
  expect(await total()).toBe(15);
  write(
    "parent/subagents/agent-a",
    billedLoop("s1", 4).map((line) => ({ ...line, isSidechain: true })),
  );
  await service.catalog.rescan();
  expect(await total()).toBe(15);
});

test("calls without ids count once in a backup, and twice in two sessions that look alike", async () => {
  const dir = scratchDir();
  for (const [folder, id] of [
    ["a", codex.THREAD],
    ["backup", codex.THREAD],
    ["a", codex.THREAD.replace(/5$/, "6")],
  ])
    writeLog(
      join(dir, folder!, codex.rolloutName("", id)),
      ...codex.log(codex.meta({ id }), codex.turn("t", "Hi", "Hello"), codex.tokenCount(5, 5)),
    );
  const { total, unpricedModels } = await (await openService([dir])).ask("usage", { by: [] });
  expect(total).toMatchObject({
    calls: 2,
    costUsd: null,
    tokens: { input: 60, cacheRead: 140, output: 10, cacheWrite: 0 },
  });
  expect(unpricedModels).toEqual(["unknown"]);
});

test("a loop that was cut short in a log counts for the backup that has all of it", async () => {
  const dir = scratchDir();
  const steps = [1, 2, 3].flatMap((count) => [codex.reply(`Step ${count}`), codex.tokenCount(5 * count, 5)]);
  const whole = codex.log(codex.meta(), codex.start("t"), codex.prompt("Hi"), ...steps, codex.complete("t"));
  const [live] = [".codex/sessions", "backup"].map((folder) =>
    writeLog(join(dir, folder, codex.rolloutName()), ...whole),
  );
  writeLog(live, ...whole.slice(0, -4));
  const service = await openService([dir], { home: dir });
  expect(service.catalog.get(`codex:${codex.THREAD}`).path).toBe(live);
  expect((await service.ask("usage", { by: ["status"] })).rows).toMatchObject([
    { status: "completed", calls: 3 },
  ]);
});

test("a call falls on its own day in the zone asked for, and both ends of a range count", async () => {
  const { dir, write } = library();
  write(
    "long",
    billedLoop("a", 1, "2026-02-28T18:29:00Z"),
    billedLoop("b", 2, "2026-02-28T18:31:00Z"),
    billedLoop("c", 4, "2026-03-02T01:00:00Z"),
  );
  const service = await openService([dir]);
  expect(await centsBy(service, "day")).toEqual({ "2026-02-28": 3, "2026-03-02": 4 });
  expect(await centsBy(service, "month", { timeZone: "Asia/Kolkata" })).toEqual({
    "2026-02": 1,
    "2026-03": 6,
  });
  expect(await centsBy(service, "week", { timeZone: "America/Los_Angeles" })).toEqual({ "2026-02-23": 7 });
  const oneDay = { timeZone: "Asia/Kolkata", firstDay: "2026-03-01", lastDay: "2026-03-01" };
  expect(await centsBy(service, "model", oneDay)).toEqual({ [PRICED_MODEL]: 2 });
  await expect(centsBy(service, "day", { timeZone: "Mars/Olympus" })).rejects.toThrow(/Mars/);
});

test("the user's price wins over the log's, and that over the table's; no price is not zero", async () => {
  const { dir, write } = library();
  const [asked, answered] = billedLoop("b", 1);
  write("listed", billedLoop("a", 1));
  write("logged", asked, { ...answered, costUSD: 0.5 });
  write("unpriced", billedLoop("c", 1, undefined, { model: "home-made" }));
  const service = await openService([dir]);
  const costs = async () =>
    (await service.ask("sessions", {})).sessions.map((one) => [
      one.id,
      inCents(one),
      one.costIsEstimate,
      one.unpricedModels,
    ]);
  expect(await costs()).toEqual([
    ["listed", 1, true, undefined],
    ["logged", 50, undefined, undefined],
    ["unpriced", null, undefined, ["home-made"]],
  ]);
  expect(await service.ask("usage", { by: [] })).toMatchObject({
    total: { costUsd: 0.51 },
    unpricedModels: ["home-made"],
  });

  await service.ask("changeSettings", { setPrice: { model: PRICED_MODEL, price: { input: 20, output: 0 } } });
  await service.ask("changeSettings", { setPrice: { model: "home-made", price: { input: 0, output: 0 } } });
  expect(await costs()).toEqual([
    ["listed", 2, true, undefined],
    ["logged", 2, true, undefined],
    ["unpriced", 0, true, undefined],
  ]);
  expect(await centsBy(service, "model")).toEqual({ [PRICED_MODEL]: 4, "home-made": 0 });
  await service.ask("changeSettings", { setPrice: { model: PRICED_MODEL, price: null } });
  expect(await centsBy(service, "model")).toEqual({ [PRICED_MODEL]: 51, "home-made": 0 });
});

test("work that was thrown away is told by its cause", async () => {
  const { dir, write } = library();
  write(
    "mixed",
    billedLoop("a", 1),
    [...billedLoop("b", 2, undefined, WORKING), interrupt],
    [...billedLoop("c", 4, undefined, WORKING), apiError("Slow down", { error: "rate_limit", uuid: "kept" })],
    billedLoop("d", 8),
    [user("Another way", { parentUuid: "kept" }), billed("e", cents(16))],
  );
  const service = await openService([dir]);
  const { thrownAway } = await service.ask("usage", { by: [] });
  expect(thrownAway.map((row) => [row.cause, inCents(row)])).toEqual([
    ["abandoned", 8],
    ["rate-limit", 4],
    ["cancelled", 2],
  ]);
  expect(await centsBy(service, "status")).toEqual({ completed: 25, failed: 4, aborted: 2 });
  const { loops } = await service.ask("page", { key: "claude-code:mixed", loops: [0, 2], items: [] });
  expect(loops.map(inCents)).toEqual([1, 4]);
});

test("a lost cache is found after a pause, and a compaction is none", async () => {
  const { dir, write } = library();
  const context = (read: number, written: number) => ({
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens: 1,
  });
  const loop = (id: string, secs: number, usage: object) => [
    user(id, { timestamp: timeAt(secs) }),
    billed(id, usage, timeAt(secs)),
  ];
  write(
    "pauses",
    loop("a", 0, context(0, 100_000)),
    loop("b", 9, context(100_000, 10_000)),
    loop("c", 7209, context(10_000, 101_000)),
    compaction("So far"),
    loop("d", 7300, context(0, 40_000)),
  );
  const service = await openService([dir]);
  const loss = { tokens: 100_000, pauseMs: 7_200_000, extraUsd: expect.closeTo(0.1 * (6.25 - 0.5)) };
  expect(await service.ask("lostCaches", { limit: 9 })).toMatchObject({
    loopCount: 1,
    loops: [{ ...loss, loop: 2 }],
  });
  await service.ask("changeSettings", {
    setPrice: { model: PRICED_MODEL, price: { input: 11, output: 0, cacheRead: 1 } },
  });
  const { loops } = await service.ask("page", { key: "claude-code:pauses", loops: [2], items: [] });
  expect(loops[0].lostCache).toMatchObject({ ...loss, extraUsd: expect.closeTo(1) });
});

test("a loop that lost its cache twice says so, and gives the pause as the first's", async () => {
  const { dir, write } = library();
  const call = (id: string, secs: number, read: number) =>
    billed(
      id,
      {
        input_tokens: 0,
        output_tokens: 1,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: 100_000 - read,
      },
      timeAt(secs),
      WORKING,
    );
  write("twice", user("Go"), call("a", 1, 90_000), call("b", 601, 0), call("c", 602, 0));
  const { loops } = await (await openService([dir])).ask("lostCaches", { limit: 9 });
  expect(loops.map(lostCacheText)).toEqual([
    "200k tokens sent again in 2 calls, the first after a pause of 10 m",
  ]);
});

test("a quota is the latest that any log states", async () => {
  const dir = scratchDir();
  const limits = (secs: number, primary: object | null) => ({
    ...codex.event("token_count", { rate_limits: { primary } }),
    timestamp: timeAt(secs),
  });
  const write = (last: string, ...events) => {
    const id = codex.THREAD.replace(/5$/, last);
    writeLog(
      join(dir, codex.rolloutName("", id)),
      ...codex.log(codex.meta({ id }), codex.turn("t", "Hi", "Hello"), ...events),
    );
  };
  write("1", limits(50, { used_percent: 40, window_minutes: 300, resets_in_seconds: 10 }), limits(70, null));
  write("2", limits(20, { used_percent: 9, window_minutes: 10_080, resets_at: 1_781_813_731 }));
  const service = await openService([dir]);
  expect(await service.ask("quotas", { sources: ["claude-code"] })).toEqual([]);
  expect(await service.ask("quotas", { sources: ["codex"] })).toEqual(await service.ask("quotas"));
  expect(await service.ask("quotas")).toEqual([
    {
      source: "codex",
      name: "codex",
      usedPercent: 40,
      windowMinutes: 300,
      at: START_MS + 50_000,
      resetsAt: START_MS + 60_000,
    },
  ]);
});

test("the answer is the same from the index, after an append, and without the index", async () => {
  const { dir, write } = library();
  const [home, path] = [scratchDir(), write("growing", billedLoop("a", 1))];
  await (await openService([dir], { home })).close();
  const service = await openService([dir], { home });
  expect(await centsBy(service, "source")).toEqual({ "claude-code": 1 });
  appendFileSync(path, jsonLines(...log(billedLoop("a", 1), billedLoop("b", 2)).slice(2)));
  await service.catalog.refresh(path);
  expect(await centsBy(service, "source")).toEqual({ "claude-code": 3 });
  await service.close();
  rmSync(join(service.host.dataDir, "index"), { recursive: true });
  writeLog(join(service.host.dataDir, "index"), {});
  expect(await centsBy(await openService([dir], { home }), "source")).toEqual({ "claude-code": 3 });
});

test("an advisor's call is paid for beside the reply that asked it, and its answer is that call's result", async () => {
  const { dir, write } = library();
  const iterations = [
    { type: "message", ...cents(1) },
    { type: "advisor_message", model: PRICED_MODEL, ...cents(8) },
    { type: "message", ...cents(2) },
  ];
  const part = (block) => billed("m", { ...cents(3), iterations }, undefined, { content: [block] });
  write(
    "advised",
    user("Plan it"),
    part({ type: "server_tool_use", id: "s", name: "advisor", input: {} }),
    part({
      type: "advisor_tool_result",
      tool_use_id: "s",
      content: { type: "advisor_result", text: "Test first." },
    }),
  );
  const service = await openService([dir]);
  expect(await centsBy(service, "session")).toEqual({ "claude-code:advised": 11 });
  expect(
    await service.ask("page", { key: "claude-code:advised", loops: [0], items: [{ loop: 0, item: 1 }] }),
  ).toMatchObject({
    loops: [{ contextTokens: 2000 }],
    items: [{ label: "advisor", tool: { state: "ok" }, result: { text: "Test first." } }],
  });
});

test("a sub-agent goes with its parent, in a filter and in what was thrown away", async () => {
  const { dir, write } = library();
  write("parent", billedLoop("a", 1, timeAt(0)), billedLoop("b", 2, timeAt(100), WORKING), {
    ...interrupt,
    timestamp: timeAt(200),
  });
  for (const [id, count, secs] of [
    ["x", 4, 50],
    ["y", 8, 150],
  ] as const)
    write(
      `parent/subagents/agent-${id}`,
      billedLoop(id, count, timeAt(secs)).map((line) => ({ ...line, isSidechain: true })),
    );
  write("other", billedLoop("c", 16));
  const service = await openService([dir], { watch: true });
  await service.ask("tag", { changes: [{ key: "claude-code:parent", add: ["client"], remove: [] }] });
  expect(await centsBy(service, "cause", { tags: ["client"] })).toEqual({ null: 5, cancelled: 10 });
  expect(await centsBy(service, "status", { statuses: ["aborted"] })).toEqual({ aborted: 10 });

  // The sub-agents' logs stay as they are, and their fate changes.
  write("parent", billedLoop("a", 1, timeAt(0)), billedLoop("b", 2, timeAt(100)));
  await expect.poll(() => centsBy(service, "cause", { tags: ["client"] }), SOON).toEqual({ null: 15 });
});

test("a copy that was taken while a reply streamed does not lower its count", async () => {
  const { dir, write } = library();
  const begun = [user("Go"), billed("m", { ...cents(2), output_tokens: 1 })];
  write("copy", begun);
  write("whole", begun, billed("m", cents(2)), billedLoop("n", 1));
  expect(await centsBy(await openService([dir]), "session")).toEqual({ "claude-code:whole": 3 });
});

test("a limit gives the first rows of the whole order, also where rows tie", async () => {
  const { dir, write } = library();
  for (const [at, amount] of [2, 5, 2, 1, 2, 5, 1].entries()) write(`s${at}`, billedLoop(`m${at}`, amount));
  const service = await openService([dir]);

  for (const sort of ["cost", "calls", "name"])
    for (const reverse of [false, true]) {
      const question = { by: ["session"], sort, reverse };
      const { rows } = await service.ask("usage", question);
      expect(rows).toHaveLength(7);
      for (const limit of [1, 3, 4, 7, 8])
        expect(await service.ask("usage", { ...question, limit })).toMatchObject({
          rows: rows.slice(0, limit),
          rowCount: 7,
        });
    }
});

test("calls that a local server gave the same short id are told apart", async () => {
  const { dir, write } = library();
  write("a", billedLoop("chatcmpl-417", 1));
  write("b", billedLoop("chatcmpl-417", 2, timeAt(600)));
  expect(await centsBy(await openService([dir]), "session")).toEqual({
    "claude-code:a": 1,
    "claude-code:b": 2,
  });
});
