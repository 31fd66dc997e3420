import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { answer, log, user } from "../../support/logs/claude-code.ts";
import { jsonLines, scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

async function follow(dirs: string[]) {
  const { catalog, events, ask } = await openService(dirs);
  await settle();
  /** The keys of each event that a look at the folders causes, once a client has caught up. */
  return async (change = () => {}) => {
    await ask("changes", { since: 0 });
    events.length = 0;
    change();
    await catalog.rescan();
    await settle();
    return events.filter(({ type }) => type === "catalog-changed").map(({ keys }) => keys);
  };
}

test("an append is told once, and a look that finds nothing new is not told", async () => {
  const dir = scratchDir();
  const lines = log(user("Go"), answer("Done"));
  const path = writeLog(join(dir, "session.jsonl"), lines[0]);
  const eventsAfter = await follow([dir]);
  expect(await eventsAfter(() => appendFileSync(path, jsonLines(lines[1])))).toEqual([
    ["claude-code:session"],
  ]);
  expect(await eventsAfter()).toEqual([]);
});

test("a new problem is told although no session changed", async () => {
  const dir = scratchDir();
  const eventsAfter = await follow([dir]);
  expect(await eventsAfter(() => rmSync(dir, { recursive: true }))).toEqual([[]]);
  expect(await eventsAfter()).toEqual([]);
});
