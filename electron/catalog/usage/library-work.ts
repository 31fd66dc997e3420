import pLimit from "p-limit";
import type { Catalog } from "../catalog.ts";
import type { Session } from "../session/session.ts";
import { type OwnWork, ownWorkOf } from "./own-work.ts";
import { WorkGroups } from "./work-groups.ts";

/** Every session's own work. After a change, only the sessions that it can bear on are gone through again. */
export class LibraryWork {
  readonly #catalog: Catalog;
  readonly #byKey = new Map<string, OwnWork>();
  readonly #oneAtATime = pLimit(1);
  #all: OwnWork[] = [];
  #revision: number | undefined;
  #groups: WorkGroups | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** The list, and each session's entry in it, stay the same objects for as long as they hold. */
  all(): Promise<OwnWork[]> {
    return this.#oneAtATime(async () => {
      const revision = this.#catalog.revision();
      if (revision === this.#revision) return this.#all;
      for (const work of await ownWorkOf(this.#catalog, await this.#takeOutdated()))
        this.#byKey.set(work.session.key, work);
      this.#revision = revision;
      return (this.#all = [...this.#byKey.values()]);
    });
  }

  async #takeOutdated(): Promise<Session[]> {
    const catalog = this.#catalog;
    const changes = this.#revision === undefined ? undefined : catalog.changesSince(this.#revision);
    if (!changes || changes.more) {
      this.#byKey.clear();
      this.#groups = undefined;
      return catalog.sessions();
    }
    const groups = (this.#groups ??= this.#groupAll());
    // A database may have been locked for a moment.
    const unread = this.#all.filter(({ calls }) => !calls).map(({ session }) => session);
    const keys = [...changes.sessions, ...unread].map(({ key }) => key).concat(changes.removedKeys);
    // The catalog goes on changing its own while the calls are loaded.
    const changed = keys.flatMap((key) => catalog.get(key) ?? []).map((session) => ({ ...session }));
    const calls = await catalog.calls(changed);
    for (const session of changed) groups.add(session, calls.get(session));
    const outdated = groups.around(keys);
    for (const key of outdated) this.#byKey.delete(key);
    return outdated.flatMap((key) => catalog.get(key) ?? []);
  }

  /** Left until the first change, which a command never sees. */
  #groupAll(): WorkGroups {
    const groups = new WorkGroups();
    for (const { session, calls } of this.#all) groups.add(session, calls);
    return groups;
  }
}
