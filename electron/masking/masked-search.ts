import type { SearchHit } from "../../shared/model/search.ts";
import { MASK } from "../../shared/text/mask.ts";
import { headingOf } from "../catalog/search/passages.ts";
import { PassageMatcher } from "../catalog/search/shown-text.ts";
import { itemsOf, type OpenSession } from "../catalog/session/open-session.ts";
import { contentsOf } from "../stores/outline.ts";

/** Stands for a mask while matching. Otherwise a search for "ask" would tell which secrets hold that. */
const UNMATCHABLE = "\uffff";
/** Few candidates fall away, and each one more may take a scan of many logs. */
const SPARE_CANDIDATES = 5;
const WIDENING = 4;

type Parts = {
  /** The first hits in the logs as they are. */
  candidates: (limit: number) => Promise<SearchHit[]>;
  openMasked: (key: string) => Promise<OpenSession>;
};

/**
 * The hits that a search of the masked text would give. The logs only say where to look: each candidate is matched
 * again once it is masked, and one that falls away counts for nothing, not even towards the limit.
 */
export async function maskedHits(
  terms: string[],
  limit: number,
  { candidates, openMasked }: Parts,
): Promise<SearchHit[]> {
  const matcher = new PassageMatcher(terms);

  async function confirmed({ key, loopId, address, kind }: SearchHit): Promise<SearchHit[]> {
    const session = await openMasked(key);
    const item = address && itemsOf(session.outline, address.loop)[address.item];
    if (!item) return [];
    const heading = headingOf(item, session.loop(address.loop)?.status === "running");
    const { project } = session.outline.header;
    using bodies = session.openBodies();
    for (const content of contentsOf(item)) {
      const found = await matcher.match({
        ...withoutMasks({ body: bodies.body(content), heading }),
        item,
        project,
      });
      const text = found?.text.replaceAll(UNMATCHABLE, MASK);
      if (text !== undefined)
        return [{ key, loopId, address, kind, label: item.label, snippet: { text, marks: [] } }];
    }
    return [];
  }

  if (terms.some((term) => term.includes(UNMATCHABLE))) return [];
  for (let asked = limit + SPARE_CANDIDATES; ; asked *= WIDENING) {
    const found = await candidates(asked);
    const hits: SearchHit[] = [];
    for (const candidate of found) if (hits.push(...(await confirmed(candidate))) >= limit) return hits;
    if (found.length < asked) return hits;
  }
}

function withoutMasks<T>(value: T): T {
  return JSON.parse(JSON.stringify(value).replaceAll(MASK, UNMATCHABLE)) as T;
}
