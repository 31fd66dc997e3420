import { posix } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, type Place } from "../../catalog/changes/places.ts";
import { latestFirst, type TouchedFile } from "../../catalog/changes/touched.ts";
import type { FileDiff } from "../../sources/transcript/file-diff.ts";
import { DiffReader } from "./diff-reader.ts";
import { addressOf } from "./session-changes.ts";
import { passageTest, sideOf, survivalTest } from "./wrote-line.ts";

/** A file on this disk. `home` is its repository, if a session worked there. */
export type PresentFile = { spellings: string[]; inCheckout: string; home?: string | null; text?: string };
export type LoggedFile = { path: string; place: Place };
export type PlacedFile = TouchedFile & LoggedFile;

const MAX_DIFFS_EACH = 20;
const MAX_DIFFS_OF_FILE = 200;
/** Of the files that were changed in a folder. Sister projects share some scripts, and little else. */
const LEAST_SHARED_PART = 0.25;
const LEAST_SHARED_FILES = 2;
/** Any project may have these: the files at its top, and those in folders such as `.github`. */
const COMMON_PLACE = /^(\.|[^/]*$)/;

/**
 * Of the changes to this path in checkouts that are not on this disk, those that are this file's. Git keeps no trace
 * of a removed worktree, so it takes two of three signs: its folder looks related, the same files were changed there,
 * and this file has text that it had there, or had that before one of its `known` changes.
 */
export async function inGoneCheckouts(
  catalog: Catalog,
  touches: PlacedFile[],
  file: PresentFile,
  known: TouchedFile[],
  everyFile: () => LoggedFile[],
): Promise<TouchedFile[]> {
  const { inCheckout, home, text = "" } = file;
  const names = checkoutNames(file);
  const own: TouchedFile[] = [];
  const doubtful = new Set<PlacedFile[]>();
  let sharesFiles: ReturnType<typeof sharedFilesTest> | undefined;
  for (const [top, all] of Map.groupBy(touches, ({ path }) => topOf(path, inCheckout))) {
    const isClone = !home && (names.includes(posix.basename(top)) || all.some(inRepositoryTest(file)));
    const isRelated =
      top
        .split("/")
        .slice(-2)
        .some((part) => names.some((name) => isNamedAfter(part, name))) ||
      all.some(({ session: { summary } }) => summary.repository && fullPath(summary.repository) === home);
    const shares = isClone || (sharesFiles ??= sharedFilesTest(everyFile(), file))(top);
    if (isClone || (isRelated && shares)) own.push(...all);
    else if ((isRelated || (shares ?? !home)) && text !== "") doubtful.add(all);
  }
  using reader = new DiffReader(catalog);
  const admitBy = async (evidence: string): Promise<void> => {
    const [survives, hasPassage] = [survivalTest(evidence), passageTest(evidence)];
    const isHeld = (diff: FileDiff): boolean => survives(diff) || hasPassage(diff);
    for (const all of doubtful) {
      if (!(await holdsAnEdit(reader, latestEdits(all, MAX_DIFFS_EACH), isHeld))) continue;
      own.push(...all);
      doubtful.delete(all);
    }
  };
  if (doubtful.size > 0) await admitBy(text);
  const former = doubtful.size > 0 ? await formerText(reader, [...known, ...own]) : "";
  if (former !== "") await admitBy(`${text}\n${former}`);
  return own;
}

/** Tells whether the same files were changed in a folder as in the file's repository, unless too few were to say. */
function sharedFilesTest(files: LoggedFile[], file: PresentFile): (top: string) => boolean | undefined {
  const telling = (paths: string[]): Set<string> => new Set(paths.filter((path) => !COMMON_PLACE.test(path)));
  const ours = telling(files.filter(inRepositoryTest(file)).map(({ place }) => place.path));
  const paths = [...new Set(files.map(({ path }) => path))];
  return (top) => {
    const folder = `${top}/`;
    const theirs = telling(
      paths.filter((path) => path.startsWith(folder)).map((path) => path.slice(folder.length)),
    );
    const fewer = Math.min(ours.size, theirs.size);
    if (fewer < LEAST_SHARED_FILES) return undefined;
    return theirs.intersection(ours).size >= Math.max(LEAST_SHARED_FILES, fewer * LEAST_SHARED_PART);
  };
}

/** The lines that these changes found in the file. */
async function formerText(reader: DiffReader, touches: TouchedFile[]): Promise<string> {
  const found: string[][] = [];
  for (const touch of latestEdits(touches, MAX_DIFFS_OF_FILE)) {
    const diff = await reader.read({ ...addressOf(touch), file: touch.file });
    for (const { lines } of diff?.hunks ?? []) found.push(sideOf(lines, "-"));
  }
  return found.flat().join("\n");
}

function latestEdits(touches: TouchedFile[], count: number): TouchedFile[] {
  return touches
    .filter(({ how }) => how === "edited")
    .sort(latestFirst)
    .slice(0, count);
}

export async function holdsAnEdit(
  reader: DiffReader,
  edits: TouchedFile[],
  survives: (diff: FileDiff) => boolean,
): Promise<boolean> {
  for (const touch of edits) {
    const diff = await reader.read({ ...addressOf(touch), file: touch.file });
    if (diff && survives(diff)) return true;
  }
  return false;
}

/** The names of the top folders of the file's checkout and of its main one. */
export function checkoutNames({ spellings, inCheckout }: PresentFile): string[] {
  return spellings
    .filter((path) => path.endsWith(inCheckout))
    .map((path) => posix.basename(topOf(path, inCheckout)));
}

/** Tells what lies in the file's repository. If no session worked there, that is any clone or worktree of its name. */
export function inRepositoryTest(file: PresentFile): (other: LoggedFile) => boolean {
  const names = checkoutNames(file);
  return ({ path, place }) =>
    file.home
      ? place.repository === file.home
      : place.repository !== null &&
        [topOf(path, place.path), place.repository].some((top) => names.includes(posix.basename(top)));
}

function topOf(path: string, inCheckout: string): string {
  return path.slice(0, -inCheckout.length - 1);
}

/** As `shop-fix` is after `shop`. */
function isNamedAfter(folder: string, name: string): boolean {
  return folder.startsWith(name) && /^[-_.]?$/.test(folder.charAt(name.length));
}
