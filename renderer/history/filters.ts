import { create } from "zustand";
import { persist } from "zustand/middleware";
import { ITEM_LETTERS } from "../../shared/model/item.ts";

export type Filter = "thinking" | "tools" | "notices";

// Error notices and unreadable lines cannot be hidden.
const LETTERS: Record<Filter, string> = {
  thinking: ITEM_LETTERS.thinking,
  tools: ITEM_LETTERS.tool + ITEM_LETTERS.failedTool,
  notices: ITEM_LETTERS.notice + ITEM_LETTERS.unknown,
};

export const useFilters = create<{ hidden: Filter[] }>()(
  persist(() => ({ hidden: [] as Filter[] }), { name: "history-filters", version: 1 }),
);

export function toggleFilter(filter: Filter): void {
  useFilters.setState(({ hidden }) => ({
    hidden: hidden.includes(filter) ? hidden.filter((other) => other !== filter) : [...hidden, filter],
  }));
}

export function useHiddenLetters(): string {
  return useFilters(({ hidden }) => hidden.map((filter) => LETTERS[filter]).join(""));
}
