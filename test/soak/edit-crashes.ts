import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { contentsOf, editingPlace, type Sample } from "../support/editing.ts";

type Edit = "rename" | "compact";
type Scenario = { sample: Sample; edit: Edit; undoes: boolean };

const PRELOAD = pathToFileURL(join(import.meta.dirname, "kill-at-step.ts")).href;
const TITLE = "After the crash";
const SUMMARY = "What happened before the crash.";
const EDITS: [Sample, Edit][] = [
  ["crabtalk", "rename"],
  ["crabtalk", "compact"],
  ["crabtalk folder", "rename"],
  ["phi-core", "rename"],
  ["phi-core", "compact"],
  ["claude-code", "rename"],
  ["claude-code", "compact"],
  ["pi", "compact"],
];
export const SCENARIOS: Scenario[] = EDITS.flatMap(([sample, edit]) =>
  [false, true].map((undoes) => ({ sample, edit, undoes })),
);

const knownSteps = new Map<Scenario, string[]>();

/** Starts from a starred session, so that the user's other data is at stake too. */
async function runCommand({ sample, edit, undoes }: Scenario, killAt?: number) {
  const place = editingPlace(sample);
  let key;
  {
    await using app = await place.launch();
    key = app.key;
    await app.star();
    if (undoes) await (edit === "rename" ? app.rename(TITLE) : app.compact(SUMMARY));
  }
  const words = undoes
    ? ["undo", key]
    : edit === "rename"
      ? [edit, key, TITLE]
      : [edit, key, "--summary", SUMMARY];
  const prefix = [process.execPath, "--import", PRELOAD];
  return { place, ...(await place.run(words, { prefix, env: { KILL_AT_STEP: String(killAt) } })) };
}

export async function stepsOf(scenario: Scenario) {
  if (!knownSteps.has(scenario)) {
    const { status, stderr, place } = await runCommand(scenario);
    assert.equal(status, 0, stderr);
    knownSteps.set(scenario, JSON.parse(stderr.split("\n").at(-1)!));
    rmSync(place.home, { recursive: true });
  }
  return knownSteps.get(scenario)!;
}

export async function crashAt(scenario: Scenario, step: number) {
  const stepName = (await stepsOf(scenario))[step];
  const { place, signal } = await runCommand(scenario, step);
  try {
    assert.equal(signal, "SIGKILL");
    const left = Object.entries(place.files()).filter(([name]) => !name.endsWith(".tmp"));
    assert.equal(left.length, Object.keys(place.original).length, "each file is there once");
    // The system can end an append between two pages. Only the next launch can mend that.
    if (stepName !== "half a write") for (const [name, text] of left) assertWhole(name, text);
    await assertRecovers(place, scenario.edit);
  } catch (cause) {
    throw new Error(`Killed at step ${step} (${stepName}) of ${JSON.stringify(scenario)}, in ${place.home}`, {
      cause,
    });
  }
  rmSync(place.home, { recursive: true });
}

function assertWhole(name: string, text: string) {
  for (const json of name.endsWith(".jsonl") ? text.trimEnd().split("\n") : [text]) JSON.parse(json);
}

async function assertRecovers(place: ReturnType<typeof editingPlace>, edit: Edit) {
  await using app = await place.launch();
  assert.deepEqual(
    app.catalog.summaries().map(({ starred, faultCount, keptCopy }) => [starred, faultCount, keptCopy]),
    [[true, 0, undefined]],
  );
  const everything = readdirSync(place.home, { recursive: true, encoding: "utf8" });
  assert.deepEqual(
    everything.filter((name) => name.endsWith(".tmp")),
    [],
  );

  const { title, undoable, path } = app.summary();
  const isEdited = edit === "rename" ? title === TITLE : (await app.context()).includes(SUMMARY);
  assert.equal(undoable, isEdited ? edit : undefined, "an edit can be undone exactly when it was made");
  if (/crab.*\.jsonl$/.test(path))
    assert.equal(path.includes("after-the-crash"), isEdited && edit === "rename");
  const kept = Object.values(contentsOf(join(place.host.dataDir, "kept")));
  assert.deepEqual(kept, Object.values(place.files()), "the star's copy has caught up");
  if (isEdited) await app.undo();
  assert.deepEqual(place.files(), place.original);
}

/** Every step of every scenario comes once, in a seeded order, before any comes again. */
export async function soak(runs: number, seed: number) {
  const all: [Scenario, number][] = [];
  for (const scenario of SCENARIOS)
    for (const step of (await stepsOf(scenario)).keys()) all.push([scenario, step]);
  const rounds = await fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), {
    seed,
    numRuns: Math.ceil(runs / all.length),
  });
  for (const [scenario, step] of rounds.flat().slice(0, runs)) await crashAt(scenario, step);
  return all.length;
}

if (import.meta.main) {
  const [runs = 1000, seed = 1] = process.argv.slice(2).map(Number);
  const stepCount = await soak(runs, seed);
  console.log(`${runs} kills among ${stepCount} steps, seed ${seed}: nothing was lost.`);
}
