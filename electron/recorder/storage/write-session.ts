import { closeSync, existsSync, fsyncSync, openSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ProblemError } from "../../../shared/problem.ts";
import { fileProblem } from "../../files/file-errors.ts";
import { lock } from "../../files/lock.ts";
import { type LogBytes, openLog } from "../../files/log-bytes.ts";
import { replaceFile } from "../../files/replace-file.ts";
import { stampOf } from "../../files/stamp.ts";
import { FileInUse, beingWrittenError } from "../../files/writers.ts";
import { mergedSessionText, type NewSession, newSessionText } from "../../phi-format/merge.ts";
import { readingSession, scanSession, type StoredSession } from "../../phi-format/scan-session.ts";
import type { Pieces } from "../../phi-format/session-text.ts";
import { inBatches, writePieces } from "../../phi-format/write-pieces.ts";
import { createFolder } from "./out-folder.ts";

const MAX_TRIES = 3;
const NO_FILE = "";

/**
 * Merges a session into its file, all or nothing. `take` is called once the lock is held, and nothing else
 * runs between that and the write. Returns the file's version: given back as `lastVersion`, it saves checking
 * the history of a file that nobody else has written since.
 */
export async function writeSession(
  path: string,
  dataDir: string,
  take: () => NewSession,
  lastVersion?: string,
): Promise<string> {
  try {
    createFolder(dirname(path));
    const target = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
    using _held = await lockIfPossible(dataDir, target);
    const session = take();
    for (let tries = 1; ; tries++) {
      try {
        return readingSession(target, () => mergeInto(target, session, lastVersion));
      } catch (error) {
        // phi-core's own saving takes no lock of ours.
        if (!(error instanceof FileInUse) || tries === MAX_TRIES) throw error;
      }
    }
  } catch (error) {
    throw fileProblem("write", path, error);
  }
}

/** The locks are in the data folder. When that fails, the check just before the rename has to do alone. */
function lockIfPossible(dataDir: string, path: string): Promise<Disposable | null> {
  return lock(dataDir, path).catch((error: unknown) => {
    if (error instanceof ProblemError) throw error;
    return null;
  });
}

function mergeInto(path: string, session: NewSession, lastVersion: string | undefined): string {
  const before = versionOf(path);
  using old = before === NO_FILE ? null : openLog(path);
  const stored = readStored(path, old, session.head.session_id, before !== lastVersion);
  const text = (): Pieces =>
    old && stored ? mergedSessionText(session, stored, old) : newSessionText(session);
  if (old && stored && holds(old, text())) return before;

  let after = NO_FILE;
  const confirm = (temporary: string): void => {
    after = versionOf(temporary);
    old?.[Symbol.dispose]();
    if (versionOf(path) !== before) throw beingWrittenError(path);
  };
  replaceFile(path, (fd) => writePieces(fd, text()), confirm, { keepsAttributes: old !== null });
  syncFolder(dirname(path));
  return after;
}

function readStored(
  path: string,
  log: LogBytes | null,
  sessionId: string,
  checksHistory: boolean,
): StoredSession | null {
  // An empty file is what a crash inside phi-core's `save_session` leaves; it holds nothing to lose.
  if (!log?.sizeBytes) return null;
  const stored = scanSession(path, log, { checksHistory });
  if (stored.head.session_id === sessionId.toWellFormed()) return stored;
  throw new ProblemError("refused", `Cannot write ${path}: it holds another session.`);
}

function holds(log: LogBytes, pieces: Pieces): boolean {
  let offsetBytes = 0;
  let stored: Buffer | undefined;
  for (const bytes of inBatches(pieces)) {
    stored = log.read({ offsetBytes, lengthBytes: bytes.length }, stored);
    if (!stored.equals(bytes)) return false;
    offsetBytes += bytes.length;
  }
  return offsetBytes === log.sizeBytes;
}

/** Leaves out the time of the last status change, which a rename moves on. */
function versionOf(path: string): string {
  if (!existsSync(path)) return NO_FILE;
  const { fileId, sizeBytes, modifiedMs } = stampOf(path);
  return `${fileId}:${sizeBytes}:${modifiedMs}`;
}

/** The new name has to outlast a power cut before the journal may go. */
function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  using resources = new DisposableStack();
  fsyncSync(resources.adopt(openSync(path, "r"), closeSync));
}
