import type { Cost, LostCache } from "../model/loop.ts";
import type { Quota } from "../model/usage.ts";
import { formatTokens } from "./format-count.ts";
import { formatDuration } from "./format-duration.ts";

/** Most providers keep a cache for at least this long. */
const SHORTEST_CACHE_MS = 5 * 60_000;

/** "$1,204.50", "$0.0031". */
export function formatDollars(usd: number): string {
  if (usd > 0 && usd < 0.00005) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
}

/** "~$1.20" is an estimate, and "~$1.20+" leaves some calls out. Null where there were no calls. */
export function costText({ costUsd, costIsEstimate, unpricedModels, lacksInput }: Cost): string | null {
  if (costUsd === null) return unpricedModels ? "no price" : lacksInput ? "cost unknown" : null;
  return `${costIsEstimate ? "~" : ""}${formatDollars(costUsd)}${unpricedModels || lacksInput ? "+" : ""}`;
}

/** What `costText`'s signs mean. */
export function costNote({ costUsd, costIsEstimate, unpricedModels, lacksInput }: Cost): string {
  const basis = costIsEstimate ? "An estimate at list prices, or at those you set." : "As stated in the log.";
  const missing = unpricedModels && `No price is known for ${unpricedModels.join(", ")}.`;
  const uncounted = lacksInput && "The log counts no input for some calls, so their cost is not known.";
  return [costUsd !== null && basis, missing, uncounted].filter(Boolean).join(" ");
}

/** "412k tokens sent again after a pause of 1 h 5 m". */
export function lostCacheText({ calls, tokens, pauseMs, changedModel }: LostCache): string {
  const pause = pauseMs >= SHORTEST_CACHE_MS ? ` after a pause of ${formatDuration(pauseMs)}` : "";
  const cause = changedModel ? " after a change of model" : pause;
  const several = calls > 1 ? ` in ${calls} calls${cause && ", the first"}` : "";
  return `${formatTokens(tokens)} tokens sent again${several}${cause}`;
}

/** "5-hour window". */
export function quotaWindowText({ windowMinutes }: Quota): string {
  if (windowMinutes === null) return "window";
  // Codex has stated 299 and 10,079 minutes.
  const hours = Math.round(windowMinutes / 60);
  if (hours === 0) return `${windowMinutes}-minute window`;
  return hours % 24 === 0 ? `${hours / 24}-day window` : `${hours}-hour window`;
}
