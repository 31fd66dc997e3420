import { passes, type SessionFilter } from "../../../shared/search/session-filter.ts";
import type { Catalog } from "../catalog.ts";
import { lineageOf } from "../session/family.ts";
import type { Session } from "../session/session.ts";
import type { Fate } from "./fate.ts";

export type WorkFilter = {
  takesSession: (session: Session) => boolean;
  takesFate: (fate: Fate) => boolean;
};

/** What a filter means wherever work is added up: a sub-agent goes with its parent, and a status picks loops. */
export function workFilterOf(
  { statuses = [], ...filter }: SessionFilter,
  catalog: Pick<Catalog, "get">,
): WorkFilter {
  const fits = (name: string | null): boolean => statuses.some((start) => name?.startsWith(start));
  const takesAll = Object.values(filter).every((value) => value === undefined);
  return {
    takesSession: (session) =>
      takesAll || lineageOf(session, catalog).some(({ summary }) => passes(filter, summary)),
    takesFate: ({ status, cause }) => statuses.length === 0 || fits(status) || fits(cause),
  };
}
