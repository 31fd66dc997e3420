import { createContext } from "react";

type ItemContextValue = {
  /** Search words that have to be shown, however deep in the item they lie. */
  words: string[];
  /** Set while only the start of the item has been loaded. */
  loadWhole?: () => void;
};

export const ItemContext = createContext<ItemContextValue>({ words: [] });
