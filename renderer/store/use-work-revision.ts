import { useEffect, useState } from "react";
import { onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "./catalog.ts";

const REST_MS = { session: 1000, library: 2000 };

/** Changes as a session and its sub-agents work, or without a key as any does, but no faster than one can read. */
export function useWorkRevision(key?: string): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const restMs = REST_MS[key === undefined ? "library" : "session"];
    const askAgain = coalesce(async () => setRevision((old) => old + 1), restMs);
    const stops = [
      onEvent("catalog-changed", ({ keys }) => {
        if (key === undefined || keys.some((changed) => mayWorkFor(key, changed))) askAgain();
      }),
      // A price for a model that only relayed sub-agents used changes costs, but no session's summary.
      onEvent("settings-changed", () => key === undefined && askAgain()),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [key]);
  return revision;
}

/** A session that is not listed yet may turn out to be a sub-agent. */
function mayWorkFor(key: string, changed: string): boolean {
  const lineage = new Set([changed]);
  for (const member of lineage) {
    const session = useCatalog.getState().sessions.get(member);
    if (member === key || !session) return true;
    if (session.parentKey !== undefined) lineage.add(session.parentKey);
  }
  return false;
}
