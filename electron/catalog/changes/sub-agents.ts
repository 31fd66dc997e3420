import type { Catalog } from "../catalog.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { Session } from "../session/session.ts";

type SubAgents = {
  /** At any depth. */
  all: Session[];
  /** The session's loop for which a sub-agent worked in this loop of its own. */
  loopOf: (subAgent: Session, ownLoop: number, firstCallAt: number | undefined) => number;
};

const UNSTATED = -1;

export function subAgentsOf(catalog: Catalog, open: OpenSession): SubAgents {
  const children = catalog.childrenOf(open.listed);
  const loops = children.length > 0 ? open.detail().loops : [];
  const loopOfKey = new Map(loops.flatMap(({ childKeys = [] }, loop) => childKeys.map((key) => [key, loop])));
  const startedIn = new Map(children.map((child) => [child, loopOfKey.get(child.key) ?? UNSTATED]));
  for (const [session, loop] of startedIn)
    for (const child of catalog.childrenOf(session))
      if (child.key !== open.summary.key && !startedIn.has(child)) startedIn.set(child, loop);
  return {
    all: [...startedIn.keys()],
    loopOf(subAgent, ownLoop, firstCallAt) {
      const first = startedIn.get(subAgent) ?? 0;
      // A sub-agent can be given more work in a later loop.
      const at =
        (ownLoop > 0 && subAgent.digest.loops[ownLoop]?.startedAt) || (first === UNSTATED && firstCallAt);
      const current = at
        ? open.outline.loops.findLastIndex(({ startedAt = Infinity }) => startedAt <= at)
        : 0;
      return Math.max(first, current, 0);
    },
  };
}
