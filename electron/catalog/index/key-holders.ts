import { dirname } from "node:path";
import type { Scope } from "../discovery/scope.ts";
import { homeOf } from "../origin.ts";
import type { SessionTable } from "../session/session-table.ts";
import type { IndexStore } from "./index-store.ts";

/** Writes down which file had each key first, so that a copy which turns up later does not take it. */
export class KeyHolders {
  readonly #index: IndexStore;
  readonly #table: SessionTable;
  readonly #scope: Scope;
  readonly #keys = { parsed: new Set<string>(), stored: new Set<string>(), gone: new Set<string>() };

  constructor(index: IndexStore, table: SessionTable, scope: Scope) {
    this.#index = index;
    this.#table = table;
    this.#scope = scope;
  }

  /** A session with each of these keys was parsed, was taken from the index, or has gone. */
  note(how: "parsed" | "stored" | "gone", keys: string[]): void {
    for (const key of keys) this.#keys[how].add(key);
  }

  /** To be called once every contender has been read. */
  save(): void {
    const { parsed, stored, gone } = this.#keys;
    // A file that is read by itself has met no contender, and may be a backup.
    const singleFiles = new Set([...this.#scope.folders, ...this.#scope.included]);
    const unheld = stored.difference(new Set(stored.size > 0 ? this.#index.heldKeys() : []));
    const holders = [...parsed.union(unheld)]
      .flatMap((key) => this.#table.get(key) ?? [])
      .filter(({ path, unit }) => unit.sessionId !== undefined || !singleFiles.has(path));
    this.#index.saveKeyHolders(holders.map((session) => [session.key, homeOf(session)]));
    this.release([...gone]);
    for (const keys of [parsed, stored, gone]) keys.clear();
  }

  /** Only a run that sees a holder's folder can tell that it is gone, and not renamed. */
  release(keys = this.#index.heldKeys()): void {
    const isLost = (key: string): boolean =>
      !this.#table.get(key) && this.#scope.contains(dirname(this.#index.keyHolder(key) ?? ""));
    this.#index.releaseKeys(keys.filter(isLost));
  }
}
