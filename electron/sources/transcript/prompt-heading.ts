export const ONLY_AN_IMAGE = "[Image]";

/** What heads a prompt's loop: its words, or a mark for an image that was sent without any. */
export function promptHeading(words: string, hasImage: boolean): string {
  return hasImage && words.trim() === "" ? ONLY_AN_IMAGE : words;
}
