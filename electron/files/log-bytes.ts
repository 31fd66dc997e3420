import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { gunzipSync, zstdDecompressSync } from "node:zlib";
import { MAX_DOCUMENT_BYTES, MAX_LOG_BYTES } from "../../shared/limits.ts";
import { ProblemError } from "../../shared/problem.ts";
import { formatBytes } from "../../shared/text/format-count.ts";
import { fileProblem } from "./file-errors.ts";

export type ByteRange = { offsetBytes: number; lengthBytes: number };

/** A log as it was when opened. Offsets into a compressed log count its unpacked bytes. */
export type LogBytes = Disposable & {
  sizeBytes: number;
  /** Shorter than asked at the end of the log. Reuses `into` when it is large enough. */
  read: (range: ByteRange, into?: Buffer) => Buffer;
};

export function isCompressed(path: string): boolean {
  return path.endsWith(".zst") || path.endsWith(".jsonl.gz");
}

export function uncompressedName(path: string): string {
  return isCompressed(path) ? path.slice(0, path.lastIndexOf(".")) : path;
}

export function openLog(path: string): LogBytes {
  try {
    using resources = new DisposableStack();
    // Without O_NONBLOCK, opening a FIFO would wait for a writer for ever.
    const fd = resources.adopt(openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), closeSync);
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new ProblemError("not-a-session", `${path} is not a regular file.`);
    if (isCompressed(path)) return unpacked(path, fd, stats.size);
    assertSize(path, stats.size, MAX_LOG_BYTES);
    const owned = resources.move();
    return {
      sizeBytes: stats.size,
      read({ offsetBytes, lengthBytes }, into) {
        const length = Math.max(0, Math.min(lengthBytes, stats.size - offsetBytes));
        const buffer = into && into.length >= length ? into : Buffer.allocUnsafe(length);
        return buffer.subarray(0, readSync(fd, buffer, 0, length, offsetBytes));
      },
      [Symbol.dispose]: () => owned.dispose(),
    };
  } catch (error) {
    throw fileProblem("read", path, error);
  }
}

/** The text of a file that is parsed as a whole, without its BOM. */
export function readDocument(path: string): string {
  return new TextDecoder().decode(readWhole(path));
}

export function readWhole(path: string, offsetBytes = 0): Buffer {
  using log = openLog(path);
  assertSize(path, log.sizeBytes, offsetBytes + MAX_DOCUMENT_BYTES);
  return log.read({ offsetBytes, lengthBytes: log.sizeBytes });
}

function unpacked(path: string, fd: number, packedBytes: number): LogBytes {
  assertSize(path, packedBytes, MAX_DOCUMENT_BYTES);
  const unpack = path.endsWith(".gz") ? gunzipSync : zstdDecompressSync;
  const bytes = unpack(readFileSync(fd), { maxOutputLength: MAX_DOCUMENT_BYTES });
  return {
    sizeBytes: bytes.length,
    read: ({ offsetBytes, lengthBytes }) => bytes.subarray(offsetBytes, offsetBytes + lengthBytes),
    [Symbol.dispose]: () => undefined,
  };
}

function assertSize(path: string, sizeBytes: number, limitBytes: number): void {
  if (sizeBytes <= limitBytes) return;
  throw new ProblemError(
    "too-large",
    `${path} is ${formatBytes(sizeBytes)}, over the limit of ${formatBytes(limitBytes)}.`,
  );
}
