import { hash } from "node:crypto";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { ProblemError } from "../../shared/problem.ts";
import { isSqliteBusy } from "./file-errors.ts";
import { privateDir } from "./private-dir.ts";

const RETRY_MS = 15;
const PATIENCE_MS = 60_000;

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
  const path = join(privateDir(dataDir, "locks"), hash("sha256", name).slice(0, 24));
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += RETRY_MS) {
    const held = tryLockFile(path);
    if (held) return held;
    await sleep(RETRY_MS);
  }
  throw new ProblemError(
    "refused",
    `Another Loopscope process is still working on ${name}.`,
    "Try again shortly.",
  );
}
