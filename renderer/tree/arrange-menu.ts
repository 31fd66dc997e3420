import { useCatalog } from "../store/catalog.ts";
import { type MenuEntry, openMenu } from "../ui/menus.ts";
import { toggled } from "../ui/toggled.ts";
import { GROUPINGS, type Order, SORTS } from "./arrange.ts";
import { setFilters, setOrder, useTree } from "./tree-state.ts";

export function openArrangeMenu(anchor: Element): void {
  const { filters, order } = useTree.getState();
  const choices = (field: keyof Order, labels: Record<string, string>): MenuEntry[] =>
    Object.entries(labels).map(([value, label]) => ({
      label,
      checked: order[field] === value,
      run: () => setOrder({ [field]: value }),
    }));
  const sources = useCatalog.getState().sources.map(({ name, label }) => ({
    label,
    checked: filters.sources.includes(name),
    run: () => setFilters({ sources: toggled(filters.sources, name) }),
  }));
  openMenu("Sort, group and sources", anchor, [
    { heading: "Sort by", entries: choices("sort", SORTS) },
    { heading: "Group by", entries: choices("grouping", GROUPINGS) },
    { heading: "Show only", entries: sources },
  ]);
}
