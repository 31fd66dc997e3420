// An agent shortens a long output and a terminal wraps its lines, so a log can hold a part of a secret by itself.
import type { Finding, Secret } from "./finding.ts";
import { looksRandom } from "./secret-values.ts";

/** This much of a generated secret is no coincidence. */
const PIECE_CHARS = 12;
const LONG_WORD = new RegExp(`[!-~]{${PIECE_CHARS},}`, "g");
/** A secret's start or end is known from this many characters, where they stand as a word of their own. */
const EDGE_CHARS = 4;
const SHORT_WORD = new RegExp(`(?<![\\w+/-])[\\w+/-]{${EDGE_CHARS},${PIECE_CHARS - 1}}(?![\\w+/-])`, "g");
/** Letters with a digit, or a capital in the middle. */
const UNLIKE_A_WORD = /[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]/;
/** Memory grows with each character, and a longer value is rarely a secret. */
const MAX_SECRET_CHARS = 4096;

/** Finds parts of known secrets. The findings overlap. */
export class Pieces {
  readonly #secretOf = new Map<string, Secret>();

  add(secret: Secret): void {
    const value = secret.value.slice(0, MAX_SECRET_CHARS);
    if (!looksRandom(value)) return;
    for (let start = 0; start + PIECE_CHARS <= value.length; start++) {
      const piece = value.slice(start, start + PIECE_CHARS);
      if (isTelling(piece)) this.#secretOf.set(piece, secret);
    }
    for (let chars = EDGE_CHARS; chars < PIECE_CHARS; chars++)
      for (const edge of [value.slice(0, chars), value.replace(/=+$/, "").slice(-chars)])
        if (UNLIKE_A_WORD.test(edge) && looksRandom(edge, EDGE_CHARS)) this.#secretOf.set(edge, secret);
  }

  *find(text: string): Generator<Finding> {
    if (this.#secretOf.size === 0) return;
    for (const { index, 0: word } of text.matchAll(SHORT_WORD)) {
      const secret = this.#secretOf.get(word);
      if (secret) yield { start: index, end: index + word.length, secret };
    }
    for (const { index, 0: word } of text.matchAll(LONG_WORD))
      for (let start = index; start + PIECE_CHARS <= index + word.length; start++) {
        const secret = this.#secretOf.get(text.slice(start, start + PIECE_CHARS));
        if (secret) yield { start, end: start + PIECE_CHARS, secret };
      }
  }
}

/** Words, a path, a count or padding inside a secret are harmless elsewhere, and a dot may end a sentence. */
function isTelling(piece: string): boolean {
  const isMixed = /^[A-Za-z\d]+$/.test(piece) || piece.split(UNLIKE_A_WORD).length > 2;
  return isMixed && !/0123|6789|abcd|(.)\1{4}|\.$/.test(piece) && looksRandom(piece, PIECE_CHARS);
}
