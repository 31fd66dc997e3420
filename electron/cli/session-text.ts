import { type Item, runMsOf, type ToolFacts } from "../../shared/model/item.ts";
import type { Cost, Loop } from "../../shared/model/loop.ts";
import { displayTitle, type SessionDetail } from "../../shared/model/session.ts";
import { sessionAsOf } from "../../shared/model/time-as-of.ts";
import { costText } from "../../shared/text/cost-text.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { inert } from "../../shared/text/inert.ts";
import { callOutcome } from "../../shared/text/item-heading.ts";
import { timeText } from "../../shared/text/local-day.ts";
import { loopDuration, loopOrigin, waitingText } from "../../shared/text/loop-text.ts";
import { tokenFigures } from "../../shared/text/token-figures.ts";
import { flow } from "./flow.ts";
import { plain, statusText, styled } from "./output.ts";
import { stateNotes } from "./session-notes.ts";

const GUTTER = 8;
const TOOL_STATES: Partial<Record<ToolFacts["state"], string>> = {
  pending: "no result",
  ok: "✓",
  error: "✗ failed",
  returned: "returned",
};

export function headerLines({ summary: session, usage }: SessionDetail, subAgents: Cost | null): string[] {
  const { uptimeSecs, waitingSecs } = sessionAsOf(session, Date.now());
  const facts = [
    session.relative,
    session.project ?? session.agent,
    session.branch,
    session.pullRequest?.url,
    formatCount(session.loopCount, "loop"),
    uptimeSecs !== null && `up ${formatDuration(uptimeSecs * 1000)}`,
    waitingText(waitingSecs),
    timeText(session.updatedAt),
    costText(session),
    subAgents && costText(subAgents) && `sub-agents ${costText(subAgents)}`,
    session.statusNote,
    session.archiveNote,
    ...stateNotes(session),
  ];
  return [
    styled("bold", plain(displayTitle(session))),
    flow([statusText(session.status), ...facts.flatMap((fact) => (fact ? plain(fact) : []))], " · ", 2),
    ...usage.map(({ model, tokens }) => {
      const figures = tokenFigures(tokens).map((figure) => figure.join(" "));
      return plain(`${model ?? "unknown model"}: ${figures.join(", ") || "tokens not recorded"}`);
    }),
    styled("dim", flow([session.key, session.path].map(plain), " · ", 0)),
  ];
}

export function loopLines(loop: Loop, items: Item[]): string[] {
  const facts = [loopDuration(loop), costText(loop), loopOrigin(loop), loop.abandoned && "abandoned"];
  const isRecordedOtherwise = loop.recordedStatus && loop.recordedStatus.toLowerCase() !== loop.status;
  const recorded = isRecordedOtherwise ? ` (the file says ${loop.recordedStatus})` : "";
  return [
    "",
    [styled("bold", `── Loop ${loop.index + 1}`), statusText(loop.status), ...facts]
      .filter(Boolean)
      .join(" · "),
    ...items.flatMap(itemLines),
    ...(loop.cause
      ? [`${"Stopped".padEnd(GUTTER)}${styled("bold", plain(loop.cause.message))}${plain(recorded)}`]
      : []),
  ];
}

export function itemLines(item: Item): string[] {
  const images = item.images?.length ? ` [${formatCount(item.images.length, "image")}]` : "";
  switch (item.kind) {
    case "prompt":
      return spoken(item.delegated ? "Task" : "You", item.label, item.text + images);
    case "reply":
      return spoken("Agent", item.label, item.text + (item.partial ? " [unfinished]" : ""));
    case "tool":
      return [
        `${" ".repeat(GUTTER)}▸ ${plain(`${item.label ?? ""}  ${excerpt(item.headline ?? "", 90)}`)}  ${styled("dim", toolOutcome(item))}`,
      ];
    case "unreadable":
      return [aside(item.label ?? "Unreadable")];
    default:
      return [aside(`${item.kind}: ${[item.label, excerpt(item.text, 110)].filter(Boolean).join(" – ")}`)];
  }
}

/** `other` names a speaker who is not the usual one, such as a background task or a guest agent. */
function spoken(usual: string, other: string | undefined, text: string): string[] {
  const [speaker, lead] = other ? ["From", `${plain(other)}: `] : [usual, ""];
  return inert(lead + text.trim())
    .split("\n")
    .map((line, index) => `${(index === 0 ? speaker : "").padEnd(GUTTER)}${line}`.trimEnd());
}

function aside(text: string): string {
  return " ".repeat(GUTTER) + styled("dim", `[${plain(text)}]`);
}

function toolOutcome({ tool, at }: Item): string {
  if (!tool) return "";
  const runMs = runMsOf({ at, tool });
  const took = runMs === undefined ? "" : formatDuration(runMs);
  return [
    (!tool.skipped && TOOL_STATES[tool.state]) || callOutcome({ tool }, false),
    tool.exitCode ? `(exit ${tool.exitCode})` : "",
    took,
  ]
    .filter(Boolean)
    .join(" ");
}
