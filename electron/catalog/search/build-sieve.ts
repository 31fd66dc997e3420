import { ProblemError } from "../../../shared/problem.ts";
import { readJsonLines, START } from "../../files/json-lines.ts";
import { openLog } from "../../files/log-bytes.ts";
import { stampText } from "../../files/stamp.ts";
import { sourceNamed } from "../../sources/registry.ts";
import type { LineFormat, Source } from "../../sources/source.ts";
import { BodyLoader } from "../reading/body-loader.ts";
import { FileReader } from "../reading/file-reader.ts";
import type { FileRecord } from "../reading/file-record.ts";
import { prefixPrint } from "../reading/prefix-print.ts";
import { passagesOf, searchableText } from "./passages.ts";
import { ChunkBuilder, chunksOf, coversStartOf, type Sieve } from "./sieve.ts";

export type SieveJob = Pick<FileRecord, "path" | "stamp" | "isSiftable"> & {
  sourceName: string;
  earlier?: Sieve;
};

const CHUNK_CHARS = 64_000;

export async function buildSieves(jobs: SieveJob[]): Promise<Sieve[]> {
  const sieves: Sieve[] = [];
  for (const job of jobs) {
    const source = sourceNamed(job.sourceName);
    const identity = { path: job.path, stamp: stampText(job.stamp), inode: job.stamp.inode };
    try {
      const byLines = job.isSiftable ? source.lines : undefined;
      sieves.push({
        ...identity,
        ...(await (byLines ? sieveOfLines(job, byLines) : sieveOfOutlines(job, source))),
      });
    } catch (error) {
      // The catalog reports a file that has gone or broken, and search does without a sieve.
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  return sieves;
}

type Filters = Pick<Sieve, "coveredBytes" | "print" | "chunks">;

async function sieveOfLines({ path, stamp, earlier }: SieveJob, format: LineFormat): Promise<Filters> {
  using log = openLog(path);
  // The last chunk is built again, so that small appends don't leave a trail of tiny chunks.
  const last =
    earlier && coversStartOf(earlier, log, stamp.inode) ? [...chunksOf(earlier)].at(-1) : undefined;
  const chunks = last && earlier ? [earlier.chunks.subarray(0, last.at)] : [];
  const builder = new ChunkBuilder();
  await readJsonLines(
    log,
    {
      line(line) {
        if (builder.chars >= CHUNK_CHARS && !line.salvaged) chunks.push(builder.finish(line.offsetBytes));
        for (const body of format.bodies(line.value)) builder.add(searchableText(body));
      },
      badLine: () => undefined,
    },
    { ...START, offsetBytes: last?.range.offsetBytes ?? 0 },
  );
  chunks.push(builder.finish(log.sizeBytes));
  return {
    coveredBytes: log.sizeBytes,
    print: prefixPrint(log, log.sizeBytes),
    chunks: Buffer.concat(chunks),
  };
}

/** Its chunks have no byte ranges: if any may hold the terms, the whole file is searched. */
async function sieveOfOutlines({ path }: SieveJob, source: Source): Promise<Filters> {
  const { outlines } = await new FileReader(path).read();
  using bodies = new BodyLoader(path, source);
  const builder = new ChunkBuilder();
  const chunks: Buffer[] = [];
  for (const { content } of passagesOf(outlines)) {
    if (builder.chars >= CHUNK_CHARS) chunks.push(builder.finish(0));
    builder.add(searchableText(bodies.body(content)));
  }
  return { coveredBytes: 0, print: 0, chunks: Buffer.concat([...chunks, builder.finish(0)]) };
}
