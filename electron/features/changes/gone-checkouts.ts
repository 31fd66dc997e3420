import { posix } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, type Place } from "../../catalog/changes/places.ts";
import type { TouchedFile } from "../../catalog/changes/touched.ts";
import { DiffReader } from "./diff-reader.ts";
import { addressOf } from "./session-changes.ts";
import { survivalTest } from "./wrote-line.ts";

/** A file on this disk. `home` is its repository, if a session worked there. */
type PresentFile = { spellings: string[]; inCheckout: string; home?: string | null; text?: string };

const MAX_DIFFS_EACH = 20;

/**
 * Of the changes to this path in checkouts that are not on this disk, those that are this file's. Git keeps no trace
 * of a removed worktree, so its folder has to look related, and the file has to hold what an edit there wrote.
 */
export async function inGoneCheckouts(
  catalog: Catalog,
  touches: (TouchedFile & { place: Place })[],
  { spellings, inCheckout, home, text = "" }: PresentFile,
): Promise<TouchedFile[]> {
  const topOf = (path: string): string => path.slice(0, -inCheckout.length - 1);
  const names = spellings
    .filter((path) => path.endsWith(inCheckout))
    .map((path) => posix.basename(topOf(path)));
  const survives = survivalTest(text);
  using reader = new DiffReader(catalog);
  const holdsAnEdit = async (all: TouchedFile[]): Promise<boolean> => {
    for (const touch of all.filter(({ how }) => how === "edited").slice(-MAX_DIFFS_EACH)) {
      const diff = await reader.read({ ...addressOf(touch), file: touch.file });
      if (diff && survives(diff)) return true;
    }
    return false;
  };
  const own: TouchedFile[][] = [];
  // The worktrees of another clone are judged with it.
  const byCheckout = Map.groupBy(touches, ({ path, place }) =>
    topOf(place.path === inCheckout ? place.inMain : path),
  );
  for (const [top, all] of byCheckout) {
    const isClone = !home && names.includes(posix.basename(top));
    const isRelated =
      !home ||
      top
        .split("/")
        .slice(-2)
        .some((part) => names.some((name) => isNamedAfter(part, name))) ||
      all.some(({ session: { summary } }) => summary.repository && fullPath(summary.repository) === home);
    if (isClone || (isRelated && text !== "" && (await holdsAnEdit(all)))) own.push(all);
  }
  return own.flat();
}

/** As `shop-fix` is after `shop`. */
function isNamedAfter(folder: string, name: string): boolean {
  return folder.startsWith(name) && /^[-_.]?$/.test(folder.charAt(name.length));
}
