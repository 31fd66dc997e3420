import { basename } from "node:path";

export const EXTENSION = ".jsonl";
const MAX_NAME_BYTES = 255;
const MAX_SEQUENCE = 0xffff_ffff;

export type Identity = { agent: string; created_by: string };

/** crabtalk's own rule, which lower-cases ASCII only. */
export function slugOf(text: string): string {
  const words = text.match(/[\p{Alphabetic}\p{N}]+/gu) ?? [];
  return words.join("-").replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

export function prefixOf({ agent, created_by }: Identity): string {
  return `${agent}_${slugOf(created_by)}_`;
}

/** The number in a file name of this identity. */
export function sequenceOf(name: string, identity: Identity): number | undefined {
  const prefix = prefixOf(identity);
  if (!name.startsWith(prefix) || !name.endsWith(EXTENSION)) return undefined;
  const sequence = Number(/^\d+/.exec(name.slice(prefix.length))?.[0]);
  return sequence <= MAX_SEQUENCE ? sequence : undefined;
}

/** A file's name without its extension and title slugs: the part that a rename leaves alone. */
export function idOf(path: string, meta: (Identity & { title: string }) | undefined): string {
  const stem = basename(path, EXTENSION);
  if (!meta) return /^.+?_[^_]*_\d+(?=_|$)/.exec(stem)?.[0] ?? stem;
  const prefix = prefixOf(meta);
  const digits = stem.startsWith(prefix) ? /^\d+(?=_|$)/.exec(stem.slice(prefix.length)) : null;
  if (digits) return prefix + digits[0];
  const slug = slugOf(meta.title);
  return slug && stem.endsWith(`_${slug}`) ? stem.slice(0, -slug.length - 1) : stem;
}

/** As in crabtalk, a slug that is empty or too long for a file name is left out. */
export function titledName(id: string, title: string): string {
  const slug = slugOf(title);
  const name = `${id}_${slug}${EXTENSION}`;
  return slug && Buffer.byteLength(name) <= MAX_NAME_BYTES ? name : id + EXTENSION;
}

/** Whether crabtalk itself could have given a session this name. Each title adds its slug to the last. */
export function isOwnName(path: string, id: string, title: string): boolean {
  const stem = basename(path, EXTENSION);
  return (
    stem === id ||
    (stem.startsWith(`${id}_`) && !hasForeignSuffix(path, id) && stem.endsWith(`_${slugOf(title)}`))
  );
}

/** Something other than slugs follows the id, such as a sync client's "(conflicted copy)". */
export function hasForeignSuffix(path: string, id: string): boolean {
  const slugs = basename(path, EXTENSION).slice(id.length).split("_").slice(1);
  return slugs.some((slug) => slug !== slugOf(slug));
}

/** The session that a file repeats, where something was put straight after its number, as in `_1 (copy)`. */
export function copiedIdOf(path: string, identity: Identity): string | undefined {
  const stem = basename(path, EXTENSION);
  const prefix = prefixOf(identity);
  const digits = stem.startsWith(prefix) ? /^\d+(?=[^\d_])/.exec(stem.slice(prefix.length)) : null;
  return digits ? prefix + digits[0] : undefined;
}
