import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loopscope } from "../../support/cli.ts";
import { GOLDEN, scratchDir } from "../../support/scratch.ts";

const TOOL_USE = join(GOLDEN, "phi-core/tool-use");
const CRABTALK = join(GOLDEN, "crabtalk/v0.0.20/crab_user_2_fix-flaky-date-test.jsonl");
const MADE = "[main 1234abc] Fix";

function changesOf(golden: string, name: string, replacements: Record<string, string>) {
  const path = join(scratchDir(), name);
  const text = readFileSync(golden, "utf8");
  writeFileSync(
    path,
    Object.entries(replacements).reduce((all, pair) => all.replaceAll(...pair), text),
  );
  return loopscope(["changes", path, "--json"]).json();
}

test.each([
  ["events.jsonl", "events.jsonl"],
  ["session.json", join("sessions", readdirSync(join(TOOL_USE, "sessions"))[0])],
])("phi-core's commits are found in %s", (name, golden) => {
  const replacements = { "npm test -- cart": "git commit -m Fix", "PASS cart.test.ts (4 tests)": MADE };
  expect(changesOf(join(TOOL_USE, golden), name, replacements).commits).toMatchObject([{ sha: "1234abc" }]);
});

test("crabtalk's commits are found in its JSON result, and an edit that failed is no change", () => {
  const result = JSON.stringify({ stdout: `${MADE}\n`, stderr: "", exit_code: 0 });
  const changes = changesOf(CRABTALK, "crab_user_2.jsonl", {
    "npm test -- dates": "git commit -m Fix",
    [String.raw`"FAIL dates.test.ts\n  expected \"2026-03-01\", received \"2026-02-28\""`]:
      JSON.stringify(result),
    '"content":"ok"': '"content":"old_string not found"',
  });
  expect(changes).toMatchObject({ files: [], commits: [{ sha: "1234abc", subject: "Fix" }] });
});
