import { writeFileSync } from "node:fs";
import type { Pieces } from "./session-text.ts";

const BATCH_CHARS = 256 * 1024;

/** Writes at the file's current position, and returns the number of bytes. */
export function writePieces(fd: number, pieces: Pieces): number {
  let sizeBytes = 0;
  let batch = "";
  const write = (bytes: Buffer): void => {
    writeFileSync(fd, bytes);
    sizeBytes += bytes.length;
  };
  for (const piece of pieces) {
    if (typeof piece === "string") batch += piece;
    if (typeof piece === "string" && batch.length < BATCH_CHARS) continue;
    if (batch) write(Buffer.from(batch));
    batch = "";
    if (typeof piece !== "string") write(piece);
  }
  if (batch) write(Buffer.from(batch));
  return sizeBytes;
}
