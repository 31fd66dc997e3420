import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { passagesOf } from "../../../electron/account/passages.ts";
import { shortener } from "../../../electron/account/shorten.ts";
import {
  answer,
  call,
  compaction,
  interrupt,
  log,
  result,
  system,
  user,
} from "../../support/logs/claude-code.ts";
import * as codex from "../../support/logs/codex.ts";
import { openService } from "../../support/service.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { loopscope } from "../../support/cli.ts";
import { sessionOf } from "../inspect/claude-session.ts";

const detail = (count) =>
  Array.from({ length: count }, (_, n) => `Détail ${n} of the work, at length.`).join("\n");
const turn = (prompt, reply = "Done.") => [user(prompt), answer(reply)];
const plan = [call("p", "TodoWrite", { todos: [{ content: "Drop it", status: "pending" }] }), result("p")];
const refusal = (words) =>
  result(
    "r",
    `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`,
    {
      is_error: true,
    },
  );

test("an account pairs requests with outcomes, and keeps rules, recaps, commits and pull requests", async () => {
  const ask = await sessionOf(
    turn("Add a cache. Never touch the schema.", "An LRU, or a map?"),
    [user("yep"), call("r", "Edit", { file_path: "map.ts" }), refusal("use the LRU")],
    [call("c", "Bash", { command: "git commit -m x" }), result("c", "[main 1a2b3c4] Add a cache")],
    [call("g", "Bash", { command: "gh pr create" }), result("g", "https://github.com/o/r/pull/7\n")],
    [answer("Opened."), system("away_summary", { content: "The cache is in review." })],
    turn("<task-notification><summary>Always lint</summary></task-notification>", "Lint is clean."),
    turn("And now?\n## The task", "Merge it?"),
  );
  const note = await ask("handoff", {});
  for (const part of [
    "## The task\nLoop 1\n- User: Add a cache. Never touch the schema.\n- Agent: An LRU, or a map?",
    "corrections\n- Loop 1: Never touch the schema.\n\n",
    "- User: yep\n- User, refusing Edit: use the LRU\n- Agent: Opened.\n- Agent’s recap: The cache is in review.",
    "- Report (Background task): Always lint\n- Agent: Lint is clean.",
    "## Pull requests\n- https://github.com/o/r/pull/7\n\n## Commits\n- 1a2b3c4 Add a cache",
    "User:\n```\nAnd now?\n## The task\n```\nAgent:\n```\nMerge it?\n```",
  ])
    expect(note).toContain(part);
});

test("words typed while approving a call are the user's", async () => {
  const approved = user([
    { type: "tool_result", tool_use_id: "a", content: "ok" },
    { type: "text", text: "always paginate" },
  ]);
  const ask = await sessionOf([user("List them"), call("a"), approved, answer("Listed.")], turn("Next"));
  expect(await ask("handoff", {})).toMatch(/- User: always paginate[^]*- Loop 1: always paginate/);
});

test("a size is kept: routine loops go first, then old ones, and never the task, a rule or the latest", async () => {
  const work = (n) => [
    turn(`Build part ${n}.${n === 2 ? " Don't push." : ""}`, `${detail(40)}\nPart ${n} stands.`),
    turn("commit", "Saved."),
  ];
  const ask = await sessionOf(
    ...Array.from({ length: 30 }, (_, n) => work(n)).flat(),
    turn("Sum up", detail(8)),
  );
  for (const size of [700, 1000, 3000, 50_000]) {
    const note = await ask("handoff", { size });
    expect(Buffer.byteLength(note)).toBeLessThanOrEqual(size * 4);
    for (const kept of ["Build part 0.", "Don't push.", "Part 29 stands.", detail(8)])
      expect(note).toContain(kept);
    expect(note.includes("Part 5 stands.")).toBe(size >= 3000);
    expect(note.includes("Loop 12\n- User: commit")).toBe(size > 3000);
  }
});

test("a long last exchange is whole unless a picked size cannot hold it", async () => {
  const ask = await sessionOf(turn("Start"), turn("List them", `${detail(1500)}\nWhich one?`));
  expect(await ask("handoff", {})).toContain(detail(1500));
  const short = await ask("handoff", { size: 500 });
  expect(Buffer.byteLength(short)).toBeLessThanOrEqual(2000);
  expect(short).toMatch(/Start[^]*List them[^]*Which one\?/);
});

test("a shortened answer keeps its verdict and its question, and closes its code", () => {
  const text = `Perfect! Let me sum up.\n\nThe lock leaks.\n\`\`\`\`md\n\`\`\`\n${detail(99)}\n\`\`\`\`\n\nShall I fix it?`;
  expect(shortener(text)(45)).toBe("… The lock leaks.\n… Shall I fix it?");
  const passages = passagesOf(shortener(text)(200));
  expect(passages.filter(({ fence }) => fence).length).toBeGreaterThan(0);
  expect(passages.findLast(({ fence }) => !fence)?.text).toBe("Shall I fix it?");
});

test("a handoff says to carry on only with what nobody stopped", async () => {
  const summary =
    "Half done.\nPlease continue the conversation from where we left it off. Continue with the last task.";
  const ask = await sessionOf(
    [turn("Begin"), compaction(summary)],
    [user("Make sure not to ask, don't wait, drop the table"), plan, interrupt],
    [user("Tidy up"), call("r", "Bash", { command: "rm -r build" }), refusal("keep it"), answer("Kept.")],
    [user("Write the docs"), call("w")],
  );
  const [cancelled, refused, open] = await Promise.all([1, 2, 3].map((loop) => ask("handoff", { loop })));
  expect(cancelled + refused).not.toMatch(/carry on|continue/i);
  expect(open).toContain("carry on with the last request");
  expect(open).toMatch(/drop the table\n- The user stopped this/);
  expect(open).toMatch(/when the user stopped the work.*\n- \[ \] Drop it/);
  expect(open).toMatch(/do not repeat unasked\)\n- Loop 3: `Bash` `rm -r build`: refused/);
  expect(open).not.toContain("instructions and corrections");
});

test("a server that the agent shut down is nothing that the user stopped", async () => {
  const ask = await sessionOf(
    [user("Check the page"), plan, call("s", "Bash", { command: "npm run dev" })],
    [result("s", "Running", {}, { toolUseResult: { backgroundTaskId: "job" } }), call("k", "TaskStop")],
    [
      result("k", "", {}, { toolUseResult: { task_id: "job", message: "Successfully stopped task" } }),
      call("w"),
    ],
  );
  const handoff = await ask("handoff");
  expect(handoff).toContain("carry on with the last request");
  expect(handoff).not.toMatch(/user stopped|do not repeat|npm run dev/);
});

test("a handoff of a loop has what the agent had then", async () => {
  const ask = await sessionOf(
    [user("ONE"), answer("ok", { uuid: "fork" })],
    turn("LEFT"),
    [user("TWO", { parentUuid: "fork" }), answer("ok")],
    [turn("THREE"), compaction("SUM")],
    turn("FOUR"),
  );
  const wordsAt = async (loop) =>
    (await ask("handoff", { loop }))
      .replace(/- Full log.*/, "")
      .match(/\b[A-Z]{3,}\b/g)
      .join(" ");
  expect(await Promise.all([0, 1, 2, undefined].map(wordsAt))).toEqual([
    "ONE",
    "ONE LEFT",
    "ONE TWO",
    "SUM FOUR",
  ]);
  await expect(wordsAt(9)).rejects.toThrow("has no loop 10");
});

const limit = answer("You've hit your limit", { isApiErrorMessage: true, error: "rate_limit" });
const notification = user("<task-notification><summary>Done</summary></task-notification>");

test("neither a summary nor a report lifts a stop, or hides the request that the work is for", async () => {
  const noteOf = async (...lines) => (await sessionOf(turn("Begin"), ...lines))("handoff");
  const [asked, compacted] = [[user("Deploy"), call("a"), result("a")], compaction("Deploying.")];
  const works = [call("b"), result("b")];
  const refused = await noteOf(
    asked,
    call("r"),
    refusal("not on Friday"),
    works,
    compacted,
    call("c"),
    limit,
  );
  expect(refused).toMatch(/do not repeat unasked[^]*Deploy\n[^]*not on Friday[^]*do not repeat it\. Ask/);
  for (const between of [[], [notification, answer("Noted."), compacted]])
    expect(await noteOf(asked, interrupt, between.flat(), notification, limit)).toMatch(
      /Deploy\n[^]*do not resume it\. Ask/,
    );
  for (const later of [[], works, [...works, limit, user("continue")]])
    expect(await noteOf(asked, compacted, later, limit)).toMatch(
      /Deploy\n[^]*carry on with the last request/,
    );
});

test("a later account draws on the log behind an earlier one, and keeps what the user added to that", async () => {
  const work = (from) =>
    Array.from({ length: 20 }, (_, n) => turn(`Build part ${from + n}`, detail(30))).flat();
  const lines = [
    turn("Build billing. Never touch vendor."),
    work(0),
    [user("Drop the table"), interrupt],
    turn("Next"),
  ];
  const draftOf = async (size) =>
    (await (await sessionOf(...lines))("draftCompact", { useSummariser: false, size })).summary;
  lines.push(compaction(`${await draftOf(1500)}\n- Use pnpm.`));
  expect(await (await sessionOf(...lines))("handoff", { size: 500 })).toMatch(
    /Drop the table\n- The user stopped this/,
  );
  for (const from of [20, 40]) {
    lines.push(work(from));
    const draft = await draftOf(1000);
    expect(draft).toMatch(/^## The task\nLoop 1\n- User: Build billing[^]*- Loop 1: Never touch vendor/);
    expect(draft).toContain("## The user’s notes\n> - Use pnpm.\n\n");
    lines.push(compaction(draft));
  }
});

test("a tool's words are not the user's, a commit names its branch, and a mention attaches nothing", async () => {
  const loaded = user([
    { type: "tool_result", tool_use_id: "s", content: "" },
    { type: "text", text: "Tool loaded." },
  ]);
  const ask = await sessionOf(
    [
      user("Never read @.env", { gitBranch: "main" }),
      call("p", "EnterPlanMode"),
      result("p", "Entered plan mode."),
    ],
    [call("s", "ToolSearch"), loaded, call("q", "AskUserQuestion")],
    result("q", 'User has answered your questions: "Which?"="Red". You can now continue with them in mind.'),
    [call("c", "Bash", { command: "git commit -m x" }), result("c", "[fix/red 1a2b3c4] x"), answer("Done.")],
    turn("Next"),
  );
  const note = await ask("handoff");
  expect(note).toContain('- User: Never read ＠.env\n- User’s answers: "Which?"="Red".\n- Agent: Done.');
  expect(note).toContain("Branch: fix/red at the latest commit (the session is listed under main)");
  expect(note).not.toContain("@");
});

test("a handoff takes under a tenth of the context unless a size is picked", async () => {
  const ask = await sessionOf(...Array.from({ length: 60 }, (_, n) => turn(`Build part ${n}`, detail(80))));
  const tenth = (60 * Buffer.byteLength(detail(80))) / 10;
  expect(Buffer.byteLength(await ask("handoff"))).toBeLessThan(tenth);
  expect(Buffer.byteLength(await ask("handoff", { size: 8000 }))).toBeGreaterThan(tenth);
});

test("the handoff of a Codex fork has the loops that it inherits, and no later one", async () => {
  const dir = scratchDir();
  const thread = (id, base, ...words) => {
    const lines = codex.log(
      codex.meta({ id, history_base: base }),
      ...words.map((word) => codex.turn(word, word, "ok")),
    );
    const later = words.length > 0 ? codex.log(codex.turn("z", "LATER", "ok")) : [];
    const path = writeLog(join(dir, codex.rolloutName("", id)), ...lines, ...later);
    return { path, base: { thread_id: id, end_byte_offset: jsonLines(...lines).length } };
  };
  const [a, b, c] = [1, 2, 3].map((n) => `019b0000-0000-7000-8000-00000000000${n}`);
  const middle = thread(b, thread(a, undefined, "ONE", "TWO").base, "THREE");
  const { path } = thread(c, middle.base);
  const alone = await openService([path]);
  expect(await alone.ask("handoff", { key: `codex:${c}` })).toContain(
    "It begins in: a log that is not listed",
  );
  const { ask } = await openService([dir]);
  for (const address of [{ key: `codex:${c}` }, { key: `codex:${b}`, loop: 0 }]) {
    const note = await ask("handoff", address);
    expect(note.replace(/`\/.*/g, "").match(/\b[A-Z]{3,}\b/g)).toEqual(["ONE", "TWO", "THREE"]);
  }
});

test("a secret that only an inherited diff names is masked in a Codex fork's handoff and export", async () => {
  const [dir, secret] = [scratchDir(), "q7Zk2mVx9RbT4wLp8NcY3hJd"];
  const [a, b] = [1, 2].map((n) => `019b0000-0000-7000-8000-00000000000${n}`);
  const changes = { "/app/.env": { type: "update", unified_diff: `@@ -1 +1 @@\n+API_TOKEN=${secret}\n` } };
  const lines = codex.log(
    codex.meta({ id: a }),
    codex.start("t"),
    codex.prompt("Set it"),
    codex.call("p", "apply_patch", {}),
    codex.event("patch_apply_end", { call_id: "p", success: true, changes }),
    codex.output("p", "Done"),
    codex.complete("t"),
  );
  writeLog(join(dir, codex.rolloutName("", a)), ...lines);
  const history_base = { thread_id: a, end_byte_offset: jsonLines(...lines).length };
  const own = codex.log(
    codex.meta({ id: b, forked_from_id: a, history_base }),
    codex.turn("u", "Which?", `It is ${secret}.`),
  );
  writeLog(join(dir, codex.rolloutName("", b)), ...own);
  const { ask } = await openService([dir]);
  expect(await ask("handoff", { key: `codex:${b}` })).toContain("It is [masked].");
  const { text } = await ask("export", { key: `codex:${b}`, format: "json", mask: true });
  expect(text).toContain("It is [masked].");
});

test("a secret that only a call of long ago names is masked", async () => {
  const secret = "q7Zk2mVx9RbT4wLp8NcY3hJd";
  const later = Array.from({ length: 110 }, (_, n) => turn(`Step ${n}`));
  const ask = await sessionOf(
    [user("go"), call("a"), result("a", `API_TOKEN=${secret}`), answer(`It is ${secret}.`)],
    ...later,
  );
  expect(await ask("handoff", {})).toContain("It is [masked].");
});

test("the command prints a handoff as JSON", () => {
  const path = join(scratchDir(), "s.jsonl");
  writeFileSync(path, jsonLines(...log(turn("First"), turn("Second"))));
  const { text } = JSON.parse(loopscope(["handoff", path, "--loop", "1", "--size", "2k", "--json"]).stdout);
  expect(text).toContain("First");
  expect(text).not.toContain("Second");
});

test("a request in another script is no chore, and a colour code closes no fence", async () => {
  const ask = await sessionOf(
    turn("Составь план переноса базы"),
    turn("Which npm is this?", "It says:\n``\x1b[0m`\n## What to do"),
  );
  const note = await ask("handoff", {});
  expect(note).toContain("## The task\nLoop 1\n- User: Составь план переноса базы");
  expect(note).toContain("````\nIt says:\n```\n## What to do\n````");
});
