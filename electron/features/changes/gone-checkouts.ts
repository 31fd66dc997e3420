import { posix } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, type Place } from "../../catalog/changes/places.ts";
import { latestFirst, type TouchedFile } from "../../catalog/changes/touched.ts";
import type { FileDiff } from "../../sources/transcript/file-diff.ts";
import { DiffReader } from "./diff-reader.ts";
import { addressOf } from "./session-changes.ts";
import { survivalTest } from "./wrote-line.ts";

/** A file on this disk. `home` is its repository, if a session worked there. */
export type PresentFile = { spellings: string[]; inCheckout: string; home?: string | null; text?: string };
export type PlacedFile = TouchedFile & { place: Place };

/** `unproven` are the changes in folders that look related, though the file has too little of them to be sure. */
type GoneChanges = { own: TouchedFile[]; unproven: TouchedFile[] };

const MAX_DIFFS_EACH = 20;
const MAX_DIFFS_OF_FILE = 200;

/**
 * Of the changes to this path in checkouts that are not on this disk, those that are this file's. Git keeps no trace
 * of a removed worktree, so its folder has to look related, and the file has to hold what an edit there wrote, or to
 * have held it before one of its `known` changes.
 */
export async function inGoneCheckouts(
  catalog: Catalog,
  touches: PlacedFile[],
  file: PresentFile,
  known: TouchedFile[],
): Promise<GoneChanges> {
  const { inCheckout, home, text = "" } = file;
  const names = checkoutNames(file);
  using reader = new DiffReader(catalog);
  const own: TouchedFile[] = [];
  const doubtful = new Map<PlacedFile[], { isRelated: boolean }>();
  for (const [top, all] of Map.groupBy(touches, ({ path }) => topOf(path, inCheckout))) {
    const isClone =
      !home && (names.includes(posix.basename(top)) || all.some((one) => isInCloneNamed(one, names)));
    const isRelated =
      top
        .split("/")
        .slice(-2)
        .some((part) => names.some((name) => isNamedAfter(part, name))) ||
      all.some(({ session: { summary } }) => summary.repository && fullPath(summary.repository) === home);
    if (isClone) own.push(...all);
    else if ((isRelated || !home) && text !== "") doubtful.set(all, { isRelated });
  }
  const admitBy = async (evidence: string): Promise<void> => {
    const survives = survivalTest(evidence);
    for (const all of doubtful.keys()) {
      if (!(await holdsAnEdit(reader, latestEdits(all, MAX_DIFFS_EACH), survives))) continue;
      own.push(...all);
      doubtful.delete(all);
    }
  };
  await admitBy(text);
  const former = doubtful.size > 0 ? await formerText(reader, [...known, ...own]) : "";
  if (former !== "") await admitBy(`${text}\n${former}`);
  return { own, unproven: [...doubtful].flatMap(([all, { isRelated }]) => (isRelated ? all : [])) };
}

/** The lines that these changes found in the file. */
async function formerText(reader: DiffReader, touches: TouchedFile[]): Promise<string> {
  const found: string[][] = [];
  for (const touch of latestEdits(touches, MAX_DIFFS_OF_FILE)) {
    const diff = await reader.read({ ...addressOf(touch), file: touch.file });
    for (const { lines } of diff?.hunks ?? [])
      found.push(lines.flatMap((line) => (/^[- ]/.test(line) ? line.slice(1) : [])));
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

/** Its checkout has one of these names, or the main one of which that is a worktree has. */
export function isInCloneNamed({ path, place }: PlacedFile, names: string[]): boolean {
  return (
    place.repository !== null &&
    [topOf(path, place.path), place.repository].some((top) => names.includes(posix.basename(top)))
  );
}

function topOf(path: string, inCheckout: string): string {
  return path.slice(0, -inCheckout.length - 1);
}

/** As `shop-fix` is after `shop`. */
function isNamedAfter(folder: string, name: string): boolean {
  return folder.startsWith(name) && /^[-_.]?$/.test(folder.charAt(name.length));
}
