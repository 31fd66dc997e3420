import type { SearchHit } from "../../../shared/model/search.ts";
import { matcherOf } from "../../../shared/search/matcher.ts";
import { withoutBackticks } from "../../../shared/text/code-span.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { outcomesOf, type Session } from "../../catalog/session/session.ts";
import { type FilteredQuery, itemQueryOf, sessionTestOf } from "./filters.ts";

/** Matches in the sentences that say why loops stopped. Each leads to its evidence. */
export function verdictHits(sessions: Session[], query: FilteredQuery): SearchHit[] {
  const { terms, tools, after, before } = itemQueryOf(query);
  if (terms.length === 0 || tools.length > 0) return [];
  const [match, admits] = [matcherOf(terms), sessionTestOf(query)];
  return sessions.flatMap((listed) => {
    const session = listed.summary;
    if (session.causes.length === 0 || admits?.(session) === false) return [];
    return outcomesOf(listed).flatMap(({ cause }, loop): SearchHit[] => {
      const { id = null, endedAt = session.updatedAt } = listed.digest.loops[loop] ?? {};
      if (!cause || endedAt < after || endedAt >= before) return [];
      const snippet = match(withoutBackticks(withoutEscapes(cause.message)));
      const address = { loop, item: cause.item ?? 0 };
      return snippet ? [{ key: session.key, loopId: id, address, kind: "verdict", snippet }] : [];
    });
  });
}
