import { expect, test } from "vitest";
import { asPhrase, completionsFor } from "../../../renderer/search/completions.ts";
import { parseQuery } from "../../../shared/search/query.ts";

const complete = (text: string) => completionsFor(text, () => ["my shop", "blog"]).map((one) => one.text);

test("the start of a filter's name, then of its value, is completed in place", () => {
  expect(complete("timeout sta")).toEqual(["timeout status:"]);
  expect(complete("timeout Status:FAI")).toEqual(["timeout status:failed "]);
});

test("a finished filter and a plain word get no completion", () => {
  for (const text of ["status:failed", "status:failed ", "timeout", "s", "http://x"]) {
    expect(complete(text)).toEqual([]);
  }
});

test("a value with a space is quoted so that it parses back", () => {
  expect(complete("project:sh").map((text) => parseQuery(text).filters.project)).toEqual([["my shop"]]);
});

test("a cause is completed like a status", () => {
  expect(complete("status:canc")).toEqual(["status:cancelled "]);
  expect(complete("status:")).toContain("status:input-rejected ");
});

test.each([
  ["race condition", '"race condition"'],
  ["after:7d race condition tool:bash ", 'after:7d "race condition" tool:bash '],
  ["costs $& more", '"costs $& more"'],
  ["race after:7d", undefined],
  ["race after:7d condition", undefined],
  ['"race condition" fixed', undefined],
])("%j as a phrase is %j", (text, phrase) => {
  expect(asPhrase(text)?.text).toBe(phrase);
});
