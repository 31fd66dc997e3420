import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { CatalogChanges } from "../../shared/ipc/events.ts";
import type { FileProblem, SessionDetail, SessionSummary } from "../../shared/model/session.ts";
import { ProblemError } from "../../shared/problem.ts";
import type { Host } from "../files/host.ts";
import { type Stamp, stampText } from "../files/stamp.ts";
import { journalsDir } from "../recorder/journals.ts";
import { discover, isInside } from "./discovery/discover.ts";
import { type KeptCopy, Scope } from "./discovery/scope.ts";
import { IndexStore } from "./index/index-store.ts";
import { Pool } from "./pool/pool.ts";
import { readInBulk, type StampedFile } from "./reading/bulk-read.ts";
import type { Reading } from "./reading/file-reader.ts";
import { failedRecord, type FileRecord, pack, recordOf } from "./reading/file-record.ts";
import { LiveReadings } from "./reading/live-readings.ts";
import { detailOf } from "./session/detail.ts";
import type { ListedEntry } from "./session/entry.ts";
import { openEntry } from "./session/open-entry.ts";
import type { OpenSession } from "./session/open-session.ts";
import { type MarksOf, SessionTable } from "./session/session-table.ts";

export type StoredData = { marksOf: MarksOf; keptCopies: () => KeptCopy[] };

export type CatalogListener = {
  /** A session changed, or without a key, the progress or the problems did. */
  changed: (key?: string) => void;
  fileRead?: (record: FileRecord) => void;
};

/** The sessions in a set of folders, kept equal to what a fresh read of them would give. */
export class Catalog implements AsyncDisposable {
  readonly host: Host;
  readonly scope: Scope;
  readonly table: SessionTable;
  readonly index: IndexStore;
  readonly readings: LiveReadings;
  readonly pool = new Pool();
  readonly records = new Map<string, FileRecord>();
  /** Found, and waiting to be read. */
  readonly unread = new Map<string, Stamp>();
  /** Resolves once every file found so far is known, read or not. */
  discovered: Promise<unknown> = Promise.resolve();
  readonly #listener: CatalogListener;
  readonly #folderProblems = new Map<string, string>();
  /** Read here, and not yet in the index. */
  readonly #unsaved = new Map<string, { reading: Reading; readAt: number }>();
  readonly #changedWhileUnread = new Set<string>();
  readonly #scans = new Set<Promise<unknown>>();
  #standIns = new Map<string, string>();
  #bytesToRead = 0;
  #hasScanned = false;
  #closed = false;

  constructor(host: Host, stored: StoredData, listener: CatalogListener) {
    this.host = host;
    this.scope = new Scope(journalsDir(host), () => stored.keptCopies());
    this.table = new SessionTable(
      host,
      (session) => stored.marksOf(session),
      (key) => listener.changed(key),
    );
    this.index = new IndexStore(host.dataDir);
    this.readings = new LiveReadings(this.index);
    this.#listener = listener;
  }

  /** Newest first. */
  summaries(): SessionSummary[] {
    return this.table
      .listed()
      .map((entry) => entry.summary)
      .sort((a, b) => b.updatedAt - a.updatedAt || (a.key < b.key ? -1 : 1));
  }

  problems(): FileProblem[] {
    const ofFiles = this.records
      .values()
      .flatMap(({ path, problem }) => (problem ? [{ path, message: problem }] : []));
    const ofIndex = this.index.trouble ? [{ path: this.index.path, message: this.index.trouble }] : [];
    const ofNamed = this.scope.named.flatMap((path) => {
      const record = this.records.get(path);
      if (record && !record.sourceName && !record.problem)
        return { path, message: `${path} is not a session in any format that Loopscope reads.` };
      return this.#folderProblems.has(path) || existsSync(path)
        ? []
        : { path, message: `${path} does not exist.` };
    });
    return [
      ...ofNamed,
      ...Array.from(this.#folderProblems, ([path, message]) => ({ path, message })),
      ...ofFiles,
      ...ofIndex,
    ];
  }

  progress(): CatalogChanges["progress"] {
    if (this.unread.size === 0 && this.#hasScanned) return null;
    const leftBytes = this.unread.values().reduce((sum, stamp) => sum + stamp.sizeBytes, 0);
    return {
      phase: "reading",
      doneBytes: Math.max(0, this.#bytesToRead - leftBytes),
      totalBytes: this.#bytesToRead,
    };
  }

  keyAt(path: string, id: string): string | undefined {
    return this.table.listedAt(path).find((entry) => entry.header.id === id)?.key;
  }

  /** To be called after the user's marks changed. */
  restate(): void {
    this.table.restateAll();
  }

  async open(key: string): Promise<OpenSession> {
    return (await this.#open(key)).session;
  }

  async detail(key: string): Promise<SessionDetail> {
    const { session, entry } = await this.#open(key);
    return detailOf(session, entry, this.table);
  }

  /** Resolves when every file that was found has been read. */
  async settled(): Promise<void> {
    while (this.#scans.size > 0) await Promise.allSettled(this.#scans);
  }

  /** Brings the catalog up to date with all its folders. */
  scan(order: "newest first" | "largest first" = "newest first"): Promise<void> {
    return this.#track(this.#reconcile(null, order));
  }

  /** Brings it up to date with these files or folders, whether they are new, changed or gone. */
  refresh(...paths: string[]): Promise<void> {
    const units = paths.map((path) =>
      this.records.get(dirname(path))?.stamp.isFolder ? dirname(path) : path,
    );
    return this.#track(this.#reconcile(units, "newest first"));
  }

  /** Reads one file now, ahead of any that wait. */
  async read(path: string): Promise<Reading> {
    const reading = await this.readings.read(path);
    const known = this.records.get(path);
    if (!known || known.problem || stampText(known.stamp) !== stampText(reading.stamp)) {
      this.#take(recordOf(reading));
      this.#unsaved.set(path, { reading, readAt: Date.now() });
    }
    return reading;
  }

  /** Shows a file's sessions anew, for when one of its side files changed. */
  retake(path: string): void {
    const record = this.records.get(path);
    if (record) this.#show(record);
  }

  /** Stores what was read here, unless it changed within the given time and is likely to again. */
  saveToIndex(quietMs: number): void {
    const due = [...this.#unsaved].filter(([, { readAt }]) => Date.now() - readAt >= quietMs);
    for (const [path] of due) this.#unsaved.delete(path);
    this.index.saveRecords(
      due.flatMap(([path, { reading }]) => {
        const record = this.records.get(path);
        return record?.stamp === reading.stamp ? pack(record, reading.outlines) : [];
      }),
    );
  }

  /** Clears from the index what was deleted while Loopscope was closed. */
  pruneIndex(): void {
    if (this.#closed) return;
    this.index.forget(this.index.paths().filter((path) => !this.records.has(path) && !existsSync(path)));
  }

  async #open(key: string): Promise<{ session: OpenSession; entry: ListedEntry }> {
    if (!this.table.get(key)) await this.settled();
    // The key can pass to another file meanwhile: a rename, or a journal that was saved.
    for (let path = this.table.get(key)?.path, tries = 0; path !== undefined && tries < 3; tries++) {
      const [reading] = await Promise.allSettled([this.read(path)]);
      if (reading.status === "rejected") await this.refresh(path, dirname(path));
      const entry = this.table.get(key);
      const outlines = reading.status === "fulfilled" && entry?.path === path ? reading.value.outlines : [];
      const outline = outlines.find(({ header }) => header.id === entry?.header.id);
      if (entry && outline) return { session: openEntry(entry, outline, this.table, this.host), entry };
      if (reading.status === "rejected" && !entry) throw reading.reason;
      path = entry?.path;
    }
    throw new ProblemError(
      "not-found",
      `There is no session ${key}.`,
      "Its file may have been moved or deleted.",
    );
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work.finally(() => {
      this.#scans.delete(tracked);
      this.#hasScanned = true;
      this.#listener.changed();
    });
    this.#scans.add(tracked);
    return tracked;
  }

  /** Null paths stand for the whole scope. */
  async #reconcile(paths: string[] | null, order: "newest first" | "largest first"): Promise<void> {
    const finding = this.#findChanges(paths);
    this.discovered = Promise.allSettled([this.discovered, finding]);
    const { changed, gone } = await finding;
    const measure = (stamp: Stamp): number => (order === "newest first" ? stamp.modifiedMs : stamp.sizeBytes);
    changed.sort((a, b) => measure(b[1]) - measure(a[1]));

    // A file that grew while we watched will grow again, so it gets a reader that stays.
    const isLive = ([path]: StampedFile): boolean =>
      this.readings.has(path) || (paths?.includes(path) === true && this.records.has(path));
    const { live = [], bulk = [] } = Object.groupBy(changed, (file) => (isLive(file) ? "live" : "bulk"));
    if (this.unread.size === 0) this.#bytesToRead = 0;
    for (const [path, stamp] of bulk) {
      this.unread.set(path, stamp);
      this.#bytesToRead += stamp.sizeBytes;
    }
    await Promise.all([
      ...live.map(([path, stamp]) =>
        this.read(path).catch((error: unknown) => this.#take(failedRecord(path, stamp, error))),
      ),
      readInBulk(bulk, this.index, this.pool, (record) => this.unread.has(record.path) && this.#take(record)),
    ]);
    // Last, so that a renamed file's key never goes missing.
    this.#forget(gone);
    if (gone.length > 0 && paths) await this.#showStandIns();
    // A change to a file that was waiting its turn was passed over.
    const moved = bulk.flatMap(([path]) => (this.#changedWhileUnread.delete(path) ? path : []));
    if (moved.length > 0) await this.#reconcile(moved, order);
  }

  async #findChanges(paths: string[] | null): Promise<{ changed: StampedFile[]; gone: string[] }> {
    if (!paths) this.#standIns = this.scope.standIns();
    const isWanted = (path: string): boolean => this.scope.contains(path) || this.#standIns.has(path);
    const roots = paths?.filter(isWanted) ?? [...this.scope.roots, ...this.#standIns.keys()];
    const isAsked = (path: string): boolean => !paths || paths.some((root) => isInside(path, root));
    const areAllFiles = paths?.every((path) => this.records.has(path));
    const known =
      paths && areAllFiles ? paths : [...this.records.keys(), ...this.unread.keys()].filter(isAsked);
    const found = await discover(roots, this.host.dataDir);

    for (const path of this.#folderProblems.keys()) if (isAsked(path)) this.#folderProblems.delete(path);
    for (const [path, message] of found.problems) this.#folderProblems.set(path, message);
    const changed: StampedFile[] = [];
    for (const [path, stamp] of found.files) {
      const before = this.unread.get(path) ?? this.records.get(path)?.stamp;
      if (before && stampText(before) === stampText(stamp)) continue;
      if (this.unread.has(path)) this.#changedWhileUnread.add(path);
      else changed.push([path, stamp]);
    }
    return { changed, gone: known.filter((path) => !found.files.has(path)) };
  }

  async #showStandIns(): Promise<void> {
    this.#standIns = this.scope.standIns();
    const missing = [...this.#standIns.keys()].filter((path) => !this.records.has(path));
    if (missing.length > 0) await this.#reconcile(missing, "newest first");
  }

  #take(record: FileRecord): void {
    if (this.#closed) return;
    this.unread.delete(record.path);
    this.records.set(record.path, record);
    this.#show(record);
    this.#listener.fileRead?.(record);
    this.#listener.changed();
  }

  #show(record: FileRecord): void {
    const digests = record.digests.filter(
      ({ header }) => header.savesTo === undefined || this.scope.shows(header.savesTo),
    );
    this.table.set(record.path, { ...record, digests }, this.#standIns.get(record.path));
  }

  #forget(paths: string[]): void {
    for (const path of paths) {
      for (const held of [this.records, this.unread, this.#unsaved]) held.delete(path);
      this.readings.drop(path);
      this.table.set(path, null);
    }
    this.index.forget(paths);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    this.saveToIndex(0);
    this.index[Symbol.dispose]();
    await this.pool[Symbol.asyncDispose]();
  }
}
