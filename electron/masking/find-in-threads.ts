import { setImmediate as breathe } from "node:timers/promises";
import { batchesOf } from "../catalog/pool/pool.ts";
import { POOL_SIZE } from "../threads/thread-pool.ts";
import { findSecrets, once } from "./find-secrets.ts";
import type { Finding } from "./finding.ts";
import { createMaskingPool } from "./pool.ts";

type Searched = { text: string; findings: Finding[] };

/** Small, because a thread is given its next texts only between this one's batches. */
const BATCH_CHARS = 50_000;
const BATCHES_FOR_A_THREAD = 15;
/** Fewer are searched in the time that a thread takes to start. */
const BATCHES_BEFORE_THREADS = 40;

/**
 * Adds to each the secrets in its text, and returns in order those that hold any. The others are let go at once,
 * since they may be all of many sessions.
 */
export async function holdingSecrets<One extends Searched>(all: Iterable<One>): Promise<One[]> {
  const batches = batchesOf(all, ({ text }) => text.length + 1, BATCH_CHARS);
  const holding: One[][] = [];

  /** False when nothing is left. */
  async function searchNext(
    count: number,
    findEach: (texts: string[]) => Promise<Finding[][]>,
  ): Promise<boolean> {
    const taken = Array.from({ length: count }, () => batches.next().value ?? []).flat();
    if (taken.length === 0) return false;
    const position = holding.push([]) - 1;
    const found = await findEach(taken.map(({ text }) => text));
    holding[position] = taken.filter(
      (one, at) => (one.findings = (found[at] ?? []).concat(one.findings)).length > 0,
    );
    return true;
  }

  const find = once(findSecrets);
  await using pool = createMaskingPool();
  /** False when nothing is left. */
  const here = async (maxBatches: number): Promise<boolean> => {
    for (let left = maxBatches; left > 0; left--) {
      if (!(await searchNext(1, async (texts) => texts.map(find)))) return false;
      await breathe();
    }
    return true;
  };
  const inThread = (): Promise<unknown> =>
    pool.run((tasks) => {
      const feed = async (): Promise<void> => {
        while (await searchNext(BATCHES_FOR_A_THREAD, (texts) => tasks.findEach(texts)));
      };
      // Texts are read from the log as they are taken, so the thread needs others to work on meanwhile.
      return Promise.all([feed(), feed()]);
    });
  if (await here(BATCHES_BEFORE_THREADS))
    await Promise.all([here(Infinity), ...Array.from({ length: POOL_SIZE - 1 }, inThread)]);
  return holding.flat();
}
