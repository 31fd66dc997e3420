import type { LoopFacts, Relation } from "../model/loop.ts";
import { formatDuration } from "./format-duration.ts";

const ORIGINS: Record<Relation, string> = {
  continuation: "continues",
  retry: "retry of",
  branch: "branch from",
  parallel: "beside",
};

/** Null where the log gives no times, or only one. */
export function loopDuration({
  startedAt,
  endedAt,
}: Pick<LoopFacts, "startedAt" | "endedAt">): string | null {
  if (startedAt === undefined || endedAt === undefined || endedAt <= startedAt) return null;
  return formatDuration(endedAt - startedAt);
}

/** "retry of loop 2". */
export function loopOrigin({ from }: Pick<LoopFacts, "from">): string | null {
  return from ? `${ORIGINS[from.relation]} loop ${from.loop + 1}` : null;
}
