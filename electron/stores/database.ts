import { type Stats, statSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { ProblemError } from "../../shared/problem.ts";
import { isCompressed, openLog } from "../files/log-bytes.ts";
import { type Stamp, stampOf } from "../files/stamp.ts";
import type { Outline } from "./outline.ts";
import { type Database, readDatabase } from "./read-only-sqlite.ts";
import type { Formats, Look, Reading, Store, Unit, UnitReader } from "./store.ts";

const MAGIC = "SQLite format 3\0";
const COMPANION = /-(wal|shm|journal)$/;
/** A commit becomes visible some time after its bytes are written, and no file changes at that moment. */
const SETTLING_MS = 1000;
/** In sessions: about a screenful, and then what takes less than a tenth of a second. */
const FIRST_STEP = 20;
const STEP = 400;

export type StoredSession = Pick<Stamp, "version" | "sizeBytes" | "modifiedMs"> & { id: string };

/**
 * Gives the same object for a session that has not changed. `inView` are ids that even a quick look checks.
 * Of the sessions that it has not given before, it adds at most `maxNew`, the newest.
 */
export type Lister = (
  database: Database,
  depth: Look["depth"],
  inView: string[],
  maxNew: number,
) => StoredSession[];

export type DatabaseFormat = {
  /** A database of another name is opened only when a person names it. */
  fileName: RegExp;
  /** The only tables that can be read. */
  tables: string[];
  claims: (tables: Set<string>) => boolean;
  /** Makes the function that lists one database's sessions. It may remember what it saw, to be quick. */
  lister: () => Lister;
  /** One session as the listing would give it, or undefined if it is gone. */
  describe: (database: Database, id: string) => StoredSession | undefined;
  /** Its items hold their text, since rows change in place. Undefined for rows that are no session, such as a draft. */
  read: (database: Database, id: string) => Outline | undefined;
  /** A document that the source's `document` format reads back as the same session. */
  snapshot: (database: Database, id: string) => string;
};

export function isDatabase(path: string, wasNamed: boolean, formats: Formats[]): boolean {
  const name = basename(path);
  if (formats.some(({ database }) => database?.fileName.test(name))) return true;
  if (!wasNamed || isCompressed(path)) return false;
  using log = openLog(path);
  return log.read({ offsetBytes: 0, lengthBytes: MAGIC.length }).toString("latin1") === MAGIC;
}

/** The database that one of SQLite's own files belongs to. A project's folder can end like one, too. */
export function databaseOfCompanion(path: string): string | undefined {
  return COMPANION.test(path) ? path.replace(COMPANION, "") : undefined;
}

/** New rows lie in the write-ahead log, and the main file can stay as it is for long. */
export function databaseStamp(path: string, stats?: Stats): Stamp {
  const stamp = stampOf(path, stats);
  const log = statSync(`${path}-wal`, { throwIfNoEntry: false });
  const isSettled = Math.abs(Date.now() - Math.max(stamp.modifiedMs, log?.mtimeMs ?? 0)) > SETTLING_MS;
  const state = isSettled ? `${log?.size}:${log?.mtimeMs}` : `unsettled at ${performance.now()}`;
  return { ...stamp, version: `${stamp.version}:${state}` };
}

/** A SQLite database, in which each session is a unit of its own. */
export class DatabaseStore implements Store {
  readonly #path: string;
  readonly #formats: Formats[];
  readonly #units = new WeakMap<StoredSession, Unit>();
  #lister?: { sourceName: string; list: Lister };
  #listed?: { version: string; isThorough: boolean; units: Unit[] };

  constructor(path: string, formats: Formats[]) {
    this.#path = path;
    this.#formats = formats;
  }

  list(file: Stamp, { depth, inView }: Look): Unit[] {
    const listed = this.#listed;
    if (listed?.version === file.version && (listed.isThorough || depth === "quick")) return listed.units;
    const ids = inView.flatMap(({ path, sessionId }) => (path === this.#path && sessionId) || []);
    const units = this.#listUnits(file, depth, ids, Infinity);
    this.#listed = { version: file.version, isThorough: depth === "thorough", units };
    return units;
  }

  async prepare(file: Stamp, onNewest: (units: Unit[]) => Promise<void>): Promise<void> {
    let units = this.#listUnits(file, "quick", [], FIRST_STEP);
    await onNewest(units);
    for (let count = 0; units.length > count;) {
      count = units.length;
      await breathe();
      units = this.#listUnits(file, "quick", [], STEP);
    }
    this.#listed = { version: file.version, isThorough: true, units };
  }

  reader(sessionId = ""): UnitReader {
    let last: Reading | undefined;
    const read = (database: Database, format: DatabaseFormat, sourceName: string): Reading | undefined => {
      const session = format.describe(database, sessionId);
      if (!session) return undefined;
      if (last?.stamp.version === session.version) return last;
      const outline = format.read(database, sessionId);
      const found = outline ? { sourceName, outlines: [outline] } : { sourceName: null, outlines: [] };
      return { ...this.#unitOf(session, stampOf(this.#path)), ...found, isLog: false };
    };
    return { read: async () => (last = this.#read(read) ?? this.#gone(sessionId)) };
  }

  snapshot(sessionId = ""): string {
    const take = (database: Database, format: DatabaseFormat): string | undefined =>
      format.describe(database, sessionId) && format.snapshot(database, sessionId);
    return this.#read(take) ?? this.#gone(sessionId);
  }

  #listUnits(file: Stamp, depth: Look["depth"], inView: string[], maxNew: number): Unit[] {
    const sessions = this.#read((database, format, sourceName) => {
      if (this.#lister?.sourceName !== sourceName) this.#lister = { sourceName, list: format.lister() };
      return this.#lister.list(database, depth, inView, maxNew);
    });
    return (sessions ?? []).map((session) => this.#units.get(session) ?? this.#unitOf(session, file));
  }

  #unitOf(session: StoredSession, file: Stamp): Unit {
    const { id, ...state } = session;
    const unit = { id: `${this.#path}#${id}`, path: this.#path, sessionId: id, stamp: { ...file, ...state } };
    this.#units.set(session, unit);
    return unit;
  }

  #gone(sessionId: string): never {
    throw new ProblemError("not-found", `${this.#path} no longer holds the session ${sessionId}.`);
  }

  /** Undefined for a database that has no tables yet. */
  #read<T>(work: (database: Database, format: DatabaseFormat, sourceName: string) => T): T | undefined {
    const readable = this.#formats.flatMap(({ database }) => database?.tables ?? []);
    return readDatabase(this.#path, readable, (database) => {
      const source = this.#formats.find((candidate) => candidate.database?.claims(database.tables));
      if (source?.database) return work(database, source.database, source.name);
      if (database.tables.size === 0) return undefined;
      throw new ProblemError(
        "unreadable",
        `Cannot read ${this.#path}: it lacks the tables that sessions are kept in. It may be another program's, half upgraded, or newer than Loopscope.`,
      );
    });
  }
}
