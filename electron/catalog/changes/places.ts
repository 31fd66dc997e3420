import { posix } from "node:path";
import type { Host } from "../../files/host.ts";
import { Checkouts } from "../session/checkouts.ts";
import type { Session } from "../session/session.ts";

/** Where a file is, whichever worktree it was changed in. Its paths have accents composed, as macOS takes either form. */
export type Place = {
  repository: string | null;
  /** From the top of the checkout. Without a repository, the whole path. */
  path: string;
  /** The file's path in the main checkout, which is the same for all its copies. */
  inMain: string;
};

export function isAbsolute(path: string): boolean {
  return /^([\\/]|[A-Za-z]:[\\/])/.test(path);
}

/** One spelling of a path from any system, taken from `folder` if it is relative. */
export function fullPath(path: string, folder: string | null = null): string {
  const whole = folder === null || isAbsolute(path) ? path : `${folder}/${path}`;
  return posix
    .normalize(whole.replaceAll("\\", "/"))
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/(?<=.)\/$/, "");
}

/** Knows the checkouts that sessions worked in, and which repository each belongs to. */
export class Places {
  readonly #checkouts: Checkouts;
  readonly #repositoryOfRoot = new Map<string, string>();
  readonly #seenFolders = new Set<string>();

  constructor(sessions: Session[], host: Host) {
    this.#checkouts = new Checkouts(host);
    for (const { summary } of sessions) {
      const { project, repository } = summary;
      if (project === null || repository === null || this.#seenFolders.has(project)) continue;
      this.#seenFolders.add(project);
      const main = fullPath(repository);
      // A session that was started at home has not made a repository of it.
      if (main === fullPath(host.homeDir)) continue;
      const root =
        this.#checkouts.rootOf(project) ?? (fullPath(project).startsWith(`${main}/`) ? main : project);
      this.#repositoryOfRoot.set(fullPath(root), main);
      if (!this.#repositoryOfRoot.has(main)) this.#repositoryOfRoot.set(main, main);
    }
    for (const { summary } of sessions)
      if (summary.project !== null && summary.branch?.includes("/"))
        this.#noteNestedWorktree(summary.project, summary.branch);
  }

  /** A worktree that is named after the branch `ann/vat` lies a folder deeper than its path alone suggests. */
  #noteNestedWorktree(project: string, branch: string): void {
    const folder = `${project.replaceAll("\\", "/")}/`;
    const at = folder.lastIndexOf(`/${branch}/`);
    if (at === -1) return;
    const guessed = fullPath(folder.slice(0, at + 1 + branch.indexOf("/")));
    const main = this.#repositoryOfRoot.get(guessed);
    if (main !== undefined && main !== guessed)
      this.#repositoryOfRoot.set(fullPath(folder.slice(0, at + 1 + branch.length)), main);
  }

  /** For a path from a log, which may lie in a checkout where no session was started. */
  ofLogged(path: string): Place {
    const folder = posix.dirname(path);
    if (!this.#seenFolders.has(folder)) {
      this.#seenFolders.add(folder);
      const root = this.#checkouts.rootOf(folder);
      if (root !== undefined && !this.#repositoryOfRoot.has(fullPath(root))) {
        const main = fullPath(this.#checkouts.of(folder).folder);
        this.#repositoryOfRoot.set(fullPath(root), this.#repositoryOfRoot.get(main) ?? main);
      }
    }
    return this.of(path);
  }

  /** Goes by the path's text alone, so a caller's input never leads to the disk. */
  of(path: string): Place {
    for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
      const repository = this.#repositoryOfRoot.get(path.slice(0, end));
      if (!repository) continue;
      const inCheckout = path.slice(end + 1).normalize();
      return { repository, path: inCheckout, inMain: `${repository}/${inCheckout}` };
    }
    return { repository: null, path: path.normalize(), inMain: path.normalize() };
  }

  isOnDisk(repository: string): boolean {
    return this.#checkouts.of(repository).kind === "main";
  }
}
