import {
  type ItemMatches,
  type SearchHit,
  type SearchResults,
  VERDICT,
} from "../../../shared/model/search.ts";
import { displayTitle } from "../../../shared/model/session.ts";
import { matcherOf } from "../../../shared/search/matcher.ts";
import { parseQuery } from "../../../shared/search/query.ts";
import type { SessionFilter } from "../../../shared/search/session-filter.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { withInheritedMarks } from "../../catalog/session/family.ts";
import { changeHits } from "./change-hits.ts";
import { type FilteredQuery, itemQueryOf, sessionTestOf } from "./filters.ts";
import type { FindOptions } from "../../catalog/search/find-in-session.ts";
import type { SearchOptions } from "../../catalog/search/item-search.ts";
import { verdictHits } from "./verdict-hits.ts";

/** Titles, then items, then verdicts, each newest session first. */
export async function search(
  catalog: Catalog,
  text: string,
  within: SessionFilter,
  options: SearchOptions,
): Promise<SearchResults> {
  const query = { ...parseQuery(text), within };
  if (query.terms.length === 0 && Object.values(query.filters).flat().length === 0 && !sessionTestOf(query))
    return { hits: [], more: false };
  const asksForChanges = query.filters.file.length + query.filters.commit.length > 0;
  const hits = await (asksForChanges ? changeHits : textHits)(catalog, query, options);
  return {
    hits: hits.slice(0, options.limit),
    more: hits.length > options.limit || options.signal?.aborted === true,
  };
}

/** Items, then verdicts. */
export async function find(
  catalog: Catalog,
  key: string,
  text: string,
  { near, signal }: Pick<FindOptions, "near" | "signal">,
): Promise<ItemMatches[]> {
  if (text === "") return [];
  const query = { ...parseQuery(""), terms: [text] };
  const inItems = await catalog.searchItems(itemQueryOf(query), {
    key,
    near,
    signal,
    limit: near ? 1 : Infinity,
  });
  if (signal?.aborted) return [];
  const session = catalog.get(key);
  const inVerdicts = verdictHits(session ? [session] : [], query);
  return [
    ...inItems.flatMap(({ address, count = 1 }) =>
      address && count > 1 ? { ...address, count } : (address ?? []),
    ),
    ...inVerdicts.flatMap(({ address }) => (address ? { ...address, item: VERDICT } : [])),
  ];
}

async function textHits(
  catalog: Catalog,
  query: FilteredQuery,
  options: SearchOptions,
): Promise<SearchHit[]> {
  const asksForItems = query.terms.length > 0 || query.filters.tool.length > 0;
  if (!asksForItems) await catalog.settled();
  const revision = catalog.revision();
  let titles: SearchHit[] | undefined;
  // They lead from the start, so that Enter opens the same hit during a search as after it.
  const onProgress: SearchOptions["onProgress"] = (hits, ...share) =>
    options.onProgress?.(
      (titles ??= sessionHits(catalog, query)).concat(hits).slice(0, options.limit),
      ...share,
    );
  const inItems = asksForItems
    ? await itemHits(catalog, query, { ...options, onProgress, limit: options.limit + 1 })
    : [];
  // More sessions may have been read meanwhile.
  if (!titles || catalog.revision() !== revision) titles = sessionHits(catalog, query);
  return [...titles, ...inItems];
}

async function itemHits(
  catalog: Catalog,
  query: FilteredQuery,
  options: SearchOptions,
): Promise<SearchHit[]> {
  const admits = sessionTestOf(query);
  const hits = await catalog.searchItems(itemQueryOf(query), {
    ...options,
    admits: admits && ((session) => admits(withInheritedMarks(session, catalog))),
  });
  if (hits.length >= options.limit || options.signal?.aborted) return hits;
  // A verdict leads to its evidence, which may be a hit already.
  const placeOf = ({ key, address }: SearchHit): string => `${address?.loop}:${address?.item}:${key}`;
  const found = new Set(hits.map(placeOf));
  return [...hits, ...verdictHits(catalog.sessions(), query).filter((hit) => !found.has(placeOf(hit)))];
}

/** Sessions whose title matches or, for a query of filters alone, all that pass them. */
function sessionHits(catalog: Catalog, query: FilteredQuery): SearchHit[] {
  const { tools, after, before } = itemQueryOf(query);
  if (tools.length > 0) return [];
  const [match, admits] = [matcherOf(query.terms), sessionTestOf(query)];
  return catalog.summaries().flatMap((session): SearchHit[] => {
    const text = query.terms.length > 0 ? session.title : displayTitle(session);
    const isInTime = session.updatedAt >= after && (session.startedAt ?? session.updatedAt) < before;
    const snippet = text !== null && isInTime && admits?.(session) !== false ? match(text) : null;
    return snippet ? [{ key: session.key, loopId: null, address: null, kind: "title", snippet }] : [];
  });
}
