import { LAST_MS } from "../../../shared/limits.ts";
import { type Elsewhere, elsewhereTest } from "../../../shared/model/machine.ts";
import { calendarOf } from "../../../shared/text/calendar.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Calls } from "../../catalog/facts/calls.ts";
import { lineageOf } from "../../catalog/session/family.ts";
import { versionOf } from "../../catalog/session/session.ts";
import { ownWorkOf } from "../../catalog/usage/own-work.ts";
import { type SessionSpend, sessionSpendOf } from "./session-spend.ts";

/** Whose days, and which loops count on other machines instead. */
type Viewpoint = { timeZone?: string; elsewhere?: Elsewhere };

/** Each model call, once. */
export class Ledger {
  readonly #catalog: Catalog;
  /** Of the sessions in which everything counts, which are most. */
  readonly #whole = new WeakMap<Calls, { state: string; spend: SessionSpend }>();
  #latest: { state: string; spends: Promise<SessionSpend[]> } | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Of the whole library, so that a filter never makes a copy count in its original's place. */
  all({ timeZone, elsewhere }: Viewpoint): Promise<SessionSpend[]> {
    const state = JSON.stringify([this.#catalog.revision(), timeZone, elsewhere]);
    if (this.#latest?.state !== state) this.#latest = { state, spends: this.#addUp({ timeZone, elsewhere }) };
    return this.#latest.spends;
  }

  async #addUp({ timeZone, elsewhere = [] }: Viewpoint): Promise<SessionSpend[]> {
    const calendar = calendarOf(timeZone);
    // Most work is on the same day as the work before it.
    let latest = { day: "", startMs: 0, endMs: 0 };
    const dayOf = (at: number): string => {
      if (!(at >= latest.startMs && at < latest.endMs)) latest = calendar(Math.min(Math.max(at, 0), LAST_MS));
      return latest.day;
    };
    const isElsewhere = elsewhereTest(elsewhere);
    const partlyElsewhere = new Set(elsewhere.map(({ key }) => key));

    return (await ownWorkOf(this.#catalog, this.#catalog.sessions())).map((work) => {
      const { session, calls, counts } = work;
      const lineage = lineageOf(session, this.#catalog);
      if (partlyElsewhere.has(session.key))
        return sessionSpendOf(work, lineage, dayOf, (loop) => !isElsewhere(session.key, loop));
      if (!calls || counts) return sessionSpendOf(work, lineage, dayOf);
      // A fate can change while the calls stay the same, as when the writer dies or the parent's loop fails.
      const state = `${timeZone} ${lineage.map((one) => `${versionOf(one)} ${one.writer}`).join()}`;
      const known = this.#whole.get(calls);
      if (known?.state === state) return { ...known.spend, session };
      const spend = sessionSpendOf(work, lineage, dayOf);
      this.#whole.set(calls, { state, spend });
      return spend;
    });
  }
}
