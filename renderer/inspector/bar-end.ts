import type { Span } from "../../shared/model/inspection.ts";

/** Where a span's bar ends. Work in the background is drawn up to its loop's end, or it would squeeze all the rest. */
export function barEndOf({ at, endedAt, tool }: Span, loopEndedAt: number | undefined): number | undefined {
  if (tool?.ranUntil !== undefined) return Math.min(tool.ranUntil, loopEndedAt ?? Infinity);
  return endedAt ?? (tool?.state === "pending" || tool?.state === "background" ? loopEndedAt : at);
}
