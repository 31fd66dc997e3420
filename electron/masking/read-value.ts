// Finds where a value starts and ends, in quotes or without.
import { matchAt } from "./finding.ts";
import { JUDGED_CHARS } from "./secret-values.ts";

/** `text` is only the start of a long value. `quote` is empty if it has none. */
export type Value = { start: number; text: string; quote: string };

const OPENING = /"""|'''|["'`]/y;
const SCHEME =
  /(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate|ntlm|splunk|aws4-hmac-sha256|[a-z]{2,12}-(?:key|token))[ +]/iy;

const piece = (char: RegExp): RegExp => new RegExp(`(?:${char.source}){1,${JUDGED_CHARS}}`, "y");
/** Without quotes, a value ends at a space, or where the next pair, command, tag, link or escaped line starts. */
const BARE = piece(
  /(?![&;,][\w .-]{1,30}=|&&|&amp;|<\/|\]\]>|\)\]\(|\]\(https?:|\\[nrtu"'\\\s]|,\w{1,30}:)[^\s"'`]/,
);
const QUOTED: Record<string, RegExp> = {
  '"': piece(/[^"\\\n]|\\[^\nn]/),
  "'": piece(/[^'\\\n]|\\[^\nn']|\\n(?=[^\s'"\\=]{1,30}'(?!\w))|\\'(?=[^\s,;)])|''/),
  "`": piece(/[^`\n]/),
};
/** For each closing bracket, a text that waits for it. */
const LEFT_OPEN: Record<string, RegExp> = { ")": /\([^)]*$/, "]": /\[[^\]]*$/, "}": /\{[^}]*$/ };

/** The value here, past its quote and any scheme such as `Bearer`. */
export function readValue(text: string, at: number): Value | null {
  const opening = matchAt(OPENING, text, at)?.[0] ?? "";
  const quote = opening.slice(0, 1);
  const start = at + opening.length + (matchAt(SCHEME, text, at + opening.length)?.[0].length ?? 0);
  const quoted = quote && matchAt(QUOTED[quote] ?? BARE, text, start)?.[0];
  if (quoted && (quoted.length >= JUDGED_CHARS || text[start + quoted.length] === quote))
    return { start, text: quoted, quote };
  const bare = matchAt(BARE, text, start)?.[0] ?? "";
  const trimmed = bare.length < JUDGED_CHARS ? withoutTrailingSigns(bare) : bare;
  return trimmed ? { start, text: trimmed, quote: "" } : null;
}

export function wholeValue(text: string, { start, text: head, quote }: Value): string {
  if (head.length < JUDGED_CHARS) return head;
  const more = QUOTED[quote] ?? BARE;
  let end = start;
  while (matchAt(more, text, end)) end = more.lastIndex;
  return quote ? text.slice(start, end) : withoutTrailingSigns(text.slice(start, end));
}

/** Takes off the punctuation of the sentence or program around a value. */
function withoutTrailingSigns(value: string): string {
  const tail = /(?:\*\*|[,;.:)\]}>\\…]){1,4}$/.exec(value.slice(-8))?.[0] ?? "";
  const head = value.slice(0, value.length - tail.length);
  const closesValue = LEFT_OPEN[tail.charAt(0)]?.test(head.slice(-JUDGED_CHARS));
  return closesValue ? head + tail.charAt(0) : head;
}
