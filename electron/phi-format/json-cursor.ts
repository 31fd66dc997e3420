import type { ByteRange, LogBytes } from "../files/log-bytes.ts";
import { parseExact } from "./exact-json.ts";

const WINDOW_BYTES = 256 * 1024;
const END = -1;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const BOM = Buffer.from("\ufeff");

/**
 * Walks a JSON file of any size and says where its values are, which `JSON.parse` cannot. It only finds
 * their bounds: a value is checked when it is parsed. Throws a SyntaxError.
 */
export class JsonCursor {
  offsetBytes: number;
  readonly #log: LogBytes;
  readonly #checksValues: boolean;
  #window: Buffer = Buffer.alloc(0);
  #windowStart = 0;

  /** With `checksValues`, whatever is passed over has to be valid JSON. */
  constructor(log: LogBytes, checksValues = false) {
    this.#log = log;
    this.#checksValues = checksValues;
    this.offsetBytes = BOM.equals(log.read({ offsetBytes: 0, lengthBytes: BOM.length })) ? BOM.length : 0;
  }

  /** Yields each key of an object. The caller then has to pass over its value. */
  *members(): Generator<string> {
    for (const _ of this.#entries(OPEN_OBJECT, CLOSE_OBJECT)) {
      if (this.#peek() !== QUOTE) this.#fail();
      const key = String(this.parse(this.skip()));
      this.#expect(COLON);
      yield key;
    }
  }

  /** Yields the offset of each element of a list. The caller then has to pass over it. */
  elements(): Generator<number> {
    return this.#entries(OPEN_LIST, CLOSE_LIST);
  }

  /** Passes over the next value. */
  skip(): ByteRange {
    const first = this.#peek();
    const { offsetBytes } = this;
    if (first === QUOTE || first === OPEN_LIST || first === OPEN_OBJECT) this.#skipNested();
    else while (!endsScalar(this.#byte())) this.offsetBytes++;
    if (this.offsetBytes === offsetBytes) this.#fail();
    const range = this.rangeFrom(offsetBytes);
    if (this.#checksValues) this.parse(range, JSON.parse);
    return range;
  }

  /** The same, but a list is taken an element at a time, since it may be too long to check at once. */
  skipInParts(): void {
    if (this.#peek() === OPEN_LIST) for (const _ of this.elements()) this.skip();
    else this.skip();
  }

  parse(range: ByteRange, parseText: (text: string) => unknown = parseExact): unknown {
    const start = range.offsetBytes - this.#windowStart;
    const end = start + range.lengthBytes;
    const inWindow = start >= 0 && end <= this.#window.length;
    const text = inWindow ? this.#window.toString("utf8", start, end) : this.#log.read(range).toString();
    try {
      return parseText(text);
    } catch (cause) {
      throw new SyntaxError(`the value at byte ${range.offsetBytes} is not valid JSON`, { cause });
    }
  }

  rangeFrom(offsetBytes: number): ByteRange {
    return { offsetBytes, lengthBytes: this.offsetBytes - offsetBytes };
  }

  expectEnd(): void {
    if (this.#peek() !== END) this.#fail();
  }

  *#entries(open: number, close: number): Generator<number> {
    this.#expect(open);
    for (let first = true; this.#peek() !== close; first = false) {
      if (!first) this.#expect(COMMA);
      this.#peek();
      yield this.offsetBytes;
    }
    this.offsetBytes++;
  }

  #skipNested(): void {
    let depth = 0;
    let inString = false;
    while (this.#byte() !== END) {
      const bytes = this.#window;
      let at = this.offsetBytes - this.#windowStart;
      while (at < bytes.length) {
        if (inString) {
          at = closingQuote(bytes, at);
          if (at >= bytes.length) break;
        }
        const byte = bytes[at++];
        if (byte === SPACE) continue;
        if (byte === QUOTE) inString = !inString;
        else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
        else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
        if (depth === 0 && !inString) {
          this.offsetBytes = this.#windowStart + at;
          return;
        }
      }
      this.offsetBytes = this.#windowStart + at;
    }
    this.#fail();
  }

  #expect(byte: number): void {
    if (this.#peek() !== byte) this.#fail();
    this.offsetBytes++;
  }

  /** Moves to the next byte that is not white space. */
  #peek(): number {
    let byte = this.#byte();
    while (byte === SPACE || byte === 0x0a || byte === 0x0d || byte === 0x09) {
      this.offsetBytes++;
      byte = this.#byte();
    }
    return byte;
  }

  #byte(): number {
    if (this.offsetBytes - this.#windowStart >= this.#window.length) {
      this.#window = this.#log.read(
        { offsetBytes: this.offsetBytes, lengthBytes: WINDOW_BYTES },
        this.#window,
      );
      this.#windowStart = this.offsetBytes;
    }
    return this.#window[this.offsetBytes - this.#windowStart] ?? END;
  }

  #fail(): never {
    throw new SyntaxError(
      this.#byte() === END ? "it is cut short" : `it is not valid JSON at byte ${this.offsetBytes}`,
    );
  }
}

/** Without one, where the string goes on: at the end of `bytes`, or one further if an escape is cut there. */
function closingQuote(bytes: Buffer, from: number): number {
  let at = from;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) break;
    if (byte === BACKSLASH) at++;
  }
  return at;
}

function endsScalar(byte: number): boolean {
  return byte <= SPACE || byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT;
}
