import { finderOf, testerOf } from "../../shared/search/matcher.ts";
import { closestTogether, type Span } from "../../shared/search/snippet.ts";
import { type LongText, longTextOf } from "./content/ScrolledChunks.tsx";
import { indexAtOrBefore } from "./layout/row-key.ts";
import { keyOf, rowElements } from "./scroll-anchor.ts";

const MAX_MARKS_PER_ROW = 1000;
/** Elements whose text stands apart from their neighbours'. */
const BLOCKS = ".step-line > *, div, p, li, th, td";
const UNREAD = ".visually-hidden, .output-more";
/** What repeats or labels an item's text. A match there counts only if the text itself has none. */
const LABELS =
  ".step-line, .message-speaker, .numbered-gutter, .output-caption:not(.output-path), .raw-lines, [data-label]";

/** A piece of a long text that is not drawn. */
type Undrawn = { draw: () => void };
type Piece = { start: number; source: Text | Undrawn; isLabel: boolean };
/** `starts` repeats the pieces' own, to be searched. */
type RowText = { text: string; pieces: Piece[]; starts: number[] };

export type CurrentMatch = { current: Range | Undrawn; count: number };

/** The matches that are drawn in a row. */
export function drawnMatches(row: HTMLElement, terms: string[]): Range[] {
  const shown = textOf(row, false);
  return Array.from(finderOf(terms)(shown.text).take(MAX_MARKS_PER_ROW), (span) => rangeOf(shown, span));
}

/** Finds one of all the matches in a row, drawn or not: the one with this number, or else the one that fits best. */
export function currentMatchFinder(
  terms: string[],
  number: number | undefined,
): (row: HTMLElement) => CurrentMatch | undefined {
  const choose = (shown: RowText): { text: string; span?: Span; count: number } => {
    const all = [...finderOf(terms)(shown.text)];
    const inText = all.filter(([start]) => !pieceAt(shown, start)?.isLabel);
    const spans = inText.length > 0 ? inText : all.slice(0, 1);
    const span = number === undefined ? bestOf(shown.text, spans, terms) : (spans[number] ?? spans.at(-1));
    return { text: shown.text, span, count: spans.length };
  };
  let chosen: ReturnType<typeof choose> | undefined;
  return (row) => {
    const shown = textOf(row, true);
    // Scrolling draws other pieces of the same text, which need not be searched again.
    if (chosen?.text !== shown.text) chosen = choose(shown);
    const { span, count } = chosen;
    const source = span && pieceAt(shown, span[0])?.source;
    return source && { current: source instanceof Text ? rangeOf(shown, span) : source, count };
  };
}

/** The rarest of the terms, where they all lie closest together. */
function bestOf(text: string, spans: Span[], terms: string[]): Span | undefined {
  const testers = terms.map((term) => testerOf([term]));
  const termOf = (span: Span): number => testers.findIndex((holds) => holds(text.slice(...span)));
  const rarestFirst = [...Map.groupBy(spans, termOf).values()].sort((a, b) => a.length - b.length);
  return closestTogether(rarestFirst.map((matches) => matches.values()))[0];
}

function textOf(row: HTMLElement, withUndrawn: boolean): RowText {
  const pieces: Piece[] = [];
  let text = "";
  let lastBlock: Element | null = null;
  const add = (source: Piece["source"], content: string, parent: Element): void => {
    // One line of an output may be drawn in several pieces.
    const block = parent.closest(".numbered-gutter, .output:not(.json)") ?? parent.closest(BLOCKS);
    if (lastBlock && block !== lastBlock) text += "\n";
    lastBlock = block;
    pieces.push({ start: text.length, source, isLabel: withUndrawn && parent.closest(LABELS) !== null });
    text += content;
  };
  const addLong = (box: HTMLElement, long: LongText): void => {
    const drawn = new Map(rowElements(box).map((element) => [keyOf(element), element]));
    for (const [index, chunk] of long.chunks().entries()) {
      const element = drawn.get(index);
      if (element) walk(element);
      else add({ draw: () => long.draw(index) }, chunk, box);
    }
  };
  const walk = (element: Element): void => {
    const long = withUndrawn ? longTextOf.get(element) : undefined;
    if (long) return addLong(element as HTMLElement, long);
    for (const child of element.childNodes) {
      if (child instanceof Text) add(child, child.data, element);
      else if (child instanceof Element && !child.matches(UNREAD)) walk(child);
    }
  };
  walk(row);
  return { text, pieces, starts: pieces.map(({ start }) => start) };
}

function pieceAt({ pieces, starts }: RowText, offset: number): Piece | undefined {
  return pieces[indexAtOrBefore(starts, offset)];
}

/** Ends early where the rest of a match is not drawn. */
function rangeOf(shown: RowText, [start, end]: Span): Range {
  const range = new Range();
  const first = pieceAt(shown, start);
  for (const piece of [first, pieceAt(shown, end - 1)]) {
    if (!(piece?.source instanceof Text)) break;
    if (piece === first) range.setStart(piece.source, Math.min(start - piece.start, piece.source.length));
    range.setEnd(piece.source, Math.min(end - piece.start, piece.source.length));
  }
  return range;
}
