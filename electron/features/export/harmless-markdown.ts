/** At the margin, a fence is outside every list and quote. */
const FENCED_CODE = /(?<=^|\n)```[\w+#-]*\n(?:(?![ \t]*```)[^\n]*\n)*```(?=\n|$)/g;
/** A table is split at its bars before its code is read. */
const INLINE_CODE = /(?<!`)`[^`|\n]+`(?!`)/g;
/** HTML, links and images start with these, as does whatever could move the ends of code. */
const MAY_ACT = /[<[@`\\]|&[#\w]|~~~|www\.|:\/\//i;

/**
 * Whether Markdown surely holds nothing that `parseMarkdown` disarms, and leaves no block open. Most replies
 * are such, and parsing one takes a hundred times as long as this.
 */
export function isHarmlessMarkdown(text: string): boolean {
  return !MAY_ACT.test(text.replace(FENCED_CODE, "").replace(INLINE_CODE, ""));
}
