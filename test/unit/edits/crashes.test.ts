import { expect, test } from "vitest";
import { crashAt, SCENARIOS, stepsOf } from "../../soak/edit-crashes.ts";

const scenarioOf = (edit: string, undoes: boolean) =>
  SCENARIOS.find((one) => one.sample === "crabtalk" && one.edit === edit && one.undoes === undoes)!;

// The steps between storing an intent and storing its outcome. `npm run soak:edits` takes them all.
test.runIf(process.platform !== "win32").each([
  ["rename", false, "renameSync", [1, 2, 3]],
  ["rename", true, "renameSync", [1, 2, 3]],
  ["compact", false, "half a write", [1, 2]],
  ["compact", true, "fsyncSync", [1, 3]],
])("a kill during %s (undoing: %s) at %s %j loses nothing", async (edit, undoes, call, occurrences) => {
  const scenario = scenarioOf(edit, undoes);
  const steps = (await stepsOf(scenario)).flatMap((name, step) => (name === call ? step : []));
  expect(steps.length).toBeGreaterThan(Math.max(...occurrences));
  for (const occurrence of occurrences) await crashAt(scenario, steps[occurrence]);
});
