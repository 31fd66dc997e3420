import type { Client, Handlers } from "../../../shared/ipc/contract.ts";
import type { browseMethods } from "../../../shared/ipc/methods/browse.ts";
import type { ItemAddress } from "../../../shared/model/item.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { passes } from "../../../shared/search/session-filter.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { pageOf, rawLinesOf, wholeItem } from "../../catalog/session/items.ts";
import { itemsOf, type OpenSession } from "../../catalog/session/open-session.ts";
import type { OutlineItem } from "../../stores/outline.ts";
import { findKey } from "./find-key.ts";
import { SessionUpdates } from "./session-updates.ts";
import { wholeLoops } from "./whole-loops.ts";

export function browseHandlers(catalog: Catalog): Handlers<keyof typeof browseMethods> {
  const updatesOf = new WeakMap<Client, SessionUpdates>();
  return {
    sessions(filter) {
      const all = catalog.summaries();
      return { sessions: all.filter((session) => passes(filter, session)), total: all.length };
    },
    findKey: ({ name }) => findKey(catalog, name),
    async session({ key, since, isBeingRead }, client) {
      const updates = updatesOf.get(client) ?? new SessionUpdates(catalog);
      updatesOf.set(client, updates);
      const update = await updates.since(key, since);
      if (isBeingRead) catalog.follow(key);
      return update;
    },
    page: async ({ key, ...rows }) => pageOf(await catalog.open(key), rows),
    wholeLoops: async ({ key, from }) => wholeLoops(await catalog.open(key), from),
    async wholeItem({ key, address }) {
      const session = await catalog.open(key);
      using bodies = session.openBodies();
      return wholeItem(session, bodies, itemAt(session, address));
    },
    async rawLines({ key, address }) {
      const session = await catalog.open(key);
      using bodies = session.openBodies();
      return rawLinesOf(bodies, itemAt(session, address));
    },
    async context({ key, loop: name }) {
      const { outline, source, place } = await catalog.open(key);
      if (name === undefined) return source.context(place);
      const loop = outline.loops.find(({ id }) => id === name) ?? outline.loops[Number(name) - 1];
      if (!loop) throw new ProblemError("not-found", `${key} has no loop ${name}.`);
      if (source.loopContext) return source.loopContext(place, loop);
      if (loop === outline.loops.at(-1)) return source.context(place);
      throw new ProblemError(
        "invalid-input",
        `${source.label} has no context for an earlier loop, only the latest.`,
      );
    },
  };
}

function itemAt(session: OpenSession, address: ItemAddress): OutlineItem {
  const item = itemsOf(session.outline, address.loop)[address.item];
  if (!item) throw new ProblemError("not-found", `That item is no longer in ${session.summary.path}.`);
  return item;
}
