import type { ReactNode } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { costText } from "../../shared/text/cost-text.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { useWorkRevision } from "../store/use-work-revision.ts";
import { CostFigure } from "./CostFigure.tsx";

type Props = {
  session: SessionSummary;
  className?: string;
  /** For a row with no room for words. */
  isBrief?: boolean;
};

/** A session's cost, and its sub-agents' beside it. */
export function SessionCost({ session, className, isBrief }: Props): ReactNode {
  const subAgents = useAnswer("subAgentCost", { key: session.key }, useWorkRevision()).value;
  const [own, theirs] = [costText(session), subAgents ? costText(subAgents) : null];
  if (own === null && theirs === null) return null;
  // One "no price" speaks for both.
  const addsNothing = theirs === null || (subAgents?.costUsd === null && own === theirs);
  return (
    <span className={className}>
      <CostFigure cost={session} />
      {subAgents && !addsNothing && (
        <span>
          {isBrief ? " + " : ", sub-agents "}
          <CostFigure cost={subAgents} />
        </span>
      )}
    </span>
  );
}
