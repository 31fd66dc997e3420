import { createContext, use, useEffectEvent, useLayoutEffect, useState } from "react";
import type { PartState } from "../places.ts";

export type PartMemory = {
  get: (part: string) => PartState | undefined;
  set: (part: string, state: PartState) => void;
};

type ItemContextValue = {
  /** Search words that have to be shown, however deep in the item they lie. */
  words: string[];
  /** Set while only the start of the item has been loaded. */
  loadWhole?: () => void;
  isStreaming?: boolean;
  /** Outlasts the item's row. Parts are named by position, never by anything that the session says. */
  memory?: PartMemory;
};

export const NO_WORDS: string[] = [];

export const ItemContext = createContext<ItemContextValue>({ words: NO_WORDS });

/** State that a part of an item has again when it is drawn again. */
export function useRemembered<T extends PartState>(part: string): [T | undefined, (state: T) => void] {
  const { memory } = use(ItemContext);
  const [state, setState] = useState(() => memory?.get(part) as T | undefined);
  const remember = (next: T): void => {
    setState(next);
    memory?.set(part, next);
  };
  return [state, remember];
}

/** Whether a long text is shown whole. A match in it opens it, and it stays open after that. */
export function useOpened(part: string, hasMatch: boolean, startsOpen = false): [boolean, () => void] {
  const { words, loadWhole } = use(ItemContext);
  const [choice, choose] = useRemembered<boolean>(part);
  const open = useEffectEvent(() => choose(true));
  useLayoutEffect(() => {
    if (hasMatch) open();
  }, [hasMatch, words]);
  const isOpen = choice ?? (startsOpen || hasMatch);
  const toggle = (): void => {
    choose(!isOpen);
    loadWhole?.();
  };
  return [isOpen, toggle];
}
