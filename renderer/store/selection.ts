import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCatalog } from "./catalog.ts";

const MAX_TRAIL = 100;

/** A session, one of its loops, or an item of that loop. Every `select` makes a new object. */
export type Selection = {
  key: string;
  loop?: number;
  item?: number;
  /** Search words to highlight. */
  words?: string[];
};

type SelectionState = {
  /** Null shows the overview. */
  selection: Selection | null;
  behind: (Selection | null)[];
  ahead: (Selection | null)[];
};

export const useSelection = create<SelectionState>()(
  persist((): SelectionState => ({ selection: null, behind: [], ahead: [] }), {
    name: "selection",
    version: 1,
    partialize: ({ selection }) => ({ selection: selection && { key: selection.key, loop: selection.loop } }),
  }),
);

export function useSelectedKey(): string | undefined {
  return useSelection((state) => state.selection?.key);
}

/** Goes somewhere, in a way that Back returns from. */
export function select(next: Selection | null): void {
  const { selection, behind } = useSelection.getState();
  const samePlace =
    next?.key === selection?.key && next?.loop === selection?.loop && next?.item === selection?.item;
  if (samePlace) replaceSelection(next && { ...next });
  else
    useSelection.setState({ selection: next, behind: [...behind.slice(-MAX_TRAIL), selection], ahead: [] });
}

/** Takes a small step that Back should skip, such as to the next row. */
export function replaceSelection(selection: Selection | null): void {
  useSelection.setState({ selection });
}

export function goBack(): void {
  const { selection, behind, ahead } = useSelection.getState();
  const previous = behind.at(-1);
  if (previous === undefined) return;
  useSelection.setState({ selection: previous, behind: behind.slice(0, -1), ahead: [selection, ...ahead] });
}

export function goForward(): void {
  const { selection, behind, ahead } = useSelection.getState();
  const [next, ...rest] = ahead;
  if (next === undefined) return;
  useSelection.setState({ selection: next, behind: [...behind, selection], ahead: rest });
}

/** The selection from the last run gives way to the overview if its session doesn't turn up. */
export function checkRestoredSelection(): void {
  const restored = useSelection.getState().selection;
  if (!restored) return;
  const stop = useCatalog.subscribe(({ sessions, complete }) => {
    if (!complete) return;
    stop();
    if (!sessions.has(restored.key) && useSelection.getState().selection === restored) replaceSelection(null);
  });
}
