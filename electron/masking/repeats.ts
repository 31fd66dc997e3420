// Finds known secrets again where nothing marks them, in one pass however many there are.
import { fromBase64 } from "./decode.ts";
import type { Finding, Secret } from "./finding.ts";
import { isDistinctive, isHarmless, looksChosen } from "./secret-values.ts";

/** Each secret is looked up by a hash of this many of its characters. */
const ANCHOR_CHARS = 4;
/** Secrets that start alike take later anchors, so that no position costs more than a few comparisons. */
const MAX_PER_ANCHOR = 4;
/** This much of a secret gives it away, even without the rest. */
const TELLING_CHARS = 48;
/** A shorter secret counts only as a whole word. */
const UNMISTAKABLE_CHARS = 12;
const MIN_CUT_CHARS = 6;
const MIN_EXCERPT_CHARS = 3;
const KEY_LINE = /^\S{16,}$/gm;

type Anchored = { secret: Secret; offset: number };

/** The last four characters, a byte each. */
const roll = (hash: number, code: number): number => (hash << 8) | (code & 0x7f);
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 16;

/** What of a secret can be nothing else wherever it comes again: itself, each line of a key, and what it encodes. */
export function distinctiveParts(secret: Secret): Secret[] {
  const lines = secret.value.includes("\n") ? (secret.value.match(KEY_LINE) ?? []) : [];
  return [secret.value, ...lines, ...passwordEncodedIn(secret.value)]
    .filter(isDistinctive)
    .map((value) => ({ ...secret, value }));
}

/** A Basic header and a Kubernetes Secret hold a password in Base64, the first after its user. */
function passwordEncodedIn(value: string): string[] {
  const password = fromBase64(value).replace(/^[^:]*:(?!\/\/)/, "");
  return /^[!-~]+$/.test(password) && looksChosen(password) && !isHarmless(password) ? [password] : [];
}

export function repeatFinder(secrets: Iterable<Secret>): (text: string) => Finding[] {
  const anchors = new Map<number, Anchored[]>();
  const usedSlots = new Uint8Array(1 << 16);
  for (const secret of secrets) {
    for (let at = 0, hash = 0; at < secret.value.length; at++) {
      hash = roll(hash, secret.value.charCodeAt(at));
      const sharing = anchors.get(hash) ?? [];
      if (at < ANCHOR_CHARS - 1 || sharing.length >= MAX_PER_ANCHOR) continue;
      anchors.set(hash, [...sharing, { secret, offset: at }]);
      usedSlots[slotOf(hash)] = 1;
      break;
    }
  }

  return (text) => {
    const findings: Finding[] = [];
    // Where each secret was last seen to end, so that no stretch is compared with it twice.
    const ends = new Map<Secret, number>();
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      if (usedSlots[slotOf(hash)] === 0) continue;
      for (const { secret, offset } of anchors.get(hash) ?? []) {
        const finding = at - offset >= (ends.get(secret) ?? 0) && repeatAt(text, at - offset, secret);
        if (!finding) continue;
        findings.push(finding);
        ends.set(secret, finding.end);
      }
    }
    return findings;
  };
}

/** Finds what an excerpt has left of a secret before its "…", where that is too little to be told as a repeat. */
export function cutStartFinder(secrets: Secret[]): (excerpt: string) => Finding[] {
  const byStart = new Map<string, Secret>();
  for (const secret of secrets)
    for (let chars = MIN_EXCERPT_CHARS; chars <= UNMISTAKABLE_CHARS; chars++)
      byStart.set(secret.value.slice(0, chars), secret);

  return (excerpt) =>
    Array.from(excerpt.matchAll(/…/g)).flatMap(({ index: end }) => {
      for (let start = Math.max(0, end - UNMISTAKABLE_CHARS); start < end; start++) {
        const secret = byStart.get(excerpt.slice(start, end));
        if (secret) return { start, end, secret };
      }
      return [];
    });
}

function repeatAt(text: string, start: number, secret: Secret): Finding | null {
  const { value } = secret;
  let length = 0;
  while (length < value.length && text.charCodeAt(start + length) === value.charCodeAt(length)) length++;
  const end = start + length;
  const isInWord = /\w/.test((text[start - 1] ?? "") + (text[end] ?? ""));
  const isRepeat =
    length === value.length
      ? length >= UNMISTAKABLE_CHARS || !isInWord
      : length >= TELLING_CHARS || (length >= MIN_CUT_CHARS && text[end] === "…");
  return isRepeat ? { start, end, secret } : null;
}
