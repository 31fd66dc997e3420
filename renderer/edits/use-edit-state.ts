import { useEffect, useState } from "react";
import type { EditState } from "../../shared/model/edits.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useDetails } from "../store/details.ts";

/** Asked after the session has opened, so that it never delays the history. */
export function useEditState({
  key,
  status,
  loopCount,
  undoable,
  pending,
}: SessionSummary): EditState | undefined {
  const opened = useDetails((state) => state.details.has(key));
  // Someone who comes back to the window may just have closed the agent.
  const [returns, setReturns] = useState(0);
  useEffect(() => {
    const count = (): void => setReturns((before) => before + 1);
    window.addEventListener("focus", count);
    return () => window.removeEventListener("focus", count);
  }, []);
  return useAnswer(
    "editState",
    opened ? { key } : null,
    [status, loopCount, undoable, pending, returns].join(),
  ).value;
}
