import { SILENCE_LIMIT_MS } from "../../../shared/limits.ts";
import { isUnfinished } from "../../../shared/model/item.ts";
import type { Cause, CauseKind } from "../../../shared/model/status.ts";
import { codeSpan } from "../../../shared/text/code-span.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import { withRetryTime } from "../../sources/transcript/error-detail.ts";
import { isQuestionTool } from "../../sources/transcript/tool-view.ts";
import type { OutlineItem, OutlineLoop } from "../../stores/outline.ts";

const WORK = new Set<OutlineItem["kind"]>(["prompt", "reply", "thinking", "tool"]);
const MIN_REMARKABLE_MS = 1000;
const MAX_DETAIL_CHARS = 160;
const ERROR_PREFIX = /^(?:(?:API|provider) )?error: /i;
const HTTP_STATUS = /(?:^|\(|(?:error|status|HTTP|code):? )([45]\d\d)\b/i;

/**
 * Why a loop stopped, in one sentence. Null for a completed loop; an open one is taken as cut off.
 * `endsLog` says that no later loop follows it.
 */
export function causeOf(loop: OutlineLoop, endsLog = true): Cause | null {
  const ending = loop.ending ?? { kind: "cut-off" };
  if (ending.kind === "completed") return null;
  const stoppedAt = whereItStopped(loop);
  const message =
    ending.kind === "cut-off"
      ? `${endsLog ? "The log ends" : "The loop breaks off"} ${moment(loop.items[stoppedAt])}`
      : sentence(ending.kind, ending.detail ?? "", loop, loop.items[stoppedAt]);
  return { kind: ending.kind, message, item: ending.item ?? (stoppedAt === -1 ? null : stoppedAt) };
}

export function httpStatusOf(error: string): number | undefined {
  const status = HTTP_STATUS.exec(error)?.[1];
  return status === undefined ? undefined : Number(status);
}

/** A call of the last turn that was refused or still out, else the last piece of work. */
function whereItStopped({ items, turns, ending }: OutlineLoop): number {
  const last = items.findLastIndex((item) => WORK.has(item.kind));
  const turnStart = turns.findLast((turn) => turn.item <= last)?.item ?? 0;
  let [turnedDown, unfinished] = [-1, -1];
  for (let index = last; index >= turnStart; index--) {
    const item = items[index];
    if (!item || item.kind === "reply") break;
    // Turning one call down answers the calls queued behind it in the same words, so the first is the one.
    if (ending?.kind === "cancelled" && wasTurnedDown(item)) turnedDown = index;
    else if (unfinished === -1 && isUnfinished(item)) unfinished = index;
  }
  return [turnedDown, unfinished].find((index) => index !== -1) ?? last;
}

function wasTurnedDown({ tool }: OutlineItem): boolean {
  return tool?.maybeRefused === true || (tool?.state === "refused" && !tool.byRule);
}

function sentence(
  kind: Exclude<CauseKind, "cut-off">,
  detail: string,
  loop: OutlineLoop,
  item?: OutlineItem,
): string {
  const quoted = detail ? `: ${gist(detail)}` : "";
  switch (kind) {
    case "cancelled":
      if (item?.tool?.maybeApproved)
        return "You refused `ExitPlanMode`, or approved its plan for a fresh context";
      if (item && wasTurnedDown(item))
        return `You refused ${item.tool?.maybeRefused ? "or cancelled " : ""}${nameOf(item)}`;
      return `Cancelled ${moment(item, loop.endedAt)}${quoted}`;
    case "unknown":
      // With evidence of its own, the detail is the whole reason.
      if (detail && loop.ending?.item !== undefined) return gist(detail);
      return `Stopped ${moment(item)}${quoted || ", and the log does not say why"}`;
    case "provider-error": {
      const status = httpStatusOf(detail);
      if (status !== 529 && !/overloaded/i.test(detail)) return `The model call failed${quoted}`;
      return `The provider was overloaded${status ? ` (${status})` : ""}`;
    }
    case "rate-limit":
      return `A rate or usage limit was reached${quoted}`;
    case "context-overflow":
      return `The context was too large for the model${quoted}`;
    case "limit":
      return `Stopped at a limit${quoted}`;
    case "input-rejected":
      return `The input was refused${quoted}`;
  }
}

function moment(item: OutlineItem | undefined, stoppedAt?: number): string {
  if (!item) return "before the first turn";
  if (item.kind === "prompt") return "before a reply to the prompt";
  if (item.kind === "thinking") return "while the model was thinking";
  if (!item.tool) return item.partial ? "in the middle of a reply" : "after a reply";

  const name = nameOf(item);
  const { state, maybeRefused, startedAt = item.at, endedAt = stoppedAt, ranUntil } = item.tool;
  if (state === "refused") return `after ${name} was refused`;
  if (state === "unrecorded") return `after a call to ${name}`;
  if (maybeRefused) return `after ${name} was refused or cancelled`;
  if (state === "background" || (ranUntil ?? 0) > (stoppedAt ?? Infinity))
    return `while ${name} was still running in the background`;
  if (!isUnfinished(item)) return `after ${name} ${state === "error" ? "failed" : "returned"}`;
  if (isQuestionTool(item.label ?? "")) return `while ${name} waited for your answer`;
  const openMs = startedAt === undefined || endedAt === undefined ? 0 : endedAt - startedAt;
  // Writing a file takes no time: such a call was more likely waiting for permission than running.
  if (item.tool.writes)
    return openMs < MIN_REMARKABLE_MS
      ? `with a call to ${name} still open`
      : `${formatDuration(openMs)} after ${name} was called`;
  if (openMs < MIN_REMARKABLE_MS) return `while ${name} was running`;
  // Uptime does not take so long a silence for work either.
  const isKnownToRun = openMs <= SILENCE_LIMIT_MS || item.tool.startedAt !== undefined;
  return `while ${name} had ${isKnownToRun ? "run" : "been open"} for ${formatDuration(openMs)}`;
}

function nameOf(call: OutlineItem): string {
  return codeSpan(call.label ?? "a tool", 60);
}

/** An error's own words; of a long one, the sentences that fit, or else its cause. The evidence has the rest. */
function gist(detail: string): string {
  const error = detail.replace(ERROR_PREFIX, "");
  const start = excerpt(error, MAX_DETAIL_CHARS);
  if (!start.endsWith("…")) return start;
  const lastStop = start.lastIndexOf(". ");
  return withRetryTime(lastStop > 0 ? start.slice(0, lastStop) : (innermostErrors(error) ?? start), error);
}

/** Each layer that passes an error on puts its own words and a colon before it, so the cause comes last. */
function innermostErrors(error: string): string | undefined {
  const colon = error.indexOf(": ", error.length - MAX_DETAIL_CHARS);
  // A source may have cut the end off already.
  return colon === -1 || error.endsWith("…")
    ? undefined
    : `…${excerpt(error.slice(colon + 2), MAX_DETAIL_CHARS)}`;
}
