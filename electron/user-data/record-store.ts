import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { z } from "zod";
import { ProblemError } from "../../shared/problem.ts";
import { type Identity, matchOf } from "../catalog/identity.ts";
import { fileProblem } from "../files/file-errors.ts";
import { parseJsonOrUndefined } from "../files/json-value.ts";
import { Database, type Row, type Rows, rowsOf } from "./database.ts";
import { Format1 } from "./format-1.ts";
import { Parts, SessionRecord } from "./records.ts";

/** `change` gets the record as it stands inside the transaction, and gives the parts to replace. */
export type RecordChange = { record: SessionRecord; change: (now: SessionRecord) => Partial<Parts> };

/** These say which session a record is about, and are not worth storing by themselves. */
const BOOKKEEPING = new Set(["identity", "copies", "formerFiles", "leftAs", "formerKey"]);
const BEFORE_ALL = -1;

export function newRecord(identity: Identity): SessionRecord {
  return { uuid: randomUUID(), ...Parts.parse({ identity }) };
}

/**
 * Every session's record, in memory and in step with the database that our processes share. What is damaged
 * or from a newer release is read as far as it is understood, and never written.
 */
export class RecordStore {
  readonly #dataDir: string;
  readonly #database: Database;
  readonly #format1: Format1;
  readonly #onChange: (identities: Identity[]) => void;
  /** Each record's parts as they are stored, also those that only a later release knows. */
  readonly #stored = new Map<string, Map<string, string>>();
  readonly #records = new Map<string, SessionRecord>();
  readonly #bySession = new Map<string, Set<string>>();
  readonly #unreadable = new Map<string, string>();
  readonly #changed: Identity[] = [];
  /** Which file was read, and up to where. */
  #read: { fileId: string | undefined; revision: number } | undefined;
  #failure: ProblemError | undefined;

  constructor(dataDir: string, onChange: (identities: Identity[]) => void) {
    this.#dataDir = dataDir;
    this.#database = new Database(dataDir);
    this.#format1 = new Format1(dataDir);
    this.#onChange = onChange;
    this.#catchUp();
    this.#changed.length = 0;
  }

  get(uuid: string): SessionRecord | undefined {
    return this.#records.get(uuid);
  }

  all(): SessionRecord[] {
    return [...this.#records.values()];
  }

  withId(source: string, id: string): SessionRecord[] {
    return [...(this.#bySession.get(`${source}:${id}`) ?? [])].flatMap((uuid) => this.get(uuid) ?? []);
  }

  problems(): { path: string; problem: ProblemError }[] {
    const problem = this.#databaseProblem;
    return [...this.#format1.problems(), ...(problem ? [{ path: this.#database.path, problem }] : [])];
  }

  /** Why nothing may be changed. */
  get obstacle(): ProblemError | undefined {
    return this.#databaseProblem ?? this.#format1.obstacle;
  }

  /** A change can be stored, and would start no migration. */
  get isInUse(): boolean {
    return !this.obstacle && this.#format1.isMigrated;
  }

  /** Picks up what other processes have stored. */
  refresh(): void {
    this.#catchUp();
    this.#tell();
  }

  /** Comes before any change to a record or to the files that it speaks of. Throws unless that is safe. */
  async prepare(): Promise<void> {
    this.refresh();
    if (!this.obstacle && (!this.#format1.isMigrated || this.#read?.fileId === undefined)) {
      await this.#format1.migrate(this.#database).catch((error: unknown) => {
        throw fileProblem("write", this.#dataDir, error);
      });
      this.refresh();
    }
    if (this.obstacle) throw this.obstacle;
  }

  /** Makes all the changes or none, and returns the records as they are then. */
  async save(changes: RecordChange[]): Promise<SessionRecord[]> {
    await this.prepare();
    const saved = new Map<string, { record: SessionRecord; parts: Partial<Parts> }>();
    const written = this.#database.write(this.#read?.revision ?? BEFORE_ALL, (news) => {
      this.#take(news);
      for (const { record, change } of changes) {
        const stored = this.get(record.uuid) ?? this.#madeMeanwhile(record);
        const before = saved.get(stored?.uuid ?? record.uuid);
        const now = before?.record ?? stored ?? { ...newRecord(record.identity), uuid: record.uuid };
        const parts = { ...(!stored && { identity: now.identity }), ...before?.parts, ...change(now) };
        saved.set(now.uuid, { record: { ...now, ...parts }, parts });
      }
      return [...saved].flatMap(([uuid, { parts }]) => this.#rowsToStore(uuid, parts));
    });
    this.#take(written);
    this.#tell();
    return [...saved].map(([uuid, { record }]) => this.get(uuid) ?? record);
  }

  /** Another process may have given the session its first record too. */
  #madeMeanwhile({ identity }: SessionRecord): SessionRecord | undefined {
    return this.withId(identity.source, identity.id).find(
      (other) =>
        matchOf(other.identity, identity) === "here" &&
        other.identity.isEarlierFile === identity.isEarlierFile,
    );
  }

  #rowsToStore(uuid: string, parts: Partial<Parts>): Row[] {
    const before = this.#stored.get(uuid) ?? new Map<string, string>();
    const after = new Map<string, string | null>(before);
    for (const { name, json } of rowsOf(uuid, parts)) after.set(name, json);
    const holdsSomething = after.entries().some(([name, json]) => json !== null && !BOOKKEEPING.has(name));
    return [...after]
      .map(([name, json]) => ({ uuid, name, json: holdsSomething ? json : null }))
      .filter(({ name, json }) => json !== (before.get(name) ?? null));
  }

  #catchUp(): void {
    try {
      const stats = statSync(this.#database.path, { bigint: true, throwIfNoEntry: false });
      const fileId = stats && `${stats.ino}:${stats.birthtimeNs}`;
      const before = this.#format1.reloadIfChanged() || this.#databaseProblem ? undefined : this.#read;
      const rowsAfter = (revision: number): Rows =>
        stats ? this.#database.rowsAfter(revision) : { rows: [], revision: 0 };
      const news = before && before.fileId === fileId ? rowsAfter(before.revision) : undefined;
      // An earlier revision is a backup that was put back.
      const isWhole = !before || !news || news.revision < before.revision;
      const { rows, revision } = isWhole ? rowsAfter(BEFORE_ALL) : news;
      this.#read = { fileId, revision };
      this.#failure = undefined;
      this.#take({
        rows: isWhole ? [...this.#removals(), ...this.#format1.rows(), ...rows] : rows,
        revision,
      });
    } catch (error) {
      this.#failure = fileProblem("read", this.#database.path, error);
    }
  }

  #removals(): Row[] {
    return [...this.#stored].flatMap(([uuid, parts]) =>
      [...parts.keys()].map((name) => ({ uuid, name, json: null })),
    );
  }

  #take({ rows, revision }: Rows): void {
    if (this.#read) this.#read.revision = revision;
    for (const [uuid, ofRecord] of Map.groupBy(rows, (row) => row.uuid)) {
      const before = this.#stored.get(uuid) ?? new Map<string, string>();
      const parts = new Map(before);
      for (const { name, json } of ofRecord) {
        if (json === null) parts.delete(name);
        else parts.set(name, json);
      }
      if (parts.size === before.size && parts.entries().every(([name, json]) => before.get(name) === json))
        continue;
      this.#forget(uuid);
      if (parts.size > 0) this.#add(uuid, parts);
    }
  }

  #add(uuid: string, parts: Map<string, string>): void {
    this.#stored.set(uuid, parts);
    const values = [...parts].map(([name, json]) => [name, parseJsonOrUndefined(json) ?? null]);
    const { data: record, error } = SessionRecord.safeParse({ ...Object.fromEntries(values), uuid });
    if (!record) return void this.#unreadable.set(uuid, z.core.toDotPath(error.issues[0]?.path ?? []));
    const session = `${record.identity.source}:${record.identity.id}`;
    this.#records.set(uuid, record);
    this.#bySession.set(session, (this.#bySession.get(session) ?? new Set<string>()).add(uuid));
    this.#changed.push(record.identity);
  }

  #forget(uuid: string): void {
    const identity = this.get(uuid)?.identity;
    for (const map of [this.#stored, this.#records, this.#unreadable]) map.delete(uuid);
    if (!identity) return;
    this.#bySession.get(`${identity.source}:${identity.id}`)?.delete(uuid);
    this.#changed.push(identity);
  }

  #tell(): void {
    if (this.#changed.length > 0) this.#onChange(this.#changed.splice(0));
  }

  get #databaseProblem(): ProblemError | undefined {
    const [first] = this.#unreadable;
    return (
      this.#failure ?? (first && this.#database.damaged(`${first[1]} of the record ${first[0]} is wrong`))
    );
  }
}
