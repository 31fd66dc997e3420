import type { Handlers } from "../../../shared/ipc/contract.ts";
import type { tidyMethods } from "../../../shared/ipc/methods/tidy.ts";
import { hasTag, type TagChange, withTags } from "../../../shared/model/tags.ts";
import { ProblemError } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Session } from "../../catalog/session/session.ts";
import type { UserData } from "../../user-data/user-data.ts";
import type { Archive } from "./archive.ts";

export function tidyHandlers(
  catalog: Catalog,
  userData: UserData,
  archive: Archive,
): Handlers<keyof typeof tidyMethods> {
  async function catchUp(): Promise<void> {
    // Until every file is read, a copy may have the key of the file that is meant.
    await catalog.settled();
    await userData.records.prepare();
  }

  function sessionOf(key: string): Session {
    const session = catalog.get(key);
    if (!session) throw new ProblemError("not-found", `There is no session ${key}.`, "Nothing was changed.");
    return session;
  }

  return {
    async archive({ keys, archived }) {
      await catchUp();
      return archive.set([...new Set(keys)].map(sessionOf), archived);
    },
    async tag({ changes }) {
      await catchUp();
      const made: TagChange[] = [];
      await userData.records.save(
        Array.from(
          Map.groupBy(changes, ({ key }) => key),
          ([key, wanted]) => ({
            record: userData.recordFor(sessionOf(key)),
            change({ tags: before }) {
              const tags = wanted.reduce(withTags, before);
              const add = tags.filter((tag) => !hasTag(before, tag));
              const remove = before.filter((tag) => !hasTag(tags, tag));
              if (add.length + remove.length > 0) made.push({ key, add, remove });
              return { tags };
            },
          }),
        ),
      );
      return made;
    },
  };
}
