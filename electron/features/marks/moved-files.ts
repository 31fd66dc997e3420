import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ProblemError } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { within } from "../../catalog/discovery/scope.ts";
import { isEarlierFile, lastingFileId, matchOf } from "../../catalog/identity.ts";
import { compareRanks } from "../../catalog/session/keys.ts";
import { lastLoggedAt, type Session } from "../../catalog/session/session.ts";
import type { RecordChange } from "../../user-data/record-store.ts";
import type { Parts, SessionRecord } from "../../user-data/records.ts";
import type { UserData } from "../../user-data/user-data.ts";

/**
 * Keeps each record pointing at its session's file. A file is known by its path or by its inode, and one that
 * has changed both looks just like a copy, so the copies that were seen beside it are noted too.
 */
export class MovedFiles {
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  readonly #usualFolders: () => string[];
  #followedAt: number | undefined;

  constructor(catalog: Catalog, userData: UserData, usualFolders: () => string[]) {
    this.#catalog = catalog;
    this.#userData = userData;
    this.#usualFolders = usualFolders;
  }

  async follow(): Promise<void> {
    const [catalog, { records }] = [this.#catalog, this.#userData];
    // Until every file is read, a copy may seem to be the only one left.
    if (!records.isInUse || catalog.progress()?.phase === "reading") return;
    if (this.#followedAt === catalog.revision()) return;
    this.#followedAt = catalog.revision();
    const byId = Map.groupBy(records.all(), ({ identity }) => `${identity.source}:${identity.id}`);
    const changes = [...byId.values()].flatMap((ofId) => this.#changesOf(ofId));
    if (changes.length === 0) return;
    await records.save(changes).catch((error: unknown) => {
      // Browsing goes on beside a data folder that cannot be written.
      if (!(error instanceof ProblemError)) throw error;
    });
  }

  /** For records that share one id. */
  #changesOf(records: SessionRecord[]): RecordChange[] {
    const [first] = records;
    if (!first) return [];
    const sessions = this.#catalog
      .withId(first.identity.source, first.identity.id)
      .filter(({ origin }) => origin.kind !== "copy");
    const isAloneInPlace = sessions.length === 1 && sessions[0]?.path === first.identity.path;
    // There may be thousands of kept sessions, and each notes a new inode when it updates its copy.
    if (isAloneInPlace && records.length === 1 && first.star && first.copies.length === 0) return [];
    const byRecord = Map.groupBy(sessions, (session) => this.#userData.recordOf(session)?.uuid);
    const unmarked = new Set(byRecord.get(undefined)?.filter(({ origin }) => origin.kind === "agent"));
    return records.flatMap((record) => {
      if (record.intent || record.formerKey !== undefined) return [];
      const [own] = byRecord.get(record.uuid) ?? [];
      const alike = [...unmarked].filter((session) => this.#isAlike(record, session));
      const file = this.#returned(record, alike, own) ?? own ?? this.#successor(record, alike, sessions);
      if (file?.origin.kind !== "agent") return [];
      unmarked.delete(file);
      const parts = this.#partsFor(record, file, own, alike);
      if (!parts) return [];
      // An edit, or another process, knows better where the file is by now.
      const isAsSeen = (now: SessionRecord): boolean =>
        !now.intent && isDeepStrictEqual(now.identity, record.identity);
      return { record, change: (now) => (isAsSeen(now) ? parts : {}) };
    });
  }

  #partsFor(
    record: SessionRecord,
    file: Session,
    own: Session | undefined,
    alike: Session[],
  ): Partial<Parts> | undefined {
    const { identity } = record;
    const { path, fileId } = this.#userData.identityOf(file);
    // A later file or a newer storage has the marks by a rule of its own.
    if (file === own && path !== identity.path && fileId !== identity.fileId) return undefined;
    const others = [...record.copies.filter(existsSync), ...[...alike, own ?? file].map((one) => one.path)];
    const copies = [...new Set(others)].filter((other) => other !== path);
    if (path === identity.path && fileId === identity.fileId && isDeepStrictEqual(copies, record.copies))
      return undefined;
    // The catalog may not have heard of the latest move yet.
    if (fileId === undefined || fileId !== lastingFileId(path)) return undefined;
    const hasReturned = own !== undefined && file !== own;
    const movedFrom = hasReturned ? undefined : { path: identity.path, fileId: identity.fileId };
    return { identity: { ...identity, path, fileId }, copies, ...(path !== identity.path && { movedFrom }) };
  }

  /** Whether it surely holds the record's session. Some tools reuse ids, so both must have begun at one moment. */
  #isAlike({ identity }: SessionRecord, session: Session): boolean {
    const other = this.#userData.identityOf(session);
    const began = other.opening.at ?? other.opening.createdAt;
    const beganTogether =
      began !== undefined && began === (identity.opening.at ?? identity.opening.createdAt);
    return (
      (beganTogether || session.source.idsAreUnique === true || session.header.isIdUnique === true) &&
      matchOf(identity, other) !== "other" &&
      isEarlierFile(session, this.#catalog.host) === (identity.isEarlierFile ?? false)
    );
  }

  /** The file that had the marks before, or one put back in its place, unless the session has gone on without it. */
  #returned({ movedFrom }: SessionRecord, alike: Session[], own: Session | undefined): Session | undefined {
    if (!movedFrom) return undefined;
    return alike.find(
      (session) =>
        (session.path === movedFrom.path || this.#userData.identityOf(session).fileId === movedFrom.fileId) &&
        (!own || compareProgress(session, own) >= 0),
    );
  }

  /** Once the record's file is gone: of the files not known as its copies, the one that is ahead of all others. */
  #successor(
    { identity: { path }, copies }: SessionRecord,
    alike: Session[],
    namesakes: Session[],
  ): Session | undefined {
    const [best, next] = alike
      .filter((session) => !copies.includes(session.path))
      .sort((one, other) => compareProgress(other, one));
    if (!best || (next && compareProgress(best, next) === 0)) return undefined;
    const isGone = !existsSync(path) || namesakes.some((session) => session.path === path);
    // A run on other folders cannot see where it went within the usual ones.
    const isOutOfView = !this.#catalog.showsSomeOf(dirname(path)) && within(this.#usualFolders())(path);
    return isGone && !isOutOfView ? best : undefined;
  }
}

/** Positive if the first has logged more or, failing that, is the one that its agent would continue. */
function compareProgress(one: Session, other: Session): number {
  const rankOf = (session: Session): number[] => [
    lastLoggedAt(session) ?? 0,
    session.digest.loops.length,
    Number(!session.isSuperseded),
  ];
  return compareRanks(rankOf(one), rankOf(other));
}
