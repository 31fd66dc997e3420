import { CALL, CALL_FIELDS, type Calls, fieldOf } from "../facts/calls.ts";
import { plainKey } from "../session/keys.ts";
import type { Session } from "../session/session.ts";

/** A small integer is a quick key, and a clash only joins two groups. */
const HASH_RANGE = 2 ** 30;

/**
 * Joins the sessions that have a say in each other's work: relatives, and those with a call in common. Groups never
 * part again, since one that is too large costs only time.
 */
export class WorkGroups {
  readonly #groups = new Map<string, Set<string>>();
  readonly #firstHolders = new Map<number, string>();

  add(session: Session, calls: Calls = new Float64Array()): void {
    const { key, header, digest } = session;
    for (const id of [header.id, header.copyOfId, header.forkedFromId, header.parent?.id])
      if (id !== undefined) this.#join(key, plainKey(session, id));
    for (const { callHash = 0 } of digest.loops) this.#hold(key, callHash);
    for (let at = 0; at < calls.length / CALL_FIELDS; at++) this.#hold(key, fieldOf(calls, at, CALL.id));
  }

  /** These keys and all that are joined to them. Some may name no session. */
  around(keys: string[]): string[] {
    return [...new Set(keys.map((key) => this.#groupOf(key)))].flatMap((group) => [...group]);
  }

  #hold(key: string, hash: number): void {
    if (hash === 0) return;
    const short = (hash % HASH_RANGE) | 0;
    const holder = this.#firstHolders.get(short);
    if (holder === undefined) this.#firstHolders.set(short, key);
    else this.#join(key, holder);
  }

  #join(key: string, other: string): void {
    if (key === other) return;
    const [one, two] = [this.#groupOf(key), this.#groupOf(other)];
    if (one === two) return;
    const [smaller, larger] = one.size < two.size ? [one, two] : [two, one];
    for (const member of smaller) this.#groups.set(member, larger.add(member));
  }

  #groupOf(key: string): Set<string> {
    const group = this.#groups.get(key) ?? new Set([key]);
    this.#groups.set(key, group);
    return group;
  }
}
