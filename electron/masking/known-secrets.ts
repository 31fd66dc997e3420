import { LRUCache } from "lru-cache";
import { MAX_NESTING } from "../../shared/limits.ts";
import type { Body } from "../../shared/model/item.ts";
import { MASK } from "../../shared/text/mask.ts";
import { searchableText } from "../catalog/search/passages.ts";
import { commandLinesIn } from "./command-words.ts";
import { EXCERPT_FIELD, Excerpts } from "./excerpts.ts";
import { findSecrets } from "./find-secrets.ts";
import { type Finding, findingAt, type Secret } from "./finding.ts";
import { findByFieldName, merged, replaced } from "./mask.ts";
import { Pieces } from "./pieces.ts";
import { PlainWords } from "./plain-words.ts";
import { distinctiveParts, repeatFinder } from "./repeats.ts";

/** What addresses something, what is one of our own words, and the bodies, which are masked as they are read. */
const LEFT_ALONE = /^(?:key|id|\w+Keys?|\w+Id|kind|state|status|source|content|result|file|headings)$/;

const MAX_REMEMBERED_CHARS = 2_000_000;
const MAX_FACT_CHARS = 4000;

/** The secrets of many sessions. One that any of them gives away is masked in all, also where it was cut. */
export class KnownSecrets {
  readonly #distinctive = new Map<string, Secret>();
  readonly #excerpts = new Excerpts();
  readonly #pieces = new Pieces();
  readonly #plainWords = new PlainWords();
  #findRepeats: ((text: string) => Finding[]) | undefined;
  /** Every question masks the same titles, paths and names again. Emptied whenever more is learnt. */
  readonly #maskedFacts = new LRUCache<string, string>({
    maxSize: MAX_REMEMBERED_CHARS,
    maxEntrySize: MAX_FACT_CHARS,
    sizeCalculation: (_, key) => key.length,
  });

  /** Says whether the body holds any. */
  learn(body: Body): boolean {
    const texts =
      body.input === undefined
        ? [body.text]
        : [searchableText(body), jsonText(body.input), ...commandLinesIn(body.input)];
    const found = texts.flatMap((text) => findSecrets(text).map((finding) => ({ text, finding })));
    if (found.length > 0) this.#maskedFacts.clear();
    for (const { text, finding } of found) {
      this.#excerpts.add(text, finding);
      this.#plainWords.add(text, finding);
      for (const part of distinctiveParts(finding.secret)) {
        if (this.#distinctive.has(part.value)) continue;
        // A slice would keep its whole text in memory.
        const kept = structuredClone(part);
        this.#distinctive.set(kept.value, kept);
        this.#pieces.add(kept);
        this.#findRepeats = undefined;
      }
    }
    return found.length > 0;
  }

  /** `name` is that of the field which holds the text. */
  maskText(text: string, name = "text", alsoFound: Finding[] = []): string {
    return this.#mask(text, [...alsoFound, ...this.#plainWords.find(text, name)]);
  }

  #mask(text: string, alsoFound: Finding[] = []): string {
    const findRepeats = (this.#findRepeats ??= repeatFinder(this.#distinctive.values()));
    const known = findSecrets(text, [findRepeats, (layer) => this.#pieces.find(layer)]);
    const findings = merged([...alsoFound, ...findSecrets(text), ...known]);
    return findings.length > 0 ? replaced(text, findings) : text;
  }

  /** A copy of any JSON from a log. Some values are told for secrets only by the fields around them. */
  maskJson<T>(value: T): T {
    const named = new Set(findSecrets(jsonText(value)).map(({ secret }) => secret.value));
    const inCommands = commandLinesIn(value).flatMap((line) => findSecrets(line).map(({ secret }) => secret));
    const endingWord = (word: string): Finding[] =>
      inCommands
        .filter((secret) => word.endsWith(secret.value))
        .map((secret) => findingAt(word.length - secret.value.length, secret));
    const mask = (text: string, name: string): string =>
      named.has(text)
        ? MASK
        : this.maskText(text, name, [...findByFieldName(name, text), ...endingWord(text)]);
    return mapLeaves(value, {
      leaf: (leaf, name) =>
        typeof leaf === "string" ? mask(leaf, name) : named.has(`${leaf}`) ? MASK : leaf,
      name: (name) => this.#mask(name),
    });
  }

  /** Images are left out, since nothing can tell what they show. */
  maskBody({ text, input, view }: Body): Body {
    return {
      text: this.maskText(text),
      ...(input !== undefined && { input: this.maskJson(input) }),
      ...(view && { view: this.maskJson(view) }),
    };
  }

  /** A copy of what the catalog knows of a session without reading its bodies. */
  maskFacts<T>(facts: T): T {
    return mapLeaves(facts, {
      skips: (name) => LEFT_ALONE.test(name),
      leaf: (leaf, name) =>
        typeof leaf === "string" ? this.#maskFact(leaf, EXCERPT_FIELD.test(name)) : leaf,
    });
  }

  #maskFact(fact: string, isExcerpt: boolean): string {
    const key = `${Number(isExcerpt)}${fact}`;
    const masked =
      this.#maskedFacts.get(key) ??
      (isExcerpt
        ? this.#excerpts.mask(fact, (text, found) => this.maskText(text, "text", found))
        : this.maskText(fact));
    this.#maskedFacts.set(key, masked);
    return masked;
  }
}

type Mapper = {
  leaf?: (leaf: string | number, name: string) => unknown;
  name?: (name: string) => string;
  skips?: (name: string) => boolean;
};

/** Nesting beyond the limit is left out, since it would overflow the stack. */
function mapLeaves<T>(root: T, mapper: Mapper): T {
  function map(value: unknown, name: string, depth: number): unknown {
    if (mapper.skips?.(name)) return value;
    if (typeof value === "string" || typeof value === "number") return mapper.leaf?.(value, name) ?? value;
    if (typeof value !== "object" || value === null) return value;
    if (depth > MAX_NESTING) return MASK;
    if (Array.isArray(value)) return value.map((member) => map(member, name, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([own, member]) => [mapper.name?.(own) ?? own, map(member, own, depth + 1)]),
    );
  }
  return map(root, "", 0) as T;
}

function jsonText(value: unknown): string {
  return JSON.stringify(mapLeaves(value, {}));
}
