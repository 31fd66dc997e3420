import { MAX_LINE_BYTES } from "../../shared/limits.ts";
import { findLineEnd } from "./json-lines.ts";
import { asObject, type JsonObject, parseJsonOrUndefined } from "./json-value.ts";
import type { ByteRange, LogBytes } from "./log-bytes.ts";

const FIRST_WINDOW_BYTES = 4096;
const windowBuffer = Buffer.allocUnsafeSlow(256 * 1024);

export type FoundLine = ByteRange & { value: JsonObject };

/** The lines that contain `clue`, from the last to the first. No other line is parsed. */
export function* linesFromEnd(log: LogBytes, clue: string): Generator<FoundLine, undefined> {
  for (let at = lastIndexOf(log, clue, log.sizeBytes); at !== -1;) {
    const offsetBytes = lastIndexOf(log, "\n", at) + 1;
    const range = { offsetBytes, lengthBytes: findLineEnd(log, at) - offsetBytes };
    if (range.lengthBytes <= MAX_LINE_BYTES) {
      const value = asObject(parseJsonOrUndefined(new TextDecoder().decode(log.read(range))));
      yield { ...range, value };
    }
    at = lastIndexOf(log, clue, offsetBytes);
  }
}

function lastIndexOf(log: LogBytes, text: string, beforeBytes: number): number {
  const overlapBytes = Buffer.byteLength(text) - 1;
  for (let end = beforeBytes, size = FIRST_WINDOW_BYTES; ; size = windowBuffer.length) {
    const offsetBytes = Math.max(0, end - size);
    const window = log.read({ offsetBytes, lengthBytes: end - offsetBytes }, windowBuffer);
    // Searching forwards is several times faster, and most windows hold nothing.
    if (window.includes(text)) return offsetBytes + window.lastIndexOf(text);
    if (offsetBytes === 0) return -1;
    end = offsetBytes + overlapBytes;
  }
}
