import type { DayActivity } from "../../shared/model/day-activity.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import { agentName } from "../../shared/text/agent-name.ts";
import { localDay } from "../../shared/text/local-day.ts";
import { formatDate, noonOf } from "../ui/format-time.ts";
import { pathLabels } from "../ui/path-labels.ts";
import { type Filters, matcherFor } from "./filters.ts";
import { ancestorsOf, parentsOf } from "./lineage.ts";
import type { WordFilter } from "./word-filter.ts";

export const SORTS = { recency: "Last activity", uptime: "Uptime", cost: "Cost", size: "Size" };
export const GROUPINGS = { project: "Repository", agent: "Agent", day: "Day" };

export type Order = { sort: keyof typeof SORTS; grouping: keyof typeof GROUPINGS };
export type Group = { id: string; label: string; sessions: SessionSummary[] };

export type Arrangement = {
  /** Of the sessions that pass the filters and have no ancestor that does. */
  groups: Group[];
  parents: ReadonlyMap<string, string>;
  /** Sub-agents, in the order they started. */
  children: ReadonlyMap<string, SessionSummary[]>;
};

type Measure = (session: SessionSummary) => number;

const FAR_FUTURE_MS = 2 ** 50;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const MEASURES: Record<Exclude<Order["sort"], "cost">, Measure> = {
  // Running sessions lead in the order they started, or they would swap places with every line.
  recency: ({ status, startedAt, updatedAt }) =>
    status === "running" ? FAR_FUTURE_MS + (startedAt ?? 0) : updatedAt,
  uptime: (session) => session.uptimeSecs ?? -1,
  size: (session) => session.sizeBytes,
};

/** By a group's first member. */
const lastSorted = new WeakMap<
  SessionSummary,
  Omit<Group, "label"> & { members: SessionSummary[]; measure: Measure }
>();

export function arrange(
  sessions: ReadonlyMap<string, SessionSummary>,
  filters: Filters,
  order: Order,
  days: DayActivity[] | undefined,
  wordFilter: WordFilter,
): Arrangement {
  const parents = parentsOf(sessions);
  const matches = matcherFor(filters, days, wordFilter);
  const roots: SessionSummary[] = [];
  const leadsToMatch = new Set<string>();
  const isMatch = (key: string): boolean => {
    const session = sessions.get(key);
    return session !== undefined && matches(session);
  };
  for (const session of sessions.values()) {
    if (!matches(session)) continue;
    const ancestors = session.parentKey === undefined ? [] : ancestorsOf(session.key, parents);
    const top = ancestors.findLastIndex(isMatch);
    if (top < 0) roots.push(session);
    else for (const key of [session.key, ...ancestors.slice(0, top)]) leadsToMatch.add(key);
  }

  // A status filter narrows what is inside a session too; the other filters pick whole sessions.
  const nested = [...parents.keys()].filter((key) =>
    filters.statuses.length > 0 ? leadsToMatch.has(key) : true,
  );
  const subAgents = nested
    .flatMap((key) => sessions.get(key) ?? [])
    .filter(({ archived }) => filters.archived || !archived);
  subAgents.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
  const children = Map.groupBy(subAgents, (session) => parents.get(session.key) ?? "");
  const measure = order.sort === "cost" ? costWithSubAgents(sessions, parents) : MEASURES[order.sort];
  return { groups: group(roots, measure, order.grouping), parents, children };
}

function costWithSubAgents(
  sessions: ReadonlyMap<string, SessionSummary>,
  parents: ReadonlyMap<string, string>,
): Measure {
  const totals = new Map<string, number>();
  for (const { key, costUsd } of sessions.values())
    if (costUsd !== null)
      for (const payer of [key, ...ancestorsOf(key, parents)])
        totals.set(payer, (totals.get(payer) ?? 0) + costUsd);
  return ({ key }) => totals.get(key) ?? -1;
}

function group(sessions: SessionSummary[], measure: Measure, grouping: Order["grouping"]): Group[] {
  const byId = Map.groupBy(sessions, (session) => groupIdOf(session, grouping));
  const labels = pathLabels(grouping === "project" ? byId.keys() : []);
  const groups = [...byId]
    .map(([id, members]) => ({ id, label: labels.get(id) ?? id, sessions: sorted(id, members, measure) }))
    .sort(({ sessions: [a] }, { sessions: [b] }) => (a && b ? compare(a, b, measure) : 0));
  if (grouping === "day") {
    for (const day of groups) day.label = formatDate(noonOf(day.id));
    groups.sort((a, b) => (a.id < b.id ? 1 : -1));
  }
  for (const unnamed of groups) if (UUID.test(unnamed.id)) unnamed.label = `Agent ${unnamed.id}`;
  return groups;
}

/** A change seldom touches more than one group. The others get the list that they had, and so keep their folded runs. */
function sorted(id: string, members: SessionSummary[], measure: Measure): SessionSummary[] {
  const [first] = members;
  const last = first && lastSorted.get(first);
  const isSame = last?.id === id && last.measure === measure && last.members.length === members.length;
  if (isSame && members.every((session, index) => session === last.members[index])) return last.sessions;
  const sessions = members.toSorted((a, b) => compare(a, b, measure));
  if (first) lastSorted.set(first, { id, members, measure, sessions });
  return sessions;
}

function compare(a: SessionSummary, b: SessionSummary, measure: Measure): number {
  return measure(b) - measure(a) || (a.key < b.key ? -1 : 1);
}

function groupIdOf(session: SessionSummary, grouping: Order["grouping"]): string {
  if (grouping === "day") return localDay(session.updatedAt);
  return (grouping === "project" ? session.repository : null) || agentName(session);
}
