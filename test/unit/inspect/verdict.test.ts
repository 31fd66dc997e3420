import { expect, test } from "vitest";
import { causeOf } from "../../../electron/catalog/session/verdict.ts";
import { errorDetail } from "../../../electron/sources/transcript/error-detail.ts";

const prompt = { kind: "prompt" };
const tool = (state, facts = {}, label = "bash") => ({
  kind: "tool",
  label,
  at: 0,
  tool: { state, ...facts },
});
const verdict = (ending, items = [prompt], turns = []) => causeOf({ ending, items, turns });
const cancelled = { kind: "cancelled" };
const failure = (detail) => verdict({ kind: "provider-error", detail }).message;

test("a cancelled call is given its time, unless there was none to speak of", () => {
  expect(verdict(cancelled, [tool("cancelled", { endedAt: 94_000 })]).message).toBe(
    "Cancelled while `bash` had run for 94 s",
  );
  expect(verdict(cancelled, [tool("cancelled", { endedAt: 20 })]).message).toBe(
    "Cancelled while `bash` was running",
  );
});

test("an edit that stayed open is not said to have run", () => {
  const edit = tool("cancelled", { endedAt: 125_000, writes: ["a.ts"] }, "Edit");
  expect(verdict(cancelled, [edit]).message).toBe("Cancelled 2 m 5 s after `Edit` was called");
});

test("of parallel calls the open one is the evidence, but not one of an earlier turn", () => {
  const items = [prompt, tool("cancelled"), tool("error")];
  expect(verdict(null, items, [{ item: 1 }]).item).toBe(1);
  expect(verdict(null, items, [{ item: 1 }, { item: 2 }])).toMatchObject({
    item: 2,
    message: "The log ends after `bash` failed",
  });
});

test("only a status code is taken for one", () => {
  expect(failure("API Error: 529 try later")).toBe("The provider was overloaded (529)");
  expect(failure("the image is 529 pixels too wide")).toBe(
    "The model call failed: the image is 529 pixels too wide",
  );
});

test("a long error is cut at the end of a sentence", () => {
  expect(failure(`API Error: It broke. ${"And so on ".repeat(40)}`)).toBe("The model call failed: It broke");
});

test.for([
  [8, "or try again at 6:04 AM.", "; try again at 6:04 AM"],
  [8, "or try again at Jul 28th, 2026 5:00 PM.", "; try again at Jul 28th, 2026 5:00 PM"],
  [30, "now. Please retry in 23.5s.", "; retry in 23.5s"],
  [30, "since it resets 3pm (Europe/Berlin)", "; resets 3pm (Europe/Berlin)"],
  [8, "You will regain access on 2026-08-01 at 00:00 UTC.", "; regain access on 2026-08-01 at 00:00 UTC"],
  [8, "or try again later.", ""],
])("a long error keeps its time to try again: %i, %s", ([offers, end, kept]) => {
  const detail = errorDetail(`That is the limit. Pay${", and pay some more".repeat(offers)} ${end}`);
  expect(verdict({ kind: "rate-limit", detail }).message).toBe(
    `A rate or usage limit was reached: That is the limit${kept}`,
  );
});

test("a time to try again that fits is not said twice", () => {
  const error = "Busy. Try again in 20s.";
  expect(failure(errorDetail(error))).toBe(`The model call failed: ${error}`);
});

test("a long chain of errors keeps its cause, unless that was cut off before", () => {
  const layers = `could not answer: ${"the relay gave up ".repeat(9)}`;
  expect(failure(`${layers}: upstream said 402: No credit`)).toBe(
    "The model call failed: …upstream said 402: No credit",
  );
  expect(failure(`${layers}: upstream sa…`)).toMatch(/^The model call failed: could not answer: the relay/);
});

test("a tool's name cannot close its own backticks", () => {
  expect(verdict(null, [tool("pending", {}, "a` <b> `")]).message).toBe(
    "The log ends while `a' <b> '` was running",
  );
});
