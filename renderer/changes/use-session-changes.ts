import { useEffect, useState } from "react";
import type { Input } from "../../shared/ipc/contract.ts";
import type { SessionChanges } from "../../shared/model/changes.ts";
import { onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { type Answer, useAnswer } from "../ipc/use-answer.ts";
import { useCatalog } from "../store/catalog.ts";

const REST_MS = 1000;

/** What a session or one of its loops changed, kept current as it and its sub-agents work. Null asks nothing. */
export function useSessionChanges(asked: Input<"sessionChanges"> | null): Answer<SessionChanges> {
  const key = asked?.key;
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    if (key === undefined) return undefined;
    const askAgain = coalesce(async () => setRevision((old) => old + 1), REST_MS);
    return onEvent(
      "catalog-changed",
      ({ keys }) => keys.some((changed) => mayWorkFor(key, changed)) && askAgain(),
    );
  }, [key]);
  return useAnswer("sessionChanges", asked, revision);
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
