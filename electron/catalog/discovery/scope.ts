import { dirname, sep } from "node:path";

export type Folders = {
  /** Folders and files, as absolute paths. */
  folders: string[];
  /** Those of them that a person asked for by name, and so should hear about if they hold nothing. */
  named: string[];
  /** Set when folders were named, so that nothing from elsewhere shows. */
  isClosed: boolean;
  /** They stand in for the person's own, which are set aside meanwhile. */
  isDemo: boolean;
};

/** Which files a run sees. */
export class Scope implements Folders {
  folders: string[] = [];
  named: string[] = [];
  isClosed = false;
  isDemo = false;
  readonly #included = new Set<string>();
  #isInFolders = within([]);

  set(chosen: Folders): void {
    Object.assign(this, chosen);
    this.#isInFolders = within(chosen.folders);
  }

  /** Single files outside the folders, to which a session in view has moved. */
  get included(): ReadonlySet<string> {
    return this.isDemo ? new Set() : this.#included;
  }

  include(path: string): void {
    if (!this.contains(path)) this.#included.add(path);
  }

  contains(path: string): boolean {
    return this.included.has(path) || this.#isInFolders(path);
  }

  /** Whether to show a session that belongs at this path but is read from elsewhere. */
  shows(path: string): boolean {
    return !this.isClosed || this.contains(path);
  }

  /** Whether something that is saved in this folder could be shown. */
  showsSomeOf(folder: string): boolean {
    return this.shows(folder) || this.folders.some((root) => dirname(root) === folder);
  }
}

/** Tests whether a path is one of the roots or lies below one, at a cost that does not grow with their number. */
export function within(roots: string[]): (path: string) => boolean {
  const known = new Set(roots.map((root) => (root.endsWith(sep) ? root.slice(0, -1) : root)));
  return (path) => {
    for (let end = path.length; end > 0; end = path.lastIndexOf(sep, end - 1))
      if (known.has(path.slice(0, end))) return true;
    return known.has("");
  };
}
