import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCatalog } from "../store/catalog.ts";
import { toggled } from "../ui/toggled.ts";
import { type Arrangement, arrange, type Order } from "./arrange.ts";
import { type Filters, NO_FILTERS } from "./filters.ts";
import { ancestorsOf } from "./lineage.ts";
import { type Row, rowId } from "./rows.ts";

type TreeState = {
  filters: Filters;
  order: Order;
  foldedGroups: string[];
  foldedLoops: string[];
  /** Sessions unfolded on purpose, which stay so. */
  pinnedOpen: string[];
  /** Sessions unfolded by a visit, which fold again at the next visit elsewhere. */
  visited: string[];
};

const INITIAL: TreeState = {
  filters: NO_FILTERS,
  order: { sort: "recency", grouping: "project" },
  foldedGroups: [],
  foldedLoops: [],
  pinnedOpen: [],
  visited: [],
};

export const useTree = create<TreeState>()(
  persist(() => INITIAL, {
    name: "tree",
    version: 1,
    partialize: ({ filters, order, foldedGroups, visited }) => ({ filters, order, foldedGroups, visited }),
  }),
);

export function setFilters(change: Partial<Filters>): void {
  useTree.setState(({ filters }) => ({ filters: { ...filters, ...change } }));
}

export function setOrder(change: Partial<Order>): void {
  useTree.setState(({ order }) => ({ order: { ...order, ...change } }));
}

export function currentArrangement(): Arrangement {
  const { filters, order } = useTree.getState();
  return arrange(useCatalog.getState().sessions, filters, order);
}

export function toggleRow(row: Row): void {
  useTree.setState(({ foldedGroups, foldedLoops, pinnedOpen, visited }) => {
    if (row.kind === "group") return { foldedGroups: toggled(foldedGroups, row.group.id) };
    if (row.kind === "loop") return { foldedLoops: toggled(foldedLoops, rowId(row)) };
    const { key } = row.session;
    if (!row.expanded) return { pinnedOpen: [...pinnedOpen, key] };
    const isOther = (other: string): boolean => other !== key;
    return { pinnedOpen: pinnedOpen.filter(isOther), visited: visited.filter(isOther) };
  });
}

/** Unfolds a session and everything above it. */
export function visit(key: string, { groups, parents }: Arrangement): void {
  const visited = [key, ...ancestorsOf(key, parents)];
  const home = groups.find((group) => group.sessions.some((session) => visited.includes(session.key)));
  useTree.setState(({ foldedGroups }) => ({
    visited,
    foldedGroups: foldedGroups.filter((id) => id !== home?.id),
  }));
}
