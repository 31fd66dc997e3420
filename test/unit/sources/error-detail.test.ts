import { expect, test } from "vitest";
import { errorDetail } from "../../../electron/sources/transcript/error-detail.ts";
import { errorKind } from "../../../electron/sources/transcript/error-kind.ts";

const ANSWER = JSON.stringify({ type: "error", error: { message: "The token has expired." } });

test.each([
  [`401 ${ANSWER}`, "401 The token has expired."],
  [`401 ${ANSWER} · Please log in`, "401 The token has expired. · Please log in"],
  [JSON.stringify({ error: { message: ANSWER } }), "The token has expired."],
  ['502 {"error":"No route"}', "502 No route"],
  ["No such {name} here", "No such {name} here"],
])("a provider's JSON gives way to its message: %s", (text, detail) => {
  expect(errorDetail(text)).toBe(detail);
});

test.each([
  ["403 Key limit exceeded (daily limit)", "rate-limit"],
  ["API error (429): No capacity available for model m on the server", "provider-error"],
  ["You have exhausted your capacity on this model.", "rate-limit"],
  ["You're out of extra usage · resets 5am", "rate-limit"],
  ["Too many tokens per day, please wait before trying again.", "rate-limit"],
  ["too many tokens: total number of tokens in the prompt cannot exceed 9000", "context-overflow"],
  ["Too many input tokens. Max input tokens: 9000", "context-overflow"],
  ["The prompt (length 9100) is longer than the maximum model length of 9000.", "context-overflow"],
  ["API Error[429]: slow", "rate-limit"],
  ["400 messages.429: a result is missing", "provider-error"],
  ["<400> InvalidParameter: Range of input length should be [1, 9000]", "context-overflow"],
])("%s is sorted as %s", (text, kind) => {
  expect(errorKind(text)).toBe(kind);
});

test.each([
  ["Input is 201,429 tokens, over the context window", 400, "context-overflow"],
  ["The maximum context length is passed, with 429 in the functions", undefined, "context-overflow"],
  ["No such tool at index 429", 400, "provider-error"],
  ["Gave up after 1,429 ms", undefined, "provider-error"],
  ["Request failed with status 429.", undefined, "rate-limit"],
])("429 is a status only where nothing says otherwise: %s", (text, status, kind) => {
  expect(errorKind(text, status)).toBe(kind);
});
