import type { ReactNode } from "react";
import { displayTitle } from "../../shared/model/session.ts";
import { inert } from "../../shared/text/inert.ts";
import { useCatalog } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { StatusBadge } from "../ui/StatusBadge.tsx";
import { ToastStack } from "../ui/ToastStack.tsx";

export function App(): ReactNode {
  const sessions = useCatalog((state) => state.sessions);
  return (
    <main>
      <div role="tree" aria-label="Sessions">
        {[...sessions.values()].map((session) => (
          <div role="treeitem" key={session.key} onClick={() => select({ key: session.key })}>
            {inert(displayTitle(session))} <StatusBadge status={session.status ?? "empty"} />
          </div>
        ))}
      </div>
      <ToastStack />
    </main>
  );
}
