import { LRUCache } from "lru-cache";
import type { FinishedTrace } from "../../../shared/ipc/methods/traces.ts";
import { CALL, CALL_FIELDS, fieldOf } from "../../catalog/facts/calls.ts";
import { outcomeOf } from "../../catalog/session/outcome.ts";
import type { Session } from "../../catalog/session/session.ts";
import type { OwnWork } from "../../catalog/usage/own-work.ts";
import { counter, familyIdOf, loopIdsOf, traceIdOf } from "./ids.ts";

export type Trace = FinishedTrace & {
  /** Negative for a call outside any loop. */
  loop: number;
  /** The positions of its billed calls, also of those that count for another session. */
  calls: number[];
  startedAt: number;
  endedAt: number;
  /** The moments by which a date picks it: those at which totals count its calls, or else its start and end. */
  times: number[];
};

const TOKEN_FIELDS = [CALL.input, CALL.output, CALL.cacheRead, CALL.cacheWrite];
/** Pages and links ask about the same few sessions again and again. */
const RECENT_SESSIONS = 20;

/** The traces of a whole library at one moment. It opens no session. */
export class Finished {
  /** In the order of their keys. */
  readonly work: ReadonlyMap<string, OwnWork>;
  readonly #sessions: Map<string, Session>;
  readonly #loopIds = new LRUCache({
    max: RECENT_SESSIONS,
    memoMethod: (session: Session) => loopIdsOf(session, familyIdOf(session, this.#sessions)),
  });
  readonly #traces = new LRUCache({
    max: RECENT_SESSIONS,
    memoMethod: (work: OwnWork) => this.#list(work),
  });

  constructor(work: OwnWork[]) {
    const sorted = work.toSorted((a, b) => (a.session.key < b.session.key ? -1 : 1));
    this.work = new Map(sorted.map((one) => [one.session.key, one]));
    this.#sessions = new Map(work.map(({ session }) => [session.key, session]));
  }

  tracesOf(work: OwnWork): Trace[] {
    return this.#traces.memo(work);
  }

  traceIdOf(session: Session, loop: number): string | undefined {
    return this.#loopIds.memo(session)[loop]?.id;
  }

  #list({ session, loops, calls, counts = () => true }: OwnWork): Trace[] {
    if (!calls) return [];
    const { key, digest, summary, writer } = session;
    const positions = Array.from({ length: calls.length / CALL_FIELDS }, (_, position) => position);
    const byLoop = Map.groupBy(positions, (position) => Math.max(-1, fieldOf(calls, position, CALL.loop)));
    const figuresOf = (position: number): number[] =>
      TOKEN_FIELDS.map((field) => fieldOf(calls, position, field));
    const timeOf = (position: number): number => fieldOf(calls, position, CALL.at) || summary.updatedAt;
    const ownLoops = new Set(loops);
    const traces: Trace[] = [];

    for (const [loop, ids] of this.#loopIds.memo(session).entries()) {
      const logged = digest.loops[loop] ?? {};
      const { status, cause } = outcomeOf(logged, writer);
      const held = byLoop.get(loop) ?? [];
      const counted = held.filter(counts);
      // Another session's loop is here too if this copy of it has calls that the other lacks.
      if (status === "running" || (!ownLoops.has(loop) && counted.length === 0)) continue;
      const ending = [status, cause?.kind, cause?.inferred, logged.endedAt].concat(
        logged.backgroundCalls ?? [],
      );
      const version = traceIdOf(ids.id, ending, counted.map(figuresOf));
      const startedAt = logged.startedAt ?? logged.endedAt ?? summary.startedAt ?? summary.updatedAt;
      const endedAt = logged.endedAt ?? startedAt;
      traces.push({
        key,
        ...ids,
        version,
        loop,
        calls: held,
        startedAt,
        endedAt,
        times: counted.length > 0 ? counted.map(timeOf) : [startedAt, endedAt],
      });
    }

    const nth = counter();
    for (const position of byLoop.get(-1) ?? []) {
      const [callHash, loggedAt] = [fieldOf(calls, position, CALL.id), fieldOf(calls, position, CALL.at)];
      const id = traceIdOf(
        "call",
        callHash || [familyIdOf(session, this.#sessions), loggedAt, nth(loggedAt)],
      );
      if (!counts(position)) continue;
      const [version, at] = [traceIdOf(id, figuresOf(position)), timeOf(position)];
      traces.push({
        key,
        id,
        startId: id,
        version,
        loop: -1,
        calls: [position],
        startedAt: at,
        endedAt: at,
        times: [at],
      });
    }
    return traces;
  }
}
