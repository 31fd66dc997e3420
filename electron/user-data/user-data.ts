import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import type { FileProblem, Marks } from "../../shared/model/session.ts";
import { Settings } from "../../shared/model/settings.ts";
import type { Catalog } from "../catalog/catalog.ts";
import {
  continues,
  type Identity,
  identityOf,
  isEarlierFile,
  isSameOpening,
  matchOf,
  openingOf,
  updatedIdentity,
} from "../catalog/identity.ts";
import { homeOf } from "../catalog/origin.ts";
import type { Candidate, Session } from "../catalog/session/session.ts";
import { fileProblem } from "../files/file-errors.ts";
import type { Host } from "../files/host.ts";
import { lock } from "../files/lock.ts";
import { stampOf } from "../files/stamp.ts";
import { newRecord, RecordStore } from "./record-store.ts";
import type { Parts, SessionRecord } from "./records.ts";
import { StoredFile } from "./stored-file.ts";

const NO_MARKS: Marks = Object.freeze({});

/** Everything that the user made and no session file holds. */
export class UserData {
  readonly records: RecordStore;
  readonly #host: Host;
  readonly #settings: StoredFile<Settings>;
  readonly #queues = new Map<string, LimitFunction>();
  /** A session gets a new digest whenever its file changes. */
  readonly #identities = new WeakMap<Candidate["digest"], Identity>();

  /** `onChange` hears whose records have changed, here or in another process. */
  constructor(host: Host, onChange: (identities: Identity[]) => void = () => undefined) {
    this.#host = host;
    this.records = new RecordStore(host.dataDir, onChange);
    this.#settings = new StoredFile(host.dataDir, "settings.json", Settings);
  }

  settings(): Settings {
    return this.#settings.value;
  }

  changeSettings(change: (old: Settings) => Settings): Promise<Settings> {
    return this.#settings.change((old) => Settings.parse(change(old)));
  }

  /** Whether another process, or the user's editor, has changed them since this was last asked. */
  reloadSettings(): boolean {
    return this.#settings.reloadIfChanged();
  }

  /** Files that are damaged or from a newer version. */
  problems(): FileProblem[] {
    return [...this.records.problems(), this.#settings].flatMap(({ path, problem: error }) =>
      error ? [{ path, message: `${error.message} ${error.problem.remedy ?? ""}`.trim() }] : [],
    );
  }

  marksOf(session: Candidate): Marks {
    const record = this.recordOf(session);
    if (!record) return NO_MARKS;
    const { ownTitle, star, edits, tags, fork } = record;
    const last = edits.at(-1);
    return {
      ...(ownTitle && { title: ownTitle.text }),
      ...(ownTitle?.pending && { pending: ownTitle.pending }),
      ...(ownTitle?.failure && { titleFailure: ownTitle.failure }),
      ...(isStarred(record) && { starred: true }),
      ...(star?.differing && { copyDiffers: true }),
      ...(tags.length > 0 && { tags }),
      ...(fork?.loops === session.digest.loops.length && { undoable: "fork", lastEditId: fork.editId }),
      ...(last && { undoable: last.kind, lastEditId: last.id }),
    };
  }

  recordOf(session: Candidate): SessionRecord | undefined {
    const records = this.records.withId(session.source.name, session.header.id);
    if (records.length === 0) return undefined;
    const own = session.origin.kind === "copy" ? this.keeperOf(session) : undefined;
    if (own && records.includes(own)) return own;
    const latest = session.namesakes.first;
    if (session === latest) return this.#recordOfFile(session, records) ?? this.#inherited(session, records);
    const hasPassedOn = (record: SessionRecord): boolean =>
      latest !== undefined &&
      this.#inherited(latest, [record]) !== undefined &&
      this.recordOf(latest) === record;
    return this.#recordOfFile(
      session,
      records.filter((record) => !hasPassedOn(record)),
    );
  }

  #recordOfFile(session: Candidate, records: SessionRecord[]): SessionRecord | undefined {
    // Every session may have a record, and most are found without a look at their file.
    const here = records.find(
      ({ identity: { path, opening, begunBy } }) =>
        path === homeOf(session) && begunBy === undefined && isSameOpening(opening, openingOf(session)),
    );
    if (here) return here;
    const identity = this.identityOf(session);
    // A file that was put back where the session belongs wins over the one that was moved away.
    const isPutBack = ({ identity: stored }: SessionRecord): boolean =>
      existsSync(stored.path) &&
      [...session.namesakes.all].some(
        (other) =>
          other.key !== null &&
          other.origin.kind !== "copy" &&
          homeOf(other) === stored.path &&
          matchOf(stored, this.identityOf(other)) === "here",
      );
    return (
      records.find((record) => matchOf(record.identity, identity) === "here") ??
      records.find((record) => matchOf(record.identity, identity) === "moved" && !isPutBack(record)) ??
      records.find((record) => renamedPath(record) === identity.path)
    );
  }

  /** Marks follow a session into the file in which it goes on. */
  #inherited(session: Candidate, records: SessionRecord[]): SessionRecord | undefined {
    return records.find(
      ({ identity }) => !identity.isEarlierFile && continues(session, identity.path, this.#host),
    );
  }

  /** The session's record, or a new one that is stored once it holds something. */
  recordFor(session: Candidate): SessionRecord {
    return (
      this.recordOf(session) ??
      newRecord({
        ...this.identityOf(session),
        isEarlierFile: isEarlierFile(session, this.#host) || undefined,
      })
    );
  }

  /** The session that a record belongs to, unless only a kept copy is left of it. */
  sessionOf(record: SessionRecord, catalog: Catalog): Session | undefined {
    return catalog
      .withId(record.identity.source, record.identity.id)
      .find((session) => session.origin.kind !== "copy" && this.recordOf(session)?.uuid === record.uuid);
  }

  /** The id of the session that this one was forked from. Not every tool's log names it. */
  originalIdOf(session: Candidate): string | undefined {
    return this.recordOf(session)?.fork?.originalId ?? session.header.forkedFromId;
  }

  originalOf(session: Candidate, catalog: Catalog): Session | undefined {
    const id = this.originalIdOf(session);
    if (id === undefined || id === session.header.id) return undefined;
    const namesakes = catalog.withId(session.source.name, id);
    return namesakes.find((one) => one === one.namesakes.first) ?? namesakes[0];
  }

  identityOf(session: Candidate): Identity {
    if (session.origin.kind !== "agent") return identityOf(session, this.#host);
    const known = this.#identities.get(session.digest);
    const identity = known?.path === session.path ? known : identityOf(session, this.#host);
    this.#identities.set(session.digest, identity);
    return identity;
  }

  /** What a record needs to find its session again, where that is now. A kept copy says nothing about that. */
  currentIdentity({ identity }: SessionRecord, session: Candidate): Identity {
    return session.origin.kind === "copy"
      ? identity
      : updatedIdentity(identity, identityOf(session, this.#host));
  }

  /** Replaces these parts of a record, and returns it as it is then. */
  async save(record: SessionRecord, parts: Partial<Parts>): Promise<SessionRecord> {
    const [saved] = await this.records.save([{ record, change: () => parts }]);
    return saved ?? record;
  }

  /** Runs after earlier work of this name, in any of our processes, and with the records up to date. */
  async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(name) ?? pLimit(1);
    this.#queues.set(name, queue);
    return queue(async () => {
      try {
        using _held = await lock(this.#host.dataDir, name).catch((error: unknown) => {
          throw fileProblem("write", this.#host.dataDir, error);
        });
        await this.records.prepare();
        return await work();
      } finally {
        if (queue.pendingCount === 0) this.#queues.delete(name);
      }
    });
  }

  keptFolder({ uuid }: Pick<SessionRecord, "uuid">): string {
    return join(this.#host.dataDir, "kept", uuid);
  }

  /** The record whose star keeps this copy. */
  keeperOf({ path }: Candidate): SessionRecord | undefined {
    return this.records.get(relative(join(this.#host.dataDir, "kept"), path).split(sep)[0] ?? "");
  }
}

export function isStarred({ star }: SessionRecord): boolean {
  return star !== undefined && star.unstarredAt === undefined && star.kept !== "unstarred";
}

/** Nobody has touched the session's file since our last write. */
export function isAsWeLeftIt({ leftAs, identity: { path } }: SessionRecord): boolean {
  return leftAs !== undefined && existsSync(path) && leftAs === stampOf(path).version;
}

/** Where a write that is under way, or was cut short, is moving the session's file to. */
export function renamedPath({ intent, identity }: SessionRecord): string | undefined {
  return intent?.renameTo && join(dirname(identity.path), intent.renameTo);
}
