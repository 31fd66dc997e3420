import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import { ProblemError, toProblem } from "../../../shared/problem.ts";
import { type Stamp, stampText } from "../../files/stamp.ts";
import type { Outline } from "../../sources/outline.ts";
import { hasInlineText } from "../search/passages.ts";
import { type Digest, digestOf } from "../session/digest.ts";
import { FileReader, type Reading } from "./file-reader.ts";

/** What reading a file found. */
export type FileRecord = {
  path: string;
  stamp: Stamp;
  sourceName: string | null;
  digests: Digest[];
  /** Some of its text is in no single line, so search has to go through its outline. */
  hasInlineText: boolean;
  problem?: string;
};

/** A record as the index stores it. */
export type PackedRecord = { path: string; stamp: string; json: string; outlines: Uint8Array | null };

/** A smaller file is parsed again about as fast as its stored outline would be. */
const STORE_OUTLINES_FROM_BYTES = 1_000_000;

export function recordOf({ path, stamp, sourceName, outlines }: Reading): FileRecord {
  return {
    path,
    stamp,
    sourceName,
    digests: outlines.map(digestOf),
    hasInlineText: outlines.some(hasInlineText),
  };
}

export function failedRecord(path: string, stamp: Stamp, error: unknown): FileRecord {
  const problem =
    error instanceof ProblemError ? error.message : `Cannot read ${path}: ${toProblem(error).message}`;
  return { path, stamp, sourceName: null, digests: [], hasInlineText: false, problem };
}

export function pack(record: FileRecord, outlines: Outline[]): PackedRecord {
  // Outlines with text in them would make the index a second copy of the log.
  const worthStoring =
    record.stamp.sizeBytes >= STORE_OUTLINES_FROM_BYTES && outlines.length > 0 && !record.hasInlineText;
  const params = { [constants.ZSTD_c_compressionLevel]: 1 };
  return {
    path: record.path,
    // A file that could not be read is tried again at the next launch.
    stamp: record.problem ? "" : stampText(record.stamp),
    json: JSON.stringify(record),
    outlines: worthStoring ? zstdCompressSync(JSON.stringify(outlines), { params }) : null,
  };
}

export function unpackRecord(json: string): FileRecord {
  return JSON.parse(json) as FileRecord;
}

export function unpackOutlines(packed: Uint8Array): Outline[] {
  return JSON.parse(zstdDecompressSync(packed, { chunkSize: 1 << 20 }).toString()) as Outline[];
}

export async function readRecords(files: [path: string, stamp: Stamp][]): Promise<PackedRecord[]> {
  const packed: PackedRecord[] = [];
  for (const [path, stamp] of files) {
    try {
      const reading = await new FileReader(path).read();
      packed.push(pack(recordOf(reading), reading.outlines));
    } catch (error) {
      packed.push(pack(failedRecord(path, stamp, error), []));
    }
  }
  return packed;
}
