import type { Catalog } from "../catalog.ts";
import { CALL, CALL_FIELDS, type Calls, fieldOf } from "../facts/calls.ts";
import { ownLoopsOf } from "../session/own-loops.ts";
import { repeatsAmong } from "../session/repeats.ts";
import type { Session } from "../session/session.ts";

/** The loops and model calls that count for a session. */
export type OwnWork = {
  session: Session;
  loops: number[];
  /** All that it holds. Missing if its file cannot be read. */
  calls?: Calls;
  /** Missing if every call counts. */
  counts?: (position: number) => boolean;
};

/** Gives each loop and model call to one of these sessions. */
export async function ownWorkOf(catalog: Catalog, sessions: Session[]): Promise<OwnWork[]> {
  // The catalog goes on changing its own while the calls are loaded.
  const listed = sessions.map((session) => ({ ...session }));
  const callsBySession = await catalog.calls(listed);
  const repeats = repeatsAmong(
    Array.from(callsBySession, ([session, calls]) => ({
      session,
      count: calls.length / CALL_FIELDS,
      hashAt: (position: number) => fieldOf(calls, position, CALL.id),
      // A copy may have been taken while the reply streamed. Of two alike, the session's own beats one that it relays.
      fullnessAt: (position: number) =>
        2 * fieldOf(calls, position, CALL.output) +
        Number(fieldOf(calls, position, CALL.model) < session.digest.spend.length),
    })),
  );
  return ownLoopsOf(listed).map(({ session, positions: loops }) => {
    const calls = callsBySession.get(session);
    const repeated = repeats.get(session);
    if (!calls || (!repeated && loops.length === session.digest.loops.length))
      return { session, loops, calls };
    const ownLoops = new Set(loops);
    // A call without an id goes with its loop.
    const counts = (position: number): boolean =>
      fieldOf(calls, position, CALL.id) === 0
        ? ownLoops.has(loopOfCall(session, calls, position))
        : !repeated?.has(position);
    return { session, loops, calls, counts };
  });
}

/** A call outside any loop goes with the loop that began before it. */
export function loopOfCall(session: Session, calls: Calls, position: number): number {
  const loop = fieldOf(calls, position, CALL.loop);
  return loop >= 0 ? loop : loopBegunBy(session, fieldOf(calls, position, CALL.at));
}

/** The last loop that had begun by then, or else the first. */
export function loopBegunBy({ digest }: Session, at: number): number {
  return Math.max(
    0,
    digest.loops.findLastIndex(({ startedAt = 0 }) => startedAt <= at),
  );
}

export function modelOfCall(
  { digest: { spend, relayedSpend } }: Session,
  calls: Calls,
  position: number,
): { model: string | null; isRelayed: boolean } {
  const at = fieldOf(calls, position, CALL.model);
  return {
    model: (spend[at] ?? relayedSpend?.[at - spend.length])?.model ?? null,
    isRelayed: at >= spend.length,
  };
}
