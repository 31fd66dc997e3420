import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ProblemError, toProblem } from "../../shared/problem.ts";
import type { Host } from "../files/host.ts";
import { lock, tryLockFile } from "../files/lock.ts";
import { privateDir } from "../files/private-dir.ts";
import { forgetFailure, noteFailure, standingFailure } from "./failed-saves.ts";
import { forgetWriter, journalsDir, outDirOf, writerLives } from "./live/journal.ts";
import { type JournalOutcome, saveJournal } from "./save-journal.ts";
import { assertWritable } from "./storage/out-folder.ts";

/** A smaller journal, for a smaller session file, is saved in about the time that a command takes to start. */
const LARGE_BYTES = 4_000_000;

/** How a caller deals with journals that take long to save, and may take all its memory. */
export type LargeJournals = {
  /** Whether the caller has anything to do with what is saved in this folder. */
  concerns: (outDir: string) => boolean;
  /** Runs `saveJournal` on another thread. */
  save: (path: string) => Promise<JournalOutcome>;
};

/**
 * Saves the journals whose writers have died, and removes them; large ones only if `large` is given. Tells
 * `report` of those it cannot save, and returns whether it removed any. Those in `failed` are not tried again,
 * and stay in view until a later launch.
 */
export async function recoverJournals(
  host: Host,
  report?: (why: string) => void,
  large?: LargeJournals,
  failed = new Set<string>(),
): Promise<boolean> {
  const dir = journalsDir(host);
  const names = existsSync(dir) ? readdirSync(dir).filter((name) => name.endsWith(".jsonl")) : [];
  const paths = names.sort().map((name) => join(dir, name));
  for (const path of paths.filter((candidate) => !failed.has(candidate))) {
    try {
      if (writerLives(path, host)) continue;
      const isDone = await recoverIfSmall(path, host);
      if (!isDone && large) await recoverLarge(path, host, large);
    } catch (error) {
      failed.add(path);
      const { message } = toProblem(error);
      // It is reported at every launch, so the person has to be able to find it.
      report?.(message.includes(path) ? message : `${message} Its journal is ${path}`);
    }
  }
  return paths.some((path) => !existsSync(path));
}

async function recoverIfSmall(path: string, host: Host): Promise<boolean> {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGE_BYTES) return false;
  using _held = await lock(host.dataDir, journalsDir(host));
  forgetWriter(path, host);
  const outcome = existsSync(path) ? await saveJournal(path, host, LARGE_BYTES) : "saved";
  if (typeof outcome === "object") throw new ProblemError("write-failed", outcome.message);
  return outcome === "saved";
}

async function recoverLarge(path: string, host: Host, { concerns, save }: LargeJournals): Promise<void> {
  const outDir = outDirOf(path);
  if (outDir === undefined) throw new ProblemError("unreadable", `${path} does not say where it is saved.`);
  if (!concerns(outDir)) return;
  // Nobody waits for another process to get through one.
  using held = tryLockFile(join(privateDir(host.dataDir, "locks"), "large-journals"));
  if (!held || !existsSync(path)) return;
  forgetWriter(path, host);
  assertWritable(outDir);
  const standing = standingFailure(path, outDir, host);
  if (standing) throw new ProblemError("write-failed", standing);

  const outcome = await save(path).catch((error: unknown) => ({
    message: `Cannot save ${path}: ${toProblem(error).message}.`,
    sessionPaths: [],
  }));
  if (typeof outcome === "string") return forgetFailure(path, host);
  try {
    noteFailure(path, outDir, outcome, host);
  } catch {
    // On a full disk the note fails too, and the save's own failure says more.
  }
  throw new ProblemError("write-failed", outcome.message);
}
