import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { SessionDetail } from "../../shared/model/session.ts";
import { useDetails } from "../store/details.ts";
import {
  paneWithId,
  replaceSelection,
  type Selection,
  selectionIn,
  useSelection,
} from "../store/selection.ts";
import { entryOf } from "./layout/landmarks.ts";
import { type Folds, isLoopOpen, isStep, lettersOf } from "./layout/lay-out.ts";
import { itemKey, type RowKey, rowOf } from "./layout/row-key.ts";
import { keepPlace, type PartState, type Place, placeIn, setLatest } from "./places.ts";
import { type Anchor, type Destination, destinationOf } from "./scroll-anchor.ts";

const SAVE_AFTER_MS = 1000;

/** Back and Forward bring the very same selection again, and it is then shown as it was left. */
const anchors = new WeakMap<Selection, Anchor>();
/** A pane's trail is the same array until the reader goes somewhere. */
const seenTrails = new WeakSet<object>();

/** The reader's place in a session, and what they have opened there. */
type ReadingState = {
  folds: Folds;
  /** Items whose details the reader opened or closed. */
  expanded: ReadonlyMap<RowKey, boolean>;
  rawShown: ReadonlySet<RowKey>;
  cursor?: RowKey;
  /** The item that a search, link or jump led to. */
  revealed?: RowKey;
  /** What was looked for, which that item opens to show. */
  words: string[];
  marksWords: boolean;
  /** Which of the item's matches to show, from 0. Without it, the one that fits the words best. */
  match?: number;
  /** How many matches the item turned out to show. */
  shownMatches?: { row: RowKey; words: string[]; count: number };
  destination: Destination;
};

/** The reading of one session in one pane. */
export class Reading {
  readonly store = createStore<ReadingState>(() => ({
    folds: { loops: new Map() },
    expanded: new Map(),
    rawShown: new Set(),
    words: [],
    marksWords: false,
    destination: destinationOf("end"),
  }));
  readonly #key: string;
  readonly #paneId: number | null;
  /** The selection last acted on, or made here: either way no reason to scroll. */
  #followed: Selection | null = null;
  #anchor: Anchor = "end";
  /** No part of the store, since only a part itself changes its state, and scrolling does so often. */
  #parts = new Map<string, PartState>();
  #saving: ReturnType<typeof setTimeout> | undefined;
  /** Outlasts the store's own, which has gone by the time that the place is saved. */
  #detail: SessionDetail | undefined;
  #undoPreview: (() => void) | undefined;

  constructor(key: string, paneId: number | null) {
    this.#key = key;
    this.#paneId = paneId;
    const place = placeIn(key);
    if (place) this.#restore(place);
    this.#catchUp();
  }

  get detail(): SessionDetail | undefined {
    return useDetails.getState().details.get(this.#key);
  }

  /** Follows the pane's selection and the session's loops until the returned function is called. */
  follow(): () => void {
    const stops = [useSelection, useDetails].map((store) => store.subscribe(() => this.#catchUp()));
    stops.push(this.store.subscribe(() => this.#saveSoon()));
    const save = (): void => this.#save();
    addEventListener("pagehide", save);
    this.#catchUp();
    return () => {
      stops.forEach((stop) => stop());
      removeEventListener("pagehide", save);
      save();
    };
  }

  noteAnchor(anchor: Anchor): void {
    this.#anchor = anchor;
    if (this.#followed) anchors.set(this.#followed, anchor);
    this.#saveSoon();
  }

  noteShownMatches(row: RowKey, count: number): void {
    const { shownMatches: known, words } = this.store.getState();
    if (known?.words !== words || known.count !== count)
      this.store.setState({ shownMatches: { row, words, count } });
  }

  partState(id: string): PartState | undefined {
    return this.#parts.get(id);
  }

  notePart(id: string, state: PartState): void {
    setLatest(this.#parts, id, state);
    this.#saveSoon();
  }

  setLoopOpen(loop: number, isOpen: boolean): void {
    this.store.setState(({ folds }) => ({
      folds: { ...folds, loops: setLatest(new Map(folds.loops), loop, isOpen) },
    }));
  }

  setAllLoopsOpen(all: boolean): void {
    this.store.setState({ folds: { all, loops: new Map() } });
  }

  setExpanded(row: RowKey, isExpanded: boolean): void {
    this.store.setState(({ expanded }) => ({ expanded: setLatest(new Map(expanded), row, isExpanded) }));
  }

  toggleRaw(row: RowKey): void {
    this.store.setState(({ rawShown }) => ({ rawShown: rawShown.symmetricDifference(new Set([row])) }));
  }

  /** Stops highlighting the searched words. The rows that were opened to show them stay open. */
  unmarkWords(): void {
    this.store.setState({ marksWords: false });
  }

  scrollToEnd(): void {
    this.store.setState({ cursor: undefined, destination: destinationOf("end") });
    this.#selectLoop(undefined);
  }

  /** Goes to a row, unfolding its loop if that hides it. */
  goTo(key: RowKey, align: Destination["align"]): void {
    // Words that are no longer looked for must not open this row.
    this.#reveal(key, align, this.store.getState().marksWords ? undefined : []);
    this.setCursor(key);
  }

  goToMatch(key: RowKey, text: string, match: number): void {
    this.#reveal(key, "middle", [text], match);
    this.setCursor(key);
  }

  /** Shows a match while the text is still being typed, and closes the rows that the previous preview opened. */
  previewMatch(key: RowKey, text: string): void {
    this.#undoPreview?.();
    const { folds, expanded } = this.store.getState();
    this.goToMatch(key, text, 0);
    const opened = this.store.getState();
    this.#undoPreview = () => {
      const now = this.store.getState();
      if (now.marksWords && now.folds === opened.folds && now.expanded === opened.expanded)
        this.store.setState({ folds, expanded });
    };
  }

  setCursor(cursor: RowKey): void {
    this.store.setState({ cursor });
    const { loop } = rowOf(cursor);
    if (loop >= 0) this.#selectLoop(loop);
  }

  /** The inspector shows the selected loop, or else the last, so the selection follows the reader from loop to loop. */
  #selectLoop(loop: number | undefined): void {
    const { selection, paneId } = useSelection.getState();
    // A find can answer after the focus has left its pane.
    if (paneId !== this.#paneId || selection?.key !== this.#key) return;
    const last = (this.detail?.loops.length ?? 0) - 1;
    if ((loop ?? last) === Math.min(selection.loop ?? last, last)) return;
    this.#followed = { key: this.#key, loop };
    anchors.set(this.#followed, this.#anchor);
    replaceSelection(this.#followed);
  }

  #reveal(key: RowKey, align: Destination["align"], words?: string[], match?: number): void {
    const { detail } = this;
    const row = rowOf(key);
    if (detail && row.kind === "item") {
      if (isStep(lettersOf(detail, row.loop), row.item)) this.setLoopOpen(row.loop, true);
      this.setExpanded(key, true);
    }
    this.store.setState({
      revealed: key,
      cursor: key,
      destination: { row: key, align },
      match,
      ...(words && { words, marksWords: true }),
    });
  }

  #catchUp(): void {
    const { detail } = this;
    if (!detail) return;
    this.#detail = detail;
    this.#followSelection(detail);
    // A loop that finishes before the reader's eyes must not fold away under them.
    const { folds } = this.store.getState();
    detail.loops.forEach((loop, index) => {
      if (loop.status === "running" && !folds.loops.has(index) && isLoopOpen(folds, index, loop))
        this.setLoopOpen(index, true);
    });
  }

  #followSelection(detail: SessionDetail): void {
    const selection = selectionIn(this.#paneId);
    if (selection === this.#followed || selection?.key !== this.#key) return;
    this.#followed = selection;
    seenTrails.add(this.#trail);
    const { loop, item, words = [] } = selection;
    const anchor = anchors.get(selection);
    if (anchor) return this.store.setState({ words, marksWords: true, destination: destinationOf(anchor) });
    if (loop === undefined || loop >= detail.loops.length) return this.scrollToEnd();
    // What a live agent does or waits for is at the end, however long ago its loop began.
    const isLive = loop === detail.loops.length - 1 && detail.loops[loop]?.status === "running";
    if (isLive && item === undefined) return this.scrollToEnd();
    const row = item === undefined ? entryOf(detail, loop) : itemKey(loop, item);
    this.#reveal(row, rowOf(row).kind === "heading" ? "top" : "middle", words);
  }

  get #trail(): unknown[] {
    return paneWithId(this.#paneId).behind;
  }

  #restore(place: Place): void {
    const { cursor, revealed } = place;
    this.#parts = new Map(place.parts);
    this.store.setState({
      folds: { all: place.allLoopsOpen, loops: new Map(place.loops) },
      expanded: new Map(place.expanded),
      rawShown: new Set(place.rawShown),
      cursor,
      revealed,
    });
    const selection = selectionIn(this.#paneId);
    if (!selection || anchors.has(selection) || selection.item !== undefined) return;
    // After a reload or another view of the session, the reader has asked for no other place.
    const hasStayed =
      (this.#trail.length === 0 || seenTrails.has(this.#trail)) && selection.loop === place.loop;
    const hasNoNews = selection.loop === undefined && itemCountOf(this.detail) === place.itemCount;
    if (hasStayed || hasNoNews) anchors.set(selection, place.anchor);
  }

  #saveSoon(): void {
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.#save(), SAVE_AFTER_MS);
  }

  #save(): void {
    clearTimeout(this.#saving);
    const { folds, expanded, rawShown, cursor, revealed } = this.store.getState();
    keepPlace(this.#key, {
      anchor: this.#anchor,
      cursor,
      revealed,
      loop: this.#followed?.loop,
      itemCount: itemCountOf(this.#detail),
      allLoopsOpen: folds.all,
      loops: [...folds.loops],
      expanded: [...expanded],
      rawShown: [...rawShown],
      parts: [...this.#parts],
    });
  }
}

function itemCountOf(detail: SessionDetail | undefined): number {
  return detail?.loops.reduce((count, { letters }) => count + letters.length, 0) ?? 0;
}

export const ReadingContext = createContext<Reading | null>(null);

export function useReading(): Reading {
  const reading = use(ReadingContext);
  if (!reading) throw new Error("A part of the history is drawn outside one.");
  return reading;
}

export function useReadingState<T>(selector: (state: ReadingState) => T): T {
  return useStore(useReading().store, selector);
}
