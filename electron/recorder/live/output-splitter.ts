import { MAX_LINE_BYTES } from "../../../shared/limits.ts";
import { formatBytes } from "../../../shared/text/format-count.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { isObject, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { findEvents, possibleStartOfEvent, startOfEvent, withoutInnerColours } from "./find-events.ts";

const NEWLINE = 0x0a;
const OPEN_BRACE = 0x7b;
/** White space, and the bytes of a BOM. */
const BLANK = new Set([0x20, 0x09, 0x0d, NEWLINE, 0xef, 0xbb, 0xbf]);
const LINE_END = Buffer.from("\n");
/** Without its last zero, it fits either byte order. */
const UTF_16_EVENT = Buffer.from('{"type"', "utf16le").subarray(0, -1);
const ENDS_OBJECT = /\}\s*$/;
/** An event's own field, on a line that has not opened an object. */
const REST_OF_EVENT = /^[^{]*"loop_id":"/;
const INTERRUPTED = "ends an event that other output was printed into";
const INVALID = "is not an event: it is not valid JSON, or other output was printed into it";
const NOTHING = Buffer.alloc(0);

/** What the journal gets of a line. `bytes` end in a line end, unless more of an overlong line follows. */
export type JournalPiece =
  | { kind: "object"; bytes: Buffer; text: string; value: JsonObject }
  /** A part of what seems to be an event. It `isTorn` if the agent may never have printed the rest. */
  | { kind: "fragment"; bytes: Buffer; cause?: string; isTorn?: boolean };

export type OutputPart = {
  number: number;
  entry?: JournalPiece;
  /** What to pass on, unless the entry turns out to be an event. */
  output: Buffer;
  /** Set on the last part of a line that held text and no entry. */
  isTextLine?: boolean;
};

/**
 * Separates the events from the rest of an agent's output, wherever on a line they are. Text is handed on
 * without waiting for the line's end, since it may be a question to the user.
 */
export class OutputSplitter {
  #number = 1;
  #state: "blank" | "text" | "event" | "overlong" = "blank";
  /** The line so far. An event with another key order is known only at the end, so shown text stays too. */
  #shown: Buffer[] = [];
  #unshown: Buffer[] = [];
  #heldBytes = 0;
  #hasText = false;
  /** The line before, if it opened an object and said no more. */
  #loneBrace: Buffer | null = null;
  /** An event has begun on an earlier line, and not ended. */
  #openEvent: "torn" | "spread" | null = null;
  /** An event is torn, and its end may yet come, even after other events. */
  #awaitsEnd = false;

  *push(chunk: Buffer): Generator<OutputPart> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline === -1 ? chunk.length : newline + 1;
      this.#unshown.push(chunk.subarray(start, end));
      this.#heldBytes += end - start;
      if (newline === -1) yield* this.#showText();
      if (this.#heldBytes > MAX_LINE_BYTES || this.#state === "overlong") yield* this.#overflow();
      if (newline !== -1) yield* this.endLine();
      start = end;
    }
  }

  *endLine(): Generator<OutputPart> {
    const shownBytes = this.#shown.reduce((sum, bytes) => sum + bytes.length, 0);
    const line = joined(this.#release());
    if (this.#state !== "overlong") yield* this.#split(line, shownBytes);
    this.#number++;
    this.#state = "blank";
    this.#hasText = false;
  }

  *#showText(): Generator<OutputPart> {
    if (this.#state === "blank") {
      const first = firstByte(this.#unshown.at(-1) ?? NOTHING);
      if (first !== undefined) this.#state = first === OPEN_BRACE ? "event" : "text";
    }
    if (this.#state !== "text") return;
    const bytes = joined(this.#unshown);
    const text = bytes.toString("latin1");
    const start = startOfEvent(text);
    if (start !== undefined) this.#state = "event";
    const output = bytes.subarray(0, start ?? possibleStartOfEvent(text));
    this.#unshown = [bytes.subarray(output.length)];
    this.#hasText = true;
    if (this.#shown.length > 0 || this.#openEvent || output.includes(OPEN_BRACE)) this.#shown.push(output);
    else this.#heldBytes -= output.length;
    yield { number: this.#number, output };
  }

  /** Such a line cannot be parsed, so it goes to the journal as it comes. */
  *#overflow(): Generator<OutputPart> {
    let cause =
      this.#state === "overlong" ? undefined : `is over the limit of ${formatBytes(MAX_LINE_BYTES)}`;
    if (this.#state === "text") {
      this.#shown = [];
      this.#heldBytes = joined(this.#unshown).length;
      return;
    }
    this.#state = "overlong";
    for (const bytes of this.#release()) {
      yield { number: this.#number, entry: { kind: "fragment", bytes, cause }, output: NOTHING };
      cause = undefined;
    }
  }

  *#split(line: Buffer, shownBytes: number): Generator<OutputPart> {
    const number = this.#number;
    const loneBrace = this.#loneBrace;
    this.#loneBrace = null;
    const startsAsJson = !this.#hasText && firstByte(line) === OPEN_BRACE;
    const text = startsAsJson ? line.toString("utf8", line.indexOf(OPEN_BRACE)) : "";
    const value = startsAsJson ? parseJsonOrUndefined(text) : undefined;
    if (isObject(value) && this.#openEvent !== "spread") {
      this.#openEvent = null;
      return yield { number, entry: { kind: "object", bytes: ended(line), text, value }, output: line };
    }

    const unshown = (start: number, end?: number): Buffer => line.subarray(Math.max(start, shownBytes), end);
    const events = findEvents(line);
    const plain = withoutInnerColours(line);
    if (plain !== line && findEvents(plain).length > events.length)
      return yield* this.#split(plain, Math.min(shownBytes, plain.indexOf(OPEN_BRACE)));
    if (events.length === 0) {
      if (withoutEscapes(text || line.toString()).trim() === "{") this.#loneBrace = line;
      const entry = this.#fragmentOfLine(line, startsAsJson, loneBrace);
      const isTextLine = !entry && (this.#hasText || firstByte(line) !== undefined);
      return yield { number, entry, output: unshown(0), isTextLine };
    }
    let from = 0;
    for (const { start, close, end, text: json, value: event } of events) {
      const before = line.subarray(from, start);
      const entry = this.#tornEvent(before, startsAsJson && from === 0, "it is cut short");
      if (firstByte(before) !== undefined) yield { number, entry, output: unshown(from, start) };
      // The event takes the line end with it.
      from = end === line.length ? end : close;
      const bytes = ended(line.subarray(start, close));
      yield {
        number,
        entry: { kind: "object", bytes, text: json, value: event },
        output: unshown(start, from),
      };
      this.#openEvent = null;
    }
    const entry = this.#tornEvent(line.subarray(from), false, "it is cut short");
    yield { number, entry, output: unshown(from) };
  }

  /** For a line with no whole event. */
  #fragmentOfLine(line: Buffer, startsAsJson: boolean, loneBrace: Buffer | null): JournalPiece | undefined {
    if (line.includes(UTF_16_EVENT))
      return { kind: "fragment", bytes: ended(line), cause: "is in UTF-16, not UTF-8" };
    const withBrace = loneBrace && Buffer.concat([loneBrace, line]);
    if (
      withBrace &&
      this.#openEvent !== "spread" &&
      startOfEvent(withBrace.toString("latin1")) !== undefined
    ) {
      this.#openEvent = "spread";
      const cause = "is part of a pretty-printed event, and each event has to be on one line";
      return { kind: "fragment", bytes: ended(withBrace), cause };
    }
    const text = withoutEscapes(line.toString("latin1"));
    if (this.#openEvent === "spread") {
      if (text.startsWith("}")) this.#openEvent = null;
      return { kind: "fragment", bytes: ended(line) };
    }
    if (this.#endsEvent(text, line.at(-1) === NEWLINE)) {
      // A line of JSON in the middle of an event ends like one too, so more may come.
      this.#awaitsEnd = startOfEvent(text) !== undefined;
      this.#openEvent = null;
      return { kind: "fragment", bytes: ended(line), cause: this.#awaitsEnd ? INVALID : INTERRUPTED };
    }
    if (this.#openEvent) return { kind: "fragment", bytes: ended(line) };
    return this.#tornEvent(line, startsAsJson, "it is not valid JSON");
  }

  /** Whether the agent has printed an event to its end, unlike one that was killed while it wrote. */
  #endsEvent(text: string, hasLineEnd: boolean): boolean {
    if (!ENDS_OBJECT.test(text)) return false;
    if (startOfEvent(text) !== undefined) return hasLineEnd;
    return REST_OF_EVENT.test(text) || (this.#awaitsEnd && text.split("}").length > text.split("{").length);
  }

  #tornEvent(bytes: Buffer, startsAsJson: boolean, how: string): JournalPiece | undefined {
    const text = bytes.toString("latin1");
    const isEvent = startOfEvent(text) !== undefined;
    if (!isEvent && !this.#openEvent && !(startsAsJson && text.includes('{"'))) return undefined;
    // Text with a line end may have been printed into the middle of it.
    if (isEvent) this.#openEvent = "torn";
    this.#awaitsEnd ||= isEvent;
    return { kind: "fragment", bytes: ended(bytes), cause: `is not an event: ${how}`, isTorn: true };
  }

  #release(): Buffer[] {
    this.#heldBytes = 0;
    return [...this.#shown.splice(0), ...this.#unshown.splice(0)];
  }
}

function firstByte(bytes: Buffer): number | undefined {
  return bytes.find((byte) => !BLANK.has(byte));
}

function joined(parts: Buffer[]): Buffer {
  return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
}

function ended(bytes: Buffer): Buffer {
  return bytes.at(-1) === NEWLINE ? bytes : Buffer.concat([bytes, LINE_END]);
}
