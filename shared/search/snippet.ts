// Which part of a text a hit shows.

const CHARS_BEFORE = 40;
/** Counted from the start of the match. */
const CHARS_AFTER = 150;
/** The least room that a snippet has on each side of a term. */
const MARGIN_CHARS = 20;
/** A longer run is code or a path, and is cut anywhere. */
const MAX_WORD_CHARS = 14;

export type Span = [start: number, end: number];

/** From each term's matches, which are in order, the one where the terms first lie closest together. */
export function closestTogether(matches: Iterator<Span, unknown>[]): Span[] {
  const current: Span[] = [];
  const advance = (term: number): boolean => {
    const next = matches[term]?.next();
    if (next?.done === false) current[term] = next.value;
    return next?.done === false;
  };
  let best = { spans: current, gapChars: Infinity };
  for (let hasAll = matches.every((_, term) => advance(term)); hasAll;) {
    const from = Math.min(...current.map(([start]) => start));
    const to = Math.max(...current.map(([, end]) => end));
    const gapChars = current.reduce((rest, [start, end]) => rest - (end - start), to - from);
    if (gapChars < best.gapChars) best = { spans: [...current], gapChars };
    // Nothing reads better than words that are a space apart.
    if (gapChars < current.length) break;
    hasAll = advance(current.findIndex(([start]) => start === from));
  }
  return best.spans;
}

/** One line that shows every span. Those that lie far apart get a piece each, and share the room. */
export function textAround(text: string, spans: Span[]): string {
  const sorted = spans.length > 0 ? spans.toSorted(([a], [b]) => a - b) : [[0, 0] as Span];
  const places = joinedWithin(sorted, 3 * MARGIN_CHARS);
  const before = Math.max(MARGIN_CHARS, Math.floor(CHARS_BEFORE / places.length));
  const after = Math.floor(CHARS_AFTER / places.length);
  const padded = places.map(([start, end]): Span => [
    Math.max(0, start - before),
    Math.max(start + after, end + MARGIN_CHARS),
  ]);
  const pieces = joinedWithin(padded, 0);
  const shown = pieces.map((piece) =>
    text
      .slice(...wholeWordsOf(text, piece))
      .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
  const opening = pieces.some(([start]) => start === 0) ? "" : "…";
  const closing = pieces.some(([, end]) => end >= text.length) ? "" : "…";
  return `${opening}${shown.join(" … ")}${closing}`;
}

function wholeWordsOf(text: string, [start, end]: Span): Span {
  const cutAtStart = start > 0 ? text.slice(start - 1, start + MAX_WORD_CHARS).search(/\s/) : 0;
  const tail = end < text.length ? text.slice(end - MAX_WORD_CHARS, end + 1) : "";
  const cutAtEnd = /\s(\S*)$/.exec(tail)?.[1]?.length ?? 0;
  return [start + Math.max(0, cutAtStart), end - cutAtEnd];
}

function joinedWithin(sorted: Span[], gapChars: number): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of sorted) {
    const last = joined.at(-1);
    if (last && start - last[1] <= gapChars) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
