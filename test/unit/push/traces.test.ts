import { cpSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { billed, billedLoop, cents, PRICED_MODEL } from "../../support/logs/billed.ts";
import { answer, apiError, call, result, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { idsOf, library, openStore, run, totalOf, usageOf } from "./pushing.ts";

const relay = (line) => ({ type: "progress", data: { type: "agent_progress", message: line } });
const inSubAgent = (lines) => lines.map((line) => ({ ...line, isSidechain: true, agentId: "a" }));
const writeCodex = (dir: string, id: string, meta: object, ...lines) =>
  writeLog(join(dir, codex.rolloutName("", id)), ...codex.log(codex.meta({ id, ...meta }), ...lines));

async function pushing(dir: string) {
  const [store, data] = [await openStore(), scratchDir()];
  return { store, push: (...args) => run(data, "push", "--otlp", store.url, "--dir", dir, ...args) };
}

test("a loop is a trace of its calls, linked to its sub-agent's, under ids that never change", async () => {
  const { dir, write } = library();
  const usage = { ...cents(1), cache_read_input_tokens: 30, cache_creation_input_tokens: 4 };
  write(
    "main",
    user("Go", { gitBranch: "fix" }),
    call("t1", "Task", {}, { id: "m1", model: PRICED_MODEL, usage }),
    result("t1", "No", { is_error: true }, { toolUseResult: { agentId: "a" } }),
    apiError("Slow down", { error: "rate_limit" }),
  );
  write("main/subagents/agent-a", inSubAgent(billedLoop("s1", 2)));
  write("running", user("Go", { timestamp: new Date().toISOString() }));
  const { store, push } = await pushing(dir);

  expect(await push()).toEqual({ status: 0, said: "", loops: 2, spans: 5 });
  const [, agent, chat, tool, loop] = store.spans;
  expect(loop).toMatchObject({
    name: "invoke_agent claude-code",
    parent: undefined,
    ms: 3000,
    isError: true,
    "error.type": "rate-limit",
    "loopscope.status": "failed",
    "gen_ai.conversation.id": "main",
    "vcs.repository.name": "app",
    "vcs.ref.head.name": "fix",
    "host.name": hostname(),
  });
  expect(chat).toMatchObject({
    name: `chat ${PRICED_MODEL}`,
    trace: loop.trace,
    parent: loop.id,
    "gen_ai.provider.name": "anthropic",
    "gen_ai.usage.input_tokens": 1034,
    "gen_ai.usage.cache_read.input_tokens": 30,
    "loopscope.cost_is_estimate": true,
  });
  expect(tool).toMatchObject({ name: "execute_tool Task", parent: loop.id, ms: 1000, link: agent.id });
  expect(agent).toMatchObject({ link: loop.id, "loopscope.linked_trace_id": loop.trace, isError: false });
  expect([loop.trace, loop.id, chat.id, tool.id]).toMatchInlineSnapshot(`
    [
      "7c331b7a26ec447f7351e18fc3ff5bb6",
      "ec1d50e974534b13",
      "ec7f80a322ddf3fe",
      "990f0dbc49e0a508",
    ]
  `);
  expect(await push()).toMatchObject({ loops: 0, spans: 0 });
  expect(store.requests).toHaveLength(1);
});

test("totals equal usage among forks, backups, relays and calls outside loops, on any machine", async () => {
  const { dir, write } = library();
  const [first, second] = [billedLoop("m1", 1), billedLoop("m2", 2)];
  const original = write("original", first, second);
  write("fork", first, second, billed("m3", cents(4)), billedLoop("m4", 8));
  write("relaying", user("Go"), relay(billed("s1", cents(16))), billed("m5", cents(32)));
  cpSync(original, join(dir, "backup/original.jsonl"));
  const thread = [codex.tokenCount(3, 3), codex.turn("t", "Hi", "Hello"), codex.tokenCount(8, 5)];
  for (const folder of ["a", "backup"]) writeCodex(join(dir, folder), codex.THREAD, {}, ...thread);
  writeCodex(join(dir, "a"), codex.THREAD.replace(/5$/, "6"), {}, ...thread);
  const { store, push } = await pushing(dir);
  await push();
  expect(totalOf(store.spans)).toEqual(await usageOf(dir));
  expect(store.spans.filter(({ name, parent }) => name.startsWith("chat") && !parent)).toHaveLength(2);
  expect(new Set(store.spans.map(({ id }) => id)).size).toBe(store.spans.length);

  // The original is cleaned up, so its loops pass to the fork. Another machine has only that.
  for (const path of [original, join(dir, "backup")]) rmSync(path, { recursive: true });
  expect(await push()).toMatchObject({ spans: 0 });
  const elsewhere = scratchDir();
  cpSync(dir, elsewhere, { recursive: true });
  const other = await pushing(elsewhere);
  await other.push();
  expect(idsOf(other.store.spans)).toEqual(idsOf(store.spans.filter((span) => !span["loopscope.updates"])));

  write("relaying/subagents/agent-a", inSubAgent(billedLoop("s1", 20)));
  await push();
  expect(totalOf(store.spans)).toEqual(await usageOf(dir));
});

test("a loop that goes on stays one trace, and only what it gained is sent", async () => {
  const { dir, write } = library();
  const { store, push } = await pushing(dir);
  const working = (count: number) =>
    call("t1", "Bash", {}, { id: "m1", model: PRICED_MODEL, usage: cents(count) });
  const lines: object[] = [];
  async function after(...more) {
    lines.push(...more);
    write("slow", lines);
    const before = store.spans.length;
    await push();
    return store.spans
      .slice(before)
      .map((span) => [
        span.name.split(" ")[0],
        span["loopscope.status"] ?? span["loopscope.tool.state"] ?? span["gen_ai.usage.output_tokens"],
      ]);
  }
  expect(await after(user("Go"))).toEqual([["invoke_agent", "aborted"]]);
  expect(store.spans[0]).toMatchObject({ "loopscope.cause": "cut-off", "loopscope.inferred": true });
  expect(await after(working(1))).toEqual([
    ["chat", 200],
    ["execute_tool", "pending"],
    ["update", "aborted"],
  ]);
  const lastLine = billed("m1", cents(3), undefined, { stop_reason: "tool_use" });
  expect(await after(lastLine, result("t1"), billed("m2", cents(4)))).toEqual([
    ["update", 400],
    ["chat", 800],
    ["update", "ok"],
    ["update", "completed"],
  ]);
  expect(new Set(store.spans.map(({ trace }) => trace)).size).toBe(1);
  expect(new Set(store.spans.map(({ id }) => id)).size).toBe(store.spans.length);
  expect(totalOf(store.spans)).toEqual(await usageOf(dir));
});

test("no text and no path leaves without --content, and with it no secret does", async () => {
  const { dir, write } = library();
  const secret = "hX9vQ2mLp7Rt4ZsK";
  const cwd = "/home/MARK-folder/shop";
  const lines = [
    user(`MARK-prompt DB_PASSWORD=${secret}`),
    call("t1", "Edit", { file_path: "/MARK-path/a.ts", old_string: "MARK-input", new_string: secret }),
    result("t1", `MARK-result ${"x".repeat(15_980)} ${secret}`, { is_error: true }),
    billed("m1", cents(1), undefined, { model: "/MARK-models/local.gguf" }),
    answer(`MARK-reply ${secret}`),
    user("Again"),
    apiError("API Error: 500 MARK-error"),
    { type: "custom-title", customTitle: `MARK-title ${secret}` },
  ];
  write(
    "a",
    lines.map((line) => ({ ...line, cwd })),
  );
  const git = { repository_url: "https://MARK-user:MARK-token@example.com/acme/shop.git" };
  writeCodex(dir, codex.THREAD, { cwd, git }, codex.turn("t", "MARK-prompt", "MARK-reply"));
  writeLog(
    join(dir, "projects/home-MARK-slug-shop/agent-transcripts/c/c.jsonl"),
    {
      role: "user",
      message: { content: [{ type: "text", text: "<user_query>\nGo\n</user_query>" }] },
    },
    { type: "turn_ended", status: "success" },
  );
  async function marksSent(...args) {
    const { store, push } = await pushing(dir);
    expect(await push(...args)).toMatchObject({ loops: 4 });
    expect(store.spans.at(-2)["vcs.repository.url.full"]).toBe("https://example.com/acme/shop");
    const bytes = Buffer.concat(store.requests.map(({ body }) => body)).toString("latin1");
    expect([dir, secret.slice(0, 6)].filter((text) => bytes.includes(text))).toEqual([]);
    return [...new Set(bytes.match(/(?<=MARK-)[a-z]+/gi))].sort();
  }
  expect(await marksSent()).toEqual([]);
  expect(await marksSent("--content")).toEqual([
    "error",
    "input",
    "path",
    "prompt",
    "reply",
    "result",
    "title",
  ]);
});

test("--content masks a secret that only an earlier loop, a session that is not sent or a diff names", async () => {
  const { dir, write } = library();
  const [far, other, edited] = ["Zq8vT2mXw9LpR4sK", "Hn5cW3jQx8VtB6rM", "Mb3xQ7tLc9Wv5Rk2"];
  const structuredPatch = [{ lines: [`+  password: ${edited}`] }];
  write("other", user(`API_SECRET=${other}`, { gitBranch: "other" }));
  write(
    "main",
    user(`DB_PASSWORD=${far}`),
    answer("Noted"),
    Array.from({ length: 600 }, (_, at) => billedLoop(`m${at}`, 1)).flat(),
    user(`Use ${far} and ${other}`),
    call("t", "Edit", { file_path: "/c.yml", old_string: "old", new_string: edited }),
    result("t", "ok", {}, { toolUseResult: { structuredPatch } }),
    { ...answer("Done"), gitBranch: "fix" },
  );
  const { store, push } = await pushing(dir);
  expect(await push("--content", "--branch", "fix")).toMatchObject({ loops: 602 });
  const sent = JSON.stringify(store.spans);
  expect(sent).toContain("Use [masked] and [masked]");
  expect([far, other, edited].filter((secret) => sent.includes(secret))).toEqual([]);
});

test("filters pick sessions, and dates their loops", async () => {
  const { dir, write } = library();
  write("long", billedLoop("a", 1, "2026-02-10T12:00:00Z"), billedLoop("b", 2, "2026-03-10T12:00:00Z"));
  const { store, push } = await pushing(dir);
  expect(await push("--project", "other")).toMatchObject({ loops: 0 });
  await push("--since", "2026-03-01");
  expect(totalOf(store.spans).cents).toBe(2);
  await push();
  expect(totalOf(store.spans).cents).toBe(3);
});

test("a filter gives the totals that it gives in usage, with sub-agents", async () => {
  const { dir, write } = library();
  const [march, april] = ["2026-03-10T12:00:00Z", "2026-04-10T12:00:00Z"];
  const on = (timestamp: string, lines) => lines.map((line) => ({ ...line, timestamp, gitBranch: "fix" }));
  write(
    "main",
    on(march, billedLoop("a", 1)),
    on(march, [user("Wait"), billed("b", cents(2), undefined, { stop_reason: "tool_use" })]),
    on(april, [apiError("Slow down", { error: "rate_limit" })]),
  );
  write("main/subagents/agent-a", inSubAgent(billedLoop("s", 4, "2026-03-11T12:00:00Z")));
  write("other", billedLoop("c", 8, april));
  for (const [filter, expected] of [
    [["--branch", "fix"], 7],
    [["--status", "failed"], 6],
    [["--status", "completed"], 9],
    [["--since", "2026-04-01"], 8],
  ] as const) {
    const { store, push } = await pushing(dir);
    await push(...filter);
    const { total } = await run(scratchDir(), "usage", "--dir", dir, ...filter);
    expect([totalOf(store.spans).cents, Math.round(total.costUsd * 100)]).toEqual([expected, expected]);
  }
});

test("both methods answer in pages, also within one loop, and leave out a version that has gone", async () => {
  const { dir, write } = library();
  const calls = Array.from({ length: 600 }, (_, at) => [
    call(`t${at}`, "Bash", {}, { id: `c${at}` }),
    result(`t${at}`),
  ]);
  const loops = Array.from({ length: 1000 }, (_, at) => billedLoop(`m${at}`, 1));
  write("big", user("Go"), calls.flat(), answer("Done"), loops.flat());
  const { ask } = await openService([dir]);
  const { traces, next } = await ask("finishedTraces");
  expect([traces.length, (await ask("finishedTraces", { from: next })).traces.length]).toEqual([1000, 1]);
  const { key, id, version } = traces[0];
  const question = {
    key,
    content: true,
    traces: [
      { id, version: id },
      { id, version },
    ],
  };
  expect(await ask("traceSpans", question)).toMatchObject({
    traces: [{ version, isWhole: false }],
    next: { trace: 1, span: 1000 },
  });
  const { store, push } = await pushing(dir);
  expect(await push("--content")).toMatchObject({ loops: 1001, spans: 1202 + 2000 });
  expect(new Set(idsOf(store.spans)).size).toBe(3202);
  expect(store.spans.filter((span) => span["gen_ai.tool.call.result"] === "done")).toHaveLength(600);
});

test("a secret in a branch's name does not leave", async () => {
  const { dir, write } = library();
  write("main", user("Go", { gitBranch: `rotate/ghp_${"a1B2c3".repeat(6)}` }), answer("Done."));
  const { store, push } = await pushing(dir);
  await push();
  expect(store.spans.at(-1)["vcs.ref.head.name"]).toBe("rotate/[masked]");

  const bare = "q7Zk2mVx9RbT4wLp8NcY3hJd";
  write("later", user(`API_TOKEN=${bare}`, { gitBranch: `drop-${bare}` }), answer("Gone."));
  await push("--content");
  expect(store.spans.at(-1)["vcs.ref.head.name"]).toBe("drop-[masked]");
});

test("a background command that fails after its loop was sent is updated", async () => {
  const { dir, write } = library();
  const { store, push } = await pushing(dir);
  const started = [
    user("Run the tests"),
    call("t", "Bash", { command: "npm test", run_in_background: true }),
    result(
      "t",
      "Command running in background with ID: job",
      {},
      { toolUseResult: { backgroundTaskId: "job" } },
    ),
    answer("Started."),
  ];
  const report = "<task-id>job</task-id><tool-use-id>t</tool-use-id><status>failed</status>";
  for (const lines of [
    started,
    [...started, user(`<task-notification>${report}</task-notification>`), answer("Oh.")],
  ]) {
    write("slow", lines);
    await push();
  }
  expect(store.spans.flatMap((span) => span["loopscope.tool.state"] ?? [])).toEqual(["background", "error"]);
});
