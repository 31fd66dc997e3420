import { createStore, type StoreApi } from "zustand";
import { MAX_PLACES, type PartState, setLatest } from "../history/places.ts";
import { type Anchor, START } from "../history/scroll-anchor.ts";
import type { Part } from "./rows.ts";

/** How the changes of a session, or of one loop, were left. It names files, so it is never stored. */
type Place = {
  anchor: Anchor;
  /** The group of each file's rows, by its path. */
  groups: Map<string, number>;
  folded: ReadonlySet<string>;
  only?: Part;
  diffs: Map<string, PartState>;
};

const places = new Map<string, StoreApi<Place>>();

export function placeInChanges(key: string, loop: number | undefined): StoreApi<Place> {
  const id = `${loop}:${key}`;
  const place =
    places.get(id) ??
    createStore<Place>(() => ({ anchor: START, groups: new Map(), folded: new Set(), diffs: new Map() }));
  setLatest(places, id, place);
  for (const old of [...places.keys()].slice(0, -MAX_PLACES)) places.delete(old);
  return place;
}
