import { setImmediate as breathe } from "node:timers/promises";
import type { ItemAddress } from "../../../shared/model/item.ts";
import type { SearchHit, SearchResults } from "../../../shared/model/search.ts";
import { displayTitle } from "../../../shared/model/session.ts";
import { matcherOf } from "../../../shared/search/matcher.ts";
import { parseQuery, type Query } from "../../../shared/search/query.ts";
import type { Stamp } from "../../files/stamp.ts";
import type { Catalog } from "../catalog.ts";
import { batchesOf, POOL_SIZE } from "../pool/pool.ts";
import { FileReader } from "../reading/file-reader.ts";
import { admits, itemQueryOf } from "./filters.ts";
import { planFile, type PlannedJob } from "./plan.ts";
import { type FileHit, type ItemQuery, searchWith } from "./search-file.ts";
import { probeOf } from "./sieve.ts";

export type SearchOptions = {
  limit: number;
  signal?: AbortSignal;
  onProgress?: (hits: SearchHit[], doneBytes: number, totalBytes: number) => void;
};

const BATCH_BYTES = 3_000_000;
/** Most searches end within this many bytes, sooner than a thread would start. */
const HERE_BYTES = 24_000_000;

/** Titles first, then items, newest session first. Complete whatever state the index is in. */
export async function search(catalog: Catalog, text: string, options: SearchOptions): Promise<SearchResults> {
  const query = parseQuery(text);
  const items = itemQueryOf(query);
  const hits: SearchHit[] = [];
  const wanted = options.limit + 1;
  if (query.terms.length === 0 && Object.values(query.filters).flat().length === 0)
    return { hits, more: false };
  await catalog.discovered;

  if (query.terms.length > 0 || items.tools.length > 0) {
    const unread = [...catalog.unread];
    const admitted = catalog.summaries().filter((session) => admits(query, session));
    const read = [...new Set(admitted.map((session) => session.path))].flatMap((path) => {
      const stamp = catalog.records.get(path)?.stamp;
      return stamp && !catalog.unread.has(path) ? [[path, stamp] satisfies [string, Stamp]] : [];
    });
    await searchItems(catalog, [...read, ...unread], query, hits, wanted, options);
    if (unread.length > 0 && hits.length < wanted) {
      // Only now is it known which of them were not plain logs.
      await catalog.settled();
      const again = unread.filter(([path]) => catalog.records.get(path)?.isSiftable === false);
      const redone = new Set(
        again.flatMap(([path]) => catalog.table.listedAt(path).map((entry) => entry.key)),
      );
      hits.splice(0, Infinity, ...hits.filter((hit) => !redone.has(hit.key)));
      await searchItems(catalog, again, query, hits, wanted, options);
    }
  } else await catalog.settled();

  const all = [...sessionHits(catalog, query, items), ...hits];
  return { hits: all.slice(0, options.limit), more: all.length > options.limit };
}

export async function findInSession(catalog: Catalog, key: string, text: string): Promise<ItemAddress[]> {
  if (text === "") return [];
  const { path, id } = (await catalog.open(key)).summary;
  const record = catalog.records.get(path);
  if (!record) return [];
  const job = planFile(path, record.stamp, record, probeOf([text]), catalog.index);
  const query = { terms: [text], tools: [], after: -Infinity, before: Infinity };
  const hits = await runBatch(catalog, [job], query, Infinity, job.costBytes < HERE_BYTES);
  return hits
    .flatMap((hit) => (hit.sessionId === id && hit.address ? hit.address : []))
    .sort((a, b) => a.loop - b.loop || a.item - b.item);
}

function sessionHits(catalog: Catalog, query: Query, { tools, after, before }: ItemQuery): SearchHit[] {
  if (tools.length > 0) return [];
  const match = matcherOf(query.terms);
  return catalog.summaries().flatMap((session): SearchHit[] => {
    const text = query.terms.length > 0 ? session.title : displayTitle(session);
    const isInTime = session.updatedAt >= after && (session.startedAt ?? session.updatedAt) < before;
    const snippet = text !== null && isInTime && admits(query, session) ? match(text) : null;
    return snippet ? [{ key: session.key, loopId: null, address: null, kind: "title", snippet }] : [];
  });
}

/** Adds to `hits` in the files' order, with a few batches under way at a time. */
async function searchItems(
  catalog: Catalog,
  files: [string, Stamp][],
  query: Query,
  hits: SearchHit[],
  wanted: number,
  { signal, onProgress }: SearchOptions,
): Promise<void> {
  const items = itemQueryOf(query);
  const probe = probeOf(query.terms);
  const totalBytes = files.reduce((sum, [, stamp]) => sum + stamp.sizeBytes, 0);
  let plannedBytes = 0;
  const jobs = files.values().flatMap(([path, stamp]) => {
    plannedBytes += stamp.sizeBytes;
    const record = catalog.records.get(path);
    const usesTool = (names: string[]): boolean =>
      names.some((name) => items.tools.includes(name.toLowerCase()));
    if (record && items.tools.length > 0 && !record.digests.some((digest) => usesTool(digest.toolNames)))
      return [];
    const job = planFile(path, stamp, record, probe, catalog.index);
    return job.ranges?.length === 0 ? [] : [job];
  });

  const underWay: { found: Promise<FileHit[]>; doneBytes: number }[] = [];
  const collect = async (): Promise<void> => {
    const next = underWay.shift();
    for (const { path, sessionId, ...hit } of (await next?.found) ?? []) {
      if (catalog.unread.has(path)) await catalog.read(path);
      const entry = catalog.table.listedAt(path).find(({ header }) => header.id === sessionId);
      if (entry && admits(query, entry.summary)) hits.push({ key: entry.key, ...hit });
    }
    if (next && hits.length < wanted) onProgress?.(hits, next.doneBytes, totalBytes);
  };

  let spentBytes = 0;
  for (const batch of batchesOf(jobs, (job) => job.costBytes, BATCH_BYTES)) {
    spentBytes += batch.reduce((sum, job) => sum + job.costBytes, 0);
    const here =
      spentBytes < HERE_BYTES ||
      (underWay.length === 0 && batch.every((job) => catalog.readings.has(job.path)));
    // A file may hold sessions that the filters turn away, and their hits must not use up the limit.
    const isMixed = batch.some(
      (job) =>
        catalog.table.entriesAt(job.path).some(({ summary }) => !summary || !admits(query, summary)) ||
        catalog.unread.has(job.path),
    );
    const hasFilters =
      query.filters.status.length + query.filters.source.length + query.filters.project.length > 0;
    const found = runBatch(catalog, batch, items, isMixed && hasFilters ? Infinity : wanted, here);
    // A search that ends early leaves its last batches unawaited.
    void Promise.allSettled([found]);
    underWay.push({ found, doneBytes: plannedBytes });
    if (here || underWay.length > POOL_SIZE) await collect();
    await breathe();
    if (hits.length >= wanted || signal?.aborted) return;
  }
  while (underWay.length > 0 && hits.length < wanted && !signal?.aborted) await collect();
}

function runBatch(
  catalog: Catalog,
  batch: PlannedJob[],
  query: ItemQuery,
  limit: number,
  here: boolean,
): Promise<FileHit[]> {
  const { readings, pool, host } = catalog;
  if (!here) return pool.run((tasks) => tasks.searchFiles(batch, query, limit, host.dataDir), true);
  return searchWith(
    // A large file with a hit is likely to be searched again or opened next, so its outline is kept.
    (path) =>
      readings.has(path) || (catalog.records.get(path)?.stamp.sizeBytes ?? 0) > BATCH_BYTES
        ? catalog.read(path)
        : new FileReader(path).read(),
    batch,
    query,
    limit,
  );
}
