import { create } from "zustand";
import { persist } from "zustand/middleware";
import { ITEM_LETTERS } from "../../shared/model/item.ts";
import { toggled } from "../ui/toggled.ts";

type HideableKind = "thinking" | "tools" | "notices";

// Error notices and unreadable lines cannot be hidden.
const LETTERS: Record<HideableKind, string> = {
  thinking: ITEM_LETTERS.thinking,
  tools: ITEM_LETTERS.tool + ITEM_LETTERS.failedTool,
  notices: ITEM_LETTERS.notice + ITEM_LETTERS.unknown,
};

export const useHiddenKinds = create<{ hidden: HideableKind[] }>()(
  persist(() => ({ hidden: [] as HideableKind[] }), { name: "history-filters", version: 1 }),
);

export function toggleHidden(kind: HideableKind): void {
  useHiddenKinds.setState(({ hidden }) => ({ hidden: toggled(hidden, kind) }));
}

export function useHiddenLetters(): string {
  return useHiddenKinds(({ hidden }) => hidden.map((kind) => LETTERS[kind]).join(""));
}
