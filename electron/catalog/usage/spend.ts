import type { Cost, Tokens, Turn } from "../../../shared/model/loop.ts";
import type { Price, Settings } from "../../../shared/model/settings.ts";
import { sumCosts } from "../../../shared/model/sum-costs.ts";
import { addTokens, noTokens, sentTokens } from "../../../shared/model/sum-tokens.ts";
import { UNKNOWN_MODEL } from "../../../shared/model/usage.ts";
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
};

/** Stands in the place of such a call's list price. */
const LACKS_INPUT = -1;

export function noSpend(model: string | null): Spend {
  return { model, calls: 0, tokens: noTokens(), loggedUsd: 0, listUsd: 0, unpricedCalls: 0 };
}

/** A call that failed before the model began has no counts, and cost nothing. */
export function wasBilled({ tokens, costUsd }: Turn): boolean {
  return Boolean(costUsd || (tokens && sentTokens(tokens) + tokens.output));
}

export function hasOnlyOutput({ tokens, costUsd }: Turn): boolean {
  return !costUsd && tokens !== undefined && tokens.output > 0 && sentTokens(tokens) === 0;
}

/** 0 where the log states the cost, or the table cannot. */
export function listUsdOf({
  model,
  at = Date.now(),
  tokens,
  hourCacheTokens,
  lacksInput,
  costUsd,
}: Turn): number {
  if (costUsd) return 0;
  if (lacksInput) return LACKS_INPUT;
  return (model && tokens && listPriceOf(model, at, tokens, hourCacheTokens)) || 0;
}

export function addCall(spend: Spend, tokens: Tokens | undefined, loggedUsd = 0, listUsd = 0): void {
  spend.calls++;
  if (tokens) addTokens(spend.tokens, tokens);
  spend.loggedUsd += loggedUsd;
  if (listUsd === LACKS_INPUT) spend.lacksInput = true;
  else spend.listUsd += listUsd;
  if (!loggedUsd && !listUsd) spend.unpricedCalls++;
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
    addCall(spend, turn.tokens, turn.costUsd, listUsdOf(turn));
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
  const { loggedUsd, listUsd, unpricedCalls, lacksInput } = spend;
  return {
    costUsd: own ? usdAt(own, spend.tokens) : loggedUsd + listUsd || null,
    costIsEstimate: own !== undefined || listUsd > 0,
    unpricedModels: !own && unpricedCalls > 0 ? [spend.model ?? UNKNOWN_MODEL] : undefined,
    lacksInput,
  };
}

export function costOf(spends: Spend[], prices: Prices): Cost {
  return sumCosts(spends.map((spend) => priced(spend, prices)));
}
