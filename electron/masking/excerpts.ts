// A source puts a prompt, an error or a commit's subject on one line and cuts it, long before anything is masked.
// That can part a secret from the words that mark it, or leave a start that no finder would know.
import type { Finding, Secret } from "./finding.ts";
import { isDistinctive } from "./secret-values.ts";

/** The names of the facts that are such excerpts. */
export const EXCERPT_FIELD =
  /^(?:title|firstPrompt|prompt|message|detail|subject|label|bookmark|recordedStatus)$/;

const ANCHOR_CHARS = 3;
const LEAD_CHARS = 8;
/** More than any excerpt holds. */
const KEPT_CHARS = 400;
const CUT_MARK = /(?:…|\.{3})$/;
const LAST_WORD = /(?<![!-~])[!-~]+$/;
/** People type three dots too, so before them only a word goes that is too short to be looked up. */
const SHORT_LAST_WORD = new RegExp(`(?<![!-~])[!-~]{1,${ANCHOR_CHARS - 1}}$`);
/** Without a mark, a text that ends like this has more likely ended by itself. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,9}$/;

/** A secret on one line. One that could be an ordinary word counts only after its `lead`. */
type Spelling = { secret: Secret; lead: string };

const onOneLine = (text: string): string => text.replace(/\s+/g, " ");

/** Masks excerpts by the secrets of the whole texts that they were taken from. */
export class Excerpts {
  readonly #byAnchor = new Map<string, Map<string, Spelling>>();

  add(text: string, { start, end, secret }: Finding): void {
    const before = onOneLine(text.slice(Math.max(0, start - KEPT_CHARS), start)).trimStart();
    const lead = isDistinctive(secret.value) ? "" : before.slice(-LEAD_CHARS);
    for (const written of [secret.value, text.slice(start, end)]) {
      const value = onOneLine(written).trim().slice(0, KEPT_CHARS);
      const anchor = value.slice(0, ANCHOR_CHARS);
      const spellings = this.#byAnchor.get(anchor) ?? new Map<string, Spelling>();
      // A slice would keep its whole text in memory.
      const spelling = structuredClone({ secret: { ...secret, value }, lead });
      this.#byAnchor.set(anchor, spellings.set(spelling.lead + spelling.secret.value, spelling));
    }
  }

  /** The word at a cut always goes, so that its going says nothing about it. */
  mask(excerpt: string, maskText: (text: string, found: Finding[]) => string): string {
    const text = excerpt.replace(CUT_MARK, "");
    const mark = excerpt.slice(text.length);
    const lastWordAt = mark ? text.search(mark === "…" ? LAST_WORD : SHORT_LAST_WORD) : -1;
    let keptChars = lastWordAt === -1 ? text.length : lastWordAt;
    const found: Finding[] = [];
    for (const finding of this.find(text)) {
      const { start, end, secret } = finding;
      if (start >= keptChars) break;
      if (end - start === secret.value.length) found.push(finding);
      else if (mark || !PLAIN_WORD.test(text.slice(start))) keptChars = start;
    }
    return maskText(text.slice(0, keptChars), found) + (keptChars < text.length ? "…" : mark);
  }

  /** In order, each secret that the text holds, or whose start it ends with. */
  *find(text: string): Generator<Finding> {
    for (let start = 0; start < text.length; start++)
      for (const { secret, lead } of this.#byAnchor.get(text.slice(start, start + ANCHOR_CHARS))?.values() ??
        []) {
        const piece = text.slice(start, start + secret.value.length);
        if (text.endsWith(lead, start) && secret.value.startsWith(piece))
          yield { start, end: start + piece.length, secret };
      }
  }
}
