import { expect, test } from "vitest";
import { MAX_QUERY_CHARS } from "../../../shared/limits.ts";
import { scratchDir } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

test.each([
  ["rename", { key: "a" }, "The title is missing."],
  ["rename", { key: "a", title: 3 }, "The title is not of the type string."],
  ["rename", null, "The input is not of the type object."],
  ["sessionChanges", { key: "a", loop: -1 }, "The loop has to be at least 0."],
  [
    "search",
    { query: "x".repeat(MAX_QUERY_CHARS + 1) },
    `The query may have at most ${MAX_QUERY_CHARS} characters.`,
  ],
  ["blameFile", { path: "a", found: { paths: Array(5).fill("a") } }, "The paths may have at most 4 entries."],
  ["blameCommit", { sha: "main" }, "The sha is not valid."],
])("input that the contract refuses gets one plain sentence (%#)", async (method, input, message) => {
  const { ask } = await openService([scratchDir()]);
  await expect(ask(method, input)).rejects.toMatchObject({ problem: { code: "invalid-input", message } });
});
