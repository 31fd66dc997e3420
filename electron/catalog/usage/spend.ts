import type { Cost, Tokens, Turn } from "../../../shared/model/loop.ts";
import type { Price, Settings } from "../../../shared/model/settings.ts";
import { sumCosts } from "../../../shared/model/sum-costs.ts";
import { addTokens, noTokens, sentTokens } from "../../../shared/model/sum-tokens.ts";
import { UNKNOWN_MODEL } from "../../../shared/model/usage.ts";
import { modelsInJointName } from "../../sources/transcript/joint-name.ts";
import type { Outline } from "../../stores/outline.ts";
import { listPriceOf } from "./list-price.ts";

export type Prices = Settings["prices"];

/** Calls to one model, before the user's own prices are applied. */
export type Spend = {
  model: string | null;
  calls: number;
  tokens: Tokens;
  /** Of the calls whose log states their cost. */
  loggedUsd: number;
  /** Of the others, where the table has their model. */
  listUsd: number;
  /** Those that neither has a cost for, though their tokens are known. */
  unpricedCalls: number;
  /** The log counts no input for some, so that no price gives their whole cost. */
  lacksInput?: boolean;
  /** It counts none for some whose cost it states in a total, so that only the user's price would fall short. */
  lacksPaidInput?: boolean;
};

/** What one turn adds to a spend. */
export type Bill = Pick<Spend, "calls" | "tokens" | "loggedUsd" | "listUsd"> & {
  /** Not even a later total has its input. */
  lacksInput: boolean;
  /** A later total has its cost. */
  isPaidInTotal: boolean;
};

export function noSpend(model: string | null): Spend {
  return { model, calls: 0, tokens: noTokens(), loggedUsd: 0, listUsd: 0, unpricedCalls: 0 };
}

/** A call that failed before the model began has no counts, and cost nothing. */
export function wasBilled({ tokens, costUsd }: Turn): boolean {
  return Boolean(costUsd || (tokens && sentTokens(tokens) + tokens.output));
}

export function billOf(turn: Turn): Bill {
  const { model, at = Date.now(), calls = 1, tokens = noTokens(), costUsd: loggedUsd = 0, inTotal } = turn;
  const lacksInput = Boolean(turn.lacksInput && !inTotal?.input && !loggedUsd);
  const isPaidInTotal = Boolean(inTotal?.cost);
  const takesListPrice = model && !loggedUsd && !lacksInput && !isPaidInTotal;
  const listUsd = (takesListPrice && listPriceOf(model, at, tokens, turn.hourCacheTokens)) || 0;
  return { calls, tokens, loggedUsd, listUsd, lacksInput, isPaidInTotal };
}

export function addBill(
  spend: Spend,
  { calls, tokens, loggedUsd, listUsd, lacksInput, isPaidInTotal }: Bill,
): void {
  spend.calls += calls;
  addTokens(spend.tokens, tokens);
  spend.loggedUsd += loggedUsd;
  spend.listUsd += listUsd;
  if (lacksInput) spend[isPaidInTotal ? "lacksPaidInput" : "lacksInput"] = true;
  else if (!loggedUsd && !listUsd && !isPaidInTotal) spend.unpricedCalls++;
}

export function turnsOf({ otherTurns, loops }: Outline): Turn[] {
  return otherTurns.concat(loops.flatMap(({ turns }) => turns));
}

/** By model, in the order of their first calls. */
export function spendOf(turns: Turn[]): Spend[] {
  const byModel = new Map<string | undefined, Spend>();
  for (const turn of turns) {
    if (!wasBilled(turn)) continue;
    const spend = byModel.get(turn.model) ?? noSpend(turn.model ?? null);
    byModel.set(turn.model, spend);
    addBill(spend, billOf(turn));
  }
  return [...byModel.values()];
}

export function ownPriceOf(model: string | null, prices: Prices): Price | undefined {
  const name = model ?? UNKNOWN_MODEL;
  return Object.hasOwn(prices, name) ? prices[name] : undefined;
}

export function usdAt(
  { input, output, cacheRead = input, cacheWrite = input }: Price,
  tokens: Tokens,
): number {
  return (
    (tokens.input * input +
      tokens.output * output +
      tokens.cacheRead * cacheRead +
      tokens.cacheWrite * cacheWrite) /
    1e6
  );
}

/** The user's price wins over the log's figure, and that over the table's. */
export function priced(spend: Spend, prices: Prices): Cost {
  const own = ownPriceOf(spend.model, prices);
  const { model, loggedUsd, listUsd, unpricedCalls, lacksInput, lacksPaidInput } = spend;
  // One figure for several models cannot be parted, so it gives way to the user's price for any of them.
  if (!own && modelsInJointName(model).some((one) => ownPriceOf(one, prices)))
    return { costUsd: null, lacksInput: true };
  return {
    costUsd: own ? usdAt(own, spend.tokens) : loggedUsd + listUsd || null,
    costIsEstimate: own !== undefined || listUsd > 0,
    unpricedModels: !own && unpricedCalls > 0 ? [model ?? UNKNOWN_MODEL] : undefined,
    lacksInput: lacksInput ?? (own && lacksPaidInput),
  };
}

export function costOf(spends: Spend[], prices: Prices): Cost {
  return sumCosts(spends.map((spend) => priced(spend, prices)));
}
