import { asCount } from "../../files/as-count.ts";
import type { JsonObject } from "../../files/json-value.ts";
import type { Ending } from "../../stores/outline.ts";

/**
 * No line says that `--max-budget-usd` stopped a run, but the budget is logged before each turn, and the cost at exit.
 * `turns` is how many model calls the log holds so far.
 */
export class Budget {
  /** The session's running total, which includes its earlier runs. */
  #total = { usd: 0, turns: 0 };
  /** Unknown where turns have no total after them: a fork carries on its origin's without logging it. */
  #beforeRunUsd: number | undefined;
  #stated: { usd: number; turns: number } | undefined;

  state({ used, total }: JsonObject, turns: number): void {
    if (used === 0) this.#beforeRunUsd = turns === this.#total.turns ? this.#total.usd : undefined;
    const usd = asCount(total);
    this.#stated = usd ? { usd, turns } : undefined;
  }

  /** Takes a running total, and returns an ending if the run has used its budget up. */
  spend(usd: number, turns: number): Ending | undefined {
    const stated = this.#stated;
    this.#stated = undefined;
    this.#total = { usd, turns };
    // After more than one turn, the budget was that of an earlier run, which was killed.
    if (!stated || turns > stated.turns + 1 || this.#beforeRunUsd === undefined) return undefined;
    if (usd - this.#beforeRunUsd < stated.usd) return undefined;
    return { kind: "limit", detail: `the budget of $${stated.usd} was used up` };
  }
}
