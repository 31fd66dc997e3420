import { hash } from "node:crypto";
import { readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { ProblemError } from "../../shared/problem.ts";
import { ifPossible, isSqliteBusy } from "./file-errors.ts";
import { privateDir } from "./private-dir.ts";

const RETRY_MS = 15;
const PATIENCE_MS = 60_000;
const LOCK_NAME = /^[\da-f]{24}$/;
const MAX_REMOVED_AT_ONCE = 100;

/**
 * Takes the lock on a file of ours, or returns null if it is held. SQLite provides it because the system
 * then frees it the moment its holder dies, and Node has no other way to such a lock.
 */
export function tryLockFile(path: string): Disposable | null {
  const database = new DatabaseSync(path);
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return database;
  } catch (error) {
    database.close();
    if (isSqliteBusy(error)) return null;
    throw error;
  }
}

/** Keeps Loopscope's processes and threads from working on one thing at once. Not re-entrant. */
export async function lock(dataDir: string, name: string): Promise<Disposable> {
  const dir = privateDir(dataDir, "locks");
  const path = join(dir, hash("sha256", name).slice(0, 24));
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += RETRY_MS) {
    const held = underGuard(dir, () => tryLockFile(path));
    if (held) return { [Symbol.dispose]: () => release(held, dir) };
    await sleep(RETRY_MS);
  }
  throw new ProblemError(
    "refused",
    `Another Loopscope process is still working on ${name}.`,
    "Try again shortly.",
  );
}

/**
 * Lock files are opened and removed only under this one lock. Otherwise a process could lock a file that was
 * just removed, and another the new file of that name. Nobody waits while holding it.
 */
function underGuard<T>(dir: string, work: () => T): T | null {
  using guard = tryLockFile(join(dir, "guard"));
  return guard && work();
}

function release(held: Disposable, dir: string): void {
  held[Symbol.dispose]();
  // What cannot be removed now goes with a later lock.
  ifPossible(() => underGuard(dir, () => removeFreeLocks(dir)));
}

function removeFreeLocks(dir: string): void {
  const names = readdirSync(dir).filter((name) => LOCK_NAME.test(name));
  for (const name of names.slice(0, MAX_REMOVED_AT_ONCE)) {
    const free = tryLockFile(join(dir, name));
    if (!free) continue;
    // Windows does not remove an open file.
    free[Symbol.dispose]();
    unlinkSync(join(dir, name));
  }
}
