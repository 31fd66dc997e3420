import type { Input } from "../../../shared/ipc/contract.ts";
import { displayTitle } from "../../../shared/model/session.ts";
import { addCost } from "../../../shared/model/sum-costs.ts";
import { addTokens, noTokens } from "../../../shared/model/sum-tokens.ts";
import {
  type Dimension,
  isPeriod,
  type Usage,
  type UsageRow,
  type UsageTotal,
} from "../../../shared/model/usage.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Session } from "../../catalog/session/session.ts";
import { priced, type Prices } from "../../catalog/usage/spend.ts";
import { type Scope, scopeOf } from "./scope.ts";
import type { SessionSpend, Tally } from "./session-spend.ts";

type Order = Pick<Input<"usage">, "by" | "sort" | "reverse" | "limit">;

/** A level for each dimension, so that no key has to be put together for each tally. */
type Branch = { row?: UsageRow; next?: Map<string | null, Branch> };

export function reportOf(
  spends: SessionSpend[],
  { by, sort, reverse, limit, ...question }: Input<"usage">,
  catalog: Catalog,
  prices: Prices,
): Usage {
  const scope = scopeOf(question, catalog);
  const [groups, causes] = [groupsOf(by, scope), groupsOf(["cause"], scope)];
  for (const { session, tallies } of spends) {
    if (!scope.takesSession(session)) continue;
    for (const tally of tallies) {
      if (!scope.takes(session, tally)) continue;
      add(groups.rowFor(session, tally), tally, prices);
      if (tally.fate.cause !== null) add(causes.rowFor(session, tally), tally, prices);
    }
  }
  const total = noUsage();
  for (const row of groups.rows) addTotal(total, row);
  return arranged(groups.rows, total, causes.rows, { by, sort, reverse, limit });
}

/** Several machines' reports as one. Each may lack rows past the limit, if no other machine can have them. */
export function mergeReports(parts: { machine?: string; value: Usage }[], question: Input<"usage">): Usage {
  const { by } = question;
  const rows = parts.flatMap(({ machine = null, value }) =>
    by.includes("machine") ? value.rows.map((row) => ({ ...row, machine })) : value.rows,
  );
  const total = noUsage();
  for (const { value } of parts) addTotal(total, value.total);
  const causes = parts.flatMap(({ value }) => value.thrownAway);
  const report = arranged(joined(rows, by), total, joined(causes, ["cause"]), question);
  for (const { value } of parts) report.rowCount += value.rowCount - value.rows.length;
  return report;
}

function arranged(rows: UsageRow[], total: UsageTotal, causes: UsageRow[], order: Order): Usage {
  return {
    rows: sorted(rows, order),
    rowCount: rows.length,
    total,
    unpricedModels: total.unpricedModels?.toSorted() ?? [],
    thrownAway: sorted(causes, { by: ["cause"] }),
  };
}

function joined(rows: UsageRow[], by: Dimension[]): UsageRow[] {
  const groups = Map.groupBy(rows, (row) => JSON.stringify(by.map((dimension) => row[dimension])));
  return Array.from(groups.values(), (all) => {
    const sum = { ...all[0], ...noUsage() };
    for (const row of all) addTotal(sum, row);
    return sum;
  });
}

function addTotal(total: UsageTotal, more: UsageTotal): void {
  total.calls += more.calls;
  addTokens(total.tokens, more.tokens);
  addCost(total, more);
}

export function totalOf(tallies: Tally[], prices: Prices): UsageTotal {
  const total = noUsage();
  for (const tally of tallies) add(total, tally, prices);
  return total;
}

function noUsage(): UsageTotal {
  return { tokens: noTokens(), calls: 0, costUsd: null };
}

function add(total: UsageTotal, tally: Tally, prices: Prices): void {
  total.calls += tally.calls;
  addTokens(total.tokens, tally.tokens);
  addCost(total, priced(tally, prices));
}

function groupsOf(
  by: Dimension[],
  { valueOf }: Scope,
): { rows: UsageRow[]; rowFor: (session: Session, tally: Tally) => UsageRow } {
  const isBySession = by.includes("session");
  const levels = by.flatMap((dimension) => (dimension === "session" ? [] : valueOf[dimension]));
  let root: Branch = {};
  let latest: Session | undefined;
  const rows: UsageRow[] = [];
  function newRow(session: Session, tally: Tally): UsageRow {
    const row: UsageRow = noUsage();
    for (const dimension of by) row[dimension] = valueOf[dimension](session, tally);
    if (isBySession) row.title = displayTitle(session.summary);
    rows.push(row);
    return row;
  }
  function rowFor(session: Session, tally: Tally): UsageRow {
    // A session's tallies come together, so its rows are never looked for again.
    if (isBySession && session !== latest) root = {};
    latest = session;
    let branch = root;
    for (const level of levels) {
      const value = level(session, tally);
      let next = branch.next?.get(value);
      if (!next) (branch.next ??= new Map()).set(value, (next = {}));
      branch = next;
    }
    return (branch.row ??= newRow(session, tally));
  }
  return { rows, rowFor };
}

function sorted(
  rows: UsageRow[],
  { by, sort = isPeriod(by[0] ?? "") ? "name" : "cost", reverse, limit = rows.length }: Order,
): UsageRow[] {
  const nameOf = (row: UsageRow, dimension: Dimension): string =>
    ((dimension === "session" ? row.title : row[dimension]) ?? "").toLowerCase();
  const figureOf = (row: UsageRow): number =>
    sort === "name"
      ? 0
      : sort === "cost"
        ? (row.costUsd ?? -1)
        : sort === "calls"
          ? row.calls
          : row.tokens[sort];
  const direction = reverse ? -1 : 1;
  // Numbers alone sort ten times as fast, and tell which rows can be within the limit.
  const ranks = new Float64Array(rows.map((row) => -figureOf(row) * direction));
  const lastRank = ranks.toSorted()[limit - 1] ?? Infinity;
  return rows
    .filter((_, at) => (ranks[at] ?? 0) <= lastRank)
    .map((row) => ({ row, figure: figureOf(row), name: by.map((one) => nameOf(row, one)).join("\0") }))
    .sort((a, b) => (b.figure - a.figure || Number(a.name > b.name) - Number(a.name < b.name)) * direction)
    .slice(0, limit)
    .map(({ row }) => row);
}
