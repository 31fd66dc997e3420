import "./session-card.css";
import { Bot, Clock, GitBranch, Star, TriangleAlert } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { useLiveNeed } from "../inbox/inbox-store.ts";
import { colourOf, NeedIcon } from "../inbox/NeedLine.tsx";
import { UnreadDot } from "../inbox/UnreadDot.tsx";
import { MachineName } from "../machines/MachineName.tsx";
import { TagList } from "../marks/TagList.tsx";
import { ForkLinks } from "../resume/ForkLinks.tsx";
import { useSession, useSourceLabel } from "../store/catalog.ts";
import { useTree } from "../tree/tree-state.ts";
import { Ago } from "../ui/Ago.tsx";
import { STATUS_WORDS, StatusIcon } from "../ui/StatusBadge.tsx";
import { SessionCost } from "../usage/SessionCost.tsx";
import { sharesItsId, shownStatusOf } from "./describe.ts";
import { ShownTitle } from "./ShownTitle.tsx";
import { QuietTime, Uptime } from "./Uptime.tsx";

export const CARD_HEIGHT_PX = 46;

/** A session in two lines, for any list. It keeps itself current, however late the list is sorted again. */
export const SessionCard = memo(function SessionCard({ sessionKey }: { sessionKey: string }): ReactNode {
  const session = useSession(sessionKey);
  return session && <Card session={session} />;
});

function Card({ session }: { session: SessionSummary }): ReactNode {
  const status = shownStatusOf(session);
  const need = useLiveNeed(session.key);
  const showsCost = useTree((state) => state.order.sort === "cost");
  const source = useSourceLabel(session.source);
  return (
    <span className="card">
      {need ? <NeedIcon need={need} /> : <StatusIcon status={status} />}
      <span className="card-title">
        <ShownTitle session={session} />
        {session.pending && <Clock role="img" aria-label="Title pending" />}
        {session.starred && <Star role="img" aria-label="Starred" fill="currentColor" />}
        {session.faultCount > 0 && (
          <TriangleAlert role="img" aria-label={formatCount(session.faultCount, "fault")} />
        )}
        <UnreadDot session={session} />
        <Ago at={session.updatedAt} />
      </span>
      <span className="card-line">
        <span className="card-facts">
          <span className="card-status" data-status={need ? colourOf(need) : status}>
            {need?.kind === "stuck" ? "Running, stuck" : STATUS_WORDS[need ? "waiting" : status]}
          </span>{" "}
          <MachineName session={session} />{" "}
          {showsCost && <SessionCost session={session} className="card-cost" isBrief />}{" "}
          {session.uptimeSecs !== null && (
            <span>
              <Uptime session={session} /> active
            </span>
          )}{" "}
          {session.runningIsInferred && <QuietTime since={session.updatedAt} />}{" "}
          <span className="card-origin">
            {session.branch !== null && session.parentKey === undefined && (
              <span title={inert(session.branch)}>
                <GitBranch role="img" aria-label="Branch" /> {inert(pathEnd(session.branch))}
              </span>
            )}{" "}
            {session.parentKey === undefined ? (
              <span>{session.relative ?? source}</span>
            ) : (
              <span>
                <Bot /> sub-agent
              </span>
            )}{" "}
            {session.createdBy && <span title="Origin">{inert(session.createdBy)}</span>}{" "}
            {session.archiveNote && <span>{session.archiveNote}</span>}{" "}
            {session.keptCopy && <span>kept copy</span>}{" "}
            {sharesItsId(session) && !session.keptCopy && (
              <span className="card-file" title={inert(session.path)}>
                {inert(pathEnd(session.path, 2))}
              </span>
            )}
          </span>
        </span>
        <ForkLinks sessionKey={session.key} />
        {session.pullRequest && (
          <span className="card-pull-request" title="Pull request">
            #{session.pullRequest.number}
          </span>
        )}
        <TagList tags={session.tags} limit={1} />
        {session.statuses
          .filter((earlier) => earlier !== session.status && earlier !== "completed")
          .map((earlier) => (
            <span key={earlier} title={`${STATUS_WORDS[earlier]} in an earlier loop`} aria-hidden>
              <StatusIcon status={earlier} />
            </span>
          ))}
      </span>
    </span>
  );
}
