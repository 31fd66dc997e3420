import { existsSync, type FSWatcher, type Stats, statSync, watch as watchNatively } from "node:fs";
import { dirname, join } from "node:path";
import type { FSWatcher as FolderWatcher } from "chokidar";
import { fileIdOf } from "../../files/stamp.ts";
import { databaseOfCompanion } from "../../stores/database.ts";
import { isSkipped } from "../discovery/discover.ts";

const COMMIT_MS = 15;
/** A busy database is looked at no more often than this. */
const BETWEEN_COMMITS_MS = 60;

export type WatchListener = {
  changed: (path: string) => void;
  /** Changes up to now may have been missed. */
  unsure: () => void;
};

/** Hints that something changed. Only a file's stamp decides whether it did. */
export class Watcher implements AsyncDisposable {
  /** Set when the system refused a watch, so that the caller has to look for itself. */
  failed = false;
  readonly #listener: WatchListener;
  #folders: Promise<FolderWatcher> | null = null;
  #watchedRoots = "";
  #followed: FSWatcher | null = null;
  readonly #beside = new Map<string, FSWatcher>();
  readonly #commits = new Map<string, NodeJS.Timeout>();
  #reportedAt = -Infinity;

  constructor(listener: WatchListener) {
    this.#listener = listener;
  }

  /**
   * Cheap to repeat, and returns whether a root has appeared, vanished or been replaced since the last call.
   * A root is watched only once it exists, since its parent may be a busy home folder.
   */
  watch(roots: string[]): boolean {
    const existing = roots.filter((root) => existsSync(root));
    const identities = existing.map((root) => `${root}:${identityOf(root)}`).join("\0");
    if (identities === this.#watchedRoots) return false;
    this.#watchedRoots = identities;
    this.#folders = this.#closeFolders().then(async () => {
      const { watch } = await import("chokidar");
      const ignored = (path: string, stats?: Stats): boolean =>
        !existing.includes(path) &&
        (isSkipped(path) || (stats?.isFile() === true && databaseOfCompanion(path) !== undefined));
      return watch(existing, { ignoreInitial: true, atomic: false, ignorePermissionErrors: true, ignored })
        .on("all", (_event, path) => this.#listener.changed(path))
        .on("ready", this.#listener.unsure)
        .on("error", () => (this.failed = true));
    });
    return true;
  }

  /** Watches one file directly, which reports an append sooner, and on macOS also while it is held open. */
  follow(path: string): void {
    this.#followed?.close();
    try {
      this.#followed = watchNatively(path, () => this.#listener.changed(path)).on(
        "error",
        () => (this.failed = true),
      );
    } catch {
      this.failed ||= existsSync(path);
    }
  }

  /** A database's new rows go to a second file beside it, which comes and goes. */
  watchBeside(path: string): void {
    const folder = dirname(path);
    if (this.#beside.has(folder)) return;
    try {
      const watcher = watchNatively(folder, (_event, name) => {
        if (name?.endsWith("-wal")) this.#noteWrite(join(folder, name));
      });
      this.#beside.set(
        folder,
        watcher.on("error", () => (this.failed = true)),
      );
    } catch {
      this.failed ||= existsSync(folder);
    }
  }

  /** A commit is written in many pieces and is visible only after the last, so it is reported a moment later. */
  #noteWrite(log: string): void {
    if (this.#commits.has(log)) return;
    const report = (): void => {
      this.#commits.delete(log);
      this.#reportedAt = performance.now();
      this.#listener.changed(log);
    };
    const waitMs = Math.max(COMMIT_MS, this.#reportedAt + BETWEEN_COMMITS_MS - performance.now());
    this.#commits.set(log, setTimeout(report, waitMs));
  }

  async #closeFolders(): Promise<void> {
    await (await this.#folders)?.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const watcher of [this.#followed, ...this.#beside.values()]) watcher?.close();
    for (const timer of this.#commits.values()) clearTimeout(timer);
    await this.#closeFolders();
  }
}

function identityOf(root: string): string {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats?.isDirectory() ? `${stats.dev}:${fileIdOf(root, stats)}:${stats.birthtimeMs}` : "";
}
