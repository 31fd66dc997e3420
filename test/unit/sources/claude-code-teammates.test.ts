import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, call, log, result, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

type Teammate = { task: string; meta?: object; laterTurns?: number };

const fromLead = (words: string) =>
  user(`<teammate-message teammate_id="team-lead" summary="Fruit">\n${words}\n</teammate-message>`);

/** For each of the lead's calls, the ids of the logs that it is linked to. */
async function linksOf(spawns: object[], teammates: Record<string, Teammate>) {
  const dir = scratchDir();
  const calls = spawns.flatMap((spawn, index) => [
    call(`t${index}`, "Agent", spawn),
    result(`t${index}`, "Spawned.", {}, { toolUseResult: { status: "teammate_spawned", ...spawn } }),
  ]);
  writeLog(join(dir, "lead.jsonl"), ...log(user("Harvest"), calls, answer("Done")));
  for (const [id, { task, meta, laterTurns = 0 }] of Object.entries(teammates)) {
    const later = Array.from({ length: laterTurns }, () => [fromLead("More"), answer("Picked")]);
    const lines = log(fromLead(task), answer("Picked"), ...later);
    const start = join(dir, `lead/subagents/agent-${id}`);
    writeLog(`${start}.jsonl`, ...lines.map((line) => ({ ...line, isSidechain: true })));
    if (meta) writeLog(`${start}.meta.json`, meta);
  }
  const { ask } = await openService([dir]);
  return Promise.all(
    spawns.map(async (_, index) => {
      const address = { loop: 0, item: index + 1 };
      const { childKey = [], moreChildKeys = [] } = await ask("wholeItem", {
        key: "claude-code:lead",
        address,
      });
      return [childKey, ...moreChildKeys].flat().map((key) => key.replace("claude-code:agent-", ""));
    }),
  );
}

const pick = (name: string, prompt = "Pick figs\n") => ({ name, prompt });
const picker = (agentType: string, laterTurns = 0) => ({
  task: "Pick figs",
  meta: { agentType },
  laterTurns,
});

test("a teammate without a meta file is known by its task", async () => {
  const teammates = { a: { task: "Pick pears" }, b: { task: "Pick figs" } };
  expect(await linksOf([pick("east"), pick("west", "Pick pears")], teammates)).toEqual([["b"], ["a"]]);
});

test("teammates that share a task are known by their names", async () => {
  const teammates = { a: picker("west"), b: picker("east") };
  expect(await linksOf([pick("east"), pick("west")], teammates)).toEqual([["b"], ["a"]]);
});

test("a teammate that starts a file at each turn is linked to them all, in order", async () => {
  const teammates = { a: picker("east", 2), b: picker("east"), c: picker("east", 1) };
  expect(await linksOf([pick("east")], teammates)).toEqual([["b", "c", "a"]]);
});

test.for([
  ["have no meta files", [pick("east"), pick("west")], { task: "Pick figs" }],
  ["share a name too", [pick("east"), pick("east")], picker("east")],
] as const)("teammates that share a task and %s are not guessed at", async ([, spawns, teammate]) => {
  expect(await linksOf([...spawns], { a: teammate, b: teammate })).toEqual([[], []]);
});

test("a call that has its teammate's id goes by that alone", async () => {
  const teammates = { a: picker("east"), b: picker("east") };
  expect(await linksOf([{ ...pick("east"), agentId: "b" }], teammates)).toEqual([["b"]]);
});
