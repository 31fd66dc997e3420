import { existsSync } from "node:fs";
import { isInside } from "./discover.ts";

export type KeptCopy = { path: string; originalPath: string };

/** Which files a run sees. */
export class Scope {
  folders: string[] = [];
  /** Those of them that a person asked for by name, and so should hear about if they hold nothing. */
  named: string[] = [];
  /** The new paths of files that were asked for by name, and then renamed by an edit. */
  readonly renamed: string[] = [];
  /** Set when folders were named, so that nothing from elsewhere shows. */
  isClosed = false;
  readonly #journalsDir: string;
  readonly #keptCopies: () => KeptCopy[];

  constructor(journalsDir: string, keptCopies: () => KeptCopy[]) {
    this.#journalsDir = journalsDir;
    this.#keptCopies = keptCopies;
  }

  /** Journals are always read, since any of them may be saving into the folders. */
  get roots(): string[] {
    return [...new Set([...this.folders, ...this.renamed, this.#journalsDir])];
  }

  /** Stars' copies whose originals are gone, each with its original's path. */
  standIns(): Map<string, string> {
    const copies = this.#keptCopies().filter(
      ({ originalPath }) => this.shows(originalPath) && !existsSync(originalPath),
    );
    return new Map(copies.map(({ path, originalPath }) => [path, originalPath]));
  }

  contains(path: string): boolean {
    return this.roots.some((root) => isInside(path, root));
  }

  /** Whether to show a session that belongs at this path but is read from elsewhere. */
  shows(path: string): boolean {
    return !this.isClosed || this.contains(path);
  }
}
