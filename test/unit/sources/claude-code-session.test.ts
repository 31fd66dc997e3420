import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answer, busyLog, call, compaction, log, result, user } from "../../support/logs/claude-code.ts";
import { openLines, openLogAt, START_MS, scratchLog } from "../../support/logs/write-log.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";

const NAME = "projects/-code-app/session.jsonl";
const greeting = [user("hi"), answer("hello", { uuid: "leaf" })];
const subagent = log(
  user("look", { isSidechain: true, agentId: "a1" }),
  call("t", "Bash", {}, {}, { isSidechain: true }),
);

function installation(lines, sideFiles = {}, name = NAME) {
  const root = scratchDir();
  for (const [path, value] of Object.entries(sideFiles)) scratchLog([value], path, root);
  return { root, path: scratchLog(lines, name, root) };
}

describe("the title", () => {
  const custom = (customTitle) => ({ type: "custom-title", customTitle });
  const generated = { type: "ai-title", aiTitle: "Generated" };
  const summary = (leafUuid) => ({ type: "summary", summary: "Summed up", leafUuid });
  const side = { "projects/-code-app/session/custom-title.json": { customTitle: "Beside" } };

  test.for([
    ["Last", [custom("First"), custom("Last"), generated], side],
    ["Beside", [generated], side],
    ["Generated", [generated, summary("leaf"), custom("Undone"), custom("")], {}],
    ["Summed up", [summary("leaf")], {}],
    [null, [summary("elsewhere")], {}],
  ])("is %s", async ([title, lines, sideFiles]) => {
    expect((await openLogAt(installation(log(lines, greeting), sideFiles).path)).header.title).toBe(title);
  });
});

describe("sub-agents", () => {
  test("one in its own file is linked both ways", async () => {
    const folder = "projects/-code-app/session/subagents";
    const meta = { [`${folder}/agent-a1.meta.json`]: { agentType: "Explore", toolUseId: "t" } };
    const child = await openLogAt(installation(subagent, meta, `${folder}/agent-a1.jsonl`).path);
    expect(child.header).toMatchObject({
      id: "agent-a1",
      agent: "Explore",
      parent: { id: "session", callId: "t" },
    });
    expect(child.source.resume(child.target)).toBeNull();

    const parent = await openLines(
      log(user("go"), call("t", "Agent"), result("t", "ok", {}, { toolUseResult: { agentId: "a1" } })),
    );
    expect(parent.loops[0].items[1].tool.childId).toBe("agent-a1");
  });

  test("an inline one is a session of its own, with its own context", async () => {
    const { inline, loops, shown, source, target } = await openLines(busyLog);
    expect(inline).toMatchObject([
      { header: { parent: { id: "session", callId: "t1" } }, loops: [{ prompt: "find it" }] },
    ]);
    expect(loops[0].items[2].tool.childId).toBe(inline[0].header.id);
    expect(shown.flat()).not.toContain("reply: in src");
    expect((await source.context({ ...target, header: inline[0].header })).messages).toHaveLength(2);
  });
});

test("a branched copy names the session it came from", async () => {
  const { header } = await openLines(log(user("hi", { forkedFrom: { sessionId: "origin" } })));
  expect(header).toMatchObject({ id: "session", forkedFromId: "origin", project: "/code/app" });
});

describe("liveness", () => {
  const liveness = async (record, name = NAME, lines = log(greeting)) => {
    const processes = {
      "sessions/1.json": { pid: process.pid, sessionId: "session", status: "busy", ...record },
    };
    const { source, target } = await openLogAt(installation(lines, processes, name).path);
    return source.liveness(target);
  };

  const procStart = existsSync("/proc/self/stat")
    ? readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ")[19]
    : undefined;

  test("follows the process that names the session", async () => {
    expect(await liveness({})).toEqual({ state: "working" });
    expect(await liveness({ status: "idle" })).toEqual({ state: "idle" });
    expect(await liveness({ status: "waiting", waitingFor: "permission prompt" })).toEqual({
      state: "working",
      waitingFor: "permission prompt",
    });
    expect(await liveness({ sessionId: "another" })).toEqual({ state: "closed" });
  });

  test("is not fooled by the file of a killed process", async () => {
    expect(await liveness({ pid: spawnSync(process.execPath, ["-e", ""]).pid })).toEqual({ state: "closed" });
  });

  test.runIf(process.platform === "linux")("tells a reused pid by its start time", async () => {
    expect(await liveness({ procStart })).toEqual({ state: "working" });
    expect(await liveness({ procStart: "1" })).toEqual({ state: "closed" });
    expect(await liveness({ startedAt: Date.now() })).toEqual({ state: "working" });
    expect(await liveness({ startedAt: 1000 })).toEqual({ state: "closed" });
    expect(await liveness({ startedAt: 1000, procStart })).toEqual({ state: "working" });
  });

  test.runIf(existsSync("/bin/ps"))("tells a reused pid on a Mac, by what `ps` says", async () => {
    const onMac = async (startedAt) => {
      const record = { pid: process.pid, sessionId: "session", status: "busy", startedAt };
      const { source, target } = await openLogAt(
        installation(log(greeting), { "sessions/1.json": record }).path,
      );
      return source.liveness({ ...target, host: { ...target.host, platform: "darwin" } }).state;
    };
    expect(await onMac(performance.timeOrigin + 300)).toBe("working");
    expect(await onMac(performance.timeOrigin - 60_000)).toBe("closed");
  });

  test("a sub-agent lives only in the process that started it", async () => {
    const name = "projects/-code-app/session/subagents/agent-a1.jsonl";
    expect(await liveness({ startedAt: START_MS - 1, procStart }, name, subagent)).toEqual({
      state: "working",
    });
    expect(await liveness({ startedAt: START_MS + 60_000, procStart }, name, subagent)).toEqual({
      state: "closed",
    });
  });

  test("is unknown for a copied log, until there is a list of processes", async () => {
    const { root, path } = installation(log(greeting));
    const { source, target } = await openLogAt(path);
    expect(source.liveness(target)).toEqual({ state: "unknown" });
    mkdirSync(join(root, "sessions"));
    expect(source.liveness(target)).toEqual({ state: "closed" });
  });
});

describe("the context", () => {
  const contextOf = async (...lines) => {
    const { source, target } = await openLines(log(...lines));
    const { messages } = await source.context(target);
    return messages.map(({ content }) =>
      typeof content === "string"
        ? content
        : content.map((block) => block.text ?? block.id ?? block.content).join(),
    );
  };

  test("has every parallel call and result, and nothing that was rewound", async () => {
    const calls = [call("a", "Bash", {}, { id: "m" }, { uuid: "A" }), call("b", "Bash", {}, { id: "m" })];
    const results = [result("b", "from b"), result("a", "from a", {}, { parentUuid: "A" })];
    expect(
      await contextOf(
        greeting,
        user("oops"),
        answer("eh"),
        user("go", { parentUuid: "leaf" }),
        calls,
        results,
      ),
    ).toEqual(["hi", "hello", "go", "a,b", "from b", "from a"]);
  });

  test("is the summary, the preserved lines and what follows", async () => {
    const compacted = compaction("Greeted.", { preservedMessages: { uuids: ["leaf"] } });
    expect(await contextOf(greeting, compacted, user("next"))).toEqual(["Greeted.", "hello", "next"]);
  });
});

describe("edit plans", () => {
  test("a rename also replaces the prompt bar's label where there is one", async () => {
    const { source, target } = await openLines(log(greeting, { type: "agent-name", agentName: "old" }));
    expect((await source.editing.planRename(target, 'A "b"')).text).toBe(
      '{"type":"custom-title","customTitle":"A \\"b\\"","sessionId":"session"}\n{"type":"agent-name","agentName":"A \\"b\\"","sessionId":"session"}\n',
    );
  });

  test("a compaction leaves the history and makes the context what it promised", async () => {
    const { source, target, path } = await openLines(log(greeting));
    const plan = await source.editing.planCompact(target, "We greeted.");
    expect(JSON.parse(plan.change.text.split("\n")[0])).toMatchObject({
      parentUuid: null,
      logicalParentUuid: "leaf",
      cwd: "/code/app",
    });
    appendFileSync(path, plan.change.text);
    const after = await openLogAt(path);
    expect(after.shown).toEqual([
      ["prompt: hi", "reply: hello", expect.stringMatching(/^compaction: .*We greeted\.$/s)],
    ]);
    expect((await source.context(after.target)).messages).toEqual(plan.messagesAfter);
  });

  test("a compaction whose summary was torn counts for nothing, also once the session goes on", async () => {
    const { source, target, path } = await openLines(log(greeting));
    const { change } = await source.editing.planCompact(target, "We greeted.");
    appendFileSync(path, `${change.text.slice(0, -60)}\n`);
    const torn = await openLogAt(path);
    expect(torn.shown).toEqual([["prompt: hi", "reply: hello", expect.stringMatching(/^unreadable/)]]);
    expect(torn.target.outline.contextStart).toBeNull();
    expect(await source.context(torn.target)).toEqual(await source.context(target));

    appendFileSync(path, jsonLines(...log(user("next", { uuid: "next", parentUuid: "leaf" }))));
    const resumed = await openLogAt(path);
    expect(resumed.shown).toEqual([...torn.shown, ["prompt: next"]]);
    expect((await source.context(resumed.target)).messages).toHaveLength(3);
  });

  test("a session that is open, even idle, cannot be compacted", async () => {
    const idle = { "sessions/1.json": { pid: process.pid, sessionId: "session", status: "idle" } };
    const { source, target } = await openLogAt(installation(log(greeting), idle).path);
    expect(await source.editing.compactRefusal(target)).toMatch(/open in Claude Code/);
    const closed = await openLines(log(greeting));
    expect(await source.editing.compactRefusal(closed.target)).toBeNull();
  });
});
