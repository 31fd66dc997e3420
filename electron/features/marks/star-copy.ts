import { hash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, extname, join, relative, resolve, sep } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { continues } from "../../catalog/identity.ts";
import { homeOf } from "../../catalog/origin.ts";
import { type Session, versionOf } from "../../catalog/session/session.ts";
import { fileProblem } from "../../files/file-errors.ts";
import type { Host } from "../../files/host.ts";
import { parseJsonOrUndefined } from "../../files/json-value.ts";
import { isCompressed, uncompressedName } from "../../files/log-bytes.ts";
import { privateDir } from "../../files/private-dir.ts";
import { replaceFile } from "../../files/replace-file.ts";
import { stampOf } from "../../files/stamp.ts";
import { isRelative } from "../../sources/relative.ts";
import { KeptSession, type SessionRecord, type Star } from "../../user-data/records.ts";
import { isAsWeLeftIt, isStarred, type UserData } from "../../user-data/user-data.ts";
import { holdsAllOf, startsWithAllOf } from "./compare.ts";
import {
  changeOf,
  changeOfCompressed,
  compressFile,
  copyFile,
  type FileChange,
  isCompressedByUs,
  lostFiles,
  type StaleFile,
  staleFiles,
} from "./mirror.ts";

/** A compressed log is unpacked whole to be read, and packed whole when it has grown. */
const MAX_COMPRESSED_BYTES = 32_000_000;

type Member = { session: Session; kept: KeptSession };

/** `copy` is relative to the star's folder. `run` gives false if it left the copy alone because that holds more. */
type Update = { copy: string; version: string; run: (overwrites: boolean) => Promise<boolean> | boolean };

/** The copy that a star, or Keep every session, keeps of a session that still exists: of it, its sub-agents, and the files that they need. */
export class StarCopy {
  readonly #catalog: Catalog;
  readonly #record: SessionRecord;
  readonly #folder: string;
  readonly #members: Member[] = [];
  /** By id and generation. Also those that are gone by now. */
  readonly #sessions: Map<string, KeptSession>;
  #hasNewFacts = false;

  constructor(catalog: Catalog, record: SessionRecord, folder: string, original: Session) {
    this.#catalog = catalog;
    this.#record = record;
    this.#folder = folder;
    const { source, header } = original;
    const slotOf = (id: string, path: string): string =>
      `${id} ${source.standing({ path, header, host: catalog.host }).generation}`;
    const isEarlier = (id: string, path: string): true | undefined =>
      (id === header.id && continues(original, path, catalog.host)) || undefined;
    this.#sessions = new Map(
      record.star?.sessions.map((kept) => [
        slotOf(kept.id, kept.path),
        { ...kept, isEarlierFile: isEarlier(kept.id, kept.path) },
      ]),
    );
    for (const session of familyOf(catalog, original)) {
      const { id } = session.header;
      const slot = slotOf(id, homeOf(session));
      const before = this.#sessions.get(slot);
      const kept = {
        id,
        path: homeOf(session),
        copy: before?.copy ?? this.#placeFor(session),
        version: before?.version,
        isEarlierFile: isEarlier(id, homeOf(session)),
        facts: factsOf(session, catalog.host) ?? before?.facts,
      };
      this.#hasNewFacts ||= JSON.stringify(kept.facts) !== JSON.stringify(before?.facts);
      this.#sessions.set(slot, kept);
      this.#members.push({ session, kept });
    }
  }

  /** Where the originals are now, and where their copies are or will be. */
  get sessions(): KeptSession[] {
    return [...this.#sessions.values()];
  }

  /** Costs only a look at sizes and times. */
  isBehind(): boolean {
    if (this.#hasNewFacts) return true;
    const known = this.#record.star?.differing ?? {};
    const updates = this.#updates();
    const differing = updates.filter((update) => this.#knownDifference(update) !== undefined);
    return differing.length < updates.length || differing.length < Object.keys(known).length;
  }

  /** Unless it `overwrites`, a copy is never traded for an original that has lost something of it. */
  async update(overwrites: boolean): Promise<Pick<Star, "sessions" | "differing">> {
    const differing: [string, string][] = [];
    for (const update of this.#updates()) {
      const known = overwrites ? undefined : this.#knownDifference(update);
      if (known !== undefined) differing.push([update.copy, known]);
      else if (!(await update.run(overwrites))) differing.push([update.copy, update.version]);
    }
    return {
      sessions: this.sessions,
      differing: differing.length > 0 ? Object.fromEntries(differing) : undefined,
    };
  }

  /** Whether it has a sub-agent, or a file that the session needs, which exists nowhere else. */
  hasOnlyCopies(): boolean {
    return (
      this.#sessions.size > this.#members.length ||
      this.#members.some(({ session, kept }) => {
        const copy = join(this.#folder, kept.copy);
        const needed = this.#neededBy(session, kept.path);
        return (
          needed.length < this.#neededBy(session, copy).length ||
          [kept.path, ...needed].some((path) => lostFiles(path, this.#copyOf(path, kept)).length > 0)
        );
      })
    );
  }

  #neededBy({ source, header }: Session, path: string): string[] {
    const place = { path, header, host: this.#catalog.host };
    return [...(source.needs?.(place) ?? []), ...(source.beginsIn?.(place).map((one) => one.path) ?? [])];
  }

  /** The version at which it was found to differ, unless it is due to be compared again. */
  #knownDifference({ copy, version }: Update): string | undefined {
    const known = this.#record.star?.differing?.[copy];
    // Comparing a long log at each new line would keep the service busy, so that waits for its loop's end.
    return known === version || this.#members[0]?.session.summary.status === "running" ? known : undefined;
  }

  #updates(): Update[] {
    // Sub-agents can share their parent's file, and several sessions a side file.
    const sessions = new Map(this.#members.toReversed().map((member) => [member.kept.copy, member]));
    const sides = new Map<string, StaleFile>();
    const excerpts = new Map<string, string>();
    const needed: Update[] = [];
    const seen = new Set(this.#members.map(({ kept }) => kept.path));
    for (const { session, kept } of sessions.values()) {
      if (session.unit.sessionId !== undefined) continue;
      const place = { path: kept.path, header: session.header, host: this.#catalog.host };
      const { paths, ownLines } = session.source.side ?? {};
      for (const path of paths?.(place) ?? []) {
        const copy = this.#copyOf(path, kept);
        if (ownLines) excerpts.set(copy, (excerpts.get(copy) ?? "") + ownLines(place));
        else for (const file of staleFiles(path, copy)) sides.set(file.copy, file);
      }
    }
    for (const { session, kept } of this.#members)
      for (const path of this.#neededBy(session, kept.path))
        if (!seen.has(path) && seen.add(path)) needed.push(...this.#neededUpdates(path, kept));
    return [
      ...[...sessions.values()].flatMap((member) => this.#sessionUpdate(member) ?? []),
      ...needed,
      ...[...sides.values()].map((file) => this.#fileUpdate(file, () => copySideFile(file))),
      ...[...excerpts].flatMap(([copy, lines]) => this.#excerptUpdate(copy, lines)),
    ];
  }

  /** Lines that the shared file has lost stay in the copy, since a later line wins. */
  #excerptUpdate(copy: string, lines: string): Update[] {
    const held = existsSync(copy) ? readFileSync(copy, "utf8") : "";
    if (held.endsWith(lines)) return [];
    const run = (): true => {
      writeCopy(copy, `${held}\n${lines}`.trimStart());
      return true;
    };
    return [{ copy: relative(this.#folder, copy), version: lines, run }];
  }

  #neededUpdates(path: string, kept: KeptSession): Update[] {
    const copy = this.#copyOf(path, kept);
    // Where the log has gone too, its tool has cleaned up the whole session.
    const lost = existsSync(kept.path) ? lostFiles(path, copy) : [];
    return [
      ...staleFiles(path, copy).map((file) =>
        this.#fileUpdate(file, (overwrites) => copyNeededFile(file, overwrites)),
      ),
      ...lost.map((file) => ({
        copy: relative(this.#folder, file),
        version: "deleted",
        run: (overwrites: boolean) => {
          if (overwrites) rmSync(file, { force: true });
          return overwrites;
        },
      })),
    ];
  }

  #fileUpdate({ original, copy, stats }: StaleFile, run: Update["run"]): Update {
    return { copy: relative(this.#folder, copy), version: stampOf(original, stats).version, run };
  }

  #sessionUpdate({ session, kept }: Member): Update | undefined {
    const copy = join(this.#folder, kept.copy);
    if (session.unit.sessionId !== undefined) {
      const { version } = session.unit.stamp;
      if (kept.version === version && existsSync(copy)) return undefined;
      return { copy: kept.copy, version, run: (overwrites) => this.#copySnapshot(session, kept, overwrites) };
    }
    const files = staleFiles(kept.path, copy);
    if (files.length === 0) return undefined;
    // Our own undo rightly makes a file shorter.
    const isOurs = kept.path === this.#record.identity.path && isAsWeLeftIt(this.#record);
    const version = `${stampOf(kept.path).version}${isOurs ? " ours" : ""}`;
    return {
      copy: kept.copy,
      version,
      run: (overwrites) => this.#copySession({ session, kept }, files, isOurs, overwrites),
    };
  }

  async #copySession(
    { session, kept }: Member,
    files: StaleFile[],
    isOurs: boolean,
    overwrites: boolean,
  ): Promise<boolean> {
    const copy = join(this.#folder, kept.copy);
    const changes = new Map<StaleFile, FileChange>();
    for (const file of files)
      changes.set(
        file,
        isCompressedByUs(file.original, file.copy) ? await changeOfCompressed(file) : changeOf(file),
      );
    const kinds = new Set(changes.values());
    if (!overwrites && kinds.has("cut") && !isOurs) return false;
    const mayHaveLost = kinds.has("cut") || kinds.has("rewritten");
    const own = {
      undoneSummaries: this.#record.undoneSummaries.map(({ text }) => text),
      isOurWrite: isOurs && this.#record.star?.differing?.[kept.copy] === undefined,
    };
    if (!overwrites && mayHaveLost && !(await holdsAllOf({ path: kept.path }, copy, own))) return false;

    // A copy is read by its name, which changes when it or its original is compressed or unpacked.
    const name = this.#named(kept.copy, session);
    for (const [file, change] of changes) {
      const target = name === kept.copy ? file : { ...file, copy: join(this.#folder, name) };
      if (isCompressedByUs(target.original, target.copy)) await compressFile(target);
      else copyFile(target, name === kept.copy ? change : "rewritten");
    }
    const formerName = kept.copy;
    for (const sharing of this.#members) if (sharing.kept.copy === formerName) sharing.kept.copy = name;
    return true;
  }

  /** A star's copy stays plain, as does a long log's, so that it can follow line by line. */
  #named(copy: string, session: Session): string {
    const path = homeOf(session);
    const { isFolder, sizeBytes } = session.unit.stamp;
    const compresses =
      this.#record.star?.kept === "unstarred" && !isFolder && sizeBytes <= MAX_COMPRESSED_BYTES;
    const ending = isCompressed(path) ? extname(path) : compresses ? ".zst" : "";
    return uncompressedName(copy) + ending;
  }

  async #copySnapshot({ key, unit }: Session, kept: KeptSession, overwrites: boolean): Promise<boolean> {
    const copy = join(this.#folder, kept.copy);
    // It is taken first, so that a loss which comes a moment later is not in it.
    const opened = await this.#catalog.open(key);
    const snapshot = opened.snapshot() ?? "";
    if (!overwrites && existsSync(copy) && !(await holdsAllOf(unit, copy))) return false;
    writeCopy(copy, snapshot);
    kept.version = opened.stamp;
    return true;
  }

  /** Deletes the copies that have got a new name, once that is stored. */
  removeRenamed(): void {
    const current = new Set(this.sessions.map(({ copy }) => copy));
    for (const { copy } of this.#record.star?.sessions ?? [])
      if (!current.has(copy)) rmSync(join(this.#folder, copy), { force: true });
  }

  #placeFor(session: Session): string {
    const { sessionId } = session.unit;
    const path = homeOf(session);
    if (sessionId !== undefined) return `${wholePath(path)}.${hash("sha256", sessionId).slice(0, 16)}.json`;
    const main = this.#members[0]?.kept;
    if (main?.path === path) return main.copy;
    return this.#named(main ? relative(this.#folder, this.#copyOf(path, main)) : wholePath(path), session);
  }

  /** A copy stays where it is when its original moves, and what lay below the original's folder lies below its own. */
  #copyOf(path: string, beside: KeptSession): string {
    if (path === beside.path) return join(this.#folder, beside.copy);
    const below = relative(dirname(beside.path), path);
    const isBelow = path.startsWith(dirname(beside.path) + sep);
    return join(this.#folder, isBelow ? join(dirname(beside.copy), below) : wholePath(path));
  }
}

/** A session, and then its earlier files and its sub-agents whose originals exist. */
export function familyOf(catalog: Catalog, original: Session): Session[] {
  const earlier = catalog
    .withId(original.source.name, original.header.id)
    .filter(
      (other) =>
        other !== original && other.origin.kind === "agent" && continues(original, other.path, catalog.host),
    );
  const family = new Set([original, ...earlier]);
  for (const session of family)
    for (const child of catalog.childrenOf(session)) if (child.origin.kind !== "copy") family.add(child);
  return [...family];
}

/** Differs once the session or a sub-agent has been written to. A backup that only touches a file is no change. */
export function familyVersion(catalog: Catalog, original: Session): string {
  const versions = familyOf(catalog, original).map((session) => {
    const { sessionId, stamp } = session.unit;
    return sessionId === undefined ? `${stamp.sizeBytes}:${stamp.modifiedMs}` : versionOf(session);
  });
  return hash("sha256", versions.sort().join()).slice(0, 16);
}

/** Spelled as it is once stored, so that the two compare. */
function factsOf(session: Session, host: Host): KeptSession["facts"] {
  const { source, header } = session;
  const facts = isRelative(source)
    ? source.records?.read({ path: homeOf(session), header, host })
    : undefined;
  return facts && KeptSession.shape.facts.parse({ ...facts, tool: source.label });
}

/** A copy repeats its original's whole path, so that a source finds side files where it expects them. */
function wholePath(path: string): string {
  return resolve(path)
    .replace(/^([a-z]):/i, "$1")
    .replace(/^[\\/]+/, "");
}

function writeCopy(copy: string, text: string): void {
  try {
    privateDir(dirname(copy));
    replaceFile(copy, text);
  } catch (error) {
    throw fileProblem("write", copy, error);
  }
}

function copyNeededFile(file: StaleFile, overwrites: boolean): boolean {
  const change = changeOf(file);
  // A compressed file counts as rewritten whatever was done to it.
  const mayHaveLost = change === "cut" || change === "rewritten";
  if (!overwrites && mayHaveLost && !startsWithAllOf(file.original, file.copy)) return false;
  copyFile(file, change);
  return true;
}

/** Tools rewrite their titles freely, so only a side file that is plainly damaged is passed over. */
function copySideFile(file: StaleFile): true {
  const change = changeOf(file);
  const isDamaged = (): boolean =>
    parseJsonOrUndefined(readFileSync(file.original, "utf8").split("\n{")[0] ?? "") === undefined;
  // Only JSON shows its damage. Any other file is taken as it is, unless it is empty.
  const isTaken = /\.jsonl?$/.test(file.original)
    ? change !== "cut" && !(change === "rewritten" && isDamaged())
    : file.stats.size > 0;
  if (isTaken) copyFile(file, change);
  return true;
}

/** A star's copy follows every few seconds. Any other waits for an edit of ours, or until its session is quiet. */
export function isFollowed({ star }: SessionRecord): boolean {
  return star !== undefined && star.kept !== "unstarred";
}

/** A sub-agent that was starred after its original had gone has no copy but the one in here. */
export function holdsAnothersStar({ identity, star }: SessionRecord, { records }: UserData): boolean {
  const others = star?.sessions.flatMap(({ id }) => records.withId(identity.source, id)) ?? [];
  return others.some((other) => isStarred(other) && other.star?.sessions.length === 0);
}
