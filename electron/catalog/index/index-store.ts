import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync, type SQLInputValue, type SQLTagStore } from "node:sqlite";
import { toProblem } from "../../../shared/problem.ts";
import { ifPossible, isSqliteBusy } from "../../files/file-errors.ts";
import { privateDir } from "../../files/private-dir.ts";
import type { Outline } from "../../stores/outline.ts";
import type { Unit } from "../../stores/store.ts";
import type { FactKind, PackedFacts } from "../facts/kinds.ts";
import { type UnitRecord, type PackedRecord, unpackOutlines, unpackRecord } from "../reading/unit-record.ts";
import type { BloomFilters, UnitFilters } from "../search/bloom-filters.ts";

/**
 * Raise it whenever a source would read the same file differently, or search would index it differently. It is
 * in the file's name, so that processes of two releases never write into one index. The index holds list prices,
 * so a new price table raises it too.
 */
const INDEX_VERSION = 33;
const INDEX_NAME = /^index(?:-(\d+))?\.sqlite/;

const SETUP = `
  PRAGMA busy_timeout = 3000;
  PRAGMA page_size = 8192;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA secure_delete = ON;
  PRAGMA journal_size_limit = 0;
`;
const SCHEMA = `
  BEGIN IMMEDIATE;
  CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, path TEXT, version TEXT, json TEXT);
  CREATE TABLE IF NOT EXISTS outlines (id TEXT PRIMARY KEY, version TEXT, packed BLOB);
  CREATE TABLE IF NOT EXISTS filters (
    id TEXT PRIMARY KEY, path TEXT, version TEXT, fileId TEXT, coveredBytes REAL, checksum REAL, chunks BLOB
  );
  CREATE TABLE IF NOT EXISTS facts (id TEXT, kind TEXT, version TEXT, packed, PRIMARY KEY (id, kind));
  CREATE TABLE IF NOT EXISTS key_holders (key TEXT PRIMARY KEY, path TEXT) WITHOUT ROWID;
  PRAGMA user_version = 1;
  COMMIT;
`;

type Connection = { database: DatabaseSync; sql: SQLTagStore };

/**
 * The SQLite cache that window and command line share. Every row carries its unit's version, so a stale one is
 * never used, and any failure here only costs time: a lookup misses and a write is dropped.
 */
export class IndexStore implements Disposable {
  /** Why the index is not in use. */
  trouble: string | null = null;
  readonly #dataDir: string;
  #connection: Connection | null = null;
  #rebuilt = false;
  #closed = false;

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  get path(): string {
    return join(this.#dataDir, "index", `index-${INDEX_VERSION}.sqlite`);
  }

  record(id: string, version: string): UnitRecord | undefined {
    return this.#use(({ sql }) => recordIn(sql, id, version));
  }

  records(units: Unit[]): (UnitRecord | undefined)[] {
    return this.#readEach(units, (sql, { id, stamp }) => recordIn(sql, id, stamp.version));
  }

  facts(kind: FactKind, units: Unit[]): (PackedFacts | undefined)[] {
    return this.#readEach(units, (sql, { id, stamp }) => {
      const row = sql.get`SELECT packed FROM facts WHERE id = ${id} AND kind = ${kind} AND version = ${stamp.version}`;
      return row?.packed as PackedFacts | undefined;
    });
  }

  outlines(id: string, version: string): Outline[] | undefined {
    return this.#use(({ sql }) => {
      const row = sql.get`SELECT packed FROM outlines WHERE id = ${id} AND version = ${version}`;
      return row && unpackOutlines(row.packed as Uint8Array);
    });
  }

  filters(id: string): BloomFilters | undefined {
    return this.#use(({ sql }) => filtersIn(sql, id));
  }

  filtersOfEach(units: Unit[]): (BloomFilters | undefined)[] {
    return this.#readEach(units, (sql, { id }) => filtersIn(sql, id));
  }

  hasFilters(id: string, version: string): boolean {
    return (
      this.#use(({ sql }) => sql.get`SELECT 1 FROM filters WHERE id = ${id} AND version = ${version}`) !==
      undefined
    );
  }

  /** The path of the file that had this key first. */
  keyHolder(key: string): string | undefined {
    return this.#use(
      ({ sql }) => sql.get`SELECT path FROM key_holders WHERE key = ${key}`?.path as string | undefined,
    );
  }

  heldKeys(): string[] {
    return this.#use(({ sql }) => sql.all`SELECT key FROM key_holders`.map(({ key }) => String(key))) ?? [];
  }

  /** The ids come from the tables' keys, so only a wanted unit's row is read. */
  units(isWanted: (id: string) => boolean): { id: string; path: string }[] {
    const query = ({ sql }: Connection): unknown =>
      sql.all`SELECT id FROM records UNION SELECT id FROM filters`
        .map(({ id }) => String(id))
        .filter(isWanted)
        .map(
          (id) =>
            sql.get`SELECT id, path FROM records WHERE id = ${id}
              UNION ALL SELECT id, path FROM filters WHERE id = ${id}`,
        )
        .filter((row) => row !== undefined);
    return (this.#use(query) ?? []) as { id: string; path: string }[];
  }

  saveRecords(records: PackedRecord[]): void {
    this.#write(records, (sql, { id, path, version, json, outlines, facts }) => {
      sql.run`REPLACE INTO records VALUES (${id}, ${path}, ${version}, ${json})`;
      for (const [kind, packed] of facts)
        sql.run`REPLACE INTO facts VALUES (${id}, ${kind}, ${version}, ${packed})`;
      if (outlines) sql.run`REPLACE INTO outlines VALUES (${id}, ${version}, ${outlines})`;
      else sql.run`DELETE FROM outlines WHERE id = ${id}`;
    });
  }

  saveFilters(filters: UnitFilters[]): void {
    this.#write(filters, (sql, { id, path, version, fileId, coveredBytes, checksum, chunks }) => {
      sql.run`REPLACE INTO filters VALUES (${id}, ${path}, ${version}, ${fileId}, ${coveredBytes}, ${checksum}, ${chunks})`;
    });
  }

  /** A key is held for as long as its holder's file exists. */
  saveKeyHolders(holders: [key: string, path: string][]): void {
    this.#write(holders, (sql, [key, path]) => {
      if (!isHeld(sql, key)) sql.run`REPLACE INTO key_holders VALUES (${key}, ${path})`;
    });
  }

  /** Forgets those of these keys whose holder is gone, since a file's name can hold its session's title. */
  releaseKeys(keys: string[]): void {
    this.#write(keys, (sql, key) => {
      if (!isHeld(sql, key)) sql.run`DELETE FROM key_holders WHERE key = ${key}`;
    });
    if (keys.length > 0) this.emptyLog();
  }

  /** Leaves nothing of these units' text in the index's bytes. */
  forget(ids: string[]): void {
    this.#write(ids, (sql, id: SQLInputValue) => {
      sql.run`DELETE FROM records WHERE id = ${id}`;
      sql.run`DELETE FROM outlines WHERE id = ${id}`;
      sql.run`DELETE FROM facts WHERE id = ${id}`;
      sql.run`DELETE FROM filters WHERE id = ${id}`;
    });
    if (ids.length > 0) this.emptyLog();
  }

  /** The write-ahead log holds old copies of pages until it is emptied. */
  emptyLog(): void {
    this.#use(({ database }) => database.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  }

  /** One transaction takes the database's locks once for all of them. */
  #readEach<Row>(units: Unit[], read: (sql: SQLTagStore, unit: Unit) => Row): Row[] {
    const query = ({ database, sql }: Connection): Row[] => {
      database.exec("BEGIN");
      const rows = units.map((unit) => read(sql, unit));
      database.exec("COMMIT");
      return rows;
    };
    return units.length > 0 ? (this.#use(query) ?? []) : [];
  }

  #write<Row>(rows: Row[], write: (sql: SQLTagStore, row: Row) => void): void {
    if (rows.length === 0) return;
    this.#use(({ database, sql }) => {
      database.exec("BEGIN IMMEDIATE");
      for (const row of rows) write(sql, row);
      database.exec("COMMIT");
    });
  }

  #use<T>(work: (connection: Connection) => T): T | undefined {
    if (this.trouble || this.#closed) return undefined;
    try {
      this.#connection ??= this.#connect();
      return work(this.#connection);
    } catch (error) {
      this.#disconnect();
      if (!isSqliteBusy(error)) this.#startAfresh(error);
      return undefined;
    }
  }

  #connect(): Connection {
    privateDir(this.#dataDir, "index");
    using opening = new DisposableStack();
    const database = opening.use(new DatabaseSync(this.path));
    database.exec(SETUP);
    if (database.prepare("PRAGMA user_version").get()?.user_version === 0) {
      database.exec(SCHEMA);
      removeOlderIndexes(dirname(this.path));
    }
    opening.move();
    return { database, sql: database.createTagStore() };
  }

  /** A damaged index is deleted once. If the new one fails too, the fault is the disk's. */
  #startAfresh(error: unknown): void {
    try {
      if (this.#rebuilt) throw error;
      this.#rebuilt = true;
      for (const suffix of ["-wal", "-shm", ""]) rmSync(this.path + suffix, { force: true });
    } catch (cause) {
      this.trouble = `Loopscope is working without its index, ${this.path}, and so more slowly: ${toProblem(cause).message}.`;
    }
  }

  #disconnect(): void {
    this.#connection?.database.close();
    this.#connection = null;
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    this.#disconnect();
  }
}

function recordIn(sql: SQLTagStore, id: string, version: string): UnitRecord | undefined {
  const row = sql.get`SELECT json FROM records WHERE id = ${id} AND version = ${version}`;
  return row && unpackRecord(String(row.json));
}

function isHeld(sql: SQLTagStore, key: string): boolean {
  const holder = sql.get`SELECT path FROM key_holders WHERE key = ${key}`;
  return holder !== undefined && existsSync(String(holder.path));
}

function filtersIn(sql: SQLTagStore, id: string): BloomFilters | undefined {
  return sql.get`SELECT version, fileId, coveredBytes, checksum, chunks FROM filters WHERE id = ${id}` as
    | BloomFilters
    | undefined;
}

/** Nothing would ever clear a deleted session's text out of them. */
function removeOlderIndexes(folder: string): void {
  for (const name of readdirSync(folder)) {
    const match = INDEX_NAME.exec(name);
    // Windows refuses while an older release has it open.
    ifPossible(() => {
      if (match && Number(match[1] ?? 0) < INDEX_VERSION) rmSync(join(folder, name), { force: true });
    });
  }
}
