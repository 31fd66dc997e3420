import { createContext, use } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { isSettled, useCatalog } from "./catalog.ts";

const MAX_TRAIL = 100;

/** A session, one of its loops, or an item of that loop. Every `select` makes a new object. */
export type Selection = {
  key: string;
  loop?: number;
  item?: number;
  /** Search words to highlight. */
  words?: string[];
};

/** A visit to Now or Usage. Back and Forward bring the very same object again. */
export type Home = { view: "now" | "usage" };

/** Somewhere that Back returns to. Without a selection, `home` shows. */
type Stop = { selection: Selection | null; home: Home };

/** What one reading pane shows, and where Back and Forward lead in it. */
type Pane = Stop & {
  /** Of two panes, the one with the lower id is on the left. */
  paneId: number;
  behind: Stop[];
  ahead: Stop[];
};

/** The pane that has the focus lies at the top, so that tree, inspector and commands need not know of two. */
type SelectionState = Pane & { other: Pane | null };

const newPane = (paneId: number, selection: Selection | null, home: Home = { view: "now" }): Pane => ({
  paneId,
  selection,
  home,
  behind: [],
  ahead: [],
});

const toRemember = ({ paneId, selection, home }: Pane): Pane =>
  newPane(paneId, selection && { key: selection.key, loop: selection.loop }, home);

const bothToRemember = (state: SelectionState): SelectionState => ({
  ...toRemember(state),
  other: state.other && toRemember(state.other),
});

export const useSelection = create<SelectionState>()(
  persist((): SelectionState => ({ ...newPane(0, null), other: null }), {
    name: "selection",
    version: 2,
    partialize: bothToRemember,
    // Version 1 has no homes.
    migrate: (stored) => bothToRemember({ ...newPane(0, null), other: null, ...(stored as object) }),
  }),
);

/** The id of the reading pane that a component is in. Outside them it is null, which means the focused one. */
export const PaneContext = createContext<number | null>(null);

export function paneWithId(paneId: number | null, state = useSelection.getState()): Pane {
  return state.other?.paneId === paneId ? state.other : state;
}

export function selectionIn(paneId: number | null, state = useSelection.getState()): Selection | null {
  return paneWithId(paneId, state).selection;
}

export function useHome(): Home {
  const paneId = use(PaneContext);
  return useSelection((state) => paneWithId(paneId, state).home);
}

export function useSelectedKey(): string | undefined {
  const paneId = use(PaneContext);
  return useSelection((state) => selectionIn(paneId, state)?.key);
}

/** False only inside the reading pane that does not have the focus. */
export function useHasPaneFocus(): boolean {
  const paneId = use(PaneContext);
  return useSelection((state) => state.other?.paneId !== paneId);
}

/** Shows a session beside the pane that has the focus, and moves the focus there. */
export function openToTheSide(key: string): void {
  const { other, ...focused } = useSelection.getState();
  if (!other) return void useSelection.setState({ ...newPane(focused.paneId + 1, { key }), other: focused });
  switchPanes();
  if (other.selection?.key !== key) select({ key });
}

export function switchPanes(): void {
  const { other, ...focused } = useSelection.getState();
  if (other) useSelection.setState({ ...other, other: focused });
}

export function closePane(paneId: number): void {
  const { other, ...focused } = useSelection.getState();
  if (other) useSelection.setState({ ...(other.paneId === paneId ? focused : other), other: null });
}

/** For when all the sessions give way to others. */
export function clearSelection(): void {
  useSelection.setState(({ paneId }) => ({ ...newPane(paneId, null), other: null }));
}

/** Goes somewhere, in a way that Back returns from. */
export function select(next: Selection): void {
  const { selection } = useSelection.getState();
  const samePlace =
    next.key === selection?.key && next.loop === selection.loop && next.item === selection.item;
  if (samePlace) replaceSelection({ ...next });
  else stepTo({ selection: next });
}

export function goHome(view: Home["view"]): void {
  const { selection, home } = useSelection.getState();
  if (selection || home.view !== view) visitHome(view);
}

/** Makes a stop for Back even if that view shows already. */
export function visitHome(view: Home["view"]): void {
  stepTo({ selection: null, home: { view } });
}

function stepTo(next: Partial<Stop>): void {
  const { selection, home, behind } = useSelection.getState();
  useSelection.setState({ ...next, behind: [...behind.slice(-MAX_TRAIL), { selection, home }], ahead: [] });
}

/** Takes a small step that Back should skip, such as to the next row. */
export function replaceSelection(selection: Selection | null): void {
  useSelection.setState({ selection });
}

export function goBack(): void {
  const { selection, home, behind, ahead } = useSelection.getState();
  const previous = behind.at(-1);
  if (previous)
    useSelection.setState({
      ...previous,
      behind: behind.slice(0, -1),
      ahead: [{ selection, home }, ...ahead],
    });
}

export function goForward(): void {
  const { selection, home, behind, ahead } = useSelection.getState();
  const [next, ...rest] = ahead;
  if (next) useSelection.setState({ ...next, behind: [...behind, { selection, home }], ahead: rest });
}

/** If a session from the last run doesn't turn up, its pane closes or, as the only one, shows the overview. */
export function checkRestoredSelection(): void {
  const { other, ...focused } = useSelection.getState();
  for (const { paneId, selection } of other ? [other, focused] : [focused]) {
    if (!selection) continue;
    const stop = useCatalog.subscribe((catalog) => {
      if (!isSettled(selection.key, catalog)) return;
      stop();
      if (catalog.sessions.has(selection.key) || selectionIn(paneId) !== selection) return;
      if (useSelection.getState().other) closePane(paneId);
      else replaceSelection(null);
    });
  }
}
