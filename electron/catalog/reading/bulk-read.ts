import { flushCompileCache } from "node:module";
import { setImmediate as breathe } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Unit } from "../../stores/store.ts";
import { POOL_SIZE } from "../../threads/thread-pool.ts";
import type { IndexStore } from "../index/index-store.ts";
import { batchesOf, type Pool, WORTH_A_THREAD_BYTES } from "../pool/pool.ts";
import {
  failedRecord,
  type UnitRecord,
  pack,
  type PackedRecord,
  readRecords,
  unpackRecord,
} from "./unit-record.ts";

const FIRST_BATCH_BYTES = 2_000_000;
const BATCH_BYTES = 6_000_000;
const SAFE_HERE_BYTES = 50_000_000;
/** What opening a file costs, in bytes of parsing. */
const FILE_OVERHEAD_BYTES = 20_000;
const RECORDS_BETWEEN_PAUSES = 250;
/** Each save writes most pages of the index's keys again. */
const RECORDS_PER_SAVE = 500;
/** A command ends before most of V8's slowest compiling pays off, and that takes a core from the readers. */
const OPTIMISE_ONLY_THE_HOTTEST = "--invocation-count-for-turbofan=150000";

type ReadBatch = (batch: Unit[]) => Promise<PackedRecord[]>;
type Keep = (records: PackedRecord[]) => Promise<void>;

function weightOf({ stamp }: Unit): number {
  return stamp.sizeBytes + FILE_OVERHEAD_BYTES;
}

/**
 * Gets the records of many units, in about the order given: from the index where it has them, else by parsing.
 * `isOnlyWork` says that this thread has nobody to answer meanwhile, and that the largest units come first.
 */
export async function readInBulk(
  units: Unit[],
  index: IndexStore,
  pool: Pool,
  isOnlyWork: boolean,
  take: (records: UnitRecord[], isParsed: boolean) => void,
): Promise<void> {
  const unread: Unit[] = [];
  for (const batch of batchesOf(units, () => 1, RECORDS_BETWEEN_PAUSES)) {
    const records = index.records(batch);
    const stored = records.filter((record) => record !== undefined);
    unread.push(...batch.filter((_, position) => !records[position]));
    if (stored.length > 0) take(stored, false);
    if (stored.length === RECORDS_BETWEEN_PAUSES) await breathe();
  }

  const unsaved: PackedRecord[] = [];
  using saving = new DisposableStack();
  saving.defer(() => index.saveRecords(unsaved));
  const keep: Keep = async (records) => {
    // The thread that read these gets its next batch first.
    await breathe();
    unsaved.push(...records);
    if (!isOnlyWork || unsaved.length >= RECORDS_PER_SAVE) index.saveRecords(unsaved.splice(0));
    take(
      records.map(({ json }) => unpackRecord(json)),
      true,
    );
  };
  const inPool: ReadBatch = async (batch) => {
    try {
      return await pool.run((tasks) => tasks.readRecords(batch));
    } catch (error) {
      // One file may have killed its thread; the others of its batch get their own try.
      if (batch.length > 1) return (await Promise.all(batch.map((file) => inPool([file])))).flat();
      return batch.map((unit) => pack(failedRecord(unit, error), []));
    }
  };

  if (unread.reduce((bytes, file) => bytes + weightOf(file), 0) < WORTH_A_THREAD_BYTES)
    return await keep(await readRecords(unread));
  if (isOnlyWork) return await shareOut([...batchesOf(unread, weightOf, BATCH_BYTES)], inPool, keep);

  // The first small files are read here while the threads start.
  const small = unread.filter((file) => weightOf(file) < FIRST_BATCH_BYTES / 4);
  const [firstSmall = []] = batchesOf(small, weightOf, FIRST_BATCH_BYTES);
  const here = new Set(firstSmall);
  const elsewhere = batchesOf(
    unread.filter((file) => !here.has(file)),
    weightOf,
    BATCH_BYTES,
  );
  await Promise.all([...elsewhere.map(inPool), readRecords(firstSmall)].map((reading) => reading.then(keep)));
}

/**
 * Every thread loads and compiles the readers anew, so this one reads in place of one of the pool's. It starts at
 * the small end, and leaves the pool any file that is large enough to run a thread out of memory.
 */
async function shareOut(largestFirst: Unit[][], inPool: ReadBatch, keep: Keep): Promise<void> {
  // Code that was cached under other flags would be of no use to the next command.
  flushCompileCache();
  setFlagsFromString(OPTIMISE_ONLY_THE_HOTTEST);
  const fromLargeEnd = async (): Promise<void> => {
    const batch = largestFirst.shift();
    if (batch) await Promise.all([keep(await inPool(batch)), fromLargeEnd()]);
  };
  const fromSmallEnd = async (): Promise<void> => {
    for (let batch; (batch = largestFirst.pop());)
      await keep(
        await (batch.every((file) => weightOf(file) < SAFE_HERE_BYTES) ? readRecords : inPool)(batch),
      );
  };
  await Promise.all([...Array.from({ length: POOL_SIZE - 1 }, fromLargeEnd), fromSmallEnd()]);
}
