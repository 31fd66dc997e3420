import { expect, test } from "vitest";
import { createPool } from "../../../electron/catalog/pool/pool.ts";
import { POOL_SIZE } from "../../../electron/threads/thread-pool.ts";

test("a reserved pool runs urgent work in order, and the rest once it is free again", async () => {
  await using pool = createPool();
  const started: string[] = [];
  const run = (name: string, isUrgent: boolean) => pool.run(async () => void started.push(name), isUrgent);
  const names = (kind: string) => Array.from({ length: POOL_SIZE + 2 }, (_, index) => `${kind} ${index}`);

  const [first, second] = [pool.reserve(), pool.reserve()];
  const waiting = Promise.all(names("ordinary").map((name) => run(name, false)));
  await Promise.all(names("urgent").map((name) => run(name, true)));
  first[Symbol.dispose]();
  await run("last", true);
  expect(started).toEqual([...names("urgent"), "last"]);

  second[Symbol.dispose]();
  await waiting;
  expect(started.slice(POOL_SIZE + 3)).toEqual(names("ordinary"));
});

test("a pool that closes turns away all the work that waits", async () => {
  const pool = createPool();
  pool.reserve();
  const waiting = Promise.allSettled([1, 2, 3].map(() => pool.run(async () => undefined)));
  await pool[Symbol.asyncDispose]();
  expect((await waiting).map(({ status }) => status)).toEqual(["rejected", "rejected", "rejected"]);
});
