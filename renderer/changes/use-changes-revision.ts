import { useEffect, useState } from "react";
import { onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "../store/catalog.ts";

const REST_MS = 1000;

/** Changes as a session and its sub-agents work, but no faster than their changes can be read. */
export function useChangesRevision(key: string): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const askAgain = coalesce(async () => setRevision((old) => old + 1), REST_MS);
    return onEvent(
      "catalog-changed",
      ({ keys }) => keys.some((changed) => mayWorkFor(key, changed)) && askAgain(),
    );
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
