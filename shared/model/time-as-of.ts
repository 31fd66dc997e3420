import { SILENCE_LIMIT_MS } from "../limits.ts";
import type { Loop } from "./loop.ts";
import type { SessionSummary } from "./session.ts";

// A log's figures end at its last line. Every view carries a running one on to the present with these.

type Time = Pick<SessionSummary, "uptimeSecs" | "waitingSecs">;

/** Only a session known to be at work, or to wait for its person, gains time between the lines it writes. */
export function isTicking(session: SessionSummary): boolean {
  return session.status === "running" && (!session.runningIsInferred || session.waitingFor !== undefined);
}

export function sessionAsOf(session: SessionSummary, now: number): SessionSummary {
  return isTicking(session) ? carriedOn(session, session, now - session.updatedAt) : session;
}

export function loopAsOf(loop: Loop, session: SessionSummary | undefined, now: number): Loop {
  if (loop.status !== "running" || !session || !isTicking(session)) return loop;
  return carriedOn(loop, session, now - (loop.endedAt ?? now));
}

function carriedOn<T extends Time>(time: T, { waitingFor }: SessionSummary, quietMs: number): T {
  if (time.uptimeSecs === null) return time;
  // The tenths of a running time would never be right.
  const quietSecs = Math.floor(Math.max(0, quietMs) / 1000);
  const isWork = waitingFor === undefined && quietMs <= SILENCE_LIMIT_MS;
  return {
    ...time,
    uptimeSecs: Math.round(time.uptimeSecs) + (isWork ? quietSecs : 0),
    waitingSecs: Math.round(time.waitingSecs ?? 0) + (isWork ? 0 : quietSecs),
  };
}
