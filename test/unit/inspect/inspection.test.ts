import { join } from "node:path";
import { expect, test } from "vitest";
import { barEndOf } from "../../../renderer/inspector/bar-end.ts";
import {
  answer,
  assistant,
  attachment,
  call,
  compaction,
  interrupt,
  result,
  user,
} from "../../support/logs/claude-code.ts";
import { eventsFile, loopEvents } from "../../support/phi-events.ts";
import { GOLDEN, scratchCopy } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";
import { sessionOf } from "./claude-session.ts";

const write = (id, path) => call(id, "Write", { file_path: path, content: "x" });
const spent = (id, input_tokens) => ({ id, usage: { input_tokens, output_tokens: 7 } });

const interrupted = [
  user("Ship it\n```\nplease"),
  [call("plan", "TodoWrite", { todos: [{ content: "Deploy", status: "in_progress" }] }), result("plan")],
  [write("w1", "/code/app/done.ts"), result("w1")],
  [write("w2", "/code/app/denied.ts"), result("w2", "permission denied", { is_error: true })],
  write("w3", "/code/app/maybe.ts"),
  attachment("queued_command", { prompt: "and tag it" }),
  interrupt,
];

test("what was left: the open call, queued input, and only files that may have changed", async () => {
  const { left } = await (await sessionOf(interrupted))("inspect", { loop: 0 });
  expect(left.calls.entries).toMatchObject([{ name: "Write", headline: "/code/app/maybe.ts" }]);
  expect(left.unanswered.entries).toMatchObject([{ prompt: "and tag it" }]);
  expect(left.files.entries).toMatchObject([
    { path: "/code/app/done.ts", uncertain: false },
    { path: "/code/app/maybe.ts", uncertain: true },
  ]);
});

test("a handoff gives the task, the verdict, what is open and the plan", async () => {
  const note = await (
    await sessionOf(user("Write it"), answer("Written."), interrupted)
  )("handoff", { loop: 1 });
  expect(note).toContain("- User: Write it\n- Agent: Written.");
  expect(note).toContain("````\nShip it\n```\nplease\n````");
  expect(note).toContain("Do not resume it unasked: Cancelled");
  expect(note).toContain("`Write` `/code/app/maybe.ts`: never returned");
  expect(note).toContain("and tag it");
  expect(note).toContain("- [>] Deploy");
  expect(note).toContain("permission denied");
});

test("a handoff masks a secret wherever it quotes one, even where it cuts the text", async () => {
  const token = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
  const cutAt = (chars) => `${"x ".repeat((chars - 24) / 2)}${token} ${"y ".repeat(4000)}`;
  const texts = [token, cutAt(160), cutAt(200), cutAt(300), cutAt(3000)];
  for (const text of texts) {
    const ask = await sessionOf(
      [user(text), answer("Noted.")],
      user(text),
      [call("plan", "TodoWrite", { todos: [{ content: text, status: "pending" }] }), result("plan")],
      [call("a", "Bash", { command: text }), result("a", text, { is_error: true })],
      assistant({ type: "text", text }),
      call("b", "Bash", { command: text }),
      attachment("queued_command", { prompt: text }),
      interrupt,
    );
    const note = await ask("handoff", { loop: 1 });
    expect(note).not.toContain(token.slice(0, 12));
    expect(note).toContain("- 1 secret masked");
    expect((await ask("inspect", { loop: 1 })).loop.prompt).not.toContain("[masked]");
  }
});

test("parallel calls overlap in the timeline, and a turn starts when it had its input", async () => {
  const together = { id: "m1" };
  const ask = await sessionOf(
    user("go"),
    call("a", "Bash", {}, together),
    call("b", "Grep", {}, together),
    result("b"),
    result("a"),
    answer("ok"),
  );
  const { timeline, loop } = await ask("inspect", { loop: 0 });
  const seconds = (at) => (at - loop.startedAt) / 1000;
  expect(timeline.map(({ label, at, endedAt }) => [label, seconds(at), seconds(endedAt)])).toEqual([
    ["Turn 1", 0, 2],
    ["Bash", 1, 4],
    ["Grep", 2, 3],
    ["Turn 2", 4, 5],
  ]);
});

test("work in the background has its whole time in the timeline, and a bar that ends with the loop", async () => {
  const launched = (agentId) => ({ toolUseResult: { status: "async_launched", agentId } });
  const ask = await sessionOf(
    user("go"),
    [call("a", "Agent"), result("a", "Launched", {}, launched("ends"))],
    [call("b", "Agent"), result("b", "Launched", {}, launched("stays"))],
    answer("Started both."),
    user("<task-notification><task-id>ends</task-id><status>completed</status></task-notification>"),
    answer("One is done."),
  );
  const { timeline, loop } = await ask("inspect", { loop: 0 });
  const agents = timeline.filter(({ kind }) => kind === "sub-agent");
  expect(agents.map(({ endedAt }) => endedAt)).toEqual([loop.endedAt + 1000, undefined]);
  expect(agents.map((span) => barEndOf(span, loop.endedAt))).toEqual([loop.endedAt, loop.endedAt]);
});

test("the timeline tells calls of one tool apart", async () => {
  const ask = await sessionOf(
    user("go"),
    call("a", "Grep", { pattern: "roundTotal", path: "src" }),
    call("b", "mcp__tracker__get_issue", { limit: 1, id: "SHOP-7" }),
    call("c", "Task", { prompt: "Read everything", description: "Survey the cart" }),
    call("d", "Bash", { command: "git -C /code/app status" }),
  );
  const { timeline } = await ask("inspect", { loop: 0 });
  expect(timeline.flatMap(({ subject }) => subject ?? [])).toEqual([
    "Grep roundTotal",
    "get_issue SHOP-7",
    "Survey the cart",
    "git status",
  ]);
});

test("the token chart has a column a turn, and marks the compaction", async () => {
  const ask = await sessionOf(
    user("go"),
    [call("a", "Bash", {}, spent("m1", 9000)), result("a")],
    compaction("So far.", { trigger: "auto" }),
    assistant({ type: "text", text: "ok" }, { ...spent("m2", 300), stop_reason: "end_turn" }),
  );
  expect((await ask("inspect", { loop: 0 })).tokenColumns).toMatchObject([
    { tokens: { input: 9000, output: 7 }, compacted: true },
    { tokens: { input: 300 }, compacted: false },
  ]);
});

test("a loop of 50,000 items gives a small inspection that still accounts for all of it", async () => {
  const calls = Array.from({ length: 50_000 }, (_, n) =>
    call(`c${n}`, "Write", { file_path: `/${n}` }, spent(`m${n}`, 1)),
  );
  const inspection = await (await sessionOf(user("go"), calls, interrupt))("inspect", { loop: 0 });
  expect(JSON.stringify(inspection).length).toBeLessThan(30_000);
  expect(inspection.left.calls.total).toBe(50_000);
  expect(inspection.tokenColumns.reduce((sum, column) => sum + column.tokens.output, 0)).toBe(350_000);
  expect(inspection.timeline.at(-1)).toMatchObject({ label: "Write", item: 50_000 });
});

test("a failed loop and its retry lead to each other, and the retry inherits the task", async () => {
  const { ask } = await openService([
    scratchCopy(join(GOLDEN, "phi-core/continuation-rerun-branch/sessions")),
  ]);
  const [{ key, firstPrompt }] = (await ask("changes", { since: 0 })).sessions;
  expect((await ask("inspect", { key, loop: 0 })).related).toMatchObject([
    { relation: "retry", loop: { index: 1, status: "completed" } },
  ]);
  expect((await ask("inspect", { key, loop: 1 })).related[0]).toMatchObject({
    relation: "origin",
    loop: { index: 0 },
  });
  expect(await ask("handoff", { key, loop: 1 })).toContain(`(loop 2)\nUser:\n\`\`\`\n${firstPrompt}`);
});

test("a loop that does not exist is named", async () => {
  await expect((await sessionOf(user("go")))("inspect", { loop: 4 })).rejects.toThrow(
    "session.jsonl has no loop 5",
  );
});

test("loops that name each other or a missing loop as parent can each be inspected and handed off", async () => {
  const child = (number, parent) =>
    loopEvents("s", number, { start: { parent_loop_id: `s.main.${parent}`, continuation_kind: "Default" } });
  const path = eventsFile([child(1, 2), child(2, 1), child(3, 3), child(4, 9)].flat());
  const { ask } = await openService([path]);
  for (const loop of [0, 1, 2, 3]) {
    const { related } = await ask("inspect", { key: "phi-core:s", loop });
    expect(related.map((attempt) => attempt.loop.index)).not.toContain(loop);
    expect(await ask("handoff", { key: "phi-core:s", loop })).toContain(`\`\`\`\nTask ${loop + 1}`);
  }
});
