import type { SearchHit } from "../../../shared/model/search.ts";
import { foldPath } from "../../../shared/search/fold-case.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath, isAbsolute, Places } from "../../catalog/changes/places.ts";
import {
  commitsNamed,
  filesOf,
  latestFirst,
  ownTouches,
  type TouchedCall,
  type TouchedSession,
} from "../../catalog/changes/touched.ts";
import type { SearchOptions } from "../../catalog/search/item-search.ts";
import { isAmongTools } from "../../catalog/search/search-file.ts";
import { withInheritedMarks } from "../../catalog/session/family.ts";
import { expandHome } from "../../files/host.ts";
import { type FilteredQuery, itemQueryOf, sessionTestOf } from "./filters.ts";

/** `text` is what the hit shows, and `mark` the part of it that was asked for. */
type Found = TouchedCall & { text: string; mark: string; count?: number };

/**
 * Each loop's last change to a file, or the call that made a commit, newest first. With words: the calls that hold
 * them, then the last of each loop that holds them elsewhere, then the words' other hits in those sessions.
 */
export async function changeHits(
  catalog: Catalog,
  query: FilteredQuery,
  options: SearchOptions,
): Promise<SearchHit[]> {
  const found = await callsAskedFor(catalog, query);
  if (query.terms.length === 0 || found.length === 0) return hitsOf(lastOfEachLoop(found));
  const calls = hitsOf(found);
  const keys = new Set(calls.map(({ key }) => key));
  const worded = await catalog.searchItems(itemQueryOf(query), {
    limit: Infinity,
    signal: options.signal,
    admits: ({ key }) => keys.has(key),
  });
  const loopOf = ({ key, address }: SearchHit): string => `${address?.loop}:${key}`;
  const placeOf = (hit: SearchHit): string => `${hit.address?.item}:${loopOf(hit)}`;
  const wordedAt = new Map(worded.map((hit) => [placeOf(hit), hit]));
  const holding = new Set(calls.flatMap((hit) => wordedAt.get(placeOf(hit)) ?? []));
  const loops = new Set(worded.map(loopOf)).difference(new Set([...holding].map(loopOf)));
  return [
    ...holding,
    ...calls.filter((hit) => loops.delete(loopOf(hit))),
    ...worded.filter((hit) => !holding.has(hit)),
  ];
}

async function callsAskedFor(catalog: Catalog, query: FilteredQuery): Promise<Found[]> {
  await catalog.settled();
  const { file, commit } = query.filters;
  const { tools, after, before } = itemQueryOf(query);
  const sessions = catalog.sessions();
  const admits = sessionTestOf(query);
  const touched = (await ownTouches(catalog, sessions)).filter(
    ({ session }) => admits?.(withInheritedMarks(session.summary, catalog)) !== false,
  );
  const places = file.length > 0 ? new Places(sessions, catalog.host) : undefined;
  const edits = places
    ? file.flatMap((path) => editsOf(touched, places, expandHome(path, catalog.host.homeDir)))
    : [];
  const commits = commit.flatMap((sha) =>
    commitsNamed(touched, sha).map((one) => ({ ...one, text: `${one.sha} ${one.subject}`, mark: one.sha })),
  );
  const [editors, committers] = [edits, commits].map((found) => new Set(found.map(({ session }) => session)));
  return [...commits.sort(latestFirst), ...edits.sort(latestFirst)].filter(
    ({ session, call, at }) =>
      (file.length === 0 || editors?.has(session)) &&
      (commit.length === 0 || committers?.has(session)) &&
      at >= after &&
      at < before &&
      (tools.length === 0 || isAmongTools(call.tool ?? "", tools)),
  );
}

/** A loop's changes to one file would all read the same. */
function lastOfEachLoop(found: Found[]): Found[] {
  const alike = Map.groupBy(found, ({ session, loop, text }) => `${loop.loop}:${session.key}\n${text}`);
  return [...alike.values()].flatMap((all) =>
    all[0] ? { ...all[0], count: new Set(all.map(({ call }) => call)).size } : [],
  );
}

/** A call has one hit, however many of its files were asked for. */
function hitsOf(found: Found[]): SearchHit[] {
  const byCall = Map.groupBy(found, ({ session, loop, call }) => `${loop.loop}:${call.item}:${session.key}`);
  return [...byCall.values()].flatMap(([first]) => (first ? hitOf(first) : []));
}

/** Whole parts of a path or, if no file has those, any piece of one, so that a half-typed name finds something. */
function editsOf(touched: TouchedSession[], places: Places, typed: string): Found[] {
  const given = fullPath(typed.replace(/:\d+$/, ""));
  const piece = given.slice(given.lastIndexOf("/") + 1);
  const name = foldPath(piece);
  const wanted = foldPath(isAbsolute(given) ? places.of(given).inMain : `/${given}`);
  const files = touched
    .flatMap((one) => filesOf(one, (logged) => foldPath(logged).includes(name) || !isAbsolute(logged)))
    .map((one) => ({ ...one, place: places.ofLogged(one.path) }));
  // The folders above a repository hold all its files, so they count only in an absolute path or up to a file's name.
  const whole = files.filter(
    ({ place }) =>
      foldPath(`/${place.inMain}`).endsWith(wanted) ||
      foldPath(`/${isAbsolute(given) ? place.inMain : place.path}`).includes(`${wanted}/`),
  );
  const found =
    whole.length > 0 ? whole : files.filter(({ place }) => foldPath(place.path).includes(foldPath(given)));
  return found.map((one) => ({ ...one, text: one.place.path, mark: isAbsolute(given) ? piece : given }));
}

function hitOf({ session, loop, call, text, mark, count = 1 }: Found): SearchHit {
  const at = text.toLowerCase().lastIndexOf(mark.toLowerCase());
  return {
    key: session.key,
    loopId: loop.id,
    address: { loop: loop.loop, item: call.item },
    kind: "tool",
    label: call.tool,
    snippet: {
      text: count > 1 ? `${text} (${formatCount(count, "change")})` : text,
      marks: at === -1 ? [] : [[at, at + mark.length]],
    },
  };
}
