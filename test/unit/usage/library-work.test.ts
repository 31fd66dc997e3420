import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ownWorkOf } from "../../../electron/catalog/usage/own-work.ts";
import { LibraryWork } from "../../../electron/catalog/usage/library-work.ts";
import { billed, billedLoop, cents } from "../../support/logs/billed.ts";
import { apiError, log, user } from "../../support/logs/claude-code.ts";
import { scratchDir, writeLog } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const FILES = ["a", "b", "c", "d", "backup/a", "a/subagents/agent-x", "b/subagents/agent-y"];

/** Writes a file with some of six loops, or removes it. Without call ids, only kinship tells a repeat. */
const change = fc.record({
  name: fc.constantFrom(...FILES),
  loops: fc.subarray([0, 1, 2, 3, 4, 5]),
  hasIds: fc.boolean(),
  fails: fc.boolean(),
  forkOf: fc.option(fc.constantFrom("a", "b"), { freq: 2 }),
});

function apply(dir: string, { name, loops, hasIds, fails, forkOf }) {
  const path = join(dir, `${name}.jsonl`);
  if (loops.length === 0) return rmSync(path, { force: true });
  const lines = loops.flatMap((loop) => [
    user(`Task ${loop}`),
    billed(`m${loop}`, cents(2 ** loop), undefined, {
      ...(!hasIds && { id: undefined }),
      ...(fails && { stop_reason: "tool_use" }),
    }),
    ...(fails ? [apiError("API Error: 529 Overloaded")] : []),
  ]);
  const facts = {
    sessionId: name.replace("backup/", "").split("/")[0],
    ...(name.includes("agent-") && { isSidechain: true, agentId: name.at(-1) }),
    ...(forkOf && { forkedFrom: { sessionId: forkOf } }),
  };
  writeLog(path, ...log(...lines).map((line) => ({ ...line, ...facts })));
}

const described = (all) =>
  Object.fromEntries(
    all.map(({ session, loops, calls, counts }) => [
      session.key,
      { loops, calls: [...calls], counted: Array.from({ length: 6 }, (_, at) => counts?.(at) ?? true) },
    ]),
  );

test("work that was followed through any changes is shared out as if it were seen at once", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 6, maxLength: 12 }), async (changes) => {
      const dir = scratchDir();
      const { catalog, close } = await openService([dir]);
      const work = new LibraryWork(catalog);
      for (const one of changes) {
        apply(dir, one);
        await catalog.rescan();
        expect(described(await work.all())).toEqual(described(await ownWorkOf(catalog, catalog.sessions())));
      }
      await close();
    }),
    { numRuns: 30 },
  );
});

test("a sub-agent's work is thrown away once its parent's loop fails", async () => {
  const dir = scratchDir();
  const loop = { loops: [0], hasIds: true, fails: false };
  apply(dir, { ...loop, name: "a" });
  apply(dir, { ...loop, name: "a/subagents/agent-x", loops: [1] });
  const service = await openService([dir]);
  expect((await service.ask("usage", { by: [] })).thrownAway).toEqual([]);
  apply(dir, { ...loop, name: "a", fails: true });
  await service.catalog.rescan();
  expect((await service.ask("usage", { by: [] })).thrownAway).toMatchObject([{ calls: 2 }]);
});

test("a change to one session goes through no unrelated one's calls", async () => {
  const dir = scratchDir();
  const write = (id: string, ...lines) =>
    writeLog(join(dir, `${id}.jsonl`), ...log(...lines).map((line) => ({ ...line, sessionId: id })));
  for (const id of ["live", "old"]) write(id, billedLoop(id, 1));
  const service = await openService([dir]);
  await service.ask("usage", { by: [] });
  const loading = vi.spyOn(service.catalog, "calls");
  await service.catalog.refresh(write("live", billedLoop("live", 1), billedLoop("more", 1)));
  expect((await service.ask("usage", { by: [] })).total.calls).toBe(3);
  expect(new Set(loading.mock.calls.flat(2).map(({ key }) => key))).toEqual(new Set(["claude-code:live"]));
});
