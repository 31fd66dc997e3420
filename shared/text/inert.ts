// Control characters other than tab and newline, and the marks that reorder text.
const ACTIVE_CHARACTERS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Replaces whatever could drive a terminal or disguise text with a visible stand-in. */
export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(ACTIVE_CHARACTERS, "\ufffd");
}
