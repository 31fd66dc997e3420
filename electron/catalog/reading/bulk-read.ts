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
/** How often a function is called before V8's slowest compiler takes it: by default, and during a read. */
const CALLS_TO_OPTIMISE = { usual: 3000, reading: 150_000 };

type BulkOptions = {
  index: IndexStore;
  pool: Pool;
  /** This thread has nobody to answer meanwhile, and the largest units come first. */
  isOnlyWork: boolean;
  /** Awaited between the first few units and the rest. */
  makeWay: () => Promise<void>;
};
type ReadBatch = (batch: Unit[]) => Promise<PackedRecord[]>;
type Keep = (records: PackedRecord[]) => Promise<void>;

function weightOf({ stamp }: Unit): number {
  return stamp.sizeBytes + FILE_OVERHEAD_BYTES;
}

/** Gets the records of many units, in about the order given: from the index where it has them, else by parsing. */
export async function readInBulk(
  units: Unit[],
  { index, pool, isOnlyWork, makeWay }: BulkOptions,
  take: (records: UnitRecord[], isParsed: boolean) => void,
): Promise<void> {
  /** Returns the units that the index lacks. */
  const takeStored = (batch: Unit[]): Unit[] => {
    const records = index.records(batch);
    take(
      records.filter((record) => record !== undefined),
      false,
    );
    return batch.filter((_, position) => !records[position]);
  };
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

  const [newest = [], ...older] = batchesOf(units, () => 1, RECORDS_BETWEEN_PAUSES);
  let unread = takeStored(newest);
  if (!isOnlyWork) {
    // A few small files fill a first screen sooner than a thread could start.
    const small = unread.filter((file) => weightOf(file) < FIRST_BATCH_BYTES / 4);
    const [here = []] = batchesOf(small, weightOf, FIRST_BATCH_BYTES);
    await keep(await readRecords(here));
    unread = unread.filter((file) => !here.includes(file));
    if (unread.length > 0 || older.length > 0) await makeWay();
  }
  for (const batch of older) {
    await breathe();
    unread.push(...takeStored(batch));
  }

  if (unread.reduce((bytes, file) => bytes + weightOf(file), 0) < WORTH_A_THREAD_BYTES)
    return await keep(await readRecords(unread));
  const batches = [...batchesOf(unread, weightOf, BATCH_BYTES)];
  using _compiler = optimiseOnlyTheHottest();
  if (isOnlyWork) await shareOut(batches, inPool, keep);
  else await Promise.all(batches.map((batch) => inPool(batch).then(keep)));
}

/** A read ends before most of that compiling pays off, and it takes a core from the readers. */
function optimiseOnlyTheHottest(): Disposable {
  const optimiseAfter = (calls: number): void =>
    setFlagsFromString(`--invocation-count-for-turbofan=${calls}`);
  // Code that was cached under other flags would be of no use to the next start.
  flushCompileCache();
  optimiseAfter(CALLS_TO_OPTIMISE.reading);
  return { [Symbol.dispose]: () => optimiseAfter(CALLS_TO_OPTIMISE.usual) };
}

/**
 * Every thread loads and compiles the readers anew, so this one reads in place of one of the pool's. It starts at
 * the small end, and leaves the pool any file that is large enough to run a thread out of memory.
 */
async function shareOut(largestFirst: Unit[][], inPool: ReadBatch, keep: Keep): Promise<void> {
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
