import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ProblemError } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { within } from "../../catalog/discovery/scope.ts";
import { isEarlierFile, lastingFileId, matchOf } from "../../catalog/identity.ts";
import { homeOf } from "../../catalog/origin.ts";
import { compareRanks } from "../../catalog/session/keys.ts";
import { lastLoggedAt, type Session } from "../../catalog/session/session.ts";
import type { RecordChange } from "../../user-data/record-store.ts";
import type { Parts, SessionRecord } from "../../user-data/records.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { isFollowed, StarCopy } from "./star-copy.ts";

const FILE_WENT = "The file that it was meant for went away while it was pending.";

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
    if (changes.length > 0)
      await records.save(changes).catch((error: unknown) => {
        // Browsing goes on beside a data folder that cannot be written.
        if (!(error instanceof ProblemError)) throw error;
      });
  }

  /** Whether a file has no record, even after following, and is a whole copy of one that has: a backup, or a move under way. */
  async mayGetMarks(session: Session): Promise<boolean> {
    const ofId = (): readonly SessionRecord[] =>
      this.#userData.recordOf(session)
        ? []
        : this.#userData.records.withId(session.source.name, session.header.id);
    if (ofId().length > 0) await this.follow();
    return ofId().some((record) => {
      const original =
        record.copies.includes(session.path) && this.#userData.sessionOf(record, this.#catalog);
      return original && isDeepStrictEqual(progressOf(session), progressOf(original));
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
    const isPlain = isAloneInPlace && records.length === 1 && first.copies.length === 0;
    if (isPlain && first.star && !sessions.some((session) => isCopyMisplaced(first, session))) return [];
    const byRecord = Map.groupBy(sessions, (session) => this.#userData.recordOf(session)?.uuid);
    const unmarked = new Set(byRecord.get(undefined)?.filter(({ origin }) => origin.kind === "agent"));
    return records.flatMap((record) => {
      if (record.intent || record.formerKey !== undefined) return [];
      const [own] = byRecord.get(record.uuid) ?? [];
      const alike = [...unmarked].filter((session) => this.#isAlike(record, session));
      const file = this.#returned(record, alike, own) ?? own ?? this.#successor(record, alike, sessions);
      if (!file) return [];
      unmarked.delete(file);
      const parts = this.#partsFor(record, file, own, alike);
      return parts ? { record, change: (now) => this.#applied(parts, now, record, file) } : [];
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
    const isPassedOn = file === own && path !== identity.path && fileId !== identity.fileId;
    // A later file, a newer storage or a journal has the marks by a rule of its own. Only a star's copy has to be told.
    if (isPassedOn || file.origin.kind !== "agent")
      return isCopyMisplaced(record, file)
        ? { identity: { ...this.#userData.currentIdentity(record, file), opening: identity.opening } }
        : undefined;
    const others = [...record.copies.filter(existsSync), ...[...alike, own ?? file].map((one) => one.path)];
    const copies = [...new Set(others)].filter((other) => other !== path);
    const isUnchanged = isDeepStrictEqual(
      [path, fileId, copies],
      [identity.path, identity.fileId, record.copies],
    );
    if (isUnchanged && !isCopyMisplaced(record, file)) return undefined;
    // The catalog may not have heard of the latest move yet.
    if (fileId === undefined || fileId !== lastingFileId(path)) return undefined;
    const returnsTo = record.formerFiles.findLastIndex(
      (former) => former.path === path || (former.fileId === fileId && fileId !== identity.fileId),
    );
    // The files that only stood in for one that returns have no claim any more.
    const formerFiles =
      returnsTo >= 0
        ? record.formerFiles.slice(0, returnsTo)
        : [...record.formerFiles, { path: identity.path, fileId: identity.fileId }];
    return {
      identity: { ...identity, path, fileId },
      copies,
      ...(path !== identity.path && { formerFiles }),
    };
  }

  /** A star's copy learns where its originals are, so that it is listed in the right place once they are gone. */
  #applied(parts: Partial<Parts>, now: SessionRecord, seen: SessionRecord, file: Session): Partial<Parts> {
    // An edit, or another process, knows better where the file is by now.
    if (now.intent || !isDeepStrictEqual(now.identity, seen.identity)) return {};
    const title = now.ownTitle?.pending &&
      now.copies.includes(file.path) && { ownTitle: { text: now.ownTitle.text, failure: FILE_WENT } };
    if (!now.star || !isCopyMisplaced(now, file)) return { ...parts, ...title };
    const { sessions } = new StarCopy(this.#catalog, now, this.#userData.keptFolder(now), file);
    return { ...parts, ...title, star: { ...now.star, sessions } };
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

  /** A file that had the marks before, or one put back in its place, unless the session has gone on without it. */
  #returned({ formerFiles }: SessionRecord, alike: Session[], own: Session | undefined): Session | undefined {
    const [best] = formerFiles
      .flatMap(({ path, fileId }) =>
        alike.filter((one) => one.path === path || this.#userData.identityOf(one).fileId === fileId),
      )
      .sort((one, other) => compareProgress(other, one));
    return best && (!own || compareProgress(best, own) >= 0) ? best : undefined;
  }

  /** Once the record's file is gone: of the files not known as its copies, the one that is ahead of all others. Else its best backup. */
  #successor(record: SessionRecord, alike: Session[], namesakes: Session[]): Session | undefined {
    const { path } = record.identity;
    const unknown = alike.filter((session) => !record.copies.includes(session.path));
    const hasKey = (session: Session): number => Number(session === session.namesakes.first);
    const [best, next] = (unknown.length > 0 ? unknown : alike).toSorted(
      (one, other) => compareProgress(other, one) || hasKey(other) - hasKey(one),
    );
    // One of two new files is the moved one, which shows when it goes on.
    if (!best || (next && unknown.length > 0 && compareProgress(best, next) === 0)) return undefined;
    const isGone =
      !existsSync(path) ||
      namesakes.some((session) => session.path === path) ||
      hasLeftFolders(record, path, this.#catalog);
    // A run on other folders cannot see where it went within the usual ones.
    const isOutOfView = !this.#catalog.showsSomeOf(dirname(path)) && within(this.#usualFolders())(path);
    return isGone && !isOutOfView ? best : undefined;
  }
}

/** Whether the marks went from the usual folders to a file outside them, as to a backup that was opened once. */
export function hasLeftFolders({ formerFiles }: SessionRecord, path: string, catalog: Catalog): boolean {
  if (formerFiles.length === 0) return false;
  const { folders, isClosed } = catalog.folders();
  const isInFolders = within(folders);
  return !isClosed && !isInFolders(path) && formerFiles.some((former) => isInFolders(former.path));
}

export function hasMoved({ identity, star }: SessionRecord, original: Session): boolean {
  const home = homeOf(original);
  return home !== identity.path || !star?.sessions.some(({ path }) => path === home);
}

function isCopyMisplaced(record: SessionRecord, original: Session): boolean {
  return isFollowed(record) && record.star?.sessions.length !== 0 && hasMoved(record, original);
}

function progressOf(session: Session): number[] {
  return [lastLoggedAt(session) ?? 0, session.digest.loops.length];
}

/** Positive if the first has logged more or, failing that, is the one that its agent would continue. */
function compareProgress(one: Session, other: Session): number {
  const rankOf = (session: Session): number[] => [...progressOf(session), Number(!session.isSuperseded)];
  return compareRanks(rankOf(one), rankOf(other));
}
