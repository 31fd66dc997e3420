// A password such as "sunshine" cannot be masked wherever it comes again, since prose has that word too.
import { findSecrets } from "./find-secrets.ts";
import { type Finding, matchAt, type Secret } from "./finding.ts";
import { repeatFinder } from "./repeats.ts";
import { isDistinctive } from "./secret-values.ts";

/** Everybody knows these, and they name a user or a program far more often. */
const DEFAULT_PASSWORD = /^(?:admin|root|guest|postgres|mysql|mariadb|mongo|redis|rabbitmq|minio|docker)$/i;
/** These fields say what something is, in our words or an agent's. */
const TAG_FIELD = /^(?:kind|type|role|state|status|source)$/;

/** What stands before and after a word that is given as a value. */
const SURROUNDINGS: [before: RegExp, after: RegExp][] = [
  // A line, also of a JSON string, but for its number, a diff's sign or a tool's heading.
  [/(?<=(?:^|": ?")(?: {0,8}\d{1,7}(?:[→\t]|: | \| )|[+-]|Output: |String: )?)/my, / {0,8}(?:\r?$|"[,}])/my],
  // Programs quote short words for every purpose, so those need a hint before them.
  [/(?<=["'`])(?=[^"'`]{8})|(?<=(?:pass|pw|secret|token|login|auth)[^\n]{0,60}["'`])/iy, /["'`](?!:)/y],
  [/(?<=passw(?:or)?d\b[^\n.]{0,60}(?: is| was| now| to| from|:|→) \*{0,2})/iy, /(?![/-]|\.\w)/y],
];

/** Follows a quoted value in a naming text, and leads a line in which that value is the secret. */
export const PRINTED_IN = " # printed in: ";
const PRINTED_LINE = new RegExp(`"${PRINTED_IN}(.+)`, "y");
const LINE_AROUND = /(?<=(.{0,400})).{0,400}/y;

/** Finds the known secrets that could be ordinary words, where they are given as values. */
export class PlainWords {
  readonly #secrets = new Map<string, Secret>();
  readonly #printedLines = new Set<string>();
  #findWords: ((text: string) => Finding[]) | undefined;

  add(text: string, { secret, end }: Finding): void {
    if (isDistinctive(secret.value) || DEFAULT_PASSWORD.test(secret.value)) return;
    // A slice would keep its whole text in memory.
    const [kept, line] = structuredClone([secret, matchAt(PRINTED_LINE, text, end)?.[1]] as const);
    if (line) this.#printedLines.add(line);
    if (this.#secrets.has(kept.value)) return;
    this.#secrets.set(kept.value, kept);
    this.#findWords = undefined;
  }

  find(text: string, fieldName: string): Finding[] {
    if (this.#secrets.size === 0 || TAG_FIELD.test(fieldName)) return [];
    const findWords = (this.#findWords ??= repeatFinder(this.#secrets.values()));
    const isSecretIn = (layer: string, word: Finding): boolean =>
      isGivenAsValue(layer, word) ||
      (this.#printedLines.size > 0 && this.#printedLines.has(lineAround(layer, word)));
    return findSecrets(text, [(layer) => findWords(layer).filter((word) => isSecretIn(layer, word))]);
  }
}

function lineAround(text: string, { start }: Finding): string {
  const [after = "", before = ""] = matchAt(LINE_AROUND, text, start) ?? [];
  return (before + after).trim();
}

function isGivenAsValue(text: string, { start, end }: Finding): boolean {
  return SURROUNDINGS.some(([before, after]) => matchAt(before, text, start) && matchAt(after, text, end));
}
