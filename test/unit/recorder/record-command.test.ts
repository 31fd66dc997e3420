import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSession } from "../../../electron/recorder/index.ts";
import { recoverJournals } from "../../../electron/recorder/journals.ts";
import { Recording } from "../../../electron/recorder/live/recording.ts";
import { phiCore } from "../../../electron/sources/phi-core/index.ts";
import { goldenEvents, goldenFiles, loopEvents, SCENARIOS } from "../../support/phi-events.ts";
import { readOutlines } from "../../support/read-outlines.ts";
import { agent, filesIn, lines, print, recordingPlace, statuses, until } from "../../support/run-record.ts";
import { jsonLines, scratchDir } from "../../support/scratch.ts";

async function startMidLoop(place: ReturnType<typeof recordingPlace>, id = "s", number = 1) {
  const recording = place.start();
  onTestFinished(() => void recording.child.kill("SIGKILL"));
  recording.child.stdin.write(lines(id, number, 4));
  await until(() =>
    expect(place.journalText()).toContain(`"MessageUpdate","loop_id":"${id}.main.${number}"`),
  );
  return recording;
}

test.each(["huge-numbers", "unicode-image-extension", "subagent-linked", "parallel-ids-reused"])(
  "%s is saved byte for byte",
  async (scenario) => {
    const { out, run, journals } = recordingPlace();
    const { status, stdout } = await run(readFileSync(goldenEvents(scenario)), ["--json"]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ sessions: expect.arrayContaining(filesIn(out)), keptJournals: [] });
    for (const path of goldenFiles(scenario))
      expect(readFileSync(join(out, basename(path)), "utf8")).toBe(readFileSync(path, "utf8"));
    expect(journals()).toEqual([]);
  },
);

test("a BOM, CRLF, blank lines and no last line end change nothing", async () => {
  const [clean, odd] = [recordingPlace(), recordingPlace()];
  await clean.run(lines("s", 1));
  const { stderr } = await odd.run(`\ufeff${lines("s", 1).trimEnd().replaceAll("\n", "\r\n\r\n")}`);
  expect(loadSession("s", odd.out)).toEqual(loadSession("s", clean.out));
  expect(stderr).not.toContain("line ");
});

test("the agent's other output and its exit status pass through", async () => {
  const { out, run } = recordingPlace();
  const script = `${print(`hello\n${lines("s", 1)}{"level":"info"}\n`)} console.error("warned"); process.exitCode = 7;`;
  const { status, stdout, stderr } = await run("", agent(script));
  expect({ status, stdout }).toEqual({ status: 7, stdout: 'hello\n{"level":"info"}\n' });
  expect(stderr).toContain("warned");
  expect(stderr.match(/line \d+/g)).toEqual(["line 1", "line 9"]);
  expect(statuses(out)).toEqual(["Completed"]);
});

test("output that only looks like an event passes through unchanged", async () => {
  const output = `${JSON.stringify([{ a: 1 }], null, 2)}\n{"type":"result"}\r\n  {"last":true}`;
  expect((await recordingPlace().run(lines("s", 1) + output)).stdout).toBe(output);
});

test("files joined without a line end lose no event", async () => {
  const { out, run } = recordingPlace();
  const { stdout, stderr } = await run(lines("s", 1).trimEnd() + lines("s", 2), ["--json"]);
  expect({ stderr, ...JSON.parse(stdout) }).toMatchObject({ stderr: "", keptJournals: [] });
  expect(statuses(out)).toEqual(["Completed", "Completed"]);
});

test("a run that starts on the torn line of a killed one is recorded", async () => {
  const { out, run } = recordingPlace();
  const { stderr } = await run(`${lines("s", 1, 3)}{"type":"Mess${lines("s", 2)}`);
  expect(stderr).toMatch(/line 4 .*cut short/);
  expect(statuses(out)).toEqual(["Completed", "Aborted"]);
});

test("a setting that phi-core does not know is reported, and costs only itself", async () => {
  const { out, run } = recordingPlace();
  const config_snapshot = { model: "m", provider: "p", api: "future", thinking_level: "high" };
  const events = loopEvents("s", 1, { start: { config_snapshot } });
  const { stdout, stderr } = await run(jsonLines(...events), ["--json"]);
  expect(stderr).toContain("line 1 has a value of api that");
  expect(readFileSync(JSON.parse(stdout).keptJournals[0], "utf8")).toContain("future");
  expect(loadSession("s", out).loops[0]?.config).toEqual({
    ...config_snapshot,
    api: undefined,
    config_id: null,
  });
});

test("a field that phi-core does not know is reported once, at any depth, and keeps the journal", async () => {
  const { out, run } = recordingPlace();
  const events = jsonLines(...loopEvents("s", 1))
    .replaceAll('"text":"Done."', '"text":"Done.","citation":"page 7"')
    .replace('"agent_id"', '"unset":null,"agent_id"');
  const { stdout, stderr } = await run(events, ["--json"]);
  expect(stderr.match(/line \d+ .*/g)).toEqual([
    "line 5 has a value of citation that phi-core 0.10 does not know; kept in the journal.",
  ]);
  expect(readFileSync(JSON.parse(stdout).keptJournals[0], "utf8")).toContain("page 7");
  expect(statuses(out)).toEqual(["Completed"]);
});

test("of all that phi-core itself prints, only reverts and events of unknown loops keep the journal", () => {
  const lossy = SCENARIOS.filter((scenario) => {
    using recording = new Recording(scratchDir(), { outDir: scratchDir(), streamingEvents: false });
    for (const text of readFileSync(goldenEvents(scenario), "utf8").trimEnd().split("\n"))
      recording.line({ text, value: JSON.parse(text) });
    return recording.isLossy;
  });
  expect(lossy).toEqual(["revert", "unknown-loops"]);
});

test("a question without a line end reaches the person, and the answer the agent", async () => {
  const { child, output, done } = recordingPlace().start(
    agent(`${print("Go on? ")} process.stdin.pipe(process.stdout)`),
  );
  await until(() => expect(output.stdout).toBe("Go on? "));
  child.stdin.end("yes\n");
  expect((await done).stdout).toBe("Go on? yes\n");
});

test("a command that does not exist is named", async () => {
  const { status, stderr } = await recordingPlace().run("", ["--", "./no-such-agent"]);
  expect(status).toBe(1);
  expect(stderr).toContain("Cannot run ./no-such-agent");
});

test("a signal reaches the agent, and its last events are saved", async () => {
  const { out, start, journalText } = recordingPlace();
  const rest = jsonLines(...loopEvents("s", 1).slice(3));
  const script = `const wait = setInterval(() => {}, 1000); process.on("SIGTERM", () => { ${print(rest)} clearInterval(wait); }); ${print(lines("s", 1, 3))}`;
  const { child, done } = start(agent(script));
  await until(() => expect(journalText()).toContain("MessageEnd"));
  child.kill("SIGTERM");
  expect((await done).status).toBe(0);
  expect(statuses(out)).toEqual(["Completed"]);
});

test("a killed agent's loop is aborted, even while its own child holds the pipe", async () => {
  const { out, start } = recordingPlace();
  const tool = `require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 1e5)"], { stdio: ["ignore", 1, "ignore"] })`;
  const { status, stdout } = await start(
    agent(
      `console.log(String(${tool}.pid)); ${print(lines("s", 1, 3))} process.kill(process.pid, "SIGKILL");`,
    ),
  ).done;
  process.kill(Number(stdout));
  expect(status).toBe(137);
  expect(statuses(out)).toEqual(["Aborted"]);
});

test("an interrupted pipe is saved", async () => {
  const place = recordingPlace();
  const { child, done } = await startMidLoop(place);
  child.kill("SIGINT");
  expect((await done).status).toBe(130);
  expect(statuses(place.out)).toEqual(["Aborted"]);
});

test("an agent restarted under the same loop id leaves both loops", async () => {
  const { out, run } = recordingPlace();
  await run(
    lines("s", 1, 3) + jsonLines(...loopEvents("s", 1, { start: { timestamp: "2026-02-01T00:00:00Z" } })),
  );
  expect(statuses(out)).toEqual(["Aborted", "Completed"]);
});

test.each([
  ["an unknown type", '{"type":"Future","loop_id":"s.main.1"}', /line 4 has the unknown event type "Future"/],
  ["a malformed event", '{"type":"TurnStart","loop_id":"s.main.1"}', /line 4 .*turn_index is missing/],
  ["a torn line", '{"type":"Turn', /line 4 .*not valid JSON/],
  [
    "a lone surrogate",
    '{"type":"InputRejected","loop_id":"s.main.1","reason":"\\ud83d"}',
    /line 4 has half of a surrogate/,
  ],
  [
    "an event of no open loop",
    '{"type":"InputRejected","loop_id":"other","reason":"no"}',
    /line 4 belongs to no open loop/,
  ],
])("%s keeps the journal and stays out of the session", async (_name, line, report) => {
  const { out, run, journals } = recordingPlace();
  const { status, stdout, stderr } = await run(
    `${lines("s", 1, 3)}${line}\n${jsonLines(...loopEvents("s", 1).slice(3))}`,
    ["--json"],
  );
  expect(status).toBe(0);
  expect(stderr).toMatch(report);
  expect(readFileSync(JSON.parse(stdout).keptJournals[0], "utf8")).toContain(line);
  expect(readFileSync(join(out, "s.json"), "utf8")).not.toMatch(/Future|\\ud83d/);
  expect(statuses(out)).toEqual(["Completed"]);
  expect(journals()).toEqual([]);
});

test("a loop is saved soon after it ends, and again if its file is lost meanwhile", async () => {
  const { out, start } = recordingPlace();
  const { child, done } = start();
  child.stdin.write(lines("s", 1));
  await until(() => expect(statuses(out)).toEqual(["Completed"]));
  rmSync(join(out, "s.json"));
  child.stdin.end();
  await done;
  expect(statuses(out)).toEqual(["Completed"]);
});

test("a loop that another program adds between two saves stays", async () => {
  const { out, start, run } = recordingPlace();
  const { child, done } = start();
  child.stdin.write(lines("s", 1));
  await until(() => expect(statuses(out)).toHaveLength(1));
  child.stdin.write(lines("s", 2));
  await until(() => expect(statuses(out)).toHaveLength(2));
  await run(lines("s", 3));
  child.stdin.end(lines("s", 4));
  await done;
  expect(loadSession("s", out).loops.map(({ loop_id }) => loop_id.at(-1))).toEqual(["1", "2", "3", "4"]);
});

test("a journal shows the saved loops and the live one as one session", async () => {
  const place = recordingPlace();
  await place.run(lines("s", 1));
  const { child, done } = await startMidLoop(place, "s", 2);
  const path = place.journals()[0]!;
  const { header, loops } = (await readOutlines(path))[0]!;
  expect(header.savesTo).toBe(join(place.out, "s.json"));
  expect(loops.map(({ items }) => items.map(({ text, partial }) => (partial ? `${text}…` : text)))).toEqual([
    ["Task 1", "Done."],
    ["Task 2", "Done.…"],
  ]);
  const liveness = () => phiCore.liveness?.({ path, header, host: place.host }).state;
  expect(liveness()).toBe("working");
  child.kill("SIGKILL");
  await done;
  expect(liveness()).toBe("closed");
});

test("recovery saves a dead writer's journal and leaves a living one alone", async () => {
  const place = recordingPlace();
  const [dead, alive] = [await startMidLoop(place, "dead"), await startMidLoop(place, "alive")];
  dead.child.kill("SIGKILL");
  await dead.done;
  await Promise.all([recoverJournals(place.host), recoverJournals(place.host)]);
  expect(statuses(place.out, "dead")).toEqual(["Aborted"]);
  expect(existsSync(join(place.out, "alive.json"))).toBe(false);
  expect(place.journals()).toHaveLength(1);
  alive.child.stdin.end(jsonLines(...loopEvents("alive", 1).slice(4)));
  await alive.done;
  expect(statuses(place.out, "alive")).toEqual(["Completed"]);
});

test("several agents record into one session at once", async () => {
  const { out, run } = recordingPlace();
  await Promise.all([1, 2, 3].map((number) => run(lines("s", number))));
  expect(statuses(out)).toEqual(["Completed", "Completed", "Completed"]);
});

test("a recording that cannot be saved waits in its journal for the next launch", async () => {
  const { host, out, run, journals } = recordingPlace();
  mkdirSync(out);
  writeFileSync(join(out, "s.json"), "{ damaged");
  const { status, stderr } = await run(lines("s", 1));
  expect(status).toBe(1);
  expect(stderr).toContain(join(out, "s.json"));
  const report = vi.fn();
  const failed = new Set<string>();
  await recoverJournals(host, report, undefined, failed);
  await recoverJournals(host, report, undefined, failed);
  expect(report).toHaveBeenCalledOnce();
  rmSync(join(out, "s.json"));
  await run("");
  expect(statuses(out)).toEqual(["Completed"]);
  expect(journals()).toEqual([]);
});

test.each([
  [1, ["Aborted"]],
  [2, null],
])("a journal of format %i", async (version, recovered) => {
  const { host, out, journals } = recordingPlace();
  mkdirSync(join(host.dataDir, "journals"), { recursive: true });
  const text =
    jsonLines({ loopscope_journal: version, out_dir: out, streaming_events: false }) + lines("s", 1, 3);
  writeFileSync(join(host.dataDir, "journals", "old.jsonl"), text);
  await recoverJournals(host);
  if (recovered) expect(statuses(out)).toEqual(recovered);
  else expect(readFileSync(journals()[0]!, "utf8")).toBe(text);
});

test("a session far larger than the heap is recorded whole", async () => {
  const { out, start } = recordingPlace();
  const { child, done } = start([], ["--max-old-space-size=64"]);
  const reply = "word ".repeat(8000);
  for (let number = 1; number <= 600; number++) {
    const text = jsonLines(...loopEvents("s", number, { reply }));
    await new Promise((resolve) => child.stdin.write(text, resolve));
  }
  child.stdin.end();
  expect((await done).status).toBe(0);
  expect((await readOutlines(join(out, "s.json")))[0]?.loops).toHaveLength(600);
});
