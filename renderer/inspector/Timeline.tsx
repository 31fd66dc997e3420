import "./charts.css";
import { type ReactNode, useState } from "react";
import type { Span } from "../../shared/model/inspection.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { inert } from "../../shared/text/inert.ts";
import { plainText } from "../../shared/text/terminal-text.ts";
import { shortToolName } from "../../shared/text/tool-name.ts";
import { useCallOutcome } from "../session/use-call-outcome.ts";
import { toneOf } from "../ui/tone.ts";
import { useRovingFocus } from "../ui/use-roving-focus.ts";
import { barEndOf } from "./bar-end.ts";
import { showItem } from "./inspected-loop.ts";
import { Section, type SectionProps } from "./Section.tsx";

const MAX_SHOWN_WHOLE = 14;
const FIRST_SHOWN = 10;

/** A waterfall: a row for each turn and call, so that work done in parallel lies side by side. */
export function Timeline({ inspection: { timeline, loop }, address }: SectionProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const spans = showsAll || timeline.length <= MAX_SHOWN_WHOLE ? timeline : timeline.slice(-FIRST_SHOWN);
  const { current, setCurrent, onKeyDown } = useRovingFocus(spans.length);
  const isRunning = loop.status === "running";
  const outcomeOf = useCallOutcome(address.key, isRunning);
  // One bar would only repeat the loop's length.
  if (spans.length <= 1) return null;

  const endOf = (span: Span): number | undefined => barEndOf(span, loop.endedAt);
  const times = spans.flatMap((span) => [span.at, endOf(span)]).filter((time) => time !== undefined);
  const start = Math.min(...times);
  const lengthMs = Math.max(...times) - start;
  const isTimed = lengthMs > 0;
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / lengthMs}%`;

  return (
    <Section
      title="Timeline"
      remark={
        <span>
          {isTimed
            ? `${spans.length < timeline.length ? "the last " : ""}${formatDuration(lengthMs)}`
            : "no times in the log"}
        </span>
      }
    >
      {spans.length < timeline.length && (
        <button type="button" className="inspector-link" onClick={() => setShowsAll(true)}>
          Show from the start
        </button>
      )}
      <div
        data-untimed={!isTimed || undefined}
        role="toolbar"
        aria-label="Steps"
        aria-orientation="vertical"
        onKeyDown={onKeyDown}
      >
        {spans.map((span, index) => {
          const { at, tool, item } = span;
          const outcome = outcomeOf({ tool });
          const took =
            at !== undefined && span.endedAt !== undefined && isTimed ? spanLength(span.endedAt - at) : "";
          const outlastsLoop = (tool?.ranUntil ?? 0) > (loop.endedAt ?? Infinity);
          const [label, subject] = [inert(span.label), plainText(span.subject ?? "")];
          return (
            <button
              key={`${span.kind}:${item}:${label}`}
              type="button"
              className="span"
              data-kind={span.kind}
              data-status={toneOf({ tool }, isRunning)}
              title={[
                label,
                subject,
                span.kind === "sub-agent" && "sub-agent",
                took,
                outcome,
                outlastsLoop && "ran on after the loop",
              ]
                .filter(Boolean)
                .join(" · ")}
              tabIndex={index === current ? 0 : -1}
              onFocus={() => setCurrent(index)}
              onClick={() => showItem(address, item)}
            >
              {subject && <span className="visually-hidden">{label}</span>}
              <span className="truncate">
                {span.kind === "sub-agent" && "↳ "}
                {subject || shortToolName(label)}
              </span>
              <span className="span-track">
                {isTimed && at !== undefined && (
                  <span
                    className="span-bar"
                    data-outlasts={outlastsLoop || undefined}
                    style={{ left: share(at - start), width: share((endOf(span) ?? at) - at) }}
                  />
                )}
              </span>
              <span className="span-end truncate">
                {tool?.state === "pending" && !isRunning
                  ? "no result"
                  : tool?.state === "unrecorded"
                    ? ""
                    : outcome || took}
              </span>
            </button>
          );
        })}
      </div>
    </Section>
  );
}

/** A column of "0 s" would read as calls that never ran. */
function spanLength(ms: number): string {
  return ms < 50 ? "<0.1 s" : formatDuration(ms);
}
