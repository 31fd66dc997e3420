import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { Inspection } from "../../shared/model/inspection.ts";
import type { Loop } from "../../shared/model/loop.ts";
import { STATUSES } from "../../shared/model/status.ts";
import { codeSpan } from "../../shared/text/code-span.ts";
import { costText, formatDollars, lostCacheText } from "../../shared/text/cost-text.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { inert } from "../../shared/text/inert.ts";
import { loopDuration } from "../../shared/text/loop-text.ts";
import { wholeSeconds } from "../session/describe.ts";
import { useLoopNow } from "../session/use-running-time.ts";
import { useSession } from "../store/catalog.ts";
import { Sentence } from "../ui/Sentence.tsx";
import { useNow } from "../ui/use-now.ts";
import { CostFigure } from "../usage/CostFigure.tsx";
import { showItem } from "./inspected-loop.ts";
import type { SectionProps } from "./Section.tsx";

export function Verdict({ inspection, address }: SectionProps): ReactNode {
  const { loop, model, turns } = inspection;
  const session = useSession(address.key);
  const evidence = loop.cause?.item ?? null;
  const facts = [
    loopDuration(useLoopNow(loop, address.key) ?? loop),
    turns > 0 && formatCount(turns, "turn"),
    loop.toolCalls > 0 && formatCount(loop.toolCalls, "tool call"),
  ];
  return (
    <section className="inspector-section" aria-label="Verdict">
      <div
        className="verdict"
        data-status={loop.status === "running" && session?.waitingFor ? "waiting" : loop.status}
      >
        <p className="verdict-sentence">
          <Sentence text={loop.cause?.message ?? sentenceWithoutCause(inspection, session?.waitingFor)} />
        </p>
        {loop.status === "running" && loop.endedAt !== undefined && <Quiet since={loop.endedAt} />}
        {recordedStatusDiffers(loop) && (
          <p className="verdict-note">
            <Sentence text={`The file records this loop as ${codeSpan(loop.recordedStatus ?? "")}.`} />
          </p>
        )}
        {loop.abandoned && <p className="verdict-note">Abandoned: it is no longer in the agent’s context.</p>}
        {evidence !== null && (
          <button type="button" className="inspector-link" onClick={() => showItem(address, evidence)}>
            <ArrowLeft /> Show the evidence
          </button>
        )}
      </div>
      <p className="inspector-facts">{facts.filter(Boolean).join(" · ")}</p>
      <p className="inspector-facts truncate">
        <CostFigure cost={loop} />
        {model && `${costText(loop) ? " · " : ""}${inert(model)}`}
      </p>
      {loop.lostCache && (
        <p className="inspector-facts">
          Lost its cache: {withUnitsAttached(lostCacheText(loop.lostCache))}
          {loop.lostCache.extraUsd !== null && `, ~${formatDollars(loop.lostCache.extraUsd)} extra`}
        </p>
      )}
    </section>
  );
}

/** The pane is narrow, and a line must not end between a number and what it counts. */
function withUnitsAttached(text: string): string {
  return text.replace(/(?<=\d) (?=[a-z])/g, "\u00a0");
}

function Quiet({ since }: { since: number }): ReactNode {
  const now = useNow(1000);
  return <p className="verdict-note">Last activity {formatDuration(wholeSeconds(now - since))} ago</p>;
}

function sentenceWithoutCause({ loop, left, answer }: Inspection, waitingFor: string | undefined): string {
  if (loop.status !== "running")
    return answer === null ? "Finished without a reply" : "The agent finished its answer";
  if (waitingFor) return `Waiting for you: ${waitingFor}`;
  const call = left.calls.entries.findLast(({ tool }) => tool.state === "pending");
  if (call) return `Waiting for ${codeSpan(call.name)} to return`;
  return left.partialReply ? "Writing its reply" : "Still running";
}

/** A format's own word for an ordinary end, such as "text_response", is no difference. */
function recordedStatusDiffers({ recordedStatus, status, cause }: Loop): boolean {
  const recorded = recordedStatus?.toLowerCase() ?? status;
  return recorded !== status && (cause !== null || STATUSES.some((other) => other === recorded));
}
