import type { Loop, LoopFacts, Relation } from "../model/loop.ts";
import { formatDuration } from "./format-duration.ts";

const ORIGINS: Record<Relation, string> = {
  continuation: "continues",
  retry: "retry of",
  branch: "branch from",
  parallel: "beside",
};

/** Its time at work, and its waits apart. Null where the log gives no times, or only one. */
export function loopDuration({
  uptimeSecs,
  waitingSecs,
}: Pick<Loop, "uptimeSecs" | "waitingSecs">): string | null {
  const parts = [uptimeSecs && formatDuration(uptimeSecs * 1000), waitingText(waitingSecs)];
  return parts.filter(Boolean).join(" · ") || null;
}

export function waitingText(waitingSecs: number | null): string | null {
  return waitingSecs === null || waitingSecs < 1 ? null : `${formatDuration(waitingSecs * 1000)} waiting`;
}

/** "retry of loop 2". */
export function loopOrigin({ from }: Pick<LoopFacts, "from">): string | null {
  return from ? `${ORIGINS[from.relation]} loop ${from.loop + 1}` : null;
}
