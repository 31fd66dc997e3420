import type { LostCache, Tokens, Turn } from "../../../shared/model/loop.ts";
import { noTokens, sentTokens } from "../../../shared/model/sum-tokens.ts";
import type { OutlineLoop } from "../../stores/outline.ts";
import { listPriceOf } from "./list-price.ts";
import { ownPriceOf, type Prices, usdAt } from "./spend.ts";

/** Less costs a few cents, and is as likely to be a new instruction or tool. */
const NOTABLE_TOKENS = 20_000;
/** A context that shrank by more was compacted or rewound, and so is another text. */
const SAME_CONTEXT_SHARE = 0.9;

/** `extraUsd` is at list prices. `paidAs` is how the tokens were paid for, which the user's prices need. */
export type Loss = LostCache & { paidAs: Tokens };

/** For each loop, the calls that read less than half of the context before them from the cache. */
export function lossesOf(loops: OutlineLoop[]): (Loss | undefined)[] {
  let before: Turn | undefined;
  // Some providers have no cache, and some logs do not tell of it.
  let hasCached = false;
  return loops.map(({ turns }) => {
    let loss: Loss | undefined;
    for (const turn of turns) {
      if (!turn.tokens || sentTokens(turn.tokens) === 0) continue;
      const more = hasCached && before && lossIn(turn, before);
      if (more) loss = loss ? joined(loss, more) : more;
      hasCached ||= turn.tokens.cacheRead > 0;
      before = turn;
    }
    return loss;
  });
}

function lossIn({ tokens, model, at, hourCacheTokens }: Turn, before: Turn): Loss | undefined {
  if (!tokens || !before.tokens || at === undefined) return undefined;
  const [sent, sentBefore] = [sentTokens(tokens), sentTokens(before.tokens)];
  const lost = Math.min(sent, sentBefore) - tokens.cacheRead;
  if (lost < NOTABLE_TOKENS || lost < tokens.cacheRead || sent < sentBefore * SAME_CONTEXT_SHARE)
    return undefined;
  const cacheWrite = Math.min(lost, tokens.cacheWrite);
  const paidAs = { ...noTokens(), input: lost - cacheWrite, cacheWrite };
  const ifCached = {
    ...tokens,
    input: tokens.input - paidAs.input,
    cacheWrite: tokens.cacheWrite - cacheWrite,
    cacheRead: tokens.cacheRead + lost,
  };
  const [paid, otherwise] = [tokens, ifCached].map((some) =>
    model ? listPriceOf(model, at, some, hourCacheTokens) : undefined,
  );
  return {
    calls: 1,
    tokens: lost,
    paidAs,
    extraUsd: paid === undefined || otherwise === undefined ? null : paid - otherwise,
    model: model ?? null,
    at,
    pauseMs: Math.max(0, at - (before.endedAt ?? before.at ?? at)),
    changedModel: model !== before.model || undefined,
  };
}

function joined(first: Loss, more: Loss): Loss {
  return {
    ...first,
    calls: first.calls + more.calls,
    tokens: first.tokens + more.tokens,
    paidAs: {
      ...first.paidAs,
      input: first.paidAs.input + more.paidAs.input,
      cacheWrite: first.paidAs.cacheWrite + more.paidAs.cacheWrite,
    },
    extraUsd: more.extraUsd === null ? first.extraUsd : (first.extraUsd ?? 0) + more.extraUsd,
  };
}

export function pricedLoss({ paidAs, ...lost }: Loss, prices: Prices): LostCache {
  const own = ownPriceOf(lost.model, prices);
  if (!own) return lost;
  return { ...lost, extraUsd: usdAt(own, paidAs) - usdAt(own, { ...noTokens(), cacheRead: lost.tokens }) };
}
