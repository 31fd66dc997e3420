import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { QUIET_LIMIT_MS } from "../../../shared/limits.ts";
import type { Host } from "../../files/host.ts";
import { RELATIVES, SOURCES } from "../../sources/registry.ts";
import { storeStamp } from "../../stores/open-store.ts";
import type { Unit } from "../../stores/store.ts";
import { isSkipped } from "../discovery/discover.ts";
import type { KnownFiles } from "../discovery/known-files.ts";
import type { Origins } from "../origin.ts";
import type { Refresher } from "../reading/refresher.ts";
import type { SessionTable } from "../session/session-table.ts";
import { SideFiles } from "./side-files.ts";
import { Watcher } from "./watch.ts";

const RESCAN_MS = 60_000;
const RESCAN_WITHOUT_WATCHER_MS = 2000;
/** Rescans may take this share of the time, however large the folders. */
const RESCAN_SHARE = 0.001;

type Parts = {
  host: Host;
  files: KnownFiles;
  origins: Origins;
  refresher: Refresher;
  table: SessionTable;
  /** The side files of the sessions at these paths have changed. */
  onSideFiles: (paths: string[]) => void;
  report: (error: unknown) => void;
};

/** Finds out when to refresh which paths, from the system's events and by looking. It reads no session itself. */
export class Follower implements AsyncDisposable {
  readonly #parts: Parts;
  readonly #sideFiles: SideFiles;
  readonly #watcher: Watcher;
  readonly #hinted = new Set<string>();
  /** The databases, and the files that changed lately. */
  readonly #polled = new Set<string>();
  #followed: Unit | undefined;
  #scannedAt = Infinity;
  #scanMs = 0;
  #closed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#sideFiles = new SideFiles(parts.host, (path) => parts.origins.covers(path));
    this.#watcher = new Watcher({
      changed: (path) => this.#hint(path),
      unsure: () => void this.#rescan().catch(parts.report),
    });
  }

  get followedId(): string | undefined {
    return this.#followed?.id;
  }

  /** To be called once the folders have been read, and again when they are other ones. */
  start(): void {
    if (this.#closed) return;
    this.#scannedAt = performance.now();
    this.#watcher.watch(this.#parts.origins.watched);
    this.#watchDatabases();
  }

  noteRead({ id, path, stamp }: Unit): void {
    const sessions = this.#parts.table.inUnit(id);
    if (sessions[0]?.source.side) for (const session of sessions) this.#sideFiles.note(session);
    if (sessions.length === 0) this.#noteRecord(path);
    if (isFresh(stamp.modifiedMs)) this.#polled.add(path);
  }

  /** A side file, or a relative's record, can name a session that is listed already. */
  #noteRecord(path: string): void {
    const { table, onSideFiles } = this.#parts;
    const named = RELATIVES.flatMap(
      ({ name, records }) => records?.idsIn(path).flatMap((id) => table.withId(name, id)) ?? [],
    );
    const sessions = [...named, ...named.flatMap((session) => table.childrenOf(session))];
    const paths = new Set([...this.#sideFiles.sessionPathsOf(path), ...sessions.map((one) => one.path)]);
    if (paths.size > 0) onSideFiles([...paths]);
  }

  /** The unit on screen, whose appends have to show at once. Returns whether it is another than before. */
  follow(unit: Unit): boolean {
    if (this.#followed?.id === unit.id && this.#followed.stamp.fileId === unit.stamp.fileId) return false;
    this.#followed = unit;
    this.#watcher.follow(unit.path);
    return true;
  }

  /** Everything that no watcher reports. Nearly free while nothing is active. */
  look(): void {
    const { table, origins, report } = this.#parts;
    // On macOS a folder's watcher misses appends to a file that is held open.
    for (const path of new Set([...this.#polled, ...table.active().map((session) => session.path)]))
      this.#poll(path);
    for (const path of this.#sideFiles.poll()) this.#hint(path);
    if (this.#scannedAt === Infinity) return;

    const pauseMs = this.#watcher.failed
      ? RESCAN_WITHOUT_WATCHER_MS + this.#scanMs * 20
      : Math.max(RESCAN_MS, this.#scanMs / RESCAN_SHARE);
    if (this.#watcher.watch(origins.watched) || performance.now() - this.#scannedAt >= pauseMs)
      void this.#rescan().catch(report);
  }

  #watchDatabases(): void {
    for (const path of this.#closed ? [] : this.#parts.files.databases) {
      this.#watcher.watchBeside(path);
      this.#polled.add(path);
    }
  }

  #poll(path: string): void {
    const file = this.#parts.files.byPath.get(path);
    if (!file || (!file.isDatabase && !isFresh(file.stamp.modifiedMs))) this.#polled.delete(path);
    try {
      if (file && storeStamp(path, file.isDatabase, SOURCES).version !== file.stamp.version) this.#hint(path);
    } catch {
      // Gone or unreadable is a change too, and the refresh that follows says which.
      this.#hint(path);
    }
  }

  async #rescan(): Promise<void> {
    if (this.#closed) return;
    const { refresher } = this.#parts;
    const startedAt = performance.now();
    this.#scannedAt = startedAt;
    const scanning = refresher.refresh(null);
    await refresher.discovered;
    this.#scanMs = performance.now() - startedAt;
    await scanning;
    this.#watchDatabases();
  }

  #hint(path: string): void {
    if (this.#hinted.size === 0) setImmediate(() => void this.#takeHints().catch(this.#parts.report));
    this.#hinted.add(path);
  }

  async #takeHints(): Promise<void> {
    const { files, origins, refresher, onSideFiles } = this.#parts;
    const hinted = [...this.#hinted];
    this.#hinted.clear();
    if (this.#closed) return;
    onSideFiles(hinted.flatMap((path) => this.#sideFiles.sessionPathsOf(path)));
    const targets = hinted
      .map((path) => files.ownerOf(path))
      .flatMap((path) => {
        if (!origins.covers(path)) return [];
        if (files.byPath.has(path) && existsSync(path)) return path;
        // Its whole folder, so that both halves of a rename are seen together.
        const folder = dirname(path);
        return origins.covers(folder) && !isSkipped(folder) ? folder : path;
      });
    if (targets.length > 0) await refresher.refresh([...new Set(targets)]);
    this.#watchDatabases();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await this.#watcher[Symbol.asyncDispose]();
  }
}

function isFresh(modifiedMs: number): boolean {
  return Date.now() - modifiedMs < QUIET_LIMIT_MS;
}
