import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { Tokens } from "../../../shared/model/loop.ts";
import { sentTokens } from "../../../shared/model/sum-tokens.ts";
import { workerFile } from "../../threads/worker-rpc.ts";
import type * as priceTable from "./price-table.ts";

// The table's own calculation takes 0.1 ms, a hundred times too long for each call of a library. So it is asked
// once for each model and period, and its rates are applied here.

type Rates = (at: number) => ModelPrice;

const DAY_MS = 24 * 3_600_000;
/** Off-peak prices change on the half hour. */
const SLOT_MS = DAY_MS / 48;

const FAST_GPT = /^(?:.*\/)?(gpt-[5-9].*)-fast$/i;
/** The table has no prices for OpenAI's fast mode. By openai.com/api-fast-mode it costs double, but for these. */
const FAST_GPT_FACTORS: [RegExp, number][] = [
  [/^gpt-5\.5/i, 2.5],
  [/^gpt-5-mini/i, 1.8],
];

const ratesByModel = new LRUCache<string, { rates: Rates | undefined; factor: number }>({
  max: 1000,
  memoMethod(model) {
    const ordinary = FAST_GPT.exec(model)?.[1];
    const factor = ordinary ? (FAST_GPT_FACTORS.find(([name]) => name.test(ordinary))?.[1] ?? 2) : 1;
    return { rates: ratesOf(ordinary ?? model), factor };
  },
});

/** Dollars for one call at the prices of its day. Undefined for a model that the table has no price for. */
export function listPriceOf(
  model: string,
  at: number,
  tokens: Tokens,
  hourCacheTokens = 0,
): number | undefined {
  const { rates: ratesAt, factor } = ratesByModel.memo(model);
  const rates = ratesAt?.(at);
  if (!rates) return undefined;
  const sent = sentTokens(tokens);
  const input = rateFor(rates.input_mtok, sent);
  const cacheWrite = rateFor(rates.cache_write_mtok, sent) ?? input;
  if (!input || cacheWrite === undefined) return undefined;
  const forAnHour = Math.min(hourCacheTokens, tokens.cacheWrite);
  // Anthropic asks twice the input's price. The table leaves that out for fast mode and some clouds.
  const hourCacheWrite =
    rateFor(rates.cache_write_1h_mtok, sent) ?? (/claude/i.test(model) ? 2 * input : cacheWrite);
  const microUsd =
    tokens.input * input +
    tokens.output * (rateFor(rates.output_mtok, sent) ?? 0) +
    tokens.cacheRead * (rateFor(rates.cache_read_mtok, sent) ?? input) +
    (tokens.cacheWrite - forAnHour) * cacheWrite +
    forAnHour * hourCacheWrite;
  return (factor * microUsd) / 1e6;
}

/** A long context raises the price of the whole call. */
function rateFor(rate: ModelPrice[string], sent: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => sent > start)?.price ?? rate.base;
}

function ratesOf(name: string): Rates | undefined {
  const { calcPrice } = createRequire(import.meta.url)(
    fileURLToPath(workerFile("price-table", import.meta.url)),
  ) as typeof priceTable;
  for (const [model, providerId] of spellingsOf(name.toLowerCase())) {
    const ask = (at: number): PriceCalculation | null =>
      calcPrice({}, model, { providerId, timestamp: new Date(at) });
    const found = ask(0);
    // The table goes by a name's start, and would give a fast mode its model's ordinary price.
    if (found && (!isFastClaude(model) || found.model.id.endsWith("-fast"))) return byPeriod(found, ask);
  }
  return undefined;
}

function isFastClaude(model: string): boolean {
  return /claude.*-fast$/.test(model);
}

/** Gateways and clouds put their own words before a model's name. */
function spellingsOf(name: string): [model: string, providerId?: string][] {
  const bare = name.slice(name.lastIndexOf("/") + 1);
  if (isFastClaude(bare)) return [[`anthropic/${bare.replace(/(\d)-(\d)/, "$1.$2")}`, "openrouter"]];
  // A gateway's free or local variant does not cost what the model's maker asks.
  if (/:(?!\d+$)/.test(bare)) return [];
  return [[bare], [bare, "aws"], [name, "openrouter"]];
}

function byPeriod(first: PriceCalculation, ask: (at: number) => PriceCalculation | null): Rates {
  const { prices } = first.model;
  if (!Array.isArray(prices)) return () => first.model_price;
  const changes = prices.flatMap(({ constraint }) =>
    constraint?.type === "start_date" ? Date.parse(constraint.start_date) : [],
  );
  const goesByHour = prices.some(({ constraint }) => constraint?.type === "time_of_date");
  const known = new Map<number, ModelPrice>();
  return (at) => {
    const passed = changes.reduce((count, change) => count + Number(at >= change), 0);
    const period = passed * DAY_MS + (goesByHour ? Math.floor((at % DAY_MS) / SLOT_MS) : 0);
    const rates = known.get(period) ?? ask(at)?.model_price ?? {};
    known.set(period, rates);
    return rates;
  };
}
