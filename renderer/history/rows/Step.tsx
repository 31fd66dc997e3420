import { CornerDownRight, Image } from "lucide-react";
import type { ReactNode } from "react";
import { type Item, runMsOf } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import { inert } from "../../../shared/text/inert.ts";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import { markdownOf } from "../../../shared/text/shown-markdown.ts";
import { shownStatusOf, titleOf } from "../../session/describe.ts";
import { useCallOutcome } from "../../session/use-call-outcome.ts";
import { useSession } from "../../store/catalog.ts";
import { select } from "../../store/selection.ts";
import { STATUS_WORDS, StatusIcon } from "../../ui/StatusBadge.tsx";
import { toneOf } from "../../ui/tone.ts";
import { Images } from "../content/Images.tsx";
import { JsonOrText } from "../content/JsonOrText.tsx";
import { Markdown } from "../content/Markdown.tsx";
import { ToolDetails } from "../content/ToolDetails.tsx";
import { useReading, useReadingState } from "../reading.ts";
import { Headline } from "./Headline.tsx";
import type { RowFacts } from "./row-facts.ts";
import { StepIcon } from "./StepIcon.tsx";

/** Anything but a prompt or reply: one quiet line that opens. */
export function Step(props: RowFacts & { item: Item }): ReactNode {
  const { item, sessionKey, rowKey, status, startsOpen, project } = props;
  const reading = useReading();
  const isOpen = useReadingState((state) => state.expanded.get(rowKey)) ?? startsOpen;
  const isRunning = status === "running";
  const outcomeOf = useCallOutcome(sessionKey, isRunning);
  const images = [...(item.images ?? []), ...(item.result?.images ?? [])];
  const tookMs = runMsOf(item) ?? 0;

  return (
    <div
      className={`step step-${item.kind}`}
      data-status={toneOf(item, isRunning)}
      data-view={item.view?.kind}
    >
      <button
        type="button"
        className="step-line"
        data-toggle
        tabIndex={-1}
        aria-expanded={isOpen}
        onClick={() => reading.setExpanded(rowKey, !isOpen)}
      >
        <StepIcon item={item} />
        <span className="step-name truncate">{inert(excerpt(itemHeading(item)))}</span>
        <Headline item={item} project={project} isOpen={isOpen} />
        {images.length > 0 && <Image role="img" aria-label="Has an image" />}
        <span className="step-outcome">{outcomeOf(item)}</span>
        {tookMs >= 50 && <span className="step-time">{formatDuration(tookMs)}</span>}
      </button>
      {isOpen && (
        <div className="step-body">
          <StepDetails item={item} />
          <Images images={images} isClipped={item.clipped} />
        </div>
      )}
      {item.childKey && <SubAgentLink childKey={item.childKey} />}
      {item.moreChildKeys?.map((key) => (
        <SubAgentLink key={key} childKey={key} />
      ))}
    </div>
  );
}

function StepDetails({ item }: { item: Item }): ReactNode {
  if (item.tool) return <ToolDetails item={item} />;
  if (item.text.trim() === "") return <p className="output-caption">The log holds no text for this.</p>;
  const markdown = markdownOf(item, item.text, null);
  return markdown === null ? <JsonOrText text={item.text} /> : <Markdown text={markdown} />;
}

function SubAgentLink({ childKey }: { childKey: string }): ReactNode {
  const child = useSession(childKey);
  if (!child) return null;
  const status = shownStatusOf(child);
  return (
    <button type="button" className="step-line sub-agent-link" onClick={() => select({ key: childKey })}>
      <CornerDownRight />
      <span className="step-name">Sub-agent</span>
      <span className="truncate">{titleOf(child)}</span>
      <StatusIcon status={status} />
      <span className="visually-hidden">{STATUS_WORDS[status]}</span>
    </button>
  );
}
