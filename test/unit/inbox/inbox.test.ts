import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needSentence } from "../../../shared/text/need-text.ts";
import { loopscope } from "../../support/cli.ts";
import { BUSY, WAITING, writeAgent } from "../../support/logs/agents.ts";
import { billedLoop } from "../../support/logs/billed.ts";
import {
  answer,
  apiError,
  call,
  command,
  interrupt,
  log,
  result,
  text,
  user,
} from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { piLog } from "../../support/logs/pi.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const IN_PROJECT = { command: "cd /code/shop && make" };
const DAY = 86_400;
const go = user("go");
const failing = (times, from = 0) =>
  Array.from({ length: times }, (_, index) => {
    const id = `t${from + index}`;
    return [
      call(id, "Bash", { command: "npm test", description: `Try ${id}` }),
      result(id, "Exit code 1", { is_error: true }),
    ];
  }).flat();
const edit = (id) => [
  call(id, "Edit", { file_path: "/code/shop/a.ts", old_string: id, new_string: "b" }),
  result(id),
];
const editsAndFails = (times) =>
  Array.from({ length: times }, (_, index) => [...edit(`e${index}`), ...failing(1, index)]).flat();

async function inboxOf(home: string) {
  const service = await openService(null, { home });
  return { ...service, entries: await service.ask("inbox", { withOlder: true }) };
}

async function said(lines, options = {}) {
  const home = scratchDir();
  writeAgent(home, "s", lines, options);
  return (await inboxOf(home)).entries.map((entry) => `${entry.kind} ${needSentence(entry, Date.now())}`);
}

describe("an entry leads with what to do", () => {
  test.for([
    [
      "a command",
      [go, call("a", "Bash", { command: "psql shop" })],
      { live: WAITING },
      "waiting Allow or refuse: run `psql shop`",
    ],
    ["an edit", [go, edit("a")[0]], { live: WAITING }, "waiting Allow or refuse: edit `a.ts`"],
    [
      "a question tool",
      [go, call("a", "AskUserQuestion", { questions: [{ question: "Red or blue?" }] })],
      { live: BUSY },
      "waiting Answer: Red or blue?",
    ],
    ["a wait with no call", [go], { live: WAITING }, "waiting Answer: it waits for you (permission prompt)"],
    ["a failing call", [go, ...failing(6)], { live: BUSY }, "stuck Step in: `npm test` failed 6 times"],
    [
      "one that edits do not cure",
      [go, ...editsAndFails(6)],
      { live: BUSY },
      "stuck Step in: `npm test` failed 6 times",
    ],
    [
      "a silent call",
      [go, call("a", "Bash", { command: "make" })],
      { live: BUSY, secsAgo: 1000 },
      "stuck Check on it: `make` has given nothing for 16 m",
    ],
    [
      "a sign-in",
      [go, apiError("Please run /login · API Error: 401 Invalid credentials")],
      {},
      "stopped Sign in again: Please run /login",
    ],
    ["a spent key", [go, apiError("403 Key limit exceeded (total limit)")], {}, "stopped Top up"],
    ["a spent trial", [go, apiError("429 Free allocated quota exceeded.")], {}, "stopped Top up"],
    ["a spent budget", [go, apiError("400 Budget has been exceeded!")], {}, "stopped Top up"],
    ["no credit", [go, apiError("Credit balance is too low")], {}, "stopped Top up: out of credit"],
    [
      "a limit that lasts",
      [go, apiError("You've hit your limit. Try again in 2 hours")],
      {},
      "stopped Wait: limit reached; it resets at",
    ],
    [
      "one that is over",
      [go, apiError("You've hit your limit. Try again in 2 hours")],
      { secsAgo: 3 * 3600 },
      "stopped Resume: limit reached; it reset at",
    ],
    ["a cut-off", [go, call("a")], {}, "stopped Resume: The log ends while `ls` was running"],
    ["a cut-off in the project", [go, call("a", "Bash", IN_PROJECT)], {}, "while `make` was running"],
    ["a command in the project", [go, call("a", "Bash", IN_PROJECT)], { live: WAITING }, "run `make`"],
    ["a script", [go, call("a", "Bash", { command: "cd a\nrm b" })], { live: WAITING }, "run `cd a ↵ rm b`"],
    ["a silent model", [go], { live: BUSY, secsAgo: 1000 }, "stuck Check on it: the model has given nothing"],
    [
      "a failing call whose output is cut in new ways",
      [
        go,
        ...[5, 20, 50].flatMap((lines) => [
          call(`t${lines}`, "Bash", { command: `make 2>&1 | tail -${lines}` }),
          result(`t${lines}`, "Exit code 1", { is_error: true }),
        ]),
      ],
      { live: BUSY },
      "failed 3 times",
    ],
    [
      "a number that is no status",
      [go, apiError("API Error: 400 messages.401.content is empty")],
      {},
      "stopped Retry",
    ],
    [
      "a quota that has an end",
      [go, apiError("429 You exceeded your current quota. Please retry in 34s")],
      {},
      "stopped Wait",
    ],
    [
      "a sign-in that was seen to",
      [go, apiError("Please run /login"), command("login")],
      {},
      "stopped Resume",
    ],
    [
      "a question",
      [go, answer("Both exist.\n\nShould I follow v1 or v2?")],
      {},
      "question Answer: Should I follow v1 or v2?",
    ],
  ])("%s", async ([, lines, options, expected]) => {
    expect(await said(lines, options)).toEqual([expect.stringContaining(expected)]);
  });
});

describe("there is no entry", () => {
  test.for([
    ["once a later loop has started", [go, apiError("API Error: 500"), user("again"), answer("Done.")], {}],
    ["for an answered question", [go, answer("Which one?"), user("v2"), call("a")], { live: BUSY }],
    ["for what the person cancelled", [go, call("a"), interrupt], {}],
    ["for a few tries with edits between", [go, ...editsAndFails(4)], { live: BUSY }],
    [
      "once the failing call works",
      [go, ...failing(6), call("ok", "Bash", { command: "npm test" }), result("ok")],
      { live: BUSY },
    ],
    ["for a call of 14 minutes", [go, call("a")], { live: BUSY, secsAgo: 840 }],
  ])("%s", async ([, lines, options]) => {
    expect(await said(lines, options)).toEqual([]);
  });

  test("for a stop that a fork went on from", async () => {
    const dir = scratchDir();
    const [old, fork] = [piLog("old", Date.now() - 100_000), piLog("fork", Date.now() - 50_000)];
    const path = writeLog(
      join(dir, "2027-01-01T00-00-00-000Z_old.jsonl"),
      old.header,
      old.prompt(0, "Go"),
      old.stop(1, "error", "500"),
    );
    const entries = async () => (await openService([dir])).ask("inbox");
    expect(await entries()).toMatchObject([{ key: "pi:old" }]);
    writeLog(
      join(dir, "2027_fork.jsonl"),
      { ...fork.header, parentSession: path },
      fork.prompt(0, "On"),
      fork.reply(1, "Ok"),
    );
    expect(await entries()).toEqual([]);
  });

  test("for a question that was answered in a copy which does not name its original", async () => {
    const dir = scratchDir();
    const ago = (secs) => new Date(Date.now() - secs * 1000).toISOString();
    const asking = billedLoop("first", 1, ago(100), { content: [text("Shall I push it?")] });
    const write = (sessionId, lines) =>
      writeLog(join(dir, `${sessionId}.jsonl`), ...log(...lines).map((line) => ({ ...line, sessionId })));
    const entries = async () => (await openService([dir])).ask("inbox");
    write("old", asking);
    write("copy", asking);
    expect(await entries()).toMatchObject([{ kind: "question" }]);
    write("copy", [...asking, ...billedLoop("second", 1, ago(50))]);
    expect(await entries()).toEqual([]);
  });

  test("for a sub-agent's failure, once its parent has gone on", async () => {
    const task = call("t", "Task", { prompt: "dig" });
    const child = [
      user("dig", { isSidechain: true, parentUuid: null, uuid: "c" }),
      apiError("API Error: 500", { isSidechain: true, parentUuid: "c" }),
    ];
    expect(await said([go, task, ...child], { live: BUSY })).toEqual([
      expect.stringContaining("stopped Retry"),
    ]);
    expect(await said([go, task, ...child, result("t"), answer("Done.")])).toEqual([]);
  });
});

test("a dismissal covers one event and outlasts a restart", async () => {
  const home = scratchDir();
  const pi = piLog("a", Date.now() - 3_600_000);
  const path = writeLog(join(home, ".pi/agent/sessions/app/a.jsonl"), pi.header, pi.prompt(0, "Go"));
  const first = await inboxOf(home);
  expect(first.entries).toMatchObject([{ shelf: "open", cause: { kind: "cut-off", inferred: true } }]);
  await first.ask("dismiss", { ids: [first.entries[0].id], dismissed: true });
  expect((await inboxOf(home)).entries).toMatchObject([{ shelf: "dismissed" }]);
  appendFileSync(path, jsonLines(pi.stop(5, "error", "429")));
  expect((await inboxOf(home)).entries).toMatchObject([{ shelf: "open", cause: { kind: "rate-limit" } }]);
});

test("the command lists the most urgent first, and what is over a week old only when asked", () => {
  const home = scratchDir();
  writeAgent(home, "asks", [go, answer("Should I push this?")]);
  writeAgent(home, "old", [go, apiError("API Error: 500")], { secsAgo: 8 * DAY, cwd: "/code/ledger" });
  writeAgent(home, "stuck", [go, ...failing(3)], { live: BUSY, secsAgo: 5 });
  writeAgent(home, "waits", [go, answer("Ok."), user("on"), call("a")], { live: WAITING, secsAgo: 60 });
  const run = (...args: string[]) => loopscope(["inbox", "--json", ...args], { home }).json();
  expect(run()).toMatchObject([
    {
      key: "claude-code:waits",
      kind: "waiting",
      loop: 2,
      message: "Allow or refuse: run `ls`",
      at: expect.stringMatching(/Z$/),
    },
    { kind: "stuck" },
    { kind: "question" },
  ]);
  expect(run("--older", "--project", "ledger")).toMatchObject([{ key: "claude-code:old", kind: "stopped" }]);
});

describe("a question that Codex asked without waiting", () => {
  const questions = [{ title: "Which fruit?", options: ["Quince", "Medlar"] }, { title: "Name the file" }];
  const asks = codex.call("q", "request_user_input_async", { questions });
  const accepted = codex.output("q", '{"accepted":true}');
  const answered = codex.prompt(
    '<send_user_message_question_reply>[{"question":"Which fruit?","answer":"Medlar"}]</send_user_message_question_reply>',
  );
  test.for([
    [
      "outlasts later work",
      [accepted, codex.call("c"), codex.output("c", "")],
      ["Which fruit? Name the file"],
    ],
    ["ends with an answer in the same loop", [accepted, ...answered], []],
    ["was never shown if the call failed", [codex.output("q", "question titles must not be empty")], []],
  ])("%s", async ([, since, details]) => {
    const home = scratchDir();
    const lines = codex.log(
      codex.meta(),
      codex.start("a"),
      codex.prompt("go"),
      asks,
      since,
      codex.reply("Done."),
      codex.complete("a"),
    );
    writeLog(join(home, ".codex", codex.rolloutName()), ...lines);
    const { entries } = await inboxOf(home);
    expect(entries).toMatchObject(details.map((detail) => ({ kind: "question", detail, item: 1 })));
  });
});
