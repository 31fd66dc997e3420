import type { SessionSummary } from "../../../shared/model/session.ts";
import { parseDay, type Query } from "../../../shared/search/query.ts";
import { passes, type SessionFilter } from "../../../shared/search/session-filter.ts";
import type { ItemQuery } from "../../catalog/search/search-file.ts";

/** What was typed, and a filter that has to hold as well. */
export type FilteredQuery = Query & { within?: SessionFilter };

export function itemQueryOf({ terms, filters, within }: FilteredQuery): ItemQuery {
  const days = (values: string[]): number[] => values.flatMap((value) => parseDay(value, Date.now()) ?? []);
  const after = filters.after.length > 0 ? Math.min(...days(filters.after)) : -Infinity;
  const before = filters.before.length > 0 ? Math.max(...days(filters.before)) : Infinity;
  return {
    terms,
    tools: filters.tool.map((tool) => tool.toLowerCase()),
    after: Math.max(after, within?.since ?? -Infinity),
    before: Math.min(before, within?.before ?? Infinity),
  };
}

/** The test of the filters that speak of a whole session, if there are any. */
export function sessionTestOf({
  filters,
  within = {},
}: FilteredQuery): ((session: SessionSummary) => boolean) | undefined {
  const { status, source, project, branch, pr, tag, machine } = filters;
  const all: SessionFilter[] = [
    { statuses: status, sources: source, projects: project, branches: branch, pullRequests: pr, tags: tag },
    { machines: machine },
    within,
  ];
  const given = all.filter((filter) =>
    Object.values(filter)
      .flat()
      .some((value) => value !== undefined),
  );
  return given.length > 0 ? (session) => given.every((filter) => passes(filter, session)) : undefined;
}
