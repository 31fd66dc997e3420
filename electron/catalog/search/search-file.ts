import type { SearchHit } from "../../../shared/model/search.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { matcherOf } from "../../../shared/search/matcher.ts";
import { type ByteRange, openLog } from "../../files/log-bytes.ts";
import { isLineRef } from "../../sources/outline.ts";
import { sourceNamed } from "../../sources/registry.ts";
import { IndexStore } from "../index/index-store.ts";
import { BodyLoader } from "../reading/body-loader.ts";
import { FileReader, type Reading } from "../reading/file-reader.ts";
import { currentStamp, storedReading } from "../reading/stored-reading.ts";
import { type Passage, passagesOf, searchableText } from "./passages.ts";
import { bytePatternsOf, siftLines } from "./sift.ts";

/** What an item has to satisfy. Times are Unix milliseconds. */
export type ItemQuery = { terms: string[]; tools: string[]; after: number; before: number };

/** Without ranges, every passage is looked at. */
export type SearchJob = { path: string; ranges: ByteRange[] | null };

export type FileHit = Omit<SearchHit, "key"> & { path: string; sessionId: string };

export type ReadingOf = (path: string) => Promise<Reading>;

/** For a thread of the pool, which has no open sessions to draw on. */
export async function searchFiles(
  jobs: SearchJob[],
  query: ItemQuery,
  limit: number,
  dataDir: string,
): Promise<FileHit[]> {
  using index = new IndexStore(dataDir);
  return await searchWith(
    async (path) => storedReading(index, path, currentStamp(path)) ?? new FileReader(path).read(),
    jobs,
    query,
    limit,
  );
}

export async function searchWith(
  readingOf: ReadingOf,
  jobs: SearchJob[],
  query: ItemQuery,
  limit: number,
): Promise<FileHit[]> {
  const hits: FileHit[] = [];
  const patterns = bytePatternsOf(query.terms);
  const match = matcherOf(query.terms);
  for (const { path, ranges } of jobs) {
    try {
      using log = ranges && openLog(path);
      const lineEnds = log && ranges?.values().flatMap((range) => siftLines(log, range, patterns));
      const first = lineEnds?.next();
      if (first?.done) continue;
      const { outlines, sourceName, stamp } = await readingOf(path);
      if (!sourceName) continue;
      using bodies = new BodyLoader(path, sourceNamed(sourceName));
      const all = passagesOf(outlines);
      const found = new Set<Passage["item"]>();
      const candidates = first && lineEnds ? onLines(all, [[first.value], lineEnds]) : all;
      for (const { session, address, item, content } of candidates) {
        const outline = outlines[session];
        const loop = outline?.loops[address.loop];
        const at = item.at ?? loop?.startedAt ?? outline?.header.updatedAt ?? stamp.modifiedMs;
        if (!outline || found.has(item) || !passesFilters(item, at, query)) continue;
        const snippet = match(searchableText(bodies.body(content)));
        if (!snippet) continue;
        found.add(item);
        hits.push({
          path,
          sessionId: outline.header.id,
          loopId: loop?.id ?? null,
          address,
          kind: item.kind,
          label: item.label,
          snippet,
        });
        if (hits.length >= limit) return hits;
      }
    } catch (error) {
      // The catalog reports a file that has gone or broken.
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return hits;
}

function passesFilters(item: Passage["item"], at: number, { tools, after, before }: ItemQuery): boolean {
  if (at < after || at >= before) return false;
  return tools.length === 0 || (item.tool !== undefined && tools.includes(item.label?.toLowerCase() ?? ""));
}

/** Lines are told by where they end, because a BOM or a torn entry may come before a passage's own bytes. */
function* onLines(passages: Iterable<Passage>, lineEnds: Iterable<number>[]): Generator<Passage> {
  const byEnd = Map.groupBy(passages, ({ content }) =>
    isLineRef(content) ? content.offsetBytes + content.lengthBytes : -1,
  );
  for (const ends of lineEnds) {
    // A line that was read before its CRLF was written ends one byte earlier.
    for (const end of ends) yield* byEnd.get(end) ?? byEnd.get(end - 1) ?? [];
  }
}
