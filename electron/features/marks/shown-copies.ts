import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Catalog } from "../../catalog/catalog.ts";
import { homeOf, type KeptCopy } from "../../catalog/origin.ts";
import { isOfDemo } from "../../files/demo-folder.ts";
import type { KeptSession, SessionRecord } from "../../user-data/records.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { hasLeftFolders } from "./moved-files.ts";

/** Copies with the same `content` can stand in for each other. `familySize` counts the sessions kept with it. */
type ShownCopy = KeptCopy & { content: string; familySize: number };

/** The copies that hold what their originals no longer do. An original that has merely moved still does. */
export class ShownCopies {
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  /** There may be thousands of copies without a star, and each new line of any log asks for the list. */
  readonly #known = new WeakMap<SessionRecord, ShownCopy[]>();

  constructor(catalog: Catalog, userData: UserData) {
    this.#catalog = catalog;
    this.#userData = userData;
  }

  /** Null says that any path may have changed. */
  list(changedPaths: string[] | null): KeptCopy[] {
    const changed = new Set(changedPaths);
    const copies = this.#userData.records.all().flatMap((record) => {
      const known = changedPaths && this.#known.get(record);
      const isUntouched =
        known &&
        !changed.has(record.identity.path) &&
        !record.star?.sessions.some(({ path }) => changed.has(path));
      return isUntouched ? known : this.#copiesOf(record);
    });
    return joinRepeats(copies);
  }

  #copiesOf(record: SessionRecord): ShownCopy[] {
    const [catalog, userData] = [this.#catalog, this.#userData];
    const { star, identity, intent } = record;
    // Halfway through a rename the original only seems to be gone.
    if (!star || intent?.renameTo || isOfDemo(identity.path)) return [];
    const original = userData.sessionOf(record, catalog);
    const hasMoved = original && homeOf(original) !== identity.path;
    const isListed = (id: string, home: string): boolean =>
      catalog
        .withId(identity.source, id)
        .some((one) => one.origin.kind !== "copy" && (hasMoved || homeOf(one) === home));
    const copies = star.sessions.flatMap((kept) => {
      const { id, isEarlierFile, facts } = kept;
      const isMain = id === identity.id && !isEarlierFile;
      const home = isMain ? identity.path : kept.path;
      // A file that is there and has not been read is only outside this run's folders, or about to be read.
      const isLost =
        !(isMain ? original : isListed(id, home)) &&
        (catalog.hasRead(home) || !existsSync(home) || hasLeftFolders(record, home, catalog));
      if (!isLost && !(original && star.differing)) return [];
      const path = join(userData.keptFolder(record), kept.copy);
      // A copy that differs may have an output which a later copy of the same log lacks.
      const content = star.differing ? path : `${home} ${copiedVersion(kept, path)}`;
      return { path, home, id, facts, content, familySize: star.sessions.length };
    });
    if (star.kept === "unstarred" && !hasMoved) this.#known.set(record, copies);
    else this.#known.delete(record);
    return copies;
  }
}

/** A file's copy has the time of its original. */
function copiedVersion({ id, version }: KeptSession, copy: string): string {
  if (version !== undefined) return `${id} ${version}`;
  return String(statSync(copy, { throwIfNoEntry: false })?.mtimeMs ?? copy);
}

/** A starred sub-agent lies in its parent's copy too. It is read from there, where its relatives are. */
function joinRepeats(copies: ShownCopy[]): KeptCopy[] {
  return [...Map.groupBy(copies, ({ content }) => content).values()].flatMap((same) => {
    const { path } = same.reduce((best, copy) => (copy.familySize > best.familySize ? copy : best));
    return same.map(({ home, id, facts }) => ({ path, home, id, facts }));
  });
}
