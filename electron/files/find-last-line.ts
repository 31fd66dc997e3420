import { MAX_LINE_BYTES } from "../../shared/limits.ts";
import { findLineEnd } from "./json-lines.ts";
import { asObject, type JsonObject, parseJsonOrUndefined } from "./json-value.ts";
import type { ByteRange, LogBytes } from "./log-bytes.ts";

const FIRST_WINDOW_BYTES = 4096;
const windowBuffer = Buffer.allocUnsafeSlow(256 * 1024);

/** The last line that passes a test. Only lines that contain `clue` are parsed. */
export function findLastLine(
  log: LogBytes,
  clue: string,
  accept: (value: JsonObject) => boolean,
): (ByteRange & { value: JsonObject }) | null {
  for (let at = lastIndexOf(log, clue, log.sizeBytes); at !== -1;) {
    const offsetBytes = lastIndexOf(log, "\n", at) + 1;
    const range = { offsetBytes, lengthBytes: findLineEnd(log, at) - offsetBytes };
    if (range.lengthBytes <= MAX_LINE_BYTES) {
      const value = asObject(parseJsonOrUndefined(new TextDecoder().decode(log.read(range))));
      if (accept(value)) return { ...range, value };
    }
    at = lastIndexOf(log, clue, offsetBytes);
  }
  return null;
}

function lastIndexOf(log: LogBytes, text: string, beforeBytes: number): number {
  const overlapBytes = Buffer.byteLength(text) - 1;
  for (let end = beforeBytes, size = FIRST_WINDOW_BYTES; ; size = windowBuffer.length) {
    const offsetBytes = Math.max(0, end - size);
    const at = log.read({ offsetBytes, lengthBytes: end - offsetBytes }, windowBuffer).lastIndexOf(text);
    if (at !== -1) return offsetBytes + at;
    if (offsetBytes === 0) return -1;
    end = offsetBytes + overlapBytes;
  }
}
