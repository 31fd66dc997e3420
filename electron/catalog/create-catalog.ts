import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { ProblemError } from "../../shared/problem.ts";
import type { Unit } from "../stores/store.ts";
import type { Catalog, CatalogOptions } from "./catalog.ts";
import { KnownFiles } from "./discovery/known-files.ts";
import { Scope, within } from "./discovery/scope.ts";
import { FactCache } from "./facts/fact-cache.ts";
import { IndexStore } from "./index/index-store.ts";
import { IndexWriter } from "./index/index-writer.ts";
import { KeyHolders } from "./index/key-holders.ts";
import { Origins } from "./origin.ts";
import { createPool } from "./pool/pool.ts";
import { problemsOf } from "./problems.ts";
import { Readers } from "./reading/readers.ts";
import { Refresher } from "./reading/refresher.ts";
import { findInSession } from "./search/find-in-session.ts";
import { ItemSearch } from "./search/item-search.ts";
import { Planner } from "./search/plan.ts";
import { openSession } from "./session/open.ts";
import type { OpenSession } from "./session/open-session.ts";
import { isListed, type Session } from "./session/session.ts";
import { SessionTable } from "./session/session-table.ts";
import { Follower } from "./watching/follow.ts";

const OPEN_TRIES = 3;
const TICK_MS = 1000;
const QUIET_MS = 5000;
/** Lets a session's first screen be drawn before it is parsed for appends. */
const PREPARE_AFTER_MS = 150;

/** Joins the parts: the follower says when, the refresher reads, and the table makes sessions of the records. */
export function createCatalog({
  host,
  watch,
  firstScreen,
  marksOf,
  prices,
  copiesToShow,
  onChange,
  report,
}: CatalogOptions): Catalog {
  const scope = new Scope();
  const origins = new Origins(scope, host);
  const showEarly = (units: Unit[]): Promise<unknown> =>
    Promise.allSettled(units.map((unit) => refresher.read(unit)));
  const files = new KnownFiles(scope, origins, host.dataDir, watch ? showEarly : undefined);
  const index = new IndexStore(host.dataDir);
  const pool = createPool();
  const readers = new Readers(index);
  const indexWriter = new IndexWriter(index, pool, onChange);
  const table = new SessionTable({
    host,
    origins,
    marksOf,
    prices,
    onChange,
    keyHolder: (key) => index.keyHolder(key),
  });
  const keyHolders = new KeyHolders(index, table, scope);
  const isOwnData = within([host.dataDir]);

  const refresher: Refresher = new Refresher({
    files,
    origins,
    index,
    indexWriter,
    pool,
    readers,
    copiesToShow,
    order: watch ? "newest first" : "largest first",
    async makeWay() {
      if (firstScreen && refresher.records.values().some(({ digests }) => digests.length > 0))
        await firstScreen;
    },
    onRead(records, isParsed) {
      keyHolders.note(isParsed ? "parsed" : "stored", table.update(records));
      for (const record of follower ? records : []) {
        follower?.noteRead(record);
        indexWriter.filterLater(record);
      }
      onChange();
    },
    onGone(units) {
      indexWriter.forget(units.filter(({ path }) => !isSetAside(path)).map(({ id }) => id));
      const goneIds = units.map(({ id }) => id);
      keyHolders.note("gone", table.update([], goneIds));
    },
    onEnd() {
      if (refresher.unread.size === 0) keyHolders.save();
      onChange();
    },
  });
  const settled = (): Promise<void> => refresher.settled();
  const forFacts = { records: refresher.records, index, readers };
  const [calls, touches] = [new FactCache("calls", forFacts), new FactCache("touches", forFacts)];
  const follower = watch
    ? new Follower({ host, files, origins, refresher, table, onSideFiles, report })
    : null;
  const timer = watch ? setInterval(tick, TICK_MS) : undefined;
  let prepareTimer: NodeJS.Timeout | undefined;

  function tick(): void {
    try {
      follower?.look();
      table.probeActive();
      readers.trim(follower?.followedId);
      indexWriter.saveRecords(QUIET_MS);
      if (!refresher.progress()) indexWriter.buildFilters(QUIET_MS).catch(report);
    } catch (error) {
      report(error);
    }
  }

  /** A file that only made way for the demo or for named ones comes back, and need not be read again. */
  function isSetAside(path: string): boolean {
    return scope.isClosed && !origins.covers(path) && !isOwnData(path) && existsSync(path);
  }

  function onSideFiles(paths: string[]): void {
    table.update(paths.flatMap((path) => refresher.records.get(path) ?? []));
  }

  /** Clears from the index what was deleted while Loopscope was closed. */
  function pruneIndex(): void {
    const unknown = index.units((id) => !refresher.records.has(id) && !refresher.unread.has(id));
    const gone = unknown.filter(({ path }) => files.byPath.has(path) || !existsSync(path));
    index.forget(gone.map(({ id }) => id));
    if (gone.length > 0) keyHolders.release();
  }

  function at(path: string): Session[] {
    const real = files.byPath.has(path) || !existsSync(path) ? undefined : realpathSync(path);
    const isIt = (other: string): boolean => existsSync(other) && realpathSync(other) === real;
    const candidates = table.at((real && files.byPath.keys().find(isIt)) ?? path);
    return candidates.flatMap((one) => (isListed(one) ? one : (table.relative(one, one.header.id) ?? [])));
  }

  async function open(key: string): Promise<OpenSession> {
    if (!table.get(key)) await refresher.settled();
    // The key can pass to another file meanwhile: a rename, or a journal that was saved.
    for (let unit = table.get(key)?.unit, tries = 0; unit && tries < OPEN_TRIES; tries++) {
      const [reading] = await Promise.allSettled([refresher.read(unit)]);
      if (reading.status === "rejected") {
        await refresher.refresh([unit.path, dirname(unit.path)]);
        // Another refresh may have missed the file first, and still be reading where the session went.
        await refresher.settled();
      }
      const session = table.get(key);
      const outlines =
        reading.status === "fulfilled" && session?.unit.id === unit.id ? reading.value.outlines : [];
      const outline = outlines.find(({ header }) => header.id === session?.header.id);
      if (session && outline) return openSession(session, outline, table, host, prices(), { open, settled });
      if (reading.status === "rejected" && (!session || tries === OPEN_TRIES - 1)) throw reading.reason;
      unit = session?.unit;
    }
    throw new ProblemError(
      "not-found",
      `There is no session ${key}.`,
      "Its file may have been moved or deleted.",
    );
  }

  return {
    host,
    async setFolders(folders) {
      scope.set(folders);
      await refresher.refresh(null);
      pruneIndex();
      follower?.start();
      if (follower) indexWriter.buildFilters(0).catch(report);
    },
    folders: () => ({
      folders: scope.folders,
      named: scope.named,
      isClosed: scope.isClosed,
      isDemo: scope.isDemo,
    }),
    showsSomeOf: (folder) => scope.showsSomeOf(folder),
    async refresh(...paths) {
      for (const path of paths) if (!origins.covers(path) && existsSync(path)) scope.include(path);
      await refresher.refresh([...new Set(paths)]);
      onSideFiles(paths);
    },
    rescan: () => refresher.refresh(null),
    settled,
    progress: () => refresher.progress() ?? indexWriter.progress,
    problems: () => problemsOf(files, refresher.records, scope.named, index),
    hasRead(path) {
      const units = files.byPath.get(path)?.units;
      return (
        units !== undefined &&
        (refresher.unread.size === 0 || !units.some(({ id }) => refresher.unread.has(id)))
      );
    },
    get: (key) => table.get(key),
    sessions: () => table.listed(),
    summaries: () => table.listed().map(({ summary }) => summary),
    at,
    withId: (source, id) => table.withId(source, id),
    childrenOf: (session) => table.childrenOf(session),
    active: () => table.active().filter(isListed),
    revision: () => table.log.revision,
    changesSince: (revision) => table.log.since(revision),
    restate: (listed) => table.restate(listed),
    calls: (listed) => calls.of(listed),
    touches: (listed) => touches.of(listed),
    open,
    follow(key) {
      const unit = table.get(key)?.unit;
      if (!unit || !follower?.follow(unit)) return;
      clearTimeout(prepareTimer);
      prepareTimer = setTimeout(() => void readers.prepareForAppends(unit.id), PREPARE_AFTER_MS);
    },
    release: (key) => readers.drop(table.get(key)?.unit.id ?? ""),
    async searchItems(query, { key, ...options }) {
      const parts = { refresher, readers, table, index, pool, dataDir: host.dataDir };
      if (key === undefined) return new ItemSearch(parts, query, options).run();
      const session = await open(key);
      const { unit } = session.listed;
      const job = new Planner(query.terms).plan(unit, refresher.records.get(unit.id), index.filters(unit.id));
      return job ? findInSession(session, job, query, options) : [];
    },
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      clearTimeout(prepareTimer);
      await follower?.[Symbol.asyncDispose]();
      indexWriter.saveRecords(0);
      index[Symbol.dispose]();
      await pool[Symbol.asyncDispose]();
    },
  };
}
