import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RowKey } from "./layout/row-key.ts";
import type { Anchor } from "./scroll-anchor.ts";

export const MAX_PLACES = 40;
const MAX_CHOICES = 300;

/** Of a part of an item: whether it is open, how many entries it shows, or where it is scrolled to. */
export type PartState = boolean | number | Anchor;

/** How a session was left. It holds positions and choices, and never any of the session's text. */
export type Place = {
  anchor: Anchor;
  cursor?: RowKey;
  revealed?: RowKey;
  /** The loop that was selected. */
  loop?: number;
  itemCount: number;
  allLoopsOpen?: boolean;
  // In each list the latest choice comes last.
  loops: [number, boolean][];
  expanded: [RowKey, boolean][];
  rawShown: RowKey[];
  parts: [string, PartState][];
};

const usePlaces = create<{ places: [key: string, Place][] }>()(
  persist(() => ({ places: [] as [string, Place][] }), { name: "history-places", version: 1 }),
);

export function placeIn(key: string): Place | undefined {
  return usePlaces.getState().places.find(([other]) => other === key)?.[1];
}

export function keepPlace(key: string, place: Place): void {
  const latest = <T>(choices: T[]): T[] => choices.slice(-MAX_CHOICES);
  const { loops, expanded, rawShown, parts } = place;
  const kept = {
    ...place,
    loops: latest(loops),
    expanded: latest(expanded),
    rawShown: latest(rawShown),
    parts: latest(parts),
  };
  usePlaces.setState(({ places }) => ({
    places: [...places.filter(([other]) => other !== key).slice(1 - MAX_PLACES), [key, kept]],
  }));
}

/** Sets a choice as the latest, so that it is the last to be forgotten. */
export function setLatest<K, V>(choices: Map<K, V>, key: K, value: V): Map<K, V> {
  choices.delete(key);
  return choices.set(key, value);
}
