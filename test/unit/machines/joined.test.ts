import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  globSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, loopscope } from "../../support/cli.ts";
import { billed, billedLoop, cents, PRICED_MODEL } from "../../support/logs/billed.ts";
import { apiError, call, log, result, user } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, scratchEnv, writeLog } from "../../support/scratch.ts";
import { openService, SOON } from "../../support/service.ts";
import { dataDirOf, writeSession, writeSettings } from "./homes.ts";
import { openHub, realMachine } from "./machines.ts";

const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
const at = (timestamp: string, ...lines) => lines.map((line) => ({ ...line, timestamp }));
const editLoop = (id: string, timestamp: string) =>
  at(
    timestamp,
    user(`Edit ${id}`),
    call(
      `t-${id}`,
      "Edit",
      { file_path: "/code/app/cart.ts", old_string: "a", new_string: id },
      { id: `m-${id}` },
    ),
    result(`t-${id}`),
    billed(id, cents(1)),
  );
const failedLoop = (timestamp: string) => at(timestamp, user("Go on"), apiError("API Error: 529 Overloaded"));

test("a machine's sessions are listed, searched, edited and exported like this one's", async () => {
  const [home, box] = [scratchDir(), realMachine("box")];
  writeSession(home, "here", billedLoop("h", 1, ago(90)));
  const path = writeSession(
    box.home,
    "far",
    editLoop("one", ago(80)),
    editLoop("two", ago(70)),
    failedLoop(ago(60)),
  );
  // Its own machines are not ours.
  writeSettings(box.home, { machines: [realMachine("beyond", { home }).setting] });
  writeSettings(home, { machines: [box.setting] });
  const { ask, close } = openHub(home, { watch: false });
  const key = "claude-code:far@box";
  const listed = async (filter = {}) => (await ask("sessions", filter)).sessions;
  const far = async () => (await listed({ machines: ["box"] })).find((one) => one.key === key);

  expect((await listed()).map((one) => [one.key, one.machine])).toEqual([
    [key, "box"],
    ["claude-code:here", undefined],
  ]);
  expect(await listed({ machines: ["local"] })).toHaveLength(1);
  expect([await ask("findKey", { name: "fa" }), await ask("findKey", { name: "fa@box" })]).toEqual([
    key,
    key,
  ]);
  const found = async (query: string) => [
    ...new Set((await ask("search", { query })).hits.map((hit) => hit.key)),
  ];
  expect(await found("Done")).toEqual([key, "claude-code:here"]);
  expect(await found("Done machine:box after:3d")).toEqual([key]);
  expect(await found("machine:local")).toEqual(["claude-code:here"]);
  expect(await found("Done before:3d")).toEqual([]);
  await expect(ask("findKey", { name: "a\u2028b\u2029c@box" })).rejects.toThrow("a\u2028b\u2029c");

  const { files } = await ask("sessionChanges", { key });
  const { at: _at, ...address } = files[0].changes[0].call;
  expect((await ask("diffs", { edits: [{ ...address, file: 0 }] }))[0].text).toContain("+one");
  expect(await ask("export", { key, format: "html", mask: true })).toMatchObject({
    fileName: "edit-one.html",
  });

  const [entry] = await ask("inbox");
  await ask("dismiss", { ids: [entry.id], dismissed: true });
  expect(await ask("inbox")).toMatchObject([{ key, shelf: "dismissed" }]);
  await ask("rename", { key, title: "Renamed from afar" });
  await ask("star", { key, starred: true });
  await ask("tag", {
    changes: [key, "claude-code:here"].map((one) => ({ key: one, add: ["x"], remove: [] })),
  });
  expect(await far()).toMatchObject({ title: "Renamed from afar", starred: true, tags: ["x"] });
  await expect(ask("archive", { keys: [key, "claude-code:none"], archived: true })).rejects.toThrow(
    "no session",
  );
  expect((await far()).archived).toBeUndefined();
  expect(await ask("archive", { keys: [key], archived: true })).toEqual([key]);
  expect(await ask("archive", { keys: [key], archived: false })).toEqual([key]);

  await ask("compact", { key, summary: "All is well." });
  expect(readFileSync(path, "utf8")).toContain("All is well.");
  await ask("undo", { key });
  expect(await far()).toMatchObject({ undoable: "rename" });
  const made = await ask("fork", { key, loop: 1 });
  expect(made).toMatchObject({
    key: expect.stringMatching(/@box$/),
    resume: expect.stringContaining("claude --resume"),
  });
  expect(await ask("forks")).toEqual([{ key: made.key, originalKey: key }]);

  const traced = async (machines) =>
    new Set((await ask("finishedTraces", { machines })).traces.map((one) => one.key));
  expect([await traced([]), await traced(["box"])]).toEqual([new Set(["claude-code:here"]), new Set([key])]);
  await close();
  expect(await openHub(home, { dirs: [scratchDir()] }).ask("machines")).toEqual([]);
});

test("work on two machines counts as it would in one library, at this machine's prices and in its zone", async () => {
  const [home, all] = [scratchDir(), scratchDir()];
  const box = realMachine("box", { env: ["TZ=Pacific/Kiritimati"] });
  const [first, second, failed] = [editLoop("a", ago(2000)), editLoop("b", ago(900)), failedLoop(ago(800))];
  const [shared, twin] = [
    billedLoop("s", 4, ago(700)),
    [billedLoop("t", 8, ago(600)), failedLoop(ago(590))].flat(),
  ];
  const [mine, theirs, original] = [
    billedLoop("m", 16, ago(500)),
    billedLoop("y", 32, ago(400)),
    billedLoop("o", 64, ago(300)),
  ];
  for (const [homes, id, lines] of [
    [[home], "grown", [first, failed]],
    [
      [box.home, all],
      "grown",
      [first, failed, second.map((line) => ({ ...line, timestamp: ago(700).slice(0, 16) + ":00.000Z" }))],
    ],
    [[home, box.home, all], "twin", [twin]],
    [[home, all], "parted", [shared, mine]],
    [[box.home], "parted", [shared, theirs]],
    [[all], "parted-too", [shared, theirs]],
    [[box.home, all], "original", [original]],
    [[home, all], "fork", [original, billedLoop("f", 128, ago(200))]],
  ])
    for (const one of homes) writeSession(one, id, lines.flat());
  const prices = { [PRICED_MODEL]: { input: 50, output: 250 } };
  writeSettings(box.home, { prices: { [PRICED_MODEL]: { input: 1, output: 1 } } });
  writeSettings(home, { machines: [box.setting], prices });
  writeSettings(all, { prices });
  const { ask } = openHub(home, { watch: false });
  const one = await openService(null, { home: all });

  const figures = ({ rows }) =>
    rows.map(({ day, calls, tokens, costUsd }) => [day, calls, tokens, costUsd.toFixed(6)]);
  expect(figures(await ask("usage", { by: ["day"] }))).toEqual(
    figures(await one.ask("usage", { by: ["day"] })),
  );
  const costs = async (question) =>
    (await ask("usage", question)).rows.map((row) => [row[question.by[0]], Math.round(row.costUsd * 10)]);
  expect(await costs({ by: ["machine"] })).toEqual([
    [null, 8 + 16 + 128],
    ["box", 1 + 1 + 4 + 32 + 64],
  ]);
  expect(await costs({ by: ["session"], limit: 1, where: { machine: "box" } })).toEqual([
    ["claude-code:original@box", 64],
  ]);
  expect((await ask("sessions", { machines: ["box"] })).sessions[0].costUsd).toBeCloseTo(6.4);
  const days = (activity) => activity.map(({ keys: _keys, ...day }) => day);
  expect(days(await ask("activity"))).toEqual(days(await one.ask("activity")));
  expect((await ask("inbox")).map(({ key }) => key)).toEqual(["claude-code:twin"]);
  expect((await ask("blameFile", { path: "/code/app/cart.ts" })).map(({ key, loop }) => [key, loop])).toEqual(
    [
      ["claude-code:grown@box", 2],
      ["claude-code:grown@box", 0],
    ],
  );
});

test("a copy that was taken mid-loop gets none of the session's cost, nor of its sub-agent's", async () => {
  const [home, box] = [scratchDir(), realMachine("box")];
  const begun = [...billedLoop("a", 1, ago(90)), ...at(ago(80), user("Go on"), call("t", "Agent", {}))];
  const ending = [...at(ago(70), result("t")), billed("b", cents(2), ago(70))];
  const helper = billedLoop("s", 4, ago(75));
  writeSession(home, "moved", begun);
  writeSession(box.home, "moved", begun, ending);
  for (const one of [home, box.home])
    writeLog(
      join(one, ".claude/projects/-code-app/moved/subagents/agent-s.jsonl"),
      ...log(helper).map((line) => ({ ...line, sessionId: "moved", agentId: "s", isSidechain: true })),
    );
  writeSettings(home, { machines: [box.setting] });

  const { rows, thrownAway } = await openHub(home, { watch: false }).ask("usage", { by: ["session"] });
  expect(rows.map(({ session }) => session).sort()).toEqual([
    "claude-code:agent-s@box",
    "claude-code:moved@box",
  ]);
  expect(thrownAway).toEqual([]);
});

test("of copies that end at the same time, the one that holds more counts", async () => {
  const [home, box, now] = [scratchDir(), realMachine("box"), ago(90)];
  const [prompt, reply] = billedLoop("a", 1, now);
  writeSession(home, "cut", prompt);
  writeSession(box.home, "cut", prompt, reply);
  const helper = billedLoop("s", 4, now);
  const relayed = { type: "progress", data: { type: "agent_progress", message: helper[1] } };
  for (const one of [home, box.home])
    writeSession(one, "parent", at(now, user("Go"), relayed, billed("p", cents(2))));
  writeLog(
    join(box.home, ".claude/projects/-code-app/parent/subagents/agent-s.jsonl"),
    ...log(helper).map((line) => ({ ...line, sessionId: "parent", agentId: "s", isSidechain: true })),
  );
  writeSettings(home, { machines: [box.setting] });

  const { ask } = openHub(home, { watch: false });
  const { rows } = await ask("usage", { by: ["session"] });
  expect(rows.map(({ session, calls }) => [session, calls])).toEqual([
    ["claude-code:agent-s@box", 1],
    ["claude-code:parent@box", 1],
    ["claude-code:cut@box", 1],
  ]);
  expect(await ask("inbox")).toEqual([]);
});

test("a sub-agent's calls count once where a copy went on without its log", async () => {
  const [home, box] = [scratchDir(), realMachine("box")];
  const helper = billedLoop("s", 4, ago(85));
  const relayed = { type: "progress", data: { type: "agent_progress", message: helper[1] } };
  const first = [...at(ago(90), user("Go"), relayed), billed("p", cents(2), ago(80))];
  writeSession(home, "parent", first, billedLoop("later", 1, ago(70)));
  writeSession(box.home, "parent", first);
  writeLog(
    join(box.home, ".claude/projects/-code-app/parent/subagents/agent-s.jsonl"),
    ...log(helper).map((line) => ({ ...line, sessionId: "parent", agentId: "s", isSidechain: true })),
  );
  writeSettings(home, { machines: [box.setting] });

  const { rows } = await openHub(home, { watch: false }).ask("usage", { by: ["session"] });
  expect(rows.map(({ session, costUsd }) => [session, Math.round(costUsd * 100)])).toEqual([
    ["claude-code:agent-s@box", 4],
    ["claude-code:parent@box", 2],
    ["claude-code:parent", 1],
  ]);
});

test("a machine with another clock is followed live, stays as last seen when it dies, and comes back", async () => {
  const clock = "data:text/javascript,const{now}=Date;Date.now=()=>now()-7200000";
  const [home, box] = [scratchDir(), realMachine("box", { nodeArgs: ["--import", clock] })];
  const path = writeSession(box.home, "live", at(ago(121), user("Work"), call("t1")));
  writeSettings(home, { machines: [box.setting] });
  const key = "claude-code:live@box";
  let hub = openHub(home);
  const listed = async () => (await hub.ask("sessions")).sessions;
  expect(await hub.states()).toMatchObject([{ name: "box", state: "connecting" }]);
  await hub.until("connected");
  const [live] = await listed();
  expect(live.status).toBe("running");
  expect(Math.abs(Date.now() - 60_000 - live.updatedAt)).toBeLessThan(30_000);

  const { revision } = await hub.ask("session", { key, isBeingRead: true });
  hub.events.length = 0;
  appendFileSync(
    path,
    jsonLines({ ...result("t1", "the appended result"), uuid: "r", parentUuid: "u1", timestamp: ago(120) }),
  );
  await expect.poll(() => hub.events.some(({ keys }) => keys?.includes(key)), SOON).toBe(true);
  // It came with the event, so it is there with the machine gone.
  const update = hub.ask("session", { key, since: revision, isBeingRead: true });
  box.powerOff();
  expect(JSON.stringify((await update).tail)).toContain("the appended result");

  const lastSeen = [{ key, status: null, statuses: [], lastSeenAt: expect.any(Number) }];
  await hub.until("unreachable");
  expect(await listed()).toMatchObject(lastSeen);
  expect(await hub.ask("liveAgents")).toEqual([]);
  await hub.close();
  hub = openHub(home);
  await hub.until("unreachable");
  expect(await listed()).toMatchObject(lastSeen);
  await expect(hub.ask("rename", { key, title: "No" })).rejects.toThrow("box is out of reach");
  const folder = join(dataDirOf(home), "machines");
  expect(globSync(`${folder}/**`).map((one) => statSync(one).mode & 0o077)).toEqual([0, 0, 0]);

  const { status, stderr, json } = loopscope(["list", "--json"], { home });
  expect([status, json()]).toMatchObject([0, [{ key, machine: "box", status: null }]]);
  expect(stderr).toMatch(/box is out of reach[^]*Powered off/);

  rmSync(join(box.home, "off"));
  await hub.ask("machines", { retry: "box" });
  await hub.until("connected");
  expect(await listed()).toMatchObject([{ status: "running" }]);
  await hub.changeMachines({ remove: "box" });
  await expect.poll(() => readdirSync(folder), SOON).toEqual([]);
  expect((await hub.ask("changes", { since: 0 })).removedKeys).toEqual([key]);
});

test("an edit that a lost connection cuts off is made once or not at all, and the person is told which", async () => {
  const [home, box] = [scratchDir(), realMachine("box")];
  const path = writeSession(box.home, "far", billedLoop("a", 1));
  const command = [
    process.execPath,
    join(import.meta.dirname, "cutting-relay.ts"),
    box.home,
    ...box.setting.command,
  ];
  writeSettings(home, { machines: [{ name: "box", command }] });
  let hub = openHub(home);
  const countOf = (title: string) => readFileSync(path, "utf8").split(`"customTitle":"${title}"`).length - 1;
  function renameCut(plan: string, title: string) {
    writeFileSync(join(box.home, "cut"), plan);
    return hub.ask("rename", { key: "claude-code:far@box", title });
  }

  expect(await renameCut("answer", "First")).toMatchObject({ key: "claude-code:far@box", title: "First" });
  await expect(renameCut("request", "Second")).rejects.toThrow("was not made");
  // The lost request turns up after all, with one to set a command.
  const setting = { id: 9, type: "call", method: "changeSettings", input: { summariser: "sh" } };
  const input = readFileSync(join(box.home, "lost-request"), "utf8") + jsonLines(setting);
  const { stdout } = spawnSync(process.execPath, [BIN, "stdio"], {
    input,
    env: scratchEnv(box.home),
    encoding: "utf8",
  });
  expect(stdout.match(/"code":"refused"/g)).toHaveLength(2);

  void renameCut("answer, stay off", "Third").catch(() => undefined);
  await hub.until("unreachable");
  await hub.close();
  rmSync(join(box.home, "off"));
  hub = openHub(home, { watch: false });
  await hub.ask("sessions");
  expect(hub.messages()).toEqual([expect.stringMatching(/^The rename of “First” on box.*and was made\.$/)]);
  expect(["First", "Second", "Third"].map(countOf)).toEqual([1, 0, 1]);
});
