import { LAST_MS } from "../../../shared/limits.ts";
import { type Elsewhere, elsewhereTest } from "../../../shared/model/machine.ts";
import { calendarOf } from "../../../shared/text/calendar.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { lineageOf } from "../../catalog/session/family.ts";
import { LibraryWork } from "../../catalog/usage/library-work.ts";
import type { OwnWork } from "../../catalog/usage/own-work.ts";
import { type SessionSpend, sessionSpendOf } from "./session-spend.ts";

/** Whose days, and which loops count on other machines instead. */
type Viewpoint = { timeZone?: string; elsewhere?: Elsewhere };

/** Each model call, once. */
export class Ledger {
  readonly #catalog: Catalog;
  readonly #work: LibraryWork;
  readonly #known = new WeakMap<OwnWork, { timeZone?: string; spend: SessionSpend }>();
  #latest: { work: OwnWork[]; viewpoint: string; spends: SessionSpend[] } | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    this.#work = new LibraryWork(catalog);
  }

  /** Of the whole library, so that a filter never makes a copy count in its original's place. */
  async all({ timeZone, elsewhere }: Viewpoint): Promise<SessionSpend[]> {
    const work = await this.#work.all();
    const viewpoint = JSON.stringify([timeZone, elsewhere]);
    if (this.#latest?.work !== work || this.#latest.viewpoint !== viewpoint)
      this.#latest = { work, viewpoint, spends: this.#addUp(work, { timeZone, elsewhere }) };
    return this.#latest.spends;
  }

  #addUp(all: OwnWork[], { timeZone, elsewhere = [] }: Viewpoint): SessionSpend[] {
    const calendar = calendarOf(timeZone);
    // Most work is on the same day as the work before it.
    let latest = { day: "", startMs: 0, endMs: 0 };
    const dayOf = (at: number): string => {
      if (!(at >= latest.startMs && at < latest.endMs)) latest = calendar(Math.min(Math.max(at, 0), LAST_MS));
      return latest.day;
    };
    const isElsewhere = elsewhereTest(elsewhere);
    const partlyElsewhere = new Set(elsewhere.map(({ key }) => key));
    const spendOf = (work: OwnWork, isHere?: (loop: number) => boolean): SessionSpend =>
      sessionSpendOf(work, lineageOf(work.session, this.#catalog), dayOf, isHere);

    return all.map((work) => {
      if (partlyElsewhere.size > 0 && partlyElsewhere.has(work.session.key))
        return spendOf(work, (loop) => !isElsewhere(work.session.key, loop));
      const known = this.#known.get(work);
      if (known && known.timeZone === timeZone) return known.spend;
      const spend = spendOf(work);
      this.#known.set(work, { timeZone, spend });
      return spend;
    });
  }
}
