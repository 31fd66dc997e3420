import { describe, expect, test } from "vitest";
import { findingsOf } from "../../../electron/catalog/session/findings.ts";

const MINUTE = 60_000;
const inline = { body: (content) => content };
const item = (kind, at?) => ({ kind, at, content: { text: "" } });
const call = (command, state = "ok", output = "same", facts = {}) => ({
  kind: "tool",
  label: "bash",
  content: { text: "", input: { command } },
  result: { text: output },
  tool: { state, ...facts },
});
const found = (rule, items, facts = {}) =>
  findingsOf({ items, turns: [], ...facts }, inline).find((finding) => finding.rule === rule);

describe("the same call repeated", () => {
  const repeated = (...items) => found("repeated-call", items);

  test("fires on the third time, also with other calls between", () => {
    expect(repeated(call("ls"), call("make"), call("ls"), call("make"), call("make", "pending"))).toEqual({
      rule: "repeated-call",
      item: 1,
      message: "`bash` was called 3 times with the same input, to no new effect",
    });
  });
  test("not for two", () => expect(repeated(call("make"), call("make"))).toBeUndefined());
  test("not for different inputs", () => expect(repeated(call("a"), call("b"), call("c"))).toBeUndefined());
  test("not for polling that sees progress", () => {
    expect(repeated(...["10%", "50%", "90%"].map((output) => call("status", "ok", output)))).toBeUndefined();
  });
  test("not for a test run again after each edit", () => {
    const edit = (path) => call(path, "ok", "", { writes: [path] });
    const run = call("test", "error");
    expect(repeated(run, edit("a"), run, edit("b"), run)).toBeUndefined();
  });
});

describe("a run of tool errors", () => {
  const errors = (...states) =>
    found(
      "tool-errors",
      states.map((state, index) => call(`${index}`, state)),
    );

  test("fires for three in a row, and points at the first", () => {
    expect(errors("ok", "error", "error", "error", "error")).toMatchObject({
      item: 1,
      message: "4 tool calls failed in a row",
    });
  });
  test("not when a call works in between", () =>
    expect(errors("error", "error", "ok", "error")).toBeUndefined());
  test("not for calls that one failure took with it", () => {
    const skipped = ["a", "b"].map((name) => call(name, "error", "", { skipped: true }));
    expect(found("tool-errors", [call("make", "error"), ...skipped])).toBeUndefined();
  });
  test("not for cancelled calls", () => expect(errors("error", "cancelled", "cancelled")).toBeUndefined());
});

describe("a context near its limit", () => {
  const near = (sizes, contextWindowTokens, items = []) =>
    found("context-near-limit", items, {
      contextWindowTokens,
      turns: sizes.map((contextTokens, item) => ({ item, contextTokens })),
    });

  test("fires from 85% of the window", () => {
    expect(near([1000, 170_000], 200_000).message).toBe("The context was 85% full (170k of 200k tokens)");
  });
  test("not below it", () => expect(near([169_000], 200_000)).toBeUndefined());
  test("not when the log states no window", () => expect(near([999_000], undefined)).toBeUndefined());
  test("not once the context has shrunk or been compacted", () => {
    expect(near([190_000, 20_000], 200_000)).toBeUndefined();
    expect(near([190_000], 200_000, [item("reply"), item("compaction")])).toBeUndefined();
  });
});

describe("a long silence", () => {
  const silence = (...items) => found("long-silence", items);

  test("fires from five minutes", () => {
    expect(silence(item("prompt", 0), item("reply", 5 * MINUTE))).toMatchObject({
      item: 1,
      message: "Nothing was logged for 5 m, with no tool running",
    });
  });
  test("not below that", () => expect(silence(item("prompt", 0), item("reply", 4 * MINUTE))).toBeUndefined());
  test("not while a tool ran, or may have", () => {
    for (const endedAt of [19 * MINUTE, undefined])
      expect(
        silence({ ...call("build", "ok", "", { endedAt }), at: 0 }, item("reply", 20 * MINUTE)),
      ).toBeUndefined();
  });
  test("not when the person was the one to break it", () => {
    expect(
      silence(item("reply", 0), item("prompt", 20 * MINUTE), item("notice", 40 * MINUTE)),
    ).toBeUndefined();
  });
});
