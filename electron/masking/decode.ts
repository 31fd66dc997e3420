import { lastAtMost } from "../../shared/last-at-most.ts";
import { ESCAPES } from "../../shared/text/terminal-text.ts";
import { rewound } from "./finding.ts";

/** A text with some of its escapes undone, and the way back to the original's positions. */
export type Decoded = { text: string; originalRange: (start: number, end: number) => [number, number] };

type Decoder = { escapes: RegExp; decode: (escape: string) => string };

const MAX_LAYERS = 5;
const STRETCH_CHARS = 100;
const NAMED: Record<string, string> = {
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "\t",
  "&quot;": '"',
  "&apos;": "'",
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
};

/** Empty if this is no Base64. */
export const fromBase64 = (value: string): string =>
  /^[A-Za-z\d+/]{8,400}={0,2}$/.test(value) ? Buffer.from(value, "base64").toString().trimEnd() : "";

const fromHex = (digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));

const TERMINAL: Decoder = { escapes: ESCAPES, decode: () => "" };
/** JSON's and the shell's, and the `\_` of Markdown. */
const BACKSLASH: Decoder = {
  escapes: /\\(?:u[\da-fA-F]{4}|x1[bB]|033|[nrt"'\\/_$!`&-])/g,
  decode(escape) {
    if (escape === "\\033") return "\x1b";
    return escape.length > 2 ? fromHex(escape.slice(2)) : (NAMED[escape] ?? escape.slice(1));
  },
};
/** Of UTF-8 it takes only sequences that are valid whatever their later bytes. */
const WEB: Decoder = {
  escapes:
    /%[0-7][\da-fA-F]|%(?:C[2-9A-F]|D[\dA-F]|E[1-9A-CEF]%[89AB][\dA-F])%[89AB][\dA-F]|&(?:quot|apos|amp|lt|gt|#\d\d|#x[\da-fA-F]{2});/g,
  decode(escape) {
    if (escape.startsWith("%")) return decodeURIComponent(escape);
    return NAMED[escape] ?? String.fromCharCode(Number(`0${escape.slice(2, -1)}`));
  },
};

const ANY_ESCAPE = new RegExp(`${BACKSLASH.escapes.source}|${WEB.escapes.source}`, "g");

/**
 * A text, then the same with one more layer of escapes undone each time. Every layer is worth reading:
 * `%26` is part of a value in one, and ends a value in the next.
 */
export function* decodings(text: string): Generator<Decoded> {
  const shown = yield* asShown({ text, originalRange: (start, end) => [start, end] });
  for (let layer of stretchesWithEscapes(shown)) {
    for (let depth = 0; depth < MAX_LAYERS; depth++) {
      const inner = undo(BACKSLASH, layer) ?? undo(WEB, layer);
      if (!inner) break;
      layer = yield* asShown(inner);
    }
  }
}

/** Yields and returns a text without its terminal escapes. */
function* asShown(written: Decoded): Generator<Decoded, Decoded> {
  const shown = undo(TERMINAL, written) ?? written;
  // A terminal link hides its address, which an export in JSON still holds.
  if (shown !== written && written.text.includes("\x1b]")) yield written;
  yield shown;
  return shown;
}

/** The lines that hold an escape and those just after them. The rest would read the same in every layer. */
function* stretchesWithEscapes({ text, originalRange }: Decoded): Generator<Decoded> {
  const escapes = rewound(ANY_ESCAPE);
  let escape = escapes.exec(text);
  while (escape) {
    const from = text.lastIndexOf("\n", escape.index) + 1;
    let to: number;
    do {
      escapes.lastIndex = endOfLine(text, escape.index);
      to = endOfLine(text, escapes.lastIndex + STRETCH_CHARS);
      escape = escapes.exec(text);
    } while (escape && escape.index < to);
    yield {
      text: text.slice(from, to),
      originalRange: (start, end) => originalRange(from + start, from + end),
    };
  }
}

const endOfLine = (text: string, index: number): number => text.indexOf("\n", index) + 1 || text.length;

/** Null if the text has no such escape. */
function undo(decoder: Decoder, outer: Decoded): Decoded | null {
  // For each escape: where the text after it starts once decoded, and how far that has moved.
  const positions: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = outer.text.replace(decoder.escapes, (escape: string, index: number) => {
    const decoded = decoder.decode(escape);
    positions.push(index - shift + decoded.length);
    shifts.push((shift += escape.length - decoded.length));
    return decoded;
  });
  if (positions.length === 0) return null;
  const outerPosition = (position: number): number =>
    position + (shifts[lastAtMost(positions, position)] ?? 0);
  // A colour code that follows a range is no part of it.
  const outerEnd = (end: number): number =>
    decoder === TERMINAL ? outerPosition(end - 1) + 1 : outerPosition(end);
  return { text, originalRange: (start, end) => outer.originalRange(outerPosition(start), outerEnd(end)) };
}
