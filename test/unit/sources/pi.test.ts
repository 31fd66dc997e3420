import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  answer,
  assistant,
  busyLog,
  call,
  failure,
  header,
  log,
  message,
  result,
  steering,
  text,
  usage,
  user,
} from "../../support/logs/pi.ts";
import { openLines, openLogAt, PIXEL } from "../../support/logs/write-log.ts";
import { scratchDir } from "../../support/scratch.ts";

const open = (...entries) => openLines(log(...entries));
const greeting = [user("hi"), answer("hello", { id: "fork" })];
const inFirstFormat = (lines) =>
  lines.map((line) => ({
    ...line,
    version: undefined,
    parentId: undefined,
    id: line === header ? line.id : undefined,
  }));
const wordsOf = async ({ source, target }) =>
  (await source.context(target)).messages.map(
    ({ summary, content }) => summary ?? content[0].text ?? content,
  );

describe("loops", () => {
  test.for([
    ["an answer", [answer("ok")], "completed"],
    ["Esc", [assistant("aborted", [text("Once")])], "cancelled"],
    ["Esc written as an error", [failure("Request was aborted")], "cancelled"],
    ["a rate limit", [failure("429 slow down")], "rate-limit"],
    [
      "an overflow at Google",
      [failure("The input token count (1196265) exceeds the maximum")],
      "context-overflow",
    ],
    ["an overflow at xAI", [failure("This model's maximum prompt length is 131072")], "context-overflow"],
    ["an overflow at llama.cpp", [failure("exceeds the available context size")], "context-overflow"],
    ["an overflow at Groq", [failure("Please reduce the length of the messages")], "context-overflow"],
    ["an overflow", [failure("prompt is too long")], "context-overflow"],
    ["another error", [failure("500 oops")], "provider-error"],
    ["a retry that worked", [failure("500 oops"), answer("ok")], "completed"],
    ["the output limit", [assistant("length")], "limit"],
    ["a result", [call("c"), result("c")], "open"],
    ["steering", [call("c"), result("c"), steering("faster"), answer("ok")], "completed"],
  ])("ending with %s", async ([, entries, ending]) => {
    expect((await open(user("go"), entries)).endings).toEqual([ending]);
  });

  test("a prompt typed after a crash is no steering", async () => {
    expect((await open(user("go"), call("c"), result("c"), user("hello?"), answer("yes"))).endings).toEqual([
      "open",
      "completed",
    ]);
  });

  test("an extension's message opens one only if the model answers it", async () => {
    const note = (display) => ({ type: "custom_message", customType: "timer", content: "wake up", display });
    const shell = message("bashExecution", { command: "ls", output: "a.ts" });
    const { shown, loops } = await open(
      greeting,
      shell,
      note(true),
      answer("awake"),
      note(false),
      answer("still"),
      note(false),
      note(true),
    );
    expect(shown).toEqual([
      ["prompt: hi", "reply: hello", "notice: ls\n\na.ts"],
      ["prompt: wake up", "reply: awake"],
      ["notice: wake up", "reply: still", "notice: wake up"],
    ]);
    expect(loops[2]).toMatchObject({ prompt: "wake up", items: [{ label: "timer" }, {}, {}] });
  });

  test("a result says how its command ended", async () => {
    const { loops } = await open(
      user("go"),
      call("a"),
      result("a", "no\n\nCommand exited with code 3", true),
      call("b"),
      result("b", "Command aborted", true),
    );
    expect(loops[0].items.slice(1)).toMatchObject([
      { tool: { state: "error", exitCode: 3 } },
      { tool: { state: "cancelled" } },
    ]);
  });
});

describe("the tree", () => {
  test("an entry belongs to its parent's loop, and the last entry is on the current path", async () => {
    const { shown, loops } = await open(
      greeting,
      user("left", { id: "left" }),
      user("right", { id: "right", parentId: "fork" }),
      answer("R"),
      answer("L", { parentId: "left" }),
    );
    expect(shown.slice(1)).toEqual([
      ["prompt: left", "reply: L"],
      ["prompt: right", "reply: R"],
    ]);
    expect(loops.map((loop) => Boolean(loop.abandoned))).toEqual([false, false, true]);
    expect(loops[2].from).toEqual({ loop: 0, relation: "branch" });
  });

  test("a missing parent, a repeated id and a cycle cost the history nothing", async () => {
    const session = await open(
      user("hi", { id: "a", parentId: "b" }),
      answer("hello", { id: "b" }),
      answer("hello", { id: "b" }),
      user("next", { parentId: "lost" }),
    );
    expect(session.shown).toEqual([["prompt: hi", "reply: hello"], ["prompt: next"]]);
    // pi itself loads nothing from before the missing parent.
    expect(await wordsOf(session)).toEqual(["next"]);
  });

  test("a compaction on a dead branch is not where the context starts", async () => {
    expect(
      (await open(greeting, { type: "compaction", summary: "S" }, user("next", { parentId: "fork" })))
        .contextStart,
    ).toBeNull();
  });

  test("a fork names its origin by a path from any system", async () => {
    const fork = { ...header, parentSession: "C:\\pi\\2026-01-05T09-00-00-000Z_origin.jsonl" };
    expect((await openLines([fork])).header.forkedFromId).toBe("origin");
  });
});

test("titles, labels, images, costs and unknown entries", async () => {
  const { header: read, loops, otherTurns, unknownTypes, preamble } = await openLines(busyLog);
  expect(read).toMatchObject({ id: "pi-session", title: "Parser", project: "/code/app" });
  expect(preamble).toEqual([]);
  expect(loops[0].items[0].images).toEqual([{ mediaType: "image/png", base64: PIXEL }]);
  expect(loops[0].items[3].bookmark).toBe("good");
  expect(loops[0].turns[1]).toMatchObject({
    tokens: { input: 10, output: 4, cacheRead: 5 },
    contextTokens: 19,
    costUsd: 0.5,
  });
  expect(otherTurns).toMatchObject([{ tokens: { output: 2 }, costUsd: undefined }]);
  expect(unknownTypes).toEqual({ telepathy: 1 });
});

test("numbers in quotes are still numbers", async () => {
  const [, ...entries] = log(user("go"), assistant("stop", [], { usage: { output: "7" } }));
  const { loops, source, target } = await openLines([{ ...header, version: "3" }, ...entries]);
  expect(loops[0].turns[0].tokens.output).toBe(7);
  expect(JSON.parse((await source.editing.planRename(target, "New")).text).parentId).toBe("e1");
});

test("a failed call says nothing of the context's size", async () => {
  const { loops } = await open(user("go"), assistant("error", [], { usage: usage(0) }));
  expect(loops[0].turns[0].contextTokens).toBeUndefined();
});

describe("the context", () => {
  const entries = [...greeting, user("two", { id: "kept" }), answer("wrong", { id: "dropped" })];

  test("is the summary, what it keeps and what follows, with edits applied", async () => {
    const edits = [
      { type: "context_edit", targetId: "dropped", replacement: null },
      { type: "context_edit", targetId: "kept", replacement: { content: "2" } },
    ];
    const session = await open(
      entries,
      { type: "compaction", summary: "S", firstKeptEntryId: "kept" },
      edits,
      answer("right"),
    );
    expect(await wordsOf(session)).toEqual(["S", "2", "right"]);
  });

  test("is kept by index in the first format", async () => {
    const lines = inFirstFormat(log(entries, { type: "compaction", summary: "S", firstKeptEntryIndex: 3 }));
    expect(await wordsOf(await openLines(lines))).toEqual(["S", "two", "wrong"]);
  });
});

describe("edit plans", () => {
  test("a name hangs under the last entry, of whatever type, and an empty one clears it", async () => {
    const { source, target, path } = await open(greeting, { type: "custom", id: "last" });
    const { text: line } = await source.editing.planRename(target, "Two\nlines");
    expect(JSON.parse(line)).toMatchObject({
      id: expect.stringMatching(/^[\da-f]{8}$/),
      parentId: "last",
      name: "Two lines",
    });
    appendFileSync(path, line);
    appendFileSync(path, (await source.editing.planRename((await openLogAt(path)).target, null)).text);
    expect((await openLogAt(path)).header.title).toBeNull();
  });

  test("the first format gets a name without ids, and no compaction", async () => {
    const { source, target } = await openLines(inFirstFormat(log(greeting)));
    expect(Object.keys(JSON.parse((await source.editing.planRename(target, "New")).text))).toEqual([
      "type",
      "timestamp",
      "name",
    ]);
    expect(await source.editing.compactRefusal(target)).toMatch(/first format/);
  });

  test.for([
    [
      [...greeting, user("two"), answer("2")],
      ["S", "two", "2"],
    ],
    [greeting, ["S"]],
  ])("a compaction keeps the last prompt unless it is the only one (%#)", async ([entries, words]) => {
    const { source, target, path } = await open(entries);
    const plan = await source.editing.planCompact(target, "S");
    appendFileSync(path, plan.change.text);
    const after = await openLogAt(path);
    expect(await wordsOf(after)).toEqual(words);
    expect((await source.context(after.target)).messages).toEqual(plan.messagesAfter);
  });

  test.runIf(process.platform === "linux")(
    "a pi that runs in the project holds off a compaction",
    async () => {
      const cwd = scratchDir();
      const { source, target } = await openLines([{ ...header, cwd }, ...log(greeting).slice(1)]);
      expect(await source.editing.compactRefusal(target)).toBeNull();
      const running = spawn(
        process.execPath,
        ["-e", "process.title = 'pi'; console.log(); process.stdin.resume()"],
        { cwd },
      );
      onTestFinished(() => void running.kill());
      await once(running.stdout, "data");
      expect(await source.editing.compactRefusal(target)).toMatch(/pi is running/);
    },
  );
});

test("a skill's prompt shows as the command that was typed", async () => {
  const skill = '<skill name="prune" location="/skills/prune/SKILL.md">\nCut with care.\n</skill>';
  const { shown, loops } = await openLines(log(user(skill), answer("Which?"), user(`${skill}\n\nthe figs`)));
  expect([shown[0][0], loops[1].prompt]).toEqual(["prompt: /skill:prune", "/skill:prune the figs"]);
});

test("a summary of reasoning is shown without its empty comments", async () => {
  const thinking = "**Weighing it**\n\n<!-- -->\n\n**Deciding**\n\n<!-- -->";
  const { loops } = await openLines(log(user("Go"), assistant("stop", [{ type: "thinking", thinking }])));
  expect(loops[0].items[1].text).toBe("**Weighing it**\n\n**Deciding**");
});

test("a script's edits that worked and its commits are changes", async () => {
  const code = 'text(await tools.bash({ command: "git commit -am Prune" }));';
  const calls = [
    { name: "edit", status: "ok", arguments: { path: "a.ts" } },
    { name: "write", status: "error", arguments: { path: "b.ts" } },
    { name: "read", status: "ok", arguments: { path: "c.ts" } },
    { name: "write", status: "ok", argumentsBytes: 9000 },
  ];
  const content = [text("Script completed\n"), text('{"output":"[main d479ed6] Prune\\n","exit_code":0}')];
  const { loops } = await open(
    user("Prune"),
    assistant("toolUse", [{ type: "toolCall", id: "c1", name: "codemode", arguments: { code } }]),
    message("toolResult", { toolCallId: "c1", content, nestedCalls: { calls } }),
  );
  expect(loops[0].items[1]).toMatchObject({
    changed: ["a.ts"],
    commits: [{ sha: "d479ed6", subject: "Prune" }],
  });
});
