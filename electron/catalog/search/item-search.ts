import { setImmediate as breathe } from "node:timers/promises";
import type { SearchHit } from "../../../shared/model/search.ts";
import type { SessionSummary } from "../../../shared/model/session.ts";
import { SOURCES } from "../../sources/registry.ts";
import { readerOf } from "../../stores/open-store.ts";
import type { Reading, Unit } from "../../stores/store.ts";
import { POOL_SIZE } from "../../threads/thread-pool.ts";
import type { IndexStore } from "../index/index-store.ts";
import { batchesOf, type Pool } from "../pool/pool.ts";
import type { Readers } from "../reading/readers.ts";
import type { Refresher } from "../reading/refresher.ts";
import type { SessionTable } from "../session/session-table.ts";
import type { BloomFilters } from "./bloom-filters.ts";
import { type PlannedJob, Planner } from "./plan.ts";
import { type FileHit, isAmongTools, type ItemQuery, searchWith } from "./search-file.ts";

export type SearchOptions = {
  limit: number;
  /** Which sessions are searched. Absent for all, which lets a search end early in units that are not read yet. */
  admits?: (session: SessionSummary) => boolean;
  signal?: AbortSignal;
  onProgress?: (hits: SearchHit[], doneBytes: number, totalBytes: number) => void;
};

type Parts = {
  refresher: Refresher;
  readers: Readers;
  table: SessionTable;
  index: IndexStore;
  pool: Pool;
  dataDir: string;
};

const BATCH_BYTES = 3_000_000;
const BATCH_UNITS = 200;
/** Most searches end within this many bytes, sooner than a thread would start. */
const HERE_BYTES = 24_000_000;

/** One search through the items of many units: the first few in this thread, the rest in the pool. */
export class ItemSearch {
  readonly #hits: SearchHit[] = [];
  readonly #parts: Parts;
  readonly #query: ItemQuery;
  readonly #planner: Planner;
  readonly #options: SearchOptions;
  readonly #found = new Set<string>();
  #spentBytes = 0;

  constructor(parts: Parts, query: ItemQuery, options: SearchOptions) {
    this.#parts = parts;
    this.#query = query;
    this.#planner = new Planner(query.terms);
    this.#options = options;
  }

  /** Newest session first. Complete whatever state the index is in, and also before the units are read. */
  async run(): Promise<SearchHit[]> {
    const { refresher, table } = this.#parts;
    await refresher.discovered;
    const unread = [...refresher.unread.values()];
    const admitted = table.listed().filter(({ summary }) => this.#admits(summary));
    const read = [...new Set(admitted.map(({ unit }) => unit))].filter(({ id }) => !refresher.unread.has(id));
    await this.#through([...read, ...unread]);
    if (unread.length === 0 || this.#isOver) return this.#hits;

    // Those were searched by their lines alone.
    await refresher.settled();
    const records = unread.flatMap(({ id }) => refresher.records.get(id) ?? []);
    await this.#through(records.filter((record) => record.sourceName && this.#planner.needsRecord(record)));
    return this.#hits;
  }

  get #isOver(): boolean {
    return this.#hits.length >= this.#options.limit || this.#options.signal?.aborted === true;
  }

  #admits(summary: SessionSummary | null): boolean {
    return summary !== null && (this.#options.admits?.(summary) ?? true);
  }

  async #through(units: Unit[]): Promise<void> {
    // Somebody waits for this, and not for the first read or the index.
    using _threads = this.#parts.pool.reserve();
    const totalBytes = units.reduce((sum, { stamp }) => sum + stamp.sizeBytes, 0);
    const underWay: { found: Promise<FileHit[]>; doneBytes: number }[] = [];
    const collectDownTo = async (count: number): Promise<void> => {
      for (const { found, doneBytes } of underWay.splice(0, Math.max(0, underWay.length - count))) {
        if (!this.#isOver) await this.#collect(await found);
        if (!this.#isOver) this.#options.onProgress?.(this.#hits, doneBytes, totalBytes);
      }
    };

    for (const { batch, doneBytes } of this.#batches(units)) {
      this.#spentBytes += batch.reduce((sum, job) => sum + job.costBytes, 0);
      const here = this.#spentBytes < HERE_BYTES;
      const found = this.#run(batch, here || batch.length === 0);
      // A search that ends early leaves its last batches unawaited.
      void Promise.allSettled([found]);
      underWay.push({ found, doneBytes });
      await collectDownTo(here ? 0 : POOL_SIZE);
      await breathe();
      if (this.#isOver) return;
    }
    await collectDownTo(0);
  }

  /** A rare word fills no batch, so one also ends after so many units, even if it is empty. */
  *#batches(units: Unit[]): Generator<{ batch: PlannedJob[]; doneBytes: number }> {
    let doneBytes = 0;
    for (const some of batchesOf(units, () => 1, BATCH_UNITS)) {
      const filters = this.#parts.index.filtersOfEach(some);
      const jobs = some.values().flatMap((unit, position) => {
        doneBytes += unit.stamp.sizeBytes;
        return this.#plan(unit, filters[position]);
      });
      let isEmpty = true;
      for (const batch of batchesOf(jobs, (job) => job.costBytes, BATCH_BYTES)) {
        isEmpty = false;
        yield { batch, doneBytes };
      }
      if (isEmpty) yield { batch: [], doneBytes };
    }
  }

  #plan(unit: Unit, filters: BloomFilters | undefined): PlannedJob[] {
    const { refresher, table } = this.#parts;
    const { tools } = this.#query;
    const record = refresher.records.get(unit.id);
    const usedTools = tools.length > 0 ? record?.digests.flatMap((digest) => digest.toolNames) : undefined;
    if (usedTools?.every((name) => !isAmongTools(name, tools))) return [];
    const job = this.#planner.plan(unit, record, filters);
    if (!job) return [];
    return [
      {
        ...job,
        isRunning: table.inUnit(unit.id).some(({ summary }) => summary?.statuses.includes("running")),
      },
    ];
  }

  #run(batch: PlannedJob[], here: boolean): Promise<FileHit[]> {
    const { pool, dataDir } = this.#parts;
    // Hits that are turned away later must not use up the limit.
    const limit = batch.every(({ unit }) => this.#keepsEveryHitOf(unit)) ? this.#options.limit : Infinity;
    if (here) return searchWith((unit) => this.#read(unit), batch, this.#query, limit);
    return pool.run((tasks) => tasks.searchFiles(batch, this.#query, limit, dataDir), true);
  }

  #keepsEveryHitOf({ id }: Unit): boolean {
    const { refresher, table } = this.#parts;
    if (refresher.unread.has(id)) return this.#options.admits === undefined;
    return table.inUnit(id).every(({ summary }) => this.#admits(summary));
  }

  /** A large file with a hit is likely to be searched again or opened next, so its outline is kept. */
  #read(unit: Unit): Promise<Reading> {
    const { readers, refresher } = this.#parts;
    const isKept =
      readers.has(unit.id) || (refresher.records.get(unit.id)?.stamp.sizeBytes ?? 0) > BATCH_BYTES;
    return isKept ? refresher.read(unit) : readerOf(unit, SOURCES).read();
  }

  async #collect(found: FileHit[]): Promise<void> {
    const { refresher, table } = this.#parts;
    for (const { unitId, sessionId, ...hit } of found) {
      const unread = refresher.unread.get(unitId);
      // The catalog reports a file that has gone meanwhile.
      if (unread) await Promise.allSettled([refresher.read(unread)]);
      const { summary = null } = table.find(unitId, sessionId) ?? {};
      const place = `${hit.address?.loop}:${hit.address?.item}:${summary?.key}`;
      if (!summary || !this.#admits(summary) || this.#found.has(place)) continue;
      this.#found.add(place);
      this.#hits.push({ key: summary.key, ...hit });
    }
  }
}
