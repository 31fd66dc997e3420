import { readSync, writeFileSync } from "node:fs";

const chunk = Buffer.allocUnsafeSlow(1024 * 1024);

/** Copies a part of one open file to the current position of another, in constant memory. */
export function copyBytes(from: number, to: number, startBytes: number, endBytes: number): void {
  for (let offsetBytes = startBytes; offsetBytes < endBytes;) {
    const count = readSync(from, chunk, 0, Math.min(chunk.length, endBytes - offsetBytes), offsetBytes);
    if (count === 0) return;
    writeFileSync(to, chunk.subarray(0, count));
    offsetBytes += count;
  }
}
