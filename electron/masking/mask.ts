// Masks one text or document. `KnownSecrets` masks many sessions, for MCP and `push`.
import type { MaskedSecrets } from "../../shared/model/masking.ts";
import { MASK } from "../../shared/text/mask.ts";
import { SOURCES } from "../sources/registry.ts";
import { findInCommandWords } from "./command-words.ts";
import { EXCERPT_FIELD, Excerpts } from "./excerpts.ts";
import { holdingSecrets } from "./find-in-threads.ts";
import { type Find, type Finder, findSecrets, once } from "./find-secrets.ts";
import type { Finding, Secret } from "./finding.ts";
import { listMasked } from "./list-masked.ts";
import { findNamedValues } from "./named-values.ts";
import { Pieces } from "./pieces.ts";
import { PlainWords } from "./plain-words.ts";
import { cutStartFinder, distinctiveParts, repeatFinder } from "./repeats.ts";
import { hasNameStem } from "./secret-names.ts";
import { isDistinctive } from "./secret-values.ts";

/** A string in a document, and the secrets that it gives away by itself. */
type Field = { owner: Record<string, unknown>; name: string; text: string; findings: Finding[] };

/** These sum up a call by the values of its input, without their names. */
const SUMMARY_FIELDS = new Set(["headline", "message"]);

/** A text with each secret replaced by `[masked]`, and every other character as it was. */
export function maskText(text: string): string {
  const holder = { text };
  maskFields(holder);
  return holder.text;
}

/** Masks, in place, every string in a JSON value. A secret found in one is masked in all. */
export function maskFields(value: object): MaskedSecrets[] {
  const [fields, find] = [fieldsOf(value), once(findSecrets)];
  for (const field of fields) field.findings = find(field.text).concat(field.findings);
  return maskFound(fields, fields);
}

/** The same for many values on several threads, and also for a secret that is found in the `contexts`, which are only read. */
export async function maskInContext(
  values: Iterable<object>,
  ...contexts: Iterable<object>[]
): Promise<MaskedSecrets[]> {
  const fields: Field[] = [];
  function* all(): Generator<Field> {
    for (const value of values)
      for (const field of fieldsOf(value)) {
        fields.push(field);
        yield field;
      }
    for (const context of contexts) for (const part of context) yield* fieldsOf(part);
  }
  return maskFound(fields, await holdingSecrets(all()));
}

function maskFound(fields: Field[], known: Field[]): MaskedSecrets[] {
  const secrets = distinctSecrets(known.flatMap((field) => field.findings));
  if (secrets.length === 0) return [];
  const distinctive = secrets.flatMap(distinctiveParts);
  const pieces = new Pieces();
  for (const secret of distinctive) pieces.add(secret);
  const plainWords = new PlainWords();
  for (const { text, findings } of known) for (const finding of findings) plainWords.add(text, finding);
  for (const field of fields) field.findings = field.findings.concat(plainWords.find(field.text, field.name));
  const repeatsAnywhere = repeatsOf(distinctive, (text) => pieces.find(text));
  const repeatsInSummary = repeatsOf(distinctSecrets([known, fields].flat().flatMap(leftInHeadline)));
  const cutStarts = cutStartFinder(secrets);
  const laidOut = laidOutSecretsOf(known);

  const masked = fields.flatMap(({ owner, name, text, findings }) => {
    const inSummary = SUMMARY_FIELDS.has(name) ? repeatsInSummary(text) : [];
    // Excerpts were cut before anything was masked, and a summary may quote one.
    const atCuts = text.endsWith("…") || SUMMARY_FIELDS.has(name) ? cutStarts(text) : [];
    const inExcerpt = EXCERPT_FIELD.test(name) ? laidOut(text) : [];
    const all = merged([...findings, ...repeatsAnywhere(text), ...inSummary, ...atCuts, ...inExcerpt]);
    if (all.length > 0) owner[name] = replaced(text, all);
    return all;
  });
  return masked.length > 0 ? listMasked(distinctSecrets(masked)) : [];
}

/** At first each has only what its name or its structure gives away. */
function fieldsOf(value: object, fields: Field[] = []): Field[] {
  const owner = value as Record<string, unknown>;
  for (const name of Object.keys(owner)) {
    const text = owner[name];
    if (typeof text === "object" && text !== null) fieldsOf(text, fields);
    else if (typeof text === "string" && name !== "base64") {
      const findings = name === "text" && owner.tool ? findInCommandWords(text) : findByFieldName(name, text);
      fields.push({ owner, name, text, findings });
    }
  }
  return fields;
}

/** Judges a field such as `{ password: "…" }` as it would be judged in JSON text. */
export function findByFieldName(name: string, text: string): Finding[] {
  if (!hasNameStem(name) || isSessionKey(name, text)) return [];
  const lead = `"${name}": "`;
  return findSecrets(`${lead}${JSON.stringify(text).slice(1)}`, [findNamedValues]).flatMap(
    ({ start, secret }) => {
      const at = start === lead.length || text.endsWith(secret.value) ? text.lastIndexOf(secret.value) : -1;
      return at < 0 ? [] : [{ start: at, end: at + secret.value.length, secret }];
    },
  );
}

function isSessionKey(name: string, text: string): boolean {
  return (name === "key" || name === "childKey") && SOURCES.some((one) => text.startsWith(`${one.name}:`));
}

/** The secrets of a call's input that stand in its headline with nothing to mark them. */
function leftInHeadline({ owner: { headline }, name, findings }: Field): Finding[] {
  if (name !== "text" || typeof headline !== "string" || findings.length === 0) return [];
  const marked = new Set(findSecrets(headline).map(({ secret }) => secret.value));
  return findings.filter(({ secret }) => headline.includes(secret.value) && !marked.has(secret.value));
}

/** Finds the secrets that only their layout gave away, in an excerpt that has put them on one line. */
function laidOutSecretsOf(known: Field[]): Find {
  const excerpts = new Excerpts();
  for (const { text, findings } of known)
    for (const finding of findings) if (!isDistinctive(finding.secret.value)) excerpts.add(text, finding);
  return (text) =>
    excerpts
      .find(text)
      .filter(({ start, end, secret }) => end - start === secret.value.length)
      .toArray();
}

function repeatsOf(secrets: Secret[], ...others: Finder[]): Find {
  if (secrets.length === 0) return () => [];
  const finders = [repeatFinder(secrets), ...others];
  return once((text) => findSecrets(text, finders));
}

/** One secret for each value, under the first name that it had. */
function distinctSecrets(findings: Finding[]): Secret[] {
  const secrets = new Map<string, Secret>();
  for (const { secret } of findings) if (!secrets.has(secret.value)) secrets.set(secret.value, secret);
  return [...secrets.values()];
}

/** In order, with those that overlap made one. */
export function merged(findings: Finding[]): Finding[] {
  const result: Finding[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else result.push({ ...finding });
  }
  return result;
}

export function replaced(text: string, findings: Finding[]): string {
  const starts = [0, ...findings.map(({ end }) => end)];
  return starts.map((start, index) => text.slice(start, findings[index]?.start)).join(MASK);
}
