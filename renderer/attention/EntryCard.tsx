import type { ReactNode } from "react";
import { withoutBackticks } from "../../shared/text/code-span.ts";
import { inert } from "../../shared/text/inert.ts";
import { titleOf } from "../session/describe.ts";
import { useSession } from "../store/catalog.ts";
import { Ago } from "../ui/Ago.tsx";
import { STATUS_WORDS, StatusIcon } from "../ui/StatusBadge.tsx";
import type { Entry } from "./entries.ts";

export function EntryCard({ entry: { key, loop, stop } }: { entry: Entry }): ReactNode {
  const session = useSession(key);
  if (!session) return null;
  const status = stop?.status ?? "waiting";
  const reason = inert(stop ? withoutBackticks(stop.cause.message) : (session.waitingFor ?? ""));
  return (
    <span className="card" title={stop?.prompt ? `${reason}\n\n${inert(stop.prompt)}` : reason}>
      <StatusIcon status={status} />
      <span className="card-title">
        <span className="truncate">{titleOf(session)}</span>
        <Ago at={stop?.at ?? session.updatedAt} />
      </span>
      <span className="card-facts truncate">
        <span className="card-status" data-status={status}>
          {STATUS_WORDS[status]}
          {loop !== undefined && session.loopCount > 1 && ` in loop ${loop + 1}`}
        </span>{" "}
        <span>{reason}</span>
      </span>
    </span>
  );
}
