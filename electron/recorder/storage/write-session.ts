import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ProblemError } from "../../../shared/problem.ts";
import { fileProblem } from "../../files/file-errors.ts";
import { lock } from "../../files/lock.ts";
import { type LogBytes, openLog } from "../../files/log-bytes.ts";
import { stampOf, stampText } from "../../files/stamp.ts";
import { mergedSessionText, type NewSession, newSessionText } from "./merge.ts";
import { readingSession, scanSession } from "./scan-session.ts";
import type { Pieces } from "./session-text.ts";
import { writePieces } from "./write-pieces.ts";

const MAX_TRIES = 3;
const COMPARE_BYTES = 256 * 1024;

/**
 * Merges a session into its file, all or nothing. `take` is called once the lock is held, and nothing else
 * runs between that and the write.
 */
export async function writeSession(path: string, dataDir: string, take: () => NewSession): Promise<void> {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const target = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
    using _held = await lock(dataDir, target);
    const session = take();
    for (let tries = 0; tries < MAX_TRIES; tries++) if (replace(target, session)) return;
    throw new ProblemError("refused", `Cannot write ${path}: another program keeps changing it.`);
  } catch (error) {
    throw fileProblem("write", path, error);
  }
}

/** False if the file changed meanwhile: phi-core's own saving takes no lock of ours. */
function replace(path: string, session: NewSession): boolean {
  // One name under the lock, so that the next save clears what a killed one left.
  const temporary = `${path}.tmp.loopscope`;
  const before = stateOf(path);
  using resources = new DisposableStack();
  resources.defer(() => rmSync(temporary, { force: true }));
  const old = before === null ? null : resources.use(openLog(path));
  // An empty file is what a crash inside phi-core's `save_session` leaves; it holds nothing to lose.
  const pieces = old?.sizeBytes ? mergedWith(path, old, session) : newSessionText(session);
  readingSession(path, () => writeSynced(temporary, pieces, old ? statSync(path).mode : undefined));

  const written = resources.use(openLog(temporary));
  scanSession(temporary, written);
  const unchanged = old !== null && haveSameBytes(old, written);
  if (stateOf(path) !== before) return false;
  if (unchanged) return true;
  old?.[Symbol.dispose]();
  renameSync(temporary, path);
  syncFolder(dirname(path));
  return true;
}

function mergedWith(path: string, log: LogBytes, session: NewSession): Pieces {
  const stored = scanSession(path, log, { loop: ({ range }) => JSON.parse(log.read(range).toString()) });
  if (stored.head.session_id !== session.head.session_id.toWellFormed()) {
    throw new ProblemError("refused", `Cannot write ${path}: it holds another session.`);
  }
  return mergedSessionText(session, stored, log);
}

function stateOf(path: string): string | null {
  return existsSync(path) ? stampText(stampOf(path)) : null;
}

function writeSynced(path: string, pieces: Pieces, mode?: number): void {
  rmSync(path, { force: true });
  using resources = new DisposableStack();
  const fd = resources.adopt(openSync(path, "wx", mode), closeSync);
  if (mode !== undefined) fchmodSync(fd, mode);
  writePieces(fd, pieces);
  fsyncSync(fd);
}

function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  using resources = new DisposableStack();
  fsyncSync(resources.adopt(openSync(path, "r"), closeSync));
}

function haveSameBytes(left: LogBytes, right: LogBytes): boolean {
  if (left.sizeBytes !== right.sizeBytes) return false;
  for (let offsetBytes = 0; offsetBytes < left.sizeBytes; offsetBytes += COMPARE_BYTES) {
    const range = { offsetBytes, lengthBytes: COMPARE_BYTES };
    if (!left.read(range).equals(right.read(range))) return false;
  }
  return true;
}
