import { addCallAt, CALL, CALL_FIELDS, fieldOf } from "../../catalog/facts/calls.ts";
import type { Session } from "../../catalog/session/session.ts";
import { type Fate, fateIn, OUTSIDE } from "../../catalog/usage/fate.ts";
import type { Loss } from "../../catalog/usage/lost-cache.ts";
import { loopOfCall, modelOfCall, type OwnWork } from "../../catalog/usage/own-work.ts";
import { noSpend, type Spend } from "../../catalog/usage/spend.ts";

/** All that tells some of a session's work from the rest. */
export type Place = { day: string; model: string | null; fate: Fate };

/** The calls in one place, which no grouping or filter parts. */
export type Tally = Spend & Place & { isRelayed: boolean };

export type SessionSpend = {
  session: Session;
  tallies: Tally[];
  losses: (Place & { loop: number; loss: Loss })[];
};

/** A session's own work, added up as far as any question allows. Only the loops that are `isHere` count. */
export function sessionSpendOf(
  { session, loops, calls = new Float64Array(), counts }: OwnWork,
  lineage: Session[],
  dayOf: (at: number) => string,
  isHere?: (loop: number) => boolean,
): SessionSpend {
  const tallies = new Map<string, Tally>();
  let tally: Tally | undefined;
  let [loop, fate] = [NaN, OUTSIDE];
  for (let position = 0; position < calls.length / CALL_FIELDS; position++) {
    if (counts?.(position) === false || isHere?.(loopOfCall(session, calls, position)) === false) continue;
    if (loop !== fieldOf(calls, position, CALL.loop)) {
      loop = fieldOf(calls, position, CALL.loop);
      fate = fateIn(lineage, loop);
    }
    const day = dayOf(fieldOf(calls, position, CALL.at) || session.summary.updatedAt);
    const { model, isRelayed } = modelOfCall(session, calls, position);
    const isAlike = tally?.day === day && tally.model === model && tally.isRelayed === isRelayed;
    if (!tally || !isAlike || tally.fate.status !== fate.status || tally.fate.cause !== fate.cause) {
      const name = `${day} ${fate.status} ${fate.cause} ${fieldOf(calls, position, CALL.model)}`;
      tally = tallies.get(name) ?? Object.assign(noSpend(model), { day, fate, isRelayed });
      tallies.set(name, tally);
    }
    addCallAt(tally, calls, position);
  }

  const losses: SessionSpend["losses"] = [];
  for (const own of loops) {
    const loss = session.digest.loops[own]?.loss;
    if (loss && isHere?.(own) !== false)
      losses.push({ day: dayOf(loss.at), model: loss.model, fate: fateIn(lineage, own), loop: own, loss });
  }
  return { session, tallies: [...tallies.values()], losses };
}
