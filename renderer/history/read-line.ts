import { type Anchor, gapOf, keyOf, rowElements } from "./scroll-anchor.ts";

/** A letter that the reader sees, and how far below the top of the view. */
export type ReadLine = { letter: Range; row: HTMLElement; gapPx: number };

/** Undefined where something covers the view, or a scroller inside it has the text. */
export function lineInView(scroller: HTMLElement): ReadLine | undefined {
  const { x, y, width, height } = scroller.getBoundingClientRect();
  const caret = document.caretPositionFromPoint?.(x + width / 4, y + height / 3);
  if (!(caret?.offsetNode instanceof Text) || caret.offsetNode.length === 0) return undefined;
  const text = caret.offsetNode;
  const row = text.parentElement?.closest<HTMLElement>("[data-index]");
  if (!row || !rowElements(scroller).includes(row)) return undefined;
  const letter = new Range();
  letter.setStart(text, Math.min(caret.offset, text.length - 1));
  letter.setEnd(text, letter.startOffset + 1);
  return { letter, row, gapPx: gapOf(scroller, letter) };
}

/** The anchor that puts a line back where it lay, unless its text is no longer drawn. */
export function anchorOfLine({ letter, row, gapPx }: ReadLine): Anchor | undefined {
  return letter.collapsed ? undefined : { row: keyOf(row), gapPx: gapPx - gapOf(row, letter) };
}

/** False once the line's text has been formatted, or what lies above it has loaded. */
export function isInPlace(scroller: HTMLElement, line: ReadLine | undefined): boolean {
  return line !== undefined && Math.abs(gapOf(scroller, line.letter) - line.gapPx) < 2;
}
