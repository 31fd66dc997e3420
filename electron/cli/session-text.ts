import type { Item, ToolFacts } from "../../shared/model/item.ts";
import type { Loop } from "../../shared/model/loop.ts";
import { displayTitle, type ModelUsage, type SessionSummary } from "../../shared/model/session.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount, formatTokens } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { inert } from "../../shared/text/inert.ts";
import { plain, statusText, styled, timeText } from "./output.ts";

const GUTTER = 8;
const TOOL_STATES: Record<ToolFacts["state"], string> = {
  pending: "no result",
  ok: "✓",
  error: "✗ failed",
  cancelled: "cancelled",
  returned: "returned",
};

export function headerLines(session: SessionSummary, usage: ModelUsage[]): string[] {
  const facts = [
    session.project ?? session.agent,
    formatCount(session.loopCount, "loop"),
    session.uptimeSecs === null ? null : `up ${formatDuration(session.uptimeSecs * 1000)}`,
    timeText(session.updatedAt),
    session.statusNote,
    session.waitingFor && `waiting: ${session.waitingFor}`,
  ];
  return [
    styled("bold", plain(displayTitle(session))),
    `${statusText(session.status)} · ${plain(facts.filter(Boolean).join(" · "))}`,
    ...usage.map(({ model, tokens }) =>
      plain(
        `${model ?? "unknown model"}: ${formatTokens(tokens.input + tokens.cacheWrite)} in, ${formatTokens(tokens.cacheRead)} from cache, ${formatTokens(tokens.output)} out`,
      ),
    ),
    styled("dim", plain(`${session.key} · ${session.path}`)),
  ];
}

export function loopLines(loop: Loop, items: Item[]): string[] {
  const facts = [
    loop.startedAt !== undefined &&
      loop.endedAt !== undefined &&
      formatDuration(loop.endedAt - loop.startedAt),
    loop.from && `${loop.from.relation} of loop ${loop.from.loop + 1}`,
    loop.abandoned && "abandoned",
  ];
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
      return spoken("You", item.text + images);
    case "reply":
      return spoken("Agent", item.text + (item.partial ? " [unfinished]" : ""));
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

function spoken(speaker: string, text: string): string[] {
  return inert(text.trim())
    .split("\n")
    .map((line, index) => `${(index === 0 ? speaker : "").padEnd(GUTTER)}${line}`.trimEnd());
}

function aside(text: string): string {
  return " ".repeat(GUTTER) + styled("dim", `[${plain(text)}]`);
}

function toolOutcome({ tool, at }: Item): string {
  if (!tool) return "";
  const took = at !== undefined && tool.endedAt !== undefined ? formatDuration(tool.endedAt - at) : "";
  return [TOOL_STATES[tool.state], tool.exitCode ? `(exit ${tool.exitCode})` : "", took]
    .filter(Boolean)
    .join(" ");
}
