import { use, useState } from "react";
import { useCommand } from "../commands/registry.ts";
import { PaneContext } from "../store/selection.ts";

export type FindBarState = {
  /** Counts the requests, so that asking again returns to the field. 0 while it is closed. */
  request: number;
  text: string;
  /** What is being looked for. A text that is only remembered waits for Enter, so that opening the bar moves nothing. */
  query: string;
  lookFor: (text: string) => void;
  close: () => void;
};

/** Each pane's last text, for all its sessions and views. It may be a session's words, so it is never stored. */
const lastTexts = new Map<number | null, string>();

export function useFindBar(): FindBarState {
  const paneId = use(PaneContext);
  const [request, setRequest] = useState(0);
  const [typed, setTyped] = useState<string>();
  useCommand("find", () => setRequest((count) => count + 1));
  return {
    request,
    text: typed ?? lastTexts.get(paneId) ?? "",
    query: typed ?? "",
    lookFor(text) {
      lastTexts.set(paneId, text);
      setTyped(text);
    },
    close() {
      setRequest(0);
      setTyped(undefined);
    },
  };
}
