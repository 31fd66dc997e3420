import { ProblemError } from "../../../shared/problem.ts";
import { type ByteRange, openLog } from "../../files/log-bytes.ts";
import { type Stamp, stampText } from "../../files/stamp.ts";
import type { IndexStore } from "../index/index-store.ts";
import type { FileRecord } from "../reading/file-record.ts";
import type { SearchJob } from "./search-file.ts";
import { candidateRanges, chunksOf, coversStartOf, type Probe, type Sieve } from "./sieve.ts";

export type PlannedJob = SearchJob & { costBytes: number };

/** A file that is not read yet has no record, and is taken for a log. */
export function planFile(
  path: string,
  stamp: Stamp,
  record: FileRecord | undefined,
  probe: Probe,
  index: IndexStore,
): PlannedJob {
  const sieve = index.sieve(path);
  const isCurrent = sieve?.stamp === stampText(stamp);
  const candidates = sieve ? candidateRanges(sieve, probe) : [];
  if (sieve && isCurrent && candidates.length === 0) return { path, ranges: [], costBytes: 0 };
  if (record?.isSiftable === false || stamp.isFolder)
    return { path, ranges: null, costBytes: stamp.sizeBytes };
  const ranges = isCurrent ? candidates : withUnindexedTail(path, stamp, sieve, candidates);
  return {
    path,
    ranges,
    costBytes: ranges.reduce(
      (sum, range) => sum + Math.min(range.lengthBytes, stamp.sizeBytes - range.offsetBytes),
      0,
    ),
  };
}

function withUnindexedTail(
  path: string,
  stamp: Stamp,
  sieve: Sieve | undefined,
  candidates: ByteRange[],
): ByteRange[] {
  // The last chunk may have ended in half a line.
  const tailBytes =
    sieve && stillCovers(sieve, path, stamp) ? ([...chunksOf(sieve)].at(-1)?.range.offsetBytes ?? 0) : 0;
  return [
    ...candidates.filter((range) => range.offsetBytes < tailBytes),
    { offsetBytes: tailBytes, lengthBytes: Infinity },
  ];
}

function stillCovers(sieve: Sieve, path: string, stamp: Stamp): boolean {
  try {
    using log = openLog(path);
    return coversStartOf(sieve, log, stamp.inode);
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}
