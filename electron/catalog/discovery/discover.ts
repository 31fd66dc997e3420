import { readdirSync, type Stats, statSync } from "node:fs";
import { basename, sep } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { fileProblem, isMissing } from "../../files/file-errors.ts";
import { fileIdOf, type Stamp } from "../../files/stamp.ts";
import { RELATIVES, SOURCES, whyNotReadYet } from "../../sources/registry.ts";
import { databaseOfCompanion, isDatabase } from "../../stores/database.ts";
import { LOG_NAME } from "../../stores/file-reader.ts";
import { storeStamp } from "../../stores/open-store.ts";

export type FoundFile = { stamp: Stamp; isDatabase: boolean };
export type Found = {
  files: Map<string, FoundFile>;
  problems: Map<string, string>;
  /** Something was gone a moment after its folder was listed, so it may now be where the walk had already been. */
  isOvertaken: boolean;
};

const SKIPPED_NAME = /^(\.git|node_modules)$|\.(tmp|lock|bak|sw[a-p])$|\.tmp\.|~$/;
const TOOLS = [...SOURCES, ...RELATIVES];
const SECRET_NAME = new RegExp(
  [...new Set(TOOLS.flatMap(({ neverRead }) => neverRead?.source ?? []))].join("|"),
);
const PASSES_OVER = [...new Set(TOOLS.flatMap(({ passesOver }) => passesOver ?? []))];
const ENTRIES_BETWEEN_PAUSES = 2000;

/** Temporary files, backups, credentials and the rest of what a tool keeps beside its sessions are never opened. */
export function isSkipped(path: string): boolean {
  const name = basename(path);
  return (
    SKIPPED_NAME.test(name) || SECRET_NAME.test(name) || PASSES_OVER.some((passesOver) => passesOver(path))
  );
}

/** Everything at or below the roots that could be a session. A file that several links lead to is listed once. */
export async function discover(roots: string[], listedPaths: string[], ownDataDir: string): Promise<Found> {
  const found: Found = { files: new Map(), problems: new Map(), isOvertaken: false };
  const seen = new Set<string>();
  const listed = new Set(listedPaths);
  const links: string[] = [];
  const pending = roots.filter((root) => !SECRET_NAME.test(basename(root))).toReversed();
  const mayBeAbsent = new Set(roots);

  function visit(path: string, stats: Stats): void {
    const identity = `${stats.dev}:${fileIdOf(path, stats)}`;
    if (stats.ino !== 0 && seen.has(identity) && (stats.isDirectory() || stats.nlink === 1)) return;
    seen.add(identity);
    const notice = whyNotReadYet(path);
    if (stats.isDirectory()) enter(path, stats);
    else if (notice) found.problems.set(path, notice);
    else if (stats.isFile()) add(path, stats, isDatabase(path, listed.has(path), SOURCES));
    else if (LOG_NAME.test(path)) found.problems.set(path, `${path} is not a regular file.`);
  }

  function add(path: string, stats: Stats, isDatabase: boolean): void {
    found.files.set(path, { stamp: storeStamp(path, isDatabase, SOURCES, stats), isDatabase });
  }

  function enter(folder: string, stats: Stats): void {
    const entries = readdirSync(folder, { withFileTypes: true });
    const names = entries.map((entry) => entry.name);
    if (SOURCES.some((source) => source.folder?.claims(names, folder))) return add(folder, stats, false);
    let siblings: Set<string> | undefined;
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const entry of entries) {
      const path = prefix + entry.name;
      const hasPlainTwin =
        entry.name.endsWith(".zst") && (siblings ??= new Set(names)).has(entry.name.slice(0, -".zst".length));
      const isCompanion = entry.isFile() && databaseOfCompanion(path) !== undefined;
      if (hasPlainTwin || isCompanion || path === ownDataDir || isSkipped(path)) continue;
      // Links come last, so that a file is known by its real name where it has one.
      (entry.isSymbolicLink() ? links : pending).push(path);
      if (entry.isSymbolicLink()) mayBeAbsent.add(path);
    }
  }

  for (let count = 1, path; (path = pending.pop() ?? links.pop()) !== undefined; count++) {
    try {
      visit(path, statSync(path));
    } catch (error) {
      if (!isMissing(error)) found.problems.set(path, fileProblem("read", path, error).message);
      else found.isOvertaken ||= !mayBeAbsent.has(path);
    }
    if (count % ENTRIES_BETWEEN_PAUSES === 0) await breathe();
  }
  return found;
}
