import { lstatSync } from "node:fs";
import { join, sep } from "node:path";
import { LRUCache } from "lru-cache";
import { ifPossible } from "../../files/file-errors.ts";
import type { Host } from "../../files/host.ts";
import { localDiskTest } from "../../files/local-disk.ts";
import { namesIn } from "../../stores/side-file.ts";

// A slug cannot be turned back into its project's path, but a path can be tried against it.

const LEAVES_NO_TRACE = /^(?=.*[^\0-\x7f])[^A-Za-z\d]+$/;

const onDisk = new LRUCache<string, string[], { slug: string; host: Host }>({
  max: 1000,
  ttl: 60_000,
  memoMethod: (_key, _stale, { context }) => foldersFor(context.slug, context.host),
});

/**
 * The start of these paths that the slug stands for. A last folder without ASCII letters leaves no trace in a slug,
 * so one that all the paths go through is taken for the project.
 */
export function folderInPaths(slug: string, paths: Iterable<string>): string | undefined {
  let project: string | undefined;
  let shared: string[] | undefined;
  for (const path of paths) {
    const folder = folderInPath(slug, path);
    if (folder === undefined) continue;
    project ??= folder;
    const below = path.slice(folder.length).split(/(?=[\\/])/);
    shared ??= below;
    const end = shared.findIndex((name, at) => name !== below[at] || !LEAVES_NO_TRACE.test(name));
    if (end !== -1) shared = shared.slice(0, end);
    if (shared.length === 0) break;
  }
  return project && project + shared?.join("");
}

function folderInPath(slug: string, path: string): string | undefined {
  if (!/^([a-z]:)?[\\/]/i.test(path)) return undefined;
  const wanted = lettersOf(slug);
  let [folder, seen] = ["", ""];
  for (const segment of path.split(/(?=[\\/])/)) {
    folder += segment;
    seen += lettersOf(segment);
    if (seen.length >= wanted.length) return seen === wanted ? folder : undefined;
  }
  return undefined;
}

/** The folder of this machine that the slug stands for, if only one fits. */
export function folderOnDisk(slug: string, host: Host): string | undefined {
  const folders = onDisk.memo(`${host.homeDir}\0${slug}`, { context: { slug, host } });
  return folders.length === 1 ? folders[0] : undefined;
}

function foldersFor(slug: string, host: Host): string[] {
  const isLocal = localDiskTest(host);
  // A link could lead to a share, unless it is on the way to the home folder.
  const mayEnter = (folder: string): boolean =>
    isLocal(folder) &&
    (`${host.homeDir}${sep}`.startsWith(folder + sep) ||
      ifPossible(() => lstatSync(folder).isDirectory()) === true);
  if (sep === "/") return foldersBelow("/", lettersOf(slug), mayEnter);
  const drive = `${slug.charAt(0)}:\\`;
  return isLocal(drive) ? foldersBelow(drive, lettersOf(slug).slice(1), mayEnter) : [];
}

function foldersBelow(folder: string, wanted: string, mayEnter: (folder: string) => boolean): string[] {
  const names = namesIn(folder);
  if (!names || wanted === "") return names ? [folder] : [];
  return names.flatMap((name) => {
    const letters = lettersOf(name);
    return letters && wanted.startsWith(letters) && mayEnter(join(folder, name))
      ? foldersBelow(join(folder, name), wanted.slice(letters.length), mayEnter)
      : [];
  });
}

function lettersOf(text: string): string {
  return text.replaceAll(/[^a-z\d]/gi, "").toLowerCase();
}
