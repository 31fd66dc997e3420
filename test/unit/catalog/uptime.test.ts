import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { joined, lengthOf, without } from "../../../electron/catalog/session/spans.ts";
import { loopAsOf, sessionAsOf } from "../../../shared/model/time-as-of.ts";
import { localDay } from "../../../shared/text/local-day.ts";
import { answer, call, log, result, system, user } from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { scratchLog, START_MS, timeAt } from "../../support/logs/write-log.ts";
import { openService } from "../../support/service.ts";

const NIGHT = 14 * 3600;
const at = (secs, line) => ({ ...line, timestamp: timeAt(secs) });
const figure = (secs, workedSecs) => at(secs, system("turn_duration", { durationMs: workedSecs * 1000 }));
const progress = (secs, data) => at(secs, { type: "progress", parentToolUseID: "a", data });

/** Session, loops and chart have to agree, whatever the log. */
async function timeOf(lines, name?) {
  const { ask, catalog } = await openService([join(scratchLog(lines, name), "..")]);
  const [summary] = catalog.summaries();
  const days = await ask("activity");
  const charted = days.reduce((sum, day) => sum + day.activeSecs, 0);
  expect(Math.abs(charted - (summary.uptimeSecs ?? 0))).toBeLessThanOrEqual(days.length / 2);
  const { loops } = await ask("page", {
    key: summary.key,
    loops: [...Array(summary.loopCount).keys()],
    items: [],
  });
  return { summary, loops, days, time: [summary.uptimeSecs, summary.waitingSecs] };
}

/** A loop of 10 s, a call that answers after `secs`, and 10 s more. */
const around = (made, secs, answered = result("a"), between = []) => [
  at(0, user("go")),
  at(10, made),
  ...between,
  at(10 + secs, answered),
  at(20 + secs, answer("Done.")),
];

describe("a Claude Code loop", () => {
  const refusal = result(
    "a",
    "The user doesn't want to proceed",
    { is_error: true },
    { toolDenialBeforeRun: true },
  );
  test.for([
    [
      "takes the log's own figure",
      [...around(call("a"), NIGHT), figure(NIGHT + 20, 563)],
      [563, NIGHT + 20 - 563],
    ],
    ["leaves out a night of silence", around(call("a"), NIGHT), [20, NIGHT]],
    ["counts a command of 20 minutes", around(call("a"), 1200), [1220, 0]],
    ["leaves out the wait for an answer", around(call("a", "AskUserQuestion"), 300), [20, 300]],
    ["leaves out the wait for a refusal", around(call("a"), 300, refusal), [20, 300]],
    [
      "leaves out the wait for permission to write",
      around(call("a", "Write", { file_path: "a" }), 300),
      [20, 300],
    ],
    [
      "counts a long command from when it ran",
      around(call("a"), 4000, result("a"), [progress(412, { elapsedTimeSeconds: 2 })]),
      [3620, 400],
    ],
    [
      "counts a long sub-agent that shows progress",
      around(call("a", "Agent"), 3000, result("a"), [progress(1500, {})]),
      [3020, 0],
    ],
    [
      "adds the work after the log's figure",
      [...around(call("a"), 100), figure(120, 30), at(150, answer("More."))],
      [60, 90],
    ],
  ])("%s", async ([, lines, time]) => {
    const found = await timeOf(log(lines));
    expect(found.time).toEqual(time);
    expect([found.loops[0].uptimeSecs, found.loops[0].waitingSecs]).toEqual(time);
  });

  test("whose figure runs on from an earlier figure never makes more time than has passed", async () => {
    const first = [at(0, user("go")), at(600, answer("Half.")), figure(600, 600)];
    const second = [at(610, user("on")), at(700, answer("Done.")), figure(700, 700)];
    const { time, loops } = await timeOf(log(...first, ...second));
    expect([time, loops.map((loop) => loop.uptimeSecs)]).toEqual([
      [700, 0],
      [600, 100],
    ]);
  });

  test("waited, if a command was turned down after longer than one may run", async () => {
    const turnedDown = result("a", "The user doesn't want to proceed", { is_error: true });
    expect((await timeOf(log(...around(call("a"), 1200, turnedDown)))).time).toEqual([20, 1200]);
  });

  test("whose figure reaches back over an earlier loop counts that time once", async () => {
    const lines = [
      at(0, user("go")),
      at(100, answer("Started.")),
      at(200, user("and?")),
      at(300, answer("Done.")),
      figure(300, 300),
    ];
    expect((await timeOf(log(...lines))).time).toEqual([300, 0]);
  });
});

test("Codex's wall time tells a command's work from the wait for approval", async () => {
  const lines = (wallSecs) => [
    at(0, codex.meta()),
    at(0, codex.start("t")),
    at(0, codex.event("user_message", { message: "go" })),
    at(10, codex.call("a")),
    at(3610, codex.output("a", `Wall time: ${wallSecs} seconds\nProcess exited with code 0\nOutput:\n`)),
    at(3620, codex.complete("t", { last_agent_message: "Done." })),
  ];
  expect((await timeOf(lines(3600))).time).toEqual([3620, 0]);
  expect((await timeOf(lines(3000))).time).toEqual([3020, 600]);
});

test("a log with no loop times is charted on its own date, not on the day it was copied", async () => {
  const message = (role) => ({ type: "message", role, content: [{ type: "input_text", text: "hi" }] });
  const { days, summary } = await timeOf([
    { id: "old", timestamp: timeAt(0), instructions: null },
    message("user"),
    message("assistant"),
  ]);
  expect(days.map(({ day }) => day)).toEqual([localDay(START_MS)]);
  expect(summary).toMatchObject({ updatedAt: START_MS, uptimeSecs: null, waitingSecs: null });
});

test("crabtalk's own figure is charted whole", async () => {
  const { days } = await timeOf(
    [
      { agent: "crab", created_by: "user", created_at: timeAt(8), title: "", uptime_secs: 600 },
      { message: { role: "user", content: "go" } },
      { message: { role: "assistant", content: "Done." } },
      { event: "tool_start", calls: [], ts: timeAt(0) },
      { event: "done", stop_reason: "text_response", ts: timeAt(8) },
    ],
    "crab_user_1.jsonl",
  );
  expect(days).toMatchObject([{ activeSecs: 600 }]);
});

test.for([
  ["at work", {}, 60, [160, 5]],
  ["waiting", { waitingFor: "permission prompt" }, 60, [100, 65]],
  ["silent for an hour", {}, 3600, [100, 3605]],
  ["only thought to run", { runningIsInferred: true }, 60, [100, 5]],
])(
  "a running session that is %s is carried on as its loop is",
  ([, facts, quietSecs, [uptimeSecs, waitingSecs]]) => {
    const logged = Object.assign(
      { status: "running", uptimeSecs: 100, waitingSecs: 5, updatedAt: 0, endedAt: 0 },
      facts,
    );
    expect(sessionAsOf(logged, quietSecs * 1000)).toMatchObject({ uptimeSecs, waitingSecs });
    expect(loopAsOf(logged, logged, quietSecs * 1000)).toMatchObject({ uptimeSecs, waitingSecs });
  },
);

test("spans without holes cover exactly the moments that they should", () => {
  const spans = fc.array(fc.tuple(fc.nat(40), fc.nat(10)).map(([start, length]) => [start, start + length]));
  const covers = (list, moment) => list.some(([start, end]) => start <= moment && moment < end);
  void fc.assert(
    fc.property(spans, spans, (kept, holes) => {
      const left = without(joined(kept), joined(holes));
      const moments = [...Array(60).keys()];
      const expected = moments.filter((moment) => covers(kept, moment) && !covers(holes, moment));
      expect(moments.filter((moment) => covers(left, moment))).toEqual(expected);
      expect(lengthOf(left)).toBe(expected.length);
    }),
  );
});
