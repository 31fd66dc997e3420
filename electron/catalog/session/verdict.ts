import type { Cause, CauseKind } from "../../../shared/model/status.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import type { OutlineItem, OutlineLoop } from "../../sources/outline.ts";

const WORK = new Set<OutlineItem["kind"]>(["prompt", "reply", "thinking", "tool"]);

/** Why a loop stopped, in one sentence. Null for a completed loop; an open one is taken as cut off. */
export function causeOf(loop: OutlineLoop): Cause | null {
  const ending = loop.ending ?? { kind: "cut-off" };
  if (ending.kind === "completed") return null;
  const stoppedAt = whereItStopped(loop);
  const item = ending.item ?? (stoppedAt === -1 ? null : stoppedAt);
  return {
    kind: ending.kind,
    message: sentence(ending.kind, ending.detail, loop, loop.items[stoppedAt]),
    item,
  };
}

/** The call that was still out after the last reply, else the last piece of work. */
function whereItStopped({ items }: OutlineLoop): number {
  const last = items.findLastIndex((item) => WORK.has(item.kind));
  for (let index = last; index >= 0 && items[index]?.kind !== "reply"; index--) {
    const state = items[index]?.tool?.state;
    if (state === "pending" || state === "cancelled") return index;
  }
  return last;
}

function sentence(
  kind: CauseKind,
  detail: string | undefined,
  loop: OutlineLoop,
  item?: OutlineItem,
): string {
  const quoted = detail ? `: ${excerpt(detail, 200)}` : "";
  switch (kind) {
    case "cancelled":
      return `Cancelled ${moment(item, item?.tool?.endedAt ?? loop.endedAt)}${quoted}`;
    case "cut-off":
      return `The log ends ${moment(item)}`;
    case "unknown":
      return `Stopped ${moment(item)}${quoted || ", and the log does not say why"}`;
    case "provider-error":
      return /overloaded|\b529\b/i.test(detail ?? "")
        ? `The provider was overloaded${httpStatus(detail)}`
        : `The model call failed${quoted}`;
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
  if (item.kind === "prompt") return "before any reply to the last prompt";
  if (!item.tool) {
    if (item.kind === "thinking") return "while the model was thinking";
    return item.partial ? "in the middle of a reply" : "after a reply";
  }
  const name = `\`${excerpt(item.label ?? "a tool", 60)}\``;
  if (item.tool.state !== "pending" && item.tool.state !== "cancelled") return `after ${name} returned`;
  if (item.at === undefined || stoppedAt === undefined || stoppedAt <= item.at)
    return `while ${name} was running`;
  return `while ${name} had run for ${formatDuration(stoppedAt - item.at)}`;
}

function httpStatus(detail = ""): string {
  const status = /\b[45]\d\d\b/.exec(detail);
  return status ? ` (${status[0]})` : "";
}
