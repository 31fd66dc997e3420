import { writeFileSync } from "node:fs";
import type { Pieces } from "./session-text.ts";

export const BATCH_BYTES = 256 * 1024;
const MOST_BYTES_PER_UNIT = 3;

/** Writes at the file's current position. */
export function writePieces(fd: number, pieces: Pieces): void {
  for (const bytes of inBatches(pieces)) writeFileSync(fd, bytes);
}

/**
 * Joins runs of strings into bytes that are worth a write, and leaves other pieces as they are. A batch is good
 * only until the next is asked for.
 */
export function* inBatches<Other extends object>(
  pieces: Iterable<string | Other>,
): Generator<Buffer | Other> {
  let batch = Buffer.allocUnsafe(BATCH_BYTES);
  let filled = 0;
  for (const piece of pieces) {
    const mostBytes = typeof piece === "string" ? piece.length * MOST_BYTES_PER_UNIT : Infinity;
    if (filled > 0 && filled + mostBytes > BATCH_BYTES) {
      yield batch.subarray(0, filled);
      filled = 0;
    }
    if (typeof piece !== "string") yield piece;
    else {
      // `Buffer.from` would go through a long text twice, first to measure it.
      if (mostBytes > batch.length) batch = Buffer.allocUnsafe(mostBytes);
      filled += batch.write(piece, filled);
    }
  }
  if (filled > 0) yield batch.subarray(0, filled);
}
