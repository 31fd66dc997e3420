import type { Snippet } from "../model/search.ts";
import { foldCase, irregularLetters } from "./fold-case.ts";
import { closestTogether, type Span, textAround } from "./snippet.ts";

const WORD = /(?:[0-9A-Za-z]|[^\0-\x7f\s\ufffd])+/g;

/** A term with its case folded. An accented letter can be one character or two, and both look the same. */
export function spellingsOf(term: string): string[] {
  return [...new Set([term, term.normalize("NFC"), term.normalize("NFD")].map(foldCase))];
}

/** The runs of letters and digits in the terms, which every match holds unbroken. */
export function wordsOf(terms: string[]): string[] {
  return [...new Set(terms.flatMap((term) => term.match(WORD) ?? []))];
}

/** A pattern for literal text. U+FFFD is what the window draws for a control character. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("\ufffd", "[\ufffd\\p{Cc}\\p{Bidi_Control}]");
}

/** Finds any of the terms, whatever their case. White space stands for any run of it, as on screen. */
export function finderOf(terms: string[]): (text: string) => Generator<Span, void> {
  const pattern = patternOf(terms, "g");
  return function* (text) {
    const regular = withRegularLetters(text);
    const originalSpan = regular === text ? undefined : spanTranslator(text);
    for (let from = 0; ;) {
      pattern.lastIndex = from;
      const match = pattern.exec(regular);
      if (!match) return;
      const end = match.index + match[0].length;
      from = Math.max(end, from + 1);
      yield originalSpan?.(match.index, end) ?? [match.index, end];
    }
  };
}

/** Whether a text holds every term. */
export function testerOf(terms: string[]): (text: string) => boolean {
  const patterns = terms.map((term) => patternOf([term]));
  return (text) => {
    const missing = patterns.filter((pattern) => !pattern.test(text));
    if (missing.length === 0) return true;
    const regular = withRegularLetters(text);
    return regular !== text && missing.every((pattern) => pattern.test(regular));
  };
}

/** The one definition of a match: every term occurs somewhere in the text. */
export function matcherOf(terms: string[]): (text: string) => Snippet | null {
  const holdsAll = testerOf(terms);
  const finders = terms.map((term) => finderOf([term]));
  const findAny = finderOf(terms);
  return (text) => {
    if (!holdsAll(text)) return null;
    const shown = textAround(text, closestTogether(finders.map((find) => find(text))));
    return { text: shown, marks: terms.length > 0 ? [...findAny(shown)] : [] };
  };
}

function patternOf(terms: string[], flags = ""): RegExp {
  const sources = terms.flatMap(spellingsOf).map((spelling) =>
    // A run of white space is entered only at its start, or a long one would take quadratic time.
    literalPattern(spelling).replace(/\s+/g, (_, at) => (at === 0 ? "(?<!\\s)\\s+" : "\\s+")),
  );
  return new RegExp(sources.join("|"), `iu${flags}`);
}

let irregular: RegExp | undefined;

function irregularPattern(): RegExp {
  irregular ??= new RegExp(`[${[...irregularLetters().keys()].join("")}]|\u0307(?<=[Iiı].)`, "g");
  return irregular;
}

function regularLetters(letter: string): string {
  return irregularLetters().get(letter) ?? "";
}

/** A case-blind pattern knows the regular letters, so only the others are folded. That is rarely any. */
function withRegularLetters(text: string): string {
  return text.replace(irregularPattern(), regularLetters);
}

/** Turns spans of `withRegularLetters(text)`, given in order, into spans of the text. */
function spanTranslator(text: string): (start: number, end: number) => Span {
  const letters = text.matchAll(irregularPattern());
  let next = letters.next().value;
  let shift = 0;
  const translate = (offset: number, isEnd: boolean): number => {
    for (; next && next.index + shift <= offset; next = letters.next().value) {
      const [from, length] = [next.index + shift, regularLetters(next[0]).length];
      if (offset < from + length) return next.index + (isEnd && offset > from ? 1 : 0);
      shift += length - 1;
    }
    return offset - shift;
  };
  return (start, end) => [translate(start, false), translate(end, true)];
}
