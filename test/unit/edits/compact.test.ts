import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimateTokens } from "../../../electron/account/estimate-tokens.ts";
import { age, editingPlace, type Sample } from "../../support/editing.ts";
import * as claude from "../../support/logs/claude-code.ts";
import * as pi from "../../support/logs/pi.ts";
import { jsonLines } from "../../support/scratch.ts";

function append(path: string, ...lines: object[]) {
  appendFileSync(path, jsonLines(...lines));
  age(path);
}

test.each(["crabtalk", "crabtalk 0.0.20", "phi-core", "claude-code", "pi"] as const)(
  "compacting %s gives the measured context, deletes nothing, and is undone after a restart",
  async (sample) => {
    const place = editingPlace(sample);
    await using first = await place.launch();
    const { key } = first;
    const { loopCount } = first.summary();
    const before = await first.context();
    const sizes = await first.handlers.measureCompact({ key, summary: "In short." });
    expect(await first.compact("In short.")).toMatchObject({ kind: "written", key });
    const after = await first.context();
    expect(after).toContain("In short.");
    const [messagesBefore, messagesAfter] = [before, after].map((json) => estimateTokens(JSON.parse(json)));
    // Only this sample has the model's counts.
    expect(sizes).toEqual(
      sample === "phi-core"
        ? { beforeTokens: 929, afterTokens: 423 + messagesAfter }
        : { beforeTokens: messagesBefore, afterTokens: messagesAfter },
    );
    const again = await first.handlers.measureCompact({ key, summary: "In short." });
    expect(again.beforeTokens).toBe(sizes.afterTokens);
    expect(first.summary()).toMatchObject({ loopCount, undoable: "compact" });
    expect((await first.state()).notices).toEqual([]);

    await using app = await place.launch();
    await app.compact("Shorter.");
    await app.undo();
    expect(await app.context()).toBe(after);
    await app.undo();
    expect(place.files()).toEqual(place.original);
  },
);

const counted = (id, sent, usage = {}) =>
  claude.assistant(claude.text("Done."), {
    id,
    stop_reason: "end_turn",
    usage: { input_tokens: 10, cache_read_input_tokens: sent - 10, output_tokens: 50, ...usage },
  });

async function sizesOf(sample: Sample, lines: object[]) {
  const place = editingPlace(sample);
  writeFileSync(place.path, jsonLines(...lines));
  age(place.path);
  await using app = await place.launch();
  return await app.handlers.measureCompact({ key: app.key, summary: "In short." });
}

test("the sizes start from the model's count, and keep the instructions and tools that a summary leaves", async () => {
  const place = editingPlace("claude-code");
  const lines = [
    claude.user("Fix ".repeat(1000)),
    counted("a", 21_000),
    claude.user("More"),
    counted("b", 90_000),
  ];
  writeFileSync(place.path, jsonLines(...claude.log(...lines)));
  age(place.path);
  await using app = await place.launch();
  const measure = () => app.handlers.measureCompact({ key: app.key, summary: "In short." });
  const sizes = await measure();
  await app.compact("In short.");
  const afterTokens = 20_000 + estimateTokens(JSON.parse(await app.context()));
  expect(sizes).toEqual({ beforeTokens: 90_050, afterTokens });
  expect(await measure()).toEqual({ beforeTokens: afterTokens, afterTokens });
});

const tokensOfText = (count: number) => "abc ".repeat(count);
const step = { type: "message", input_tokens: 20_001 };

test.each([
  [
    "a prompt that was too long",
    [
      claude.user("Go"),
      counted("a", 20_001),
      claude.user(tokensOfText(5000)),
      claude.apiError("Prompt is too long"),
    ],
    25_051,
  ],
  [
    "a result that came after the last call",
    [
      claude.user("Go"),
      claude.call("t", "Bash", {}, { usage: { input_tokens: 20_001, output_tokens: 50 } }),
      claude.result("t", tokensOfText(5000)),
    ],
    25_051,
  ],
  [
    "a log that lacks its beginning",
    [
      claude.user("Go"),
      counted("a", 110_000),
      claude.compaction(tokensOfText(1000)),
      claude.user("More"),
      counted("b", 21_001),
    ],
    21_051,
  ],
  [
    "a first prompt that was withdrawn",
    [claude.user(tokensOfText(5000)), claude.user("Go", { parentUuid: null }), counted("a", 20_001)],
    20_051,
  ],
  [
    "a first reply in two steps",
    [claude.user("Go"), counted("a", 40_002, { iterations: [step, step] })],
    20_051,
  ],
  [
    "a rewind",
    [
      claude.user("Go"),
      counted("a", 20_001),
      claude.user("More"),
      counted("b", 90_000),
      claude.user("Else", { parentUuid: "u1" }),
    ],
    20_052,
  ],
])("the sizes hold with %s", async (_, lines, beforeTokens) => {
  const { afterTokens: summaryTokens } = await sizesOf("claude-code", claude.log(claude.user("Go")));
  expect(await sizesOf("claude-code", claude.log(...lines))).toEqual({
    beforeTokens,
    afterTokens: 20_000 + summaryTokens,
  });
});

test("what pi loads only to show it has no size", async () => {
  const log = (hidden: string) =>
    pi.log(
      pi.user("Plan it"),
      pi.answer("Planned."),
      pi.user("Do it"),
      pi.call("t"),
      pi.message("toolResult", { toolCallId: "t", content: [pi.text("done")], details: { diff: hidden } }),
      pi.answer("Done."),
      pi.message("bashExecution", { command: "ls", output: hidden, excludeFromContext: true }),
    );
  expect(await sizesOf("pi", log(tokensOfText(5000)))).toEqual(await sizesOf("pi", log("")));
});

test("a marker has the shape of its file", async () => {
  const markers = [];
  for (const sample of ["crabtalk", "crabtalk 0.0.20"] as const) {
    const place = editingPlace(sample);
    await using app = await place.launch();
    await app.compact("Done. More to do.");
    markers.push(JSON.parse(place.files()[place.name].split("\n").at(-2)!));
  }
  expect(markers).toEqual([
    { compact: "Done. More to do." },
    { compact: "Done. More to do.", title: "Done.", archived_at: expect.stringMatching(/\+00:00$/) },
  ]);
});

test("a folder and a session under a daemon are refused, each with its reason", async () => {
  await using folder = await editingPlace("crabtalk folder").launch();
  expect((await folder.state()).compactRefusal).toContain("memory store");
  await expect(folder.compact()).rejects.toThrow("memory store");

  const place = editingPlace();
  await using _daemon = await place.startDaemon();
  await using app = await place.launch();
  expect((await app.state()).compactRefusal).toContain("daemon");
  await expect(app.compact()).rejects.toThrow("daemon");
  expect(place.files()).toEqual(place.original);
});

test("a compaction that the agent has built on stands, and does not block the edit before it", async () => {
  const place = editingPlace();
  await using app = await place.launch();
  const { path } = await app.rename("Mine");
  await app.compact();
  append(path, { role: "user", content: "Go on" });
  const grown = place.files();
  await expect(app.undo()).rejects.toThrow("stands");
  expect(place.files()).toEqual(grown);
  await app.undo();
  expect(app.summary().title).toBe("Shrink the image");
  expect(await app.context()).toMatch(/story so far.*Go on/);
});

test("a draft that the session has outgrown is refreshed, and nothing is written", async () => {
  const place = editingPlace();
  await using app = await place.launch();
  const { key } = app;
  const { summary, basis } = await app.handlers.draftCompact({ key, useSummariser: false });
  append(place.path, { role: "user", content: "Now the cache" });
  const outcome = await app.handlers.compact({ key, summary, basis });
  expect(outcome).toMatchObject({
    kind: "stale",
    draft: { summary: expect.stringContaining("Now the cache") },
  });
  expect(place.files()[place.name]).not.toContain('"compact"');
});

test("the draft has the earlier summary, requests, outcomes, files and what is unfinished", async () => {
  const place = editingPlace();
  const called = (id: string, name: string, input: object) => [
    { role: "assistant", tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: id, content: "ok" },
  ];
  append(
    place.path,
    { compact: "The image is smaller." },
    { role: "user", content: "Add a cache" },
    ...called("a", "write", { path: "cache.ts", content: "" }),
    { role: "assistant", content: "Chose an LRU." },
    { role: "user", content: "Test it" },
    ...called("b", "todo_write", {
      todos: [{ content: "Hits", status: "completed" }, { content: "Misses" }],
    }),
  );
  await using app = await place.launch();
  const { summary } = await app.handlers.draftCompact({ key: app.key, useSummariser: false });
  expect(summary.split("\n\n")).toEqual([
    "## Earlier summary\n> The image is smaller.",
    expect.stringMatching(/^## Requests and outcomes\nLoop \d\n- User: Add a cache\n- Agent: Chose an LRU.$/),
    "## Files changed\n- cache.ts",
    "## The open plan\n- [x] Hits\n- [ ] Misses",
    expect.stringMatching(/^## The last exchange.*\nUser:\n```\nTest it\n```\n- Not finished: /),
  ]);
});

test("a compaction that the agent went on without is reported", async () => {
  const place = editingPlace("pi");
  await using app = await place.launch();
  await app.compact();
  append(place.path, pi.user("Still open", { id: "late", parentId: "e3" }));
  expect((await app.state()).notices).toEqual([expect.stringContaining("without your compaction")]);
});

async function draftWith(script: string, words = "") {
  const place = editingPlace();
  const canary = join(place.home, "canary");
  append(place.path, { role: "user", content: `$(touch ${canary}); "quoted"` });
  writeFileSync(join(place.home, "my summariser.cjs"), script);
  await using app = await place.launch();
  await app.handlers.changeSettings({
    summariser: `"${process.execPath}" '${place.home}/my summariser.cjs' ${words}`,
  });
  const { summary } = await app.handlers.draftCompact({ key: app.key, useSummariser: true });
  expect(existsSync(canary)).toBe(false);
  expect(readFileSync(place.path, "utf8")).not.toContain('"compact"');
  return summary;
}

test("the summariser gets the conversation on its input, and no shell reads its words", async () => {
  const script =
    "console.log(JSON.stringify([process.argv.slice(2), require('fs').readFileSync(0, 'utf8')]))";
  const [words, input] = JSON.parse(await draftWith(script, `$HOME --say="two words" | cat`));
  expect(words).toEqual(["$HOME", "--say=two words", "|", "cat"]);
  expect(input).toMatch(
    /^User: Why is the Docker image 2 GB\?\n\nAgent: .*\n\nUser: \$\(touch .*"quoted"\n$/,
  );
});

test.each([
  ["console.error('No key'); process.exit(3)", "failed (3): No key"],
  ["", "printed nothing"],
  ["console.log('x'.repeat(2e6))", "printed more"],
])("a summariser that runs %j is reported", async (script, cause) => {
  await expect(draftWith(script)).rejects.toThrow(cause);
});

test("a draft is cancelled by its own id, or when its caller leaves", async () => {
  await using app = await editingPlace().launch();
  await app.handlers.changeSettings({ summariser: `"${process.execPath}" -e "setTimeout(() => {}, 30000)"` });
  const ended: string[] = [];
  const [first, second] = ["a", "b"].map(async (draftId, clientId) => {
    const answer = await app.call("draftCompact", { key: app.key, useSummariser: true, draftId }, clientId);
    ended.push(draftId);
    return JSON.stringify(answer);
  });
  await app.call("cancelDraft", { draftId: "b" }, 1);
  expect(await second).toContain("cancelled");
  expect(ended).toEqual(["b"]);
  app.leave(0);
  expect(await first).toContain("cancelled");
});

test.each([
  ["u1", ["Keep"]],
  [null, []],
])("a rewind to %s that no prompt follows leaves the context and the draft", async (leafUuid, kept) => {
  const place = editingPlace("claude-code");
  const turns = ["Keep", "Regret"].flatMap((word) => [claude.user(word), claude.answer("Done.")]);
  const rewind = { type: "last-prompt", leafUuid, explicit: true, rewound: true };
  writeFileSync(place.path, jsonLines(...claude.log(...turns, rewind)));
  age(place.path);
  await using app = await place.launch();
  const { summary } = await app.handlers.draftCompact({ key: app.key, useSummariser: false });
  for (const text of [await app.context(), summary]) expect(text.match(/Keep|Regret/g) ?? []).toEqual(kept);
  await app.compact("In short.");
  expect(await app.context()).toContain("In short.");
  await app.undo();
  expect(await app.context()).not.toContain("Regret");
});
