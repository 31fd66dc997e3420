import type { Snippet } from "../model/search.ts";

const CHARS_BEFORE = 40;
const CHARS_AFTER = 140;

/** An accented letter can be one character or two, and both look the same. */
export function spellingsOf(term: string): string[] {
  return [...new Set([term, term.normalize("NFC"), term.normalize("NFD")])];
}

/** Finds any of the terms, whatever their case. */
export function patternOf(terms: string[], flags = ""): RegExp {
  const literals = terms.flatMap(spellingsOf).map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(literals.join("|"), `i${flags}`);
}

/** The one definition of a match: every term occurs somewhere in the text. */
export function matcherOf(terms: string[]): (text: string) => Snippet | null {
  const patterns = terms.map((term) => patternOf([term]));
  const anyTerm = patternOf(terms, "g");
  return (text) => {
    if (!patterns.every((pattern) => pattern.test(text))) return null;
    const first = patterns[0]?.exec(text);
    const start = Math.max(0, (first?.index ?? 0) - CHARS_BEFORE);
    const end = (first ? first.index + first[0].length : 0) + CHARS_AFTER;
    const shown = text
      .slice(start, end)
      .replace(/\x1b\[[\d;]*m|^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
      .replace(/\s*\n\s*/g, " ")
      .trim();
    const snippet = `${start > 0 ? "…" : ""}${shown}${end < text.length ? "…" : ""}`;
    const matches = terms.length > 0 ? snippet.matchAll(anyTerm) : [];
    return {
      text: snippet,
      marks: Array.from(matches, (match) => [match.index, match.index + match[0].length]),
    };
  };
}
