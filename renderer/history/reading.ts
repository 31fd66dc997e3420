import { create } from "zustand";
import type { SessionDetail } from "../../shared/model/session.ts";
import { useDetails } from "../store/details.ts";
import { replaceSelection, type Selection, useSelection } from "../store/selection.ts";
import { entryOf } from "./layout/landmarks.ts";
import { type Folds, isLoopOpen, isStep, lettersOf } from "./layout/lay-out.ts";
import { itemKey, type RowKey, rowOf } from "./layout/row-key.ts";

/** Where to scroll. Each request is a new object. */
export type Destination = { row: RowKey | "end"; align: "top" | "middle" | "nearest" };

/** The reader's place in the selected session, and what they have opened there. */
type Reading = {
  folds: Folds;
  /** Items whose details the reader opened or closed. */
  expanded: ReadonlyMap<RowKey, boolean>;
  rawShown: ReadonlySet<RowKey>;
  cursor?: RowKey;
  /** The item that a search, link or jump led to. */
  revealed?: RowKey;
  /** To highlight. */
  words: string[];
  destination: Destination;
};

const fresh = (): Reading => ({
  folds: { loops: new Map() },
  expanded: new Map(),
  rawShown: new Set(),
  words: [],
  destination: { row: "end", align: "top" },
});

export const useReading = create<Reading>(fresh);

export function openDetail(): SessionDetail | undefined {
  const key = useSelection.getState().selection?.key;
  return key === undefined ? undefined : useDetails.getState().details.get(key);
}

export function setLoopOpen(loop: number, isOpen: boolean): void {
  useReading.setState(({ folds }) => ({
    folds: { ...folds, loops: new Map(folds.loops).set(loop, isOpen) },
  }));
}

export function setAllLoopsOpen(all: boolean): void {
  useReading.setState({ folds: { all, loops: new Map() } });
}

export function setExpanded(row: RowKey, isExpanded: boolean): void {
  useReading.setState(({ expanded }) => ({ expanded: new Map(expanded).set(row, isExpanded) }));
}

export function toggleRaw(row: RowKey): void {
  useReading.setState(({ rawShown }) => ({ rawShown: rawShown.symmetricDifference(new Set([row])) }));
}

export function scrollToEnd(): void {
  useReading.setState({ cursor: undefined, destination: { row: "end", align: "top" } });
}

/** Goes to a row, unfolding its loop if that hides it. With words, the item opens to show them. */
export function goTo(key: RowKey, align: Destination["align"], words?: string[]): void {
  const detail = openDetail();
  const row = rowOf(key);
  if (detail && row.kind === "item") {
    if (isStep(lettersOf(detail, row.loop), row.item)) setLoopOpen(row.loop, true);
    setExpanded(key, true);
  }
  useReading.setState({ revealed: key, destination: { row: key, align }, ...(words && { words }) });
  setCursor(key);
}

/** The selection last acted on, or made here: either way no reason to scroll. */
let followed: Selection | null = null;

/** The inspector shows the selected loop, so the selection follows the cursor from loop to loop. */
export function setCursor(cursor: RowKey): void {
  useReading.setState({ cursor });
  const { selection } = useSelection.getState();
  const { loop } = rowOf(cursor);
  if (!selection || loop < 0 || loop === (selection.loop ?? (openDetail()?.loops.length ?? 0) - 1)) return;
  followed = { key: selection.key, loop };
  replaceSelection(followed);
}

function followSelection(): void {
  const { selection } = useSelection.getState();
  if (selection === followed) return;
  if (selection?.key !== followed?.key) useReading.setState(fresh(), true);
  const detail = openDetail();
  // Until the session has loaded, its selection is still to be acted on.
  followed = selection && (detail ? selection : { key: selection.key });
  if (!selection || !detail) return;

  const { loop, item, words = [] } = selection;
  if (loop === undefined || loop >= detail.loops.length) return scrollToEnd();
  const row = item === undefined ? entryOf(detail, loop) : itemKey(loop, item);
  goTo(row, rowOf(row).kind === "heading" ? "top" : "middle", words);
}

/** A loop that finishes before the reader's eyes must not fold away under them. */
function keepRunningLoopsOpen(): void {
  const { folds } = useReading.getState();
  openDetail()?.loops.forEach((loop, index) => {
    if (loop.status === "running" && !folds.loops.has(index) && isLoopOpen(folds, index, loop))
      setLoopOpen(index, true);
  });
}

function followStores(): void {
  followSelection();
  keepRunningLoopsOpen();
}

useSelection.subscribe(followSelection);
useDetails.subscribe(followStores);
followStores();
