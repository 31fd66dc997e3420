import { decodings } from "./decode.ts";
import type { Finding } from "./finding.ts";
import { findNamedValues } from "./named-values.ts";
import { findNearbySecrets } from "./nearby-secrets.ts";
import { findPlacedSecrets } from "./placed-secrets.ts";
import { findKubernetesSecrets, findPrivateKeys } from "./secret-blocks.ts";
import { findInsertedSecrets, findSecretColumns } from "./secret-columns.ts";
import { findVendorTokens } from "./vendor-tokens.ts";

export type Finder = (text: string) => Iterable<Finding>;
export type Find = (text: string) => Finding[];

const MIN_TEXT_CHARS = 4;
/** A longer text comes again too seldom to repay looking it up. */
const MAX_REMEMBERED_CHARS = 300;

/** Of two that find the same secret, the earlier names it. */
const FINDERS: Finder[] = [
  findPrivateKeys,
  findVendorTokens,
  findNamedValues,
  findPlacedSecrets,
  findKubernetesSecrets,
  findSecretColumns,
  findInsertedSecrets,
  findNearbySecrets,
];

/** What the finders see through any escapes, at the positions that it has in the text itself. */
export function findSecrets(text: string, finders = FINDERS): Finding[] {
  if (text.length < MIN_TEXT_CHARS) return [];
  const findings: Finding[] = [];
  for (const layer of decodings(text)) {
    for (const find of finders) {
      for (const finding of find(layer.text)) {
        const [start, end] = layer.originalRange(finding.start, finding.end);

        findings.push({ ...finding, start, end, secret: { ...finding.secret, isCut: text[end] === "…" } });
      }
    }
  }
  return withoutNeedlessGuesses(findings, text.length);
}

/** A session says many things more than once. */
export function once(find: Find): Find {
  const found = new Map<string, Finding[]>();
  return (text) => {
    if (text.length > MAX_REMEMBERED_CHARS) return find(text);
    let findings = found.get(text);
    if (!findings) found.set(text, (findings = find(text)));
    return findings;
  };
}

function withoutNeedlessGuesses(findings: Finding[], length: number): Finding[] {
  if (!findings.some(({ isGuess }) => isGuess)) return findings;
  const covered = new Uint8Array(length);
  for (const { start, end, isGuess } of findings) if (!isGuess) covered.fill(1, start, end);
  return findings.filter(({ start, end, isGuess }) => !isGuess || !covered.subarray(start, end).includes(1));
}
