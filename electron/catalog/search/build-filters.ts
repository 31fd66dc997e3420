import { ProblemError } from "../../../shared/problem.ts";
import { readJsonLines, START } from "../../files/json-lines.ts";
import { openLog } from "../../files/log-bytes.ts";
import { sourceNamed, SOURCES } from "../../sources/registry.ts";
import type { LineFormat, Unit } from "../../stores/store.ts";
import type { Source } from "../../sources/source.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import { readerOf } from "../../stores/open-store.ts";
import type { UnitRecord } from "../reading/unit-record.ts";
import { prefixChecksum } from "../../files/prefix-checksum.ts";
import { headingOf, isLoose, type Passage, passagesOf } from "./passages.ts";
import { wordSourcesOf } from "./shown-text.ts";
import {
  ChunkBuilder,
  chunksOf,
  coversStartOf,
  type BloomFilters,
  type UnitFilters,
} from "./bloom-filters.ts";

export type FilterJob = Omit<UnitRecord, "digests"> & { hasLooseText: boolean; earlier?: BloomFilters };

export function filterJobOf({ digests, ...record }: UnitRecord, earlier?: BloomFilters): FilterJob {
  return { ...record, hasLooseText: digests.some((digest) => digest.hasLooseText), earlier };
}

const CHUNK_CHARS = 64_000;

export async function buildFilters(jobs: FilterJob[]): Promise<UnitFilters[]> {
  const built: UnitFilters[] = [];
  for (const job of jobs) {
    const source = sourceNamed(job.sourceName ?? "");
    const identity = { id: job.id, path: job.path, version: job.stamp.version, fileId: job.stamp.fileId };
    try {
      const format = job.isLog ? source.lines : undefined;
      const loose =
        format && !job.hasLooseText
          ? []
          : await chunksOfPassages(job, source, ({ content }) => !format || isLoose(content));
      const { chunks, ...covered } = format ? await filtersOfLines(job, format) : NO_LINES;
      built.push({ ...identity, ...covered, chunks: Buffer.concat([...loose, ...chunks]) });
    } catch (error) {
      // The catalog reports a file that has gone or broken, and search does without filters.
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return built;
}

type LineFilters = Pick<BloomFilters, "coveredBytes" | "checksum"> & { chunks: Uint8Array[] };

const NO_LINES: LineFilters = { coveredBytes: 0, checksum: 0, chunks: [] };

async function filtersOfLines({ path, stamp, earlier }: FilterJob, format: LineFormat): Promise<LineFilters> {
  using log = openLog(path);
  // The last chunk is built again, so that small appends don't leave a trail of tiny chunks.
  const kept = earlier && coversStartOf(earlier, log, stamp.fileId) ? chunksOf(earlier) : [];
  const [first, last] = [kept.find(({ range }) => range.lengthBytes > 0), kept.at(-1)];
  const chunks = earlier && first && last ? [earlier.chunks.subarray(first.at, last.at)] : [];
  const builder = new ChunkBuilder();
  await readJsonLines(
    log,
    {
      line(line) {
        if (builder.chars >= CHUNK_CHARS && !line.salvaged) chunks.push(builder.finish(line.offsetBytes));
        for (const text of format.bodies(line.value).flatMap(wordSourcesOf)) builder.add(text);
      },
      badLine: () => undefined,
    },
    { ...START, offsetBytes: last?.range.offsetBytes ?? 0 },
  );
  chunks.push(builder.finish(log.sizeBytes));
  return {
    coveredBytes: log.sizeBytes,
    checksum: prefixChecksum(log, log.sizeBytes),
    chunks,
  };
}

/** These chunks have no byte ranges: if any may hold the words, all their passages are searched. */
async function chunksOfPassages(
  unit: Unit,
  source: Source,
  isWanted: (passage: Passage) => boolean,
): Promise<Buffer[]> {
  const { outlines } = await readerOf(unit, SOURCES).read();
  using bodies = new LogBodies(unit.path, source);
  const builder = new ChunkBuilder();
  const chunks: Buffer[] = [];
  for (const { item, content } of passagesOf(outlines).filter(isWanted)) {
    if (builder.chars >= CHUNK_CHARS) chunks.push(builder.finish(0));
    for (const text of [headingOf(item, false), ...wordSourcesOf(bodies.body(content))]) builder.add(text);
  }
  return [...chunks, builder.finish(0)];
}
