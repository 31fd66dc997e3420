import { MAX_LINE_BYTES } from "../../../shared/limits.ts";
import { spellingsOf } from "../../../shared/search/matcher.ts";
import { escapeUnit } from "../../../shared/text/json-escape.ts";
import { findLineEnd } from "../../files/json-lines.ts";
import type { ByteRange, LogBytes } from "../../files/log-bytes.ts";
import { caseFolding } from "./fold-case.ts";

// JSON may escape anything but ASCII letters and digits, so only words can be looked for in undecoded bytes.

const SLICE_BYTES = 256 * 1024;
const NEWLINE = 0x0a;
const WORD = /[0-9A-Za-z\u0080-\u{10ffff}]+/gu;
const MAX_WORD_CHARS = 24;

const sliceBuffer = Buffer.allocUnsafeSlow(SLICE_BYTES);

/** Patterns over bytes read as Latin-1. A line that holds the terms matches all of them. Longest first. */
export function bytePatternsOf(terms: string[]): RegExp[] {
  const words = terms.flatMap((term) => term.match(WORD) ?? []).sort((a, b) => b.length - a.length);
  return [...new Set(words)].map((word) => {
    const spellings = spellingsOf(word).map((spelling) => Array.from(spelling).slice(0, MAX_WORD_CHARS));
    return new RegExp(spellings.map((characters) => characters.map(writtenForms).join("")).join("|"), "gi");
  });
}

/** Each case of a character, as UTF-8 and as an escape, which JSON inside a string escapes once more. */
function writtenForms(character: string): string {
  if (/^[0-9A-Za-z]$/.test(character)) return character;
  const forms = casesOf(character).flatMap((form) => [
    Buffer.from(form).toString("hex").replace(/../g, "\\x$&"),
    form
      .split("")
      .map((unit) => `\\\\{1,2}${escapeUnit(unit).slice(1)}`)
      .join(""),
  ]);
  return `(?:${forms.join("|")})`;
}

function casesOf(character: string): string[] {
  if (character.length > 1) return [character];
  const folding = caseFolding();
  const folded = folding[character.charCodeAt(0)] ?? 0;
  const cases: string[] = [];
  for (let unit = folding.indexOf(folded); unit !== -1; unit = folding.indexOf(folded, unit + 1)) {
    cases.push(String.fromCharCode(unit));
  }
  return cases;
}

/** Yields where each line ends that starts in the range and may hold the terms. */
export function* siftLines(log: LogBytes, range: ByteRange, patterns: RegExp[]): Generator<number> {
  const [first = /[^\n]/g, ...others] = patterns;
  const rangeEnd = Math.min(log.sizeBytes, range.offsetBytes + range.lengthBytes);
  for (let offsetBytes = range.offsetBytes; offsetBytes < rangeEnd;) {
    const slice = log.read(
      { offsetBytes, lengthBytes: Math.min(SLICE_BYTES, rangeEnd - offsetBytes) },
      sliceBuffer,
    );
    const wholeLinesBytes = slice.lastIndexOf(NEWLINE) + 1;
    const lengthBytes = wholeLinesBytes || findLineEnd(log, offsetBytes) + 1 - offsetBytes;
    const bytes =
      wholeLinesBytes || lengthBytes > MAX_LINE_BYTES ? slice : log.read({ offsetBytes, lengthBytes });
    const text = bytes.toString("latin1", 0, lengthBytes);
    for (let from = 0, at; (at = indexOf(first, text, from)) !== -1;) {
      const lineEnd = text.indexOf("\n", at);
      const end = lineEnd === -1 ? text.length : lineEnd;
      const line = others.length > 0 ? text.slice(text.lastIndexOf("\n", at) + 1, end) : "";
      if (others.every((pattern) => indexOf(pattern, line, 0) !== -1)) yield offsetBytes + end;
      from = end + 1;
    }
    offsetBytes += lengthBytes;
  }
}

function indexOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? -1;
}
