import { existsSync } from "node:fs";
import type { Progress } from "../../../shared/model/library.ts";
import { toProblem } from "../../../shared/problem.ts";
import type { Reading, Unit } from "../../stores/store.ts";
import type { KnownFiles, Seen } from "../discovery/known-files.ts";
import type { IndexStore } from "../index/index-store.ts";
import type { IndexWriter } from "../index/index-writer.ts";
import type { KeptCopy, Origins } from "../origin.ts";
import type { Pool } from "../pool/pool.ts";
import { readInBulk } from "./bulk-read.ts";
import type { Readers } from "./readers.ts";
import { failedRecord, recordOf, type UnitRecord } from "./unit-record.ts";

/** Largest first keeps the threads evenly busy, which is all that matters when nobody sees the list grow. */
export type ReadOrder = "newest first" | "largest first";

type Changes = Omit<Seen, "present"> & { live: Unit[]; bulk: Unit[] };

/** How often to look for a file that moves each time just before it is read. */
const MAX_LOOKS = 5;

type Parts = {
  files: KnownFiles;
  origins: Origins;
  index: IndexStore;
  indexWriter: IndexWriter;
  pool: Pool;
  readers: Readers;
  order: ReadOrder;
  makeWay: () => Promise<void>;
  copiesToShow: (changedPaths: string[] | null) => KeptCopy[];
  /** `isParsed` is false for records that came from the index. */
  onRead: (records: UnitRecord[], isParsed: boolean) => void;
  onGone: (units: Unit[]) => void;
  onEnd: () => void;
};

/**
 * Keeps a record of every unit equal to what a fresh read would give. Every change goes through `refresh`: it
 * lists the units, reads those whose version differs, and then forgets those that are gone.
 */
export class Refresher {
  readonly records = new Map<string, UnitRecord>();
  /** Found, and waiting to be read. */
  readonly unread = new Map<string, Unit>();
  /** Resolves once every unit found so far is known, read or not. */
  discovered: Promise<unknown> = Promise.resolve();
  readonly #parts: Parts;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #changedWhileUnread = new Set<string>();
  readonly #changedPaths = new Set<string>();
  #bytesToRead = 0;
  #hasRefreshed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  progress(): Progress | null {
    if (this.unread.size === 0 && this.#hasRefreshed) return null;
    const leftBytes = this.unread.values().reduce((sum, { stamp }) => sum + stamp.sizeBytes, 0);
    const doneBytes = Math.max(0, this.#bytesToRead - leftBytes);
    return { phase: "reading", doneBytes, totalBytes: this.#bytesToRead };
  }

  /** Resolves when every unit that was found has been read. */
  async settled(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
  }

  /** Catches up with these files or folders, whether they are new, changed or gone. Null is the whole scope. */
  refresh(paths: string[] | null): Promise<void> {
    const work = this.#catchUp(paths?.map((path) => this.#parts.files.ownerOf(path)) ?? null).finally(() => {
      this.#underWay.delete(work);
      this.#hasRefreshed = true;
      this.#parts.onEnd();
    });
    this.#underWay.add(work);
    return work;
  }

  /** Reads one unit now, ahead of any that wait. */
  async read(unit: Unit): Promise<Reading> {
    const reading = await this.#parts.readers.read(unit);
    const known = this.records.get(unit.id);
    if (!known || known.problem || known.stamp.version !== reading.stamp.version) {
      const record = recordOf(reading, known);
      this.#parts.indexWriter.saveLater(record, reading.outlines);
      this.#take([record], true);
    }
    return reading;
  }

  async #catchUp(paths: string[] | null): Promise<void> {
    const { origins, copiesToShow, onRead } = this.#parts;
    await this.#reconcile(paths);
    const changedPaths = [...this.#changedPaths];
    this.#changedPaths.clear();
    const copies = origins.setCopies(copiesToShow(paths && changedPaths));
    if (copies.length === 0) return;
    await this.#reconcile(copies);
    // A copy that stays as it is may have a new home.
    onRead(
      copies.flatMap((path) => this.records.get(path) ?? []),
      false,
    );
  }

  async #reconcile(paths: string[] | null, looks = 1): Promise<void> {
    const finding = this.#findChanges(paths);
    this.discovered = Promise.allSettled([this.discovered, finding]).then(() => undefined);
    const { live, bulk, gone, isOvertaken } = await finding;
    const { index, pool, origins, order, makeWay } = this.#parts;
    await Promise.all([
      ...live.map((unit) => this.#readOrReport(unit)),
      readInBulk(bulk, { index, pool, isOnlyWork: order === "largest first", makeWay }, (records, isParsed) =>
        this.#take(
          records.filter(({ id }) => this.unread.has(id)),
          isParsed,
        ),
      ),
    ]);

    // A command has no watcher to tell it where a file went that moved under its hands.
    const hasMoved = ({ id, path }: Unit): boolean =>
      this.records.get(id)?.problem !== undefined && !existsSync(path);
    if ((isOvertaken || bulk.some(hasMoved)) && looks < MAX_LOOKS) await this.#reconcile(paths, looks + 1);

    // What is gone goes last, so that the key of a session that moved is never missing.
    const headers = gone.flatMap(({ id }) => this.records.get(id)?.digests.map(({ header }) => header) ?? []);
    const successors = origins.successorsOf(headers);
    if (successors.length > 0) await this.#reconcile(successors);
    // Another refresh may have found one first, and still be reading it.
    await Promise.all(
      successors.flatMap((path) => this.unread.get(path) ?? []).map((unit) => this.#readOrReport(unit)),
    );
    this.#forget(gone);
    const again = bulk.filter(({ id }) => this.#changedWhileUnread.delete(id));
    if (again.length > 0) await this.#reconcile([...new Set(again.map(({ path }) => path))]);
  }

  async #findChanges(paths: string[] | null): Promise<Changes> {
    const { files, readers, order } = this.#parts;
    const { present, gone, isOvertaken } = await files.look(paths, readers.inView());
    const asked = new Set(paths);
    const [live, bulk]: [Unit[], Unit[]] = [[], []];
    for (const unit of present) {
      const before = this.unread.get(unit.id) ?? this.records.get(unit.id);
      if (before?.stamp.version === unit.stamp.version) continue;
      if (this.unread.has(unit.id)) this.#changedWhileUnread.add(unit.id);
      // A log that grew while we watched will grow again, so it gets a reader that stays.
      else (readers.has(unit.id) || (before && asked.has(unit.id)) ? live : bulk).push(unit);
    }
    for (const { id } of gone) this.unread.delete(id);
    if (this.unread.size === 0) this.#bytesToRead = 0;
    const measure = order === "newest first" ? "modifiedMs" : "sizeBytes";
    for (const unit of bulk.sort((a, b) => b.stamp[measure] - a.stamp[measure])) {
      this.unread.set(unit.id, unit);
      this.#bytesToRead += unit.stamp.sizeBytes;
    }
    return { live, bulk, gone, isOvertaken };
  }

  async #readOrReport(unit: Unit): Promise<void> {
    try {
      await this.read(unit);
    } catch (error) {
      // One that has just gone keeps its record until the refresh that finds where its sessions went.
      const isGone = toProblem(error).code === "not-found" || !existsSync(unit.path);
      if (!isGone) this.#take([failedRecord(unit, error)], true);
    }
  }

  #take(taken: UnitRecord[], isParsed: boolean): void {
    const records = taken.map((record) => withLastGood(record, this.records.get(record.id)));
    for (const record of records) {
      this.unread.delete(record.id);
      this.records.set(record.id, record);
      this.#changedPaths.add(record.path);
    }
    if (records.length > 0) this.#parts.onRead(records, isParsed);
  }

  #forget(units: Unit[]): void {
    const { files, readers, onGone } = this.#parts;
    const paths = new Set(units.map(({ path }) => path));
    const haveReturned = new Set(
      [...paths].flatMap((path) => files.byPath.get(path)?.units.map(({ id }) => id) ?? []),
    );
    const gone = units.filter(({ id }) => !haveReturned.has(id));
    if (gone.length === 0) return;
    for (const { id, path } of gone) {
      this.records.delete(id);
      readers.drop(id);
      this.#changedPaths.add(path);
    }
    onGone(gone);
  }
}

/** A database can be locked for a moment. Its session stays listed, and a blank version has it read again. */
function withLastGood(record: UnitRecord, known: UnitRecord | undefined): UnitRecord {
  if (!record.problem || record.sessionId === undefined) return record;
  return { ...(known ?? record), stamp: { ...record.stamp, version: "" }, problem: record.problem };
}
