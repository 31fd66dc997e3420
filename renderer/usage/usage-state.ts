import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Input } from "../../shared/ipc/contract.ts";
import { type Dimension, isPeriod } from "../../shared/model/usage.ts";
import { addDays } from "../../shared/text/calendar.ts";
import { localDay } from "../../shared/text/local-day.ts";
import { viewersZone } from "../ipc/host.ts";
import { type Home, useSelection, visitHome } from "../store/selection.ts";

export const RANGES = { today: "Today", week: "7 days", month: "30 days", quarter: "90 days", all: "All" };
export const GROUPINGS = {
  day: "Day",
  week: "Week",
  month: "Month",
  model: "Model",
  project: "Project",
  source: "Source",
  session: "Session",
  machine: "Machine",
};
const RANGE_DAYS = { today: 1, week: 7, month: 30, quarter: 90, all: undefined };

export type UsageScope = Omit<Input<"lostCaches">, "limit">;

type UsageState = Pick<Input<"usage">, "sort" | "reverse" | "limit"> & {
  range: keyof typeof RANGES;
  by: keyof typeof GROUPINGS;
  measure: "cost" | "tokens";
  /** The figures that were clicked, each with the grouping to go back to. */
  picks: { dimension: Dimension; value: string | null; by: keyof typeof GROUPINGS }[];
};

export const useUsage = create<UsageState>()(
  persist((): UsageState => ({ range: "month", by: "day", measure: "cost", picks: [] }), {
    name: "usage",
    version: 1,
    partialize: (state) => ({ ...state, limit: undefined }),
  }),
);

/** How each visit was left, so that Back also takes back a click on a figure. */
const visits = new WeakMap<Home, UsageState>();
useSelection.subscribe(({ paneId, home }, before) => {
  if (paneId !== before.paneId || home === before.home) return;
  if (before.home.view === "usage") visits.set(before.home, useUsage.getState());
  const left = visits.get(home);
  if (left) useUsage.setState(left, true);
});

export type Sort = NonNullable<UsageState["sort"]>;

/** Until a column is clicked, the latest period leads, or else the highest cost. */
export function orderOf(by: UsageState["by"], state: UsageState): { sort: Sort; reverse: boolean } {
  const { sort = isPeriod(by) ? "name" : "cost", reverse = sort === "name" } = state;
  return { sort, reverse };
}

export function groupBy(by: UsageState["by"]): void {
  useUsage.setState({ by, sort: undefined, reverse: undefined, limit: undefined });
}

/** Shows the sessions behind a figure. */
export function pick(dimension: Dimension, value: string | null): void {
  visitHome("usage");
  const { picks, by } = useUsage.getState();
  useUsage.setState({
    picks: [...picks.filter((one) => one.dimension !== dimension), { dimension, value, by }],
  });
  groupBy("session");
}

export function dropPick(dropped: UsageState["picks"][number]): void {
  visitHome("usage");
  useUsage.setState(({ picks }) => ({ picks: picks.filter((one) => one !== dropped) }));
  groupBy(dropped.by);
}

export function scopeOf({ range, picks }: UsageState, now: number): UsageScope {
  const days = RANGE_DAYS[range];
  return {
    firstDay: days === undefined ? undefined : addDays(localDay(now), 1 - days),
    timeZone: viewersZone(),
    where: Object.fromEntries(picks.map(({ dimension, value }) => [dimension, value])),
  };
}
