import { calcPrice } from "@pydantic/genai-prices";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { listPriceOf } from "../../../electron/catalog/usage/list-price.ts";

const MILLION = { input: 1e5, output: 1e5, cacheRead: 0, cacheWrite: 0 };
const AT = Date.UTC(2026, 9, 1);

test("a call costs what the table's own calculation says, across tiers, dates and hours", async () => {
  const count = fc.nat(150_000);
  const models = [
    "claude-opus-4-6",
    "claude-sonnet-4-5-20250929",
    "gpt-5.4",
    "gemini-2.5-pro",
    "deepseek-chat",
    "kimi-k2",
  ];
  await fc.assert(
    fc.property(
      fc.constantFrom(...models),
      fc.integer({ min: Date.UTC(2026, 1), max: Date.UTC(2026, 4) }),
      fc.record({ input: count, output: count, cacheRead: count, cacheWrite: count }),
      count,
      (model, at, tokens, hour) => {
        const usage = {
          input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
          output_tokens: tokens.output,
          cache_read_tokens: tokens.cacheRead,
          cache_write_tokens: tokens.cacheWrite,
          cache_write_1h_tokens: Math.min(hour, tokens.cacheWrite),
        };
        const expected = calcPrice(usage, model, { timestamp: new Date(at) })!.total_price;
        expect(listPriceOf(model, at, tokens, hour)).toBeCloseTo(expected, 9);
      },
    ),
    { seed: 14, numRuns: 400 },
  );
});

test.each([
  ["claude-opus-4-6", 1],
  ["claude-opus-4-6-fast", 6],
  ["anthropic/claude-sonnet-4.5", 0.6],
])("an hour-long cache write costs %s twice its input", (model, usd) => {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 1e5 };
  expect(listPriceOf(model, AT, tokens, 1e5)).toBeCloseTo(usd, 6);
});

test.each([
  ["anthropic/claude-sonnet-4.5", 1.8],
  ["Claude-Sonnet-4-5@20250929", 1.8],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 1.98],
  ["claude-opus-4-6-fast", 18],
  ["claude-haiku-4-5-fast", undefined],
  ["gpt-5.4-fast", 3.5],
  ["gpt-5.5-fast", 8.75],
  ["gpt-5-mini-fast", 0.405],
  ["deepseek/deepseek-chat:free", undefined],
  ["sonnet", undefined],
  ["constructor", undefined],
])("%s is priced at %s", (model, usd) => {
  expect(listPriceOf(model, AT, MILLION)).toEqual(usd && expect.closeTo(usd, 6));
});
