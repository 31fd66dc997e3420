import { isDeepStrictEqual } from "node:util";
import { QUIET_LIMIT_MS } from "../../../shared/limits.ts";
import { type Marks, newestFirst } from "../../../shared/model/session.ts";
import type { Host } from "../../files/host.ts";
import { sourceNamed } from "../../sources/registry.ts";
import { isRelative, toolOf } from "../../sources/relative.ts";
import { homeOf, type Origins } from "../origin.ts";
import type { UnitRecord } from "../reading/unit-record.ts";
import { costOf, type Prices } from "../usage/spend.ts";
import { ChangeLog } from "./change-log.ts";
import { keysOf, plainKey } from "./keys.ts";
import { MultiMap } from "./multi-map.ts";
import { Namesakes } from "./namesakes.ts";
import { writerOf } from "./outcome.ts";
import { Repositories } from "./repository.ts";
import { type Candidate, isListed, lastLoggedAt, type Session, summarise, versionOf } from "./session.ts";

type Parts = {
  host: Host;
  origins: Origins;
  marksOf: (session: Candidate) => Marks;
  prices: () => Prices;
  keyHolder: (key: string) => string | undefined;
  onChange: (key: string) => void;
};

/** What one update has touched, so that each is dealt with once however many sessions it brought. */
type Touched = { ids: Set<string>; sessions: Set<Candidate>; grown: Set<Candidate>; parentKeys: Set<string> };

/** Every session in memory: its key, its relatives, and its summary as of now. */
export class SessionTable {
  readonly log: ChangeLog;
  readonly #parts: Parts;
  readonly #byKey = new Map<string, Session>();
  readonly #byUnit = new Map<string, Map<string, Candidate>>();
  readonly #byPath = new MultiMap<Candidate>();
  readonly #byParent = new MultiMap<Candidate>();
  readonly #namesakes = new Map<string, Namesakes>();
  readonly #repositories: Repositories;
  /** Those whose status can change without their file changing. */
  readonly #active = new Set<Candidate>();
  #sorted: { revision: number; sessions: Session[] } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.log = new ChangeLog(parts.onChange);
    this.#repositories = new Repositories(parts.host);
  }

  get(key: string): Session | undefined {
    return this.#byKey.get(key);
  }

  /** Newest first. */
  listed(): Session[] {
    const { revision } = this.log;
    if (this.#sorted?.revision !== revision) {
      const sessions = [...this.#byKey.values()].sort((a, b) => newestFirst(a.summary, b.summary));
      this.#sorted = { revision, sessions };
    }
    return [...this.#sorted.sessions];
  }

  at(path: string): Candidate[] {
    return this.#byPath.get(path);
  }

  inUnit(unitId: string): Candidate[] {
    return [...(this.#byUnit.get(unitId)?.values() ?? [])];
  }

  find(unitId: string, id: string): Candidate | undefined {
    return this.#byUnit.get(unitId)?.get(id);
  }

  withId(sourceName: string, id: string): Session[] {
    return [...(this.#namesakes.get(`${sourceName}:${id}`)?.all ?? [])].filter(isListed);
  }

  active(): Candidate[] {
    return [...this.#active];
  }

  relative(session: Candidate, id: string): Session | undefined {
    const key = this.#namesakes.get(plainKey(session, id))?.nearest(session.path)?.key;
    return key ? this.#byKey.get(key) : undefined;
  }

  childrenOf(session: Candidate): Session[] {
    return this.#byParent
      .get(plainKey(session))
      .filter(isListed)
      .filter((child) => child.summary.parentKey === session.key);
  }

  /** Takes in these records, with their side files as they are now. Returns the plain keys that came or went. */
  update(records: UnitRecord[], goneUnitIds: string[] = []): string[] {
    const touched: Touched = { ids: new Set(), sessions: new Set(), grown: new Set(), parentKeys: new Set() };
    for (const id of goneUnitIds) {
      for (const candidate of this.inUnit(id)) this.#remove(candidate, touched);
      this.#byUnit.delete(id);
    }
    for (const record of records) this.#take(record, touched);
    for (const id of touched.ids) this.#giveKeys(id, touched);
    for (const session of touched.sessions) this.#repositories.note(session);
    for (const session of this.#repositories.regroup())
      if (!touched.sessions.has(session)) this.#move(session);
    for (const session of touched.sessions) {
      const parentKey = session.summary?.parentKey;
      this.#probe(session);
      this.#restate(session, touched.grown.has(session));
      if (parentKey !== session.summary?.parentKey) this.#noteParent(session, touched);
    }
    // A parent shows its sub-agents, so one that comes, goes or finds its call changes the parent too.
    for (const key of touched.parentKeys) {
      const parent = this.get(key);
      if (parent) this.log.record(key, parent.summary);
    }
    return [...touched.ids];
  }

  /** Asks again whether each active session's writer lives. */
  probeActive(): void {
    for (const session of this.#active) {
      const before = `${session.writer}${JSON.stringify(session.liveness)}`;
      this.#probe(session);
      if (before !== `${session.writer}${JSON.stringify(session.liveness)}`) this.#restate(session);
    }
  }

  restate(sessions: Session[]): void {
    for (const session of sessions) this.#restate(session);
  }

  #take({ digests, sourceName, id, path, sessionId, stamp }: UnitRecord, touched: Touched): void {
    const { host, origins } = this.#parts;
    const unit = { id, path, sessionId, stamp };
    const format = sourceName === null ? undefined : sourceNamed(sourceName);
    const before = this.#byUnit.get(id);
    const after = new Map<string, Candidate>();
    for (const digest of digests) {
      const origin = origins.of(path, digest);
      if (!format || !origin) continue;
      // A kept copy is of the tool in whose folder its original lay, and remembers what that tool's records said.
      const home = { path: homeOf({ origin, path }), header: digest.header, host };
      const kept = origin.kind === "copy" ? origin.facts : undefined;
      const source = toolOf(format, home, kept);
      let header = source.side?.apply({ ...home, path }) ?? digest.header;
      const records = isRelative(source) ? source.records : undefined;
      if (records) header = records.apply({ ...home, header }, records.read(home) ?? kept ?? {});
      const known = before?.get(header.id);
      const facts = { source, path, unit, origin, digest, header };
      const candidate =
        known && keepsItsPlace(known, facts) ? this.#change(known, facts, touched) : undefined;
      after.set(header.id, candidate ?? this.#add(facts, touched));
    }
    for (const [sessionId, known] of before ?? [])
      if (after.get(sessionId) !== known) this.#remove(known, touched);
    this.#byUnit.set(id, after);
  }

  #change(known: Candidate, facts: Facts, touched: Touched): Candidate {
    const version = versionOf(known);
    if (known.digest !== facts.digest || known.header !== facts.header) touched.sessions.add(known);
    Object.assign(known, facts);
    if (version !== versionOf(known)) touched.grown.add(known);
    return known;
  }

  #add(facts: Facts, touched: Touched): Candidate {
    const id = plainKey(facts);
    const namesakes = this.#namesakes.get(id) ?? new Namesakes();
    const candidate: Candidate = {
      ...facts,
      namesakes,
      liveness: { state: "unknown" },
      writer: "silent",
      isSuperseded: false,
      key: null,
      summary: null,
    };
    this.#namesakes.set(id, namesakes);
    namesakes.all.add(candidate);
    this.#byPath.add(candidate.path, candidate);
    if (candidate.header.parent)
      this.#byParent.add(plainKey(candidate, candidate.header.parent.id), candidate);
    touched.ids.add(id);
    touched.sessions.add(candidate);
    return candidate;
  }

  #remove(candidate: Candidate, touched: Touched): void {
    const id = plainKey(candidate);
    this.#namesakes.get(id)?.all.delete(candidate);
    this.#byPath.delete(candidate.path, candidate);
    if (candidate.header.parent)
      this.#byParent.delete(plainKey(candidate, candidate.header.parent.id), candidate);
    this.#active.delete(candidate);
    this.#repositories.forget(candidate);
    this.#unlist(candidate, touched);
    touched.ids.add(id);
    touched.sessions.delete(candidate);
  }

  #unlist(candidate: Candidate, touched: Touched): void {
    if (candidate.key === null) return;
    this.#noteParent(candidate, touched);
    this.#byKey.delete(candidate.key);
    this.log.record(candidate.key, null);
    Object.assign(candidate, { key: null, summary: null });
  }

  #noteParent({ summary }: Candidate, touched: Touched): void {
    if (summary?.parentKey) touched.parentKeys.add(summary.parentKey);
  }

  #giveKeys(id: string, touched: Touched): void {
    const namesakes = this.#namesakes.get(id);
    const all = [...(namesakes?.all ?? [])];
    if (all.length === 0) this.#namesakes.delete(id);
    const keys = keysOf(all, this.#parts.host, () => this.#parts.keyHolder(id));
    for (const candidate of all)
      if (candidate.key !== keys.get(candidate)?.key) this.#unlist(candidate, touched);
    for (const [candidate, keyed] of keys) {
      if (candidate.key === keyed.key && candidate.isSuperseded === keyed.isSuperseded) continue;
      // The summary follows once every key is given, since it names the parent's.
      this.#byKey.set(keyed.key, Object.assign(candidate, keyed) as Session);
      touched.sessions.add(candidate);
    }
    namesakes?.setListed([...keys.keys()]);
    for (const child of this.#byParent.get(id)) touched.sessions.add(child);
  }

  #probe(session: Candidate): void {
    const { source, path, header, digest, origin, unit, isSuperseded } = session;
    if (origin.kind !== "journal" && !digest.loops.some((loop) => loop.open)) {
      this.#active.delete(session);
      Object.assign(session, { liveness: { state: "unknown" }, writer: "silent" });
      return;
    }
    const now = Date.now();
    session.liveness = isSuperseded
      ? { state: "closed" }
      : (source.liveness?.({ path, header, host: this.#parts.host }) ?? { state: "unknown" });
    // Nothing was logged after the file was last written, whatever the log's own clock said.
    session.writer = writerOf(
      session.liveness,
      Math.min(lastLoggedAt(session) ?? Infinity, unit.stamp.modifiedMs),
      now,
    );
    const isFresh = now - unit.stamp.modifiedMs < QUIET_LIMIT_MS;
    const mayChange =
      isFresh ||
      session.writer === "recent" ||
      session.writer === "working" ||
      session.liveness.state === "idle";
    this.#active[mayChange ? "add" : "delete"](session);
  }

  /** Only its repository has changed, so it need not be summarised again. */
  #move(session: Candidate): void {
    if (!isListed(session)) return;
    session.summary = { ...session.summary, repository: this.#repositories.of(session) };
    this.log.record(session.key, session.summary);
  }

  #restate(session: Candidate, hasGrown = false): void {
    if (session.key === null) return;
    const parent = session.header.parent && this.relative(session, session.header.parent.id);
    const summary = summarise(
      session,
      session.key,
      this.#parts.marksOf(session),
      this.#repositories.of(session),
      costOf(session.digest.spend, this.#parts.prices()),
      parent === session ? undefined : parent?.key,
    );
    const isNews =
      hasGrown || session.summary === null || JSON.stringify(session.summary) !== JSON.stringify(summary);
    session.summary = summary;
    if (isNews) this.log.record(session.key, summary);
  }
}

type Facts = Pick<Candidate, "source" | "path" | "unit" | "origin" | "digest" | "header">;

/** Whether a session that was read again still has the same claim to its key, and the same parent. */
function keepsItsPlace(known: Candidate, { source, origin, digest, header }: Facts): boolean {
  if (known.source !== source) return false;
  if (known.header === header && known.origin === origin) return true;
  return (
    known.header.title === header.title &&
    known.digest.firstPrompt === digest.firstPrompt &&
    isDeepStrictEqual([known.origin, known.header.parent], [origin, header.parent])
  );
}
