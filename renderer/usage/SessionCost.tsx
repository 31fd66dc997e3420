import type { ReactNode } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { costText } from "../../shared/text/cost-text.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useWorkRevision } from "../store/use-work-revision.ts";
import { CostFigure } from "./CostFigure.tsx";

/** A session's cost, and its sub-agents' beside it. */
export function SessionCost({
  session,
  className,
}: {
  session: SessionSummary;
  className?: string;
}): ReactNode {
  const subAgents = useAnswer("subAgentCost", { key: session.key }, useWorkRevision()).value;
  const own = costText(session);
  if (own === null && !subAgents?.calls) return null;
  // One "no price" speaks for both.
  const addsNothing = !subAgents?.calls || (subAgents.costUsd === null && own === costText(subAgents));
  return (
    <span className={className}>
      <CostFigure cost={session} />
      {subAgents && !addsNothing && (
        <>
          {", sub-agents "}
          <CostFigure cost={subAgents} />
        </>
      )}
    </span>
  );
}
