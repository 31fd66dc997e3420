import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { costOf, spendOf, turnsOf } from "../../../electron/catalog/usage/spend.ts";
import { askCopilot } from "../../../electron/sources/copilot-cli/server.ts";
import { SOURCES } from "../../../electron/sources/registry.ts";
import { FileReader } from "../../../electron/stores/file-reader.ts";
import { costText } from "../../../shared/text/cost-text.ts";
import {
  call,
  event,
  log,
  ofAgent,
  reply,
  result,
  user,
  writeSession,
} from "../../support/logs/copilot-cli.ts";
import { openLogAt, scratchLog } from "../../support/logs/write-log.ts";
import { readOutlines } from "../../support/read-outlines.ts";
import { expectSamplesAsLabelled, SAMPLES } from "../../support/samples.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const open = (...events) => openLogAt(writeSession(scratchDir(), "s1", events));
const callsOf = ({ loops }) => loops.flatMap(({ items }) => items.filter(({ tool }) => tool));
const spent = (credits) => event("session.usage_checkpoint", { totalNanoAiu: credits * 1e9 });
const BUSY_DAY = [
  user("Survey the café ☕"),
  call("t1", "task", { prompt: "Count the files" }),
  ofAgent("a1", event("subagent.started", { toolCallId: "t1", agentName: "explore" }), call("c1")),
  ofAgent("a1", result("c1"), reply("Three."), event("subagent.completed", { toolCallId: "t1" })),
  result("t1"),
  user("And be quick", { delivery: "steering" }),
  call("c2"),
  result("c2", "<command with shellId: 7 is still running after 30 seconds.>"),
  reply("Started."),
  event("system.notification", { content: "Shell 7 has ended", kind: { shellId: "7", exitCode: 2 } }),
  reply("It failed."),
  event("session.compaction_complete", { success: true, summaryContent: "So far" }),
  user("Again"),
  call("c3"),
  event("abort", { reason: "user_abort" }),
];

test.skipIf(!SAMPLES)("real sessions read as labelled", async () => {
  const { catalog } = await expectSamplesAsLabelled("copilot-cli");
  const detailOf = async (start) =>
    (await catalog.open(catalog.sessions().find(({ header }) => header.id.startsWith(start)).key)).detail();
  expect((await detailOf("423c6a5b")).forkedFromKey).toMatch(/^copilot-cli:30fc5741/);
  expect((await detailOf("d59ed48a")).usage[0].tokens).toMatchObject({ input: 137_200, cacheRead: 2800 });
});

test("sub-agents, steering, background commands, a notification and a cancel", async () => {
  const session = await open(BUSY_DAY);
  expect(session.endings).toEqual(["completed", "completed", "cancelled"]);
  expect(session.shown[1]).toEqual(["notice: Shell 7 has ended", "reply: It failed.", "compaction: So far"]);
  expect(callsOf(session).map(({ tool }) => tool)).toMatchObject([
    { state: "ok", childId: "s1.agent-1" },
    { state: "error", exitCode: 2 },
    { state: "cancelled" },
  ]);
  expect(session.inline).toMatchObject([
    {
      header: { agent: "explore", project: "/code/app", parent: { id: "s1", callId: "t1" } },
      loops: [{ prompt: "Count the files", ending: { kind: "completed" } }],
    },
  ]);
  expect(session.inline[0].loops[0].items[0]).toMatchObject({ kind: "prompt", text: "Count the files" });
  expect(session.loops[0].turns[0]).toMatchObject({ id: "s1-3", tokens: { input: 600, cacheRead: 400 } });
  const contextOf = async (header) =>
    (await session.source.context({ ...session.target, header })).messages.map(({ content }) => content);
  expect(await contextOf(session.header)).toEqual(["So far", "Again", ""]);
  expect(await contextOf(session.inline[0].header)).toEqual(["", "done", "Three."]);
});

test("a busy sub-agent leaves its parent one heartbeat a minute", async () => {
  const steps = Array.from({ length: 50 }, () => reply("Still looking."));
  const { loops } = await open(
    user("Survey"),
    call("t1", "task", { prompt: "Count" }),
    ofAgent("a1", event("subagent.started", { toolCallId: "t1" }), ...steps),
  );
  const { heartbeats, endedAt } = loops[0];
  expect([...heartbeats, endedAt].map((at) => (at - heartbeats[0]) / 1000)).toEqual([0, 60, 120, 150]);
});

test("Copilot is not started on a folder that is not its own", async () => {
  const { target } = await open(user("Hi"));
  const path = join(scratchDir(), "copies", "s1", "events.jsonl");
  const host = { ...target.host, env: { PATH: "" } };
  await expect(askCopilot({ ...target, host, path }, "ping", {})).rejects.toThrow(
    "not in a folder that it uses",
  );
});

test("calls show what they did, and a refused one changed nothing", async () => {
  const denied = { toolCallId: "c3", result: { kind: "denied-by-rules" } };
  const session = await open(
    user("Ship it"),
    call("c1", "edit", { path: "/a", old_str: "x", new_str: "y" }),
    result("c1"),
    call("c2", "bash", { command: "gh pr create --fill" }),
    result("c2", "<command with shellId: 1 moved to background by the user.>"),
    call("look", "read_bash", { shellId: "1" }),
    result("look", "https://github.com/o/r/pull/7\n<shellId: 1 completed with exit code 0>"),
    call("c3", "create", { path: "/b", file_text: "z" }),
    event("permission.completed", denied),
    result("c3", "", { success: false, error: { message: "No" } }),
  );
  expect(callsOf(session)).toMatchObject([
    { view: { kind: "edit", edits: [{ before: "x", after: "y" }] }, tool: { writes: ["/a"] } },
    { tool: { state: "ok", exitCode: 0 } },
    { label: "read_bash" },
    { view: { kind: "write", text: "z" }, tool: { state: "refused", byRule: true } },
  ]);
  expect(session.header.pullRequest?.number).toBe(7);
});

test("a command that the model stops is no longer in the background", async () => {
  const session = await open(
    user("Serve"),
    call("c1"),
    result("c1", "<command started in background with shellId: web>"),
    call("c2", "stop_bash", { shellId: "web" }),
    result("c2", "<command with id: web stopped>"),
  );
  expect(callsOf(session).map(({ tool }) => tool.state)).toEqual(["cancelled", "ok"]);
});

test("a call that Esc ends at its permission prompt was refused, whichever event comes first", async () => {
  const asked = event("permission.requested", { requestId: "r", permissionRequest: { toolCallId: "c1" } });
  const answer = event("permission.completed", { requestId: "r", result: { kind: "cancelled" } });
  const abort = event("abort", { reason: "user_initiated" });
  for (const ending of [
    [answer, abort],
    [abort, answer],
  ]) {
    const session = await open(user("Remove it"), call("c1"), asked, ending);
    expect([session.endings, callsOf(session)[0].tool.state]).toEqual([["cancelled"], "refused"]);
  }
});

test("after a kill, a torn event costs only itself, and a repeated one counts once", async () => {
  const resumed = [
    event("session.resume", { alreadyInUse: true }),
    result("c1", "", { success: false, interactionId: "resume" }),
    user("Go on"),
    reply("Done."),
  ];
  const lines = log("s1", user("Build"), call("c1"), resumed);
  const path = scratchLog(lines.slice(0, 6), "events.jsonl");
  appendFileSync(
    path,
    `{"type":"tool.execution_complete","data":{"toolCa${jsonLines(...lines.slice(6), lines[8])}`,
  );
  const session = await openLogAt(path);
  expect([session.endings, session.faultCount]).toEqual([["cut-off", "completed"], 1]);
  expect(callsOf(session)[0].tool.state).toBe("pending");
});

test.each([
  ["the process", [1, 1000]],
  ["the session", [3, 3000]],
])("an old version's input comes once from totals that cover %s", async (_, last) => {
  const said = event("assistant.message", { content: "Yes", outputTokens: 20 });
  const shutdown = ([count, inputTokens]) =>
    event("session.shutdown", {
      modelMetrics: { "model-a": { requests: { count }, usage: { inputTokens, outputTokens: count * 20 } } },
    });
  const before = [user("a"), said, user("b"), said, shutdown([2, 2000]), event("session.resume")];
  const { loops, otherTurns } = await open(before, user("c"), said, shutdown(last));
  const turns = [...otherTurns, ...loops.flatMap((loop) => loop.turns)];
  const sum = (kind) => turns.reduce((total, { tokens }) => total + tokens[kind], 0);
  expect([sum("input"), sum("output")]).toEqual([3000, 60]);
  expect(spendOf(turns)).toMatchObject([{ calls: 3 }]);
  expect(costOf(spendOf(turns), {}).lacksInput).toBeUndefined();
});

test("an old version's calls have no price until a shutdown states their input", async () => {
  const said = event("assistant.message", { content: "Yes", model: "gpt-4.1", outputTokens: 20 });
  const usage = { inputTokens: 1000, outputTokens: 20 };
  const shutdown = event("session.shutdown", {
    modelMetrics: { "gpt-4.1": { requests: { count: 1 }, usage } },
  });
  const usdOf = async (...events) => {
    const home = scratchDir();
    writeSession(home, "s1", events);
    return (await openService([home])).catalog.summaries()[0].costUsd;
  };
  expect(await usdOf(user("a"), said)).toBeNull();
  // $2 and $8 for a million tokens.
  expect(await usdOf(user("a"), said, shutdown)).toBeCloseTo(0.00216, 6);
  expect(await usdOf(user("a"), said, spent(100), said, spent(250))).toBe(2.5);
  expect(await usdOf(user("a"), said, spent(0))).toBeNull();

  const home = scratchDir();
  writeSession(home, "s1", [user("a"), said, shutdown]);
  const { catalog } = await openService([home]);
  const session = await catalog.open("copilot-cli:s1");
  expect([session.summary.lacksInput, session.loop(0).lacksInput]).toEqual([undefined, true]);
});

test("the credits that a log states count once, after the user's prices and before the table's", async () => {
  const said = (model) => event("assistant.message", { content: "Yes", model, outputTokens: 20 });
  const used = { model: "gpt-4.1", inputTokens: 1000, outputTokens: 20 };
  const billed = { ...used, copilotUsage: { totalNanoAiu: 50e9 } };
  const shutdown = event("session.shutdown", {
    modelMetrics: { "gpt-4.1": { requests: { count: 1 }, usage: used, totalNanoAiu: 100e9 } },
  });
  const totalOf = async (events, price = null) => {
    const home = scratchDir();
    writeSession(home, "s1", events);
    const { ask } = await openService([home]);
    await ask("changeSettings", { setPrice: { model: "gpt-4.1", price } });
    const { total } = await ask("usage", { by: ["session"] });
    return [total.calls, costText(total)];
  };
  const own = { input: 1000, output: 1000 };
  const alone = [user("a"), said("gpt-4.1")];
  expect(await totalOf([...alone, shutdown])).toEqual([1, "$1.00"]);
  expect(await totalOf([...alone, spent(100), shutdown])).toEqual([1, "$1.00"]);
  expect(await totalOf([...alone, spent(100), shutdown], own)).toEqual([1, "~$1.02"]);
  expect(await totalOf([...alone, spent(100)], own)).toEqual([1, "~$0.02+"]);
  expect(await totalOf([user("a"), reply("Yes", [], billed), spent(50)])).toEqual([1, "$0.50"]);

  const family = [
    ...alone,
    spent(100),
    ofAgent("a1", event("subagent.started", { toolCallId: "t1" }), said("gpt-4o")),
    said("gpt-4.1"),
    spent(300),
  ];
  const compaction = event("session.compaction_complete", { success: true, compactionTokensUsed: billed });
  expect(await totalOf(family)).toEqual([3, "$3.00"]);
  expect(await totalOf([...family, compaction, said("gpt-4.1")])).toEqual([5, "$3.50+"]);
  expect(await totalOf(family, own)).toEqual([3, "~$0.04+"]);
});

test("a compaction is no part of a total, and does not make one count again", async () => {
  const used = { model: "gpt-4.1", inputTokens: 1000, outputTokens: 20, cacheReadTokens: 0 };
  const billed = { ...used, copilotUsage: { totalNanoAiu: 100e9 } };
  const compaction = event("session.compaction_complete", { success: true, compactionTokensUsed: billed });
  const shutdown = event("session.shutdown", {
    modelMetrics: { "gpt-4.1": { requests: { count: 1 }, usage: used, totalNanoAiu: 100e9 } },
  });
  const spendIn = async (...events) => spendOf(turnsOf(await open(user("a"), ...events)));
  const both = [{ calls: 2, tokens: { input: 2000, output: 40 }, loggedUsd: 2 }];
  const said = event("assistant.message", { content: "Yes", model: "gpt-4.1", outputTokens: 20 });
  expect(await spendIn(said, compaction, shutdown)).toMatchObject(both);
  const resumed = event("session.resume");
  expect(await spendIn(reply("Yes", [], billed), shutdown, resumed, compaction, shutdown)).toMatchObject(
    both,
  );
});

test("a fork's total does not count again what its origin's does", async () => {
  const said = event("assistant.message", { content: "Yes", model: "gpt-4.1", outputTokens: 20 });
  const forked = [
    event("session.info", { infoType: "fork", message: "Forked from a" }),
    event("session.resume"),
  ];
  const totalAt = (count) =>
    event("session.shutdown", {
      modelMetrics: {
        "gpt-4.1": { requests: { count }, usage: { inputTokens: count * 1000 }, totalNanoAiu: count * 100e9 },
      },
    });
  const spendIn = async (...events) => spendOf(turnsOf(await open(user("a"), said, ...events)));
  expect(await spendIn(forked, said, totalAt(2))).toMatchObject([
    { tokens: { input: 0 }, loggedUsd: 0, lacksInput: true },
  ]);
  expect(await spendIn(forked, said, totalAt(2), event("session.resume"), said, totalAt(3))).toMatchObject([
    { tokens: { input: 1000 }, loggedUsd: 1, lacksInput: true },
  ]);
  // An inherited total has the same id in both logs, and so counts once.
  expect(await spendIn(totalAt(1), forked, said, totalAt(2))).toMatchObject([
    { tokens: { input: 2000 }, loggedUsd: 2 },
  ]);
});

test("the start of a key means the session, and not the sub-agents that are named after it", async () => {
  const home = scratchDir();
  writeSession(home, "s1-long", BUSY_DAY);
  const { ask, catalog } = await openService([home]);
  expect(catalog.summaries()).toHaveLength(2);
  expect(await ask("findKey", { name: "s1-l" })).toBe("copilot-cli:s1-long");
  expect(await ask("findKey", { name: "s1-long.a" })).toBe("copilot-cli:s1-long.agent-1");
});

test("VS Code's transcript of the same shape is not taken for a session", async () => {
  const path = scratchLog(log("s1", user("Hi")), "GitHub.copilot-chat/transcripts/s1.jsonl");
  expect(await readOutlines(path)).toEqual([]);
});

test("a log that is cut anywhere and continued reads as the whole", async () => {
  const wholePath = writeSession(scratchDir(), "s1", BUSY_DAY);
  const [bytes, whole] = [readFileSync(wholePath), await new FileReader(wholePath, SOURCES).read()];
  const path = join(scratchDir(), "events.jsonl");
  const property = fc.asyncProperty(fc.integer({ min: 1, max: bytes.length }), async (cut) => {
    const reader = new FileReader(path, SOURCES);
    writeFileSync(path, bytes.subarray(0, cut));
    await reader.read().catch(() => undefined);
    appendFileSync(path, bytes.subarray(cut));
    expect((await reader.read()).outlines).toEqual(whole.outlines);
  });
  await fc.assert(property, { seed: 16, numRuns: 60 });
});

test("a reminder to the model is left out", async () => {
  const reminders = ["", "<system_reminder>\nSome tools load late.\n</system_reminder>"];
  const added = [...reminders, "The build has ended"].map((text) => user(text, { source: "system" }));
  expect((await open(user("Go"), added, reply("Done."))).shown).toEqual([
    ["prompt: Go", "notice: The build has ended", "reply: Done."],
  ]);
});

test("a first version's prompt shows without its time, and a call with no result holds no answer open", async () => {
  const { loops, shown, endings } = await open(
    user("Go\n\n<current_datetime>2025-12-02T05:11:16.447Z</current_datetime>"),
    call("lost"),
    call("c1"),
    result("c1"),
    reply("Done."),
  );
  expect([loops[0].prompt, shown[0][0], endings]).toEqual(["Go", "prompt: Go", ["completed"]]);
});

test("an earlier version's autopilot goes on in the same loop", async () => {
  const nudge = { agentMode: "autopilot", transformedContent: "Finish the task.", attachments: [] };
  const { loops } = await open(
    user("Fix the cart", { agentMode: "autopilot" }),
    reply("Here is a plan."),
    user("", { ...nudge, delivery: undefined }),
    reply("Fixed."),
  );
  expect(loops).toMatchObject([{ prompt: "Fix the cart", ending: { kind: "completed" } }]);
  expect(loops[0].items.map(({ kind, label }) => label ?? kind)).toEqual([
    "prompt",
    "reply",
    "Autopilot",
    "reply",
  ]);
});

test("an earlier version's model is the one that its results name", async () => {
  const message = (...toolRequests) => [
    event("assistant.turn_start"),
    event("assistant.message", { content: "On it.", toolRequests, outputTokens: 5 }),
  ];
  const { loops } = await open(
    user("Fix the cart"),
    message({ toolCallId: "c1", name: "bash", arguments: { command: "ls" } }),
    result("c1", "done", { model: "model-b" }),
    message(),
  );
  expect(loops[0].turns.map(({ model }) => model)).toEqual(["model-b", "model-b"]);
});
