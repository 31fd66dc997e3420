import type { SearchHit } from "../../../shared/model/search.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { testerOf } from "../../../shared/search/matcher.ts";
import { type ByteRange, openLog } from "../../files/log-bytes.ts";
import { isShellTool } from "../../sources/transcript/tool-view.ts";
import { isLineRef, type LineRef } from "../../stores/outline.ts";
import { sourceNamed, SOURCES } from "../../sources/registry.ts";
import { IndexStore } from "../index/index-store.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import { readerOf } from "../../stores/open-store.ts";
import type { Reading, Unit } from "../../stores/store.ts";
import { storedReading } from "../reading/stored-reading.ts";
import { bytePatternsOf } from "./byte-patterns.ts";
import { headingOf, isLoose, isOutputFile, type Passage, passagesOf } from "./passages.ts";
import { PassageMatcher, textsOfOutput } from "./shown-text.ts";
import { ScannedLines } from "./scan-bytes.ts";

/** What an item has to satisfy. Times are Unix milliseconds. */
export type ItemQuery = { terms: string[]; tools: string[]; after: number; before: number };

/** Which passages of a file are looked at. */
export type SearchJob = {
  unit: Unit;
  sourceName: string | null;
  /** Those on lines in these ranges that hold the words. Null for a file that is not a log: all are. */
  ranges: ByteRange[] | null;
  words: string[];
  /** The loose ones. */
  loose: boolean;
  /** Those whose heading holds a word of the query. */
  byHeading: boolean;
  /** Those of these outputs that hold the words. */
  outputs: LineRef[];
  /** Whether a loop that has not ended is still running. */
  isRunning?: boolean;
};

export type FileHit = Omit<SearchHit, "key"> & { unitId: string; sessionId: string };

export type ReadingOf = (unit: Unit) => Promise<Reading>;

/** For a thread of the pool, which has no open sessions to draw on. */
export async function searchFiles(
  jobs: SearchJob[],
  query: ItemQuery,
  limit: number,
  dataDir: string,
): Promise<FileHit[]> {
  using index = new IndexStore(dataDir);
  return await searchWith(
    async (unit) => storedReading(index, unit) ?? readerOf(unit, SOURCES).read(),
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
  const matcher = new PassageMatcher(query.terms);
  const patternsByWords = new Map<string, RegExp[]>();
  for (const job of jobs) {
    const patterns = patternsByWords.get(job.words.join()) ?? bytePatternsOf(job.words);
    patternsByWords.set(job.words.join(), patterns);
    try {
      for await (const hit of hitsIn(job, patterns, readingOf, query, matcher))
        if (hits.push(hit) >= limit) return hits;
    } catch (error) {
      // The catalog reports a file that has gone or broken.
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return hits;
}

async function* hitsIn(
  job: SearchJob,
  patterns: RegExp[],
  readingOf: ReadingOf,
  query: ItemQuery,
  matcher: PassageMatcher,
): AsyncGenerator<FileHit> {
  const { path } = job.unit;
  using log = job.ranges && openLog(path);
  const lines = log && job.ranges && new ScannedLines(log, job.ranges, patterns);
  const outputs = likelyOutputs(job);
  if (lines?.isEmpty && outputs.size === 0 && !job.loose && !job.byHeading) return;

  const { outlines, sourceName, stamp } = await readingOf(job.unit);
  if (!sourceName) return;
  using bodies = new LogBodies(path, sourceNamed(sourceName));
  let found: Passage["item"] | undefined;
  for (const { session, address, item, content } of passagesOf(outlines)) {
    const outline = outlines[session];
    if (!outline || item === found) continue;
    const isLikely =
      !lines ||
      (job.loose && isLoose(content)) ||
      (isOutputFile(content) && outputs.has(content.file)) ||
      (isLineRef(content) && lines.has(content.offsetBytes));
    if (!isLikely && !job.byHeading) continue;
    const loop = outline.loops[address.loop];
    const heading = headingOf(item, job.isRunning === true && loop?.ending === null);
    const at = item.at ?? loop?.startedAt ?? outline.header.updatedAt ?? stamp.modifiedMs;
    if (!(isLikely || matcher.isInHeading(heading)) || !passesFilters(item, at, query)) continue;
    const { id: sessionId, project } = outline.header;
    const snippet = await matcher.match({ body: bodies.body(content), item, heading, project });
    if (!snippet) continue;
    found = item;
    yield {
      unitId: job.unit.id,
      sessionId,
      loopId: loop?.id ?? null,
      address,
      kind: item.kind,
      label: item.label,
      snippet,
    };
  }
}

/** They are read at each search, since they can change or go while their log stays the same. */
function likelyOutputs({ unit: { path }, sourceName, outputs, words }: SearchJob): Set<LineRef["file"]> {
  if (!sourceName || outputs.length === 0) return new Set();
  using bodies = new LogBodies(path, sourceNamed(sourceName));
  const holdsWords = testerOf(words);
  const likely = outputs.filter((output) => textsOfOutput(bodies.body(output).text).some(holdsWords));
  return new Set(likely.map((output) => output.file));
}

export function passesFilters(
  item: Passage["item"],
  at: number,
  { tools, after, before }: ItemQuery,
): boolean {
  if (at < after || at >= before) return false;
  return tools.length === 0 || (item.tool !== undefined && isAmongTools(item.label ?? "", tools));
}

/** Agents name their shell tool differently, and `bash` stands for all of them. */
export function isAmongTools(name: string, tools: string[]): boolean {
  return tools.includes(name.toLowerCase()) || (tools.includes("bash") && isShellTool(name));
}
