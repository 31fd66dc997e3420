import type { Cost } from "./loop.ts";

/** A sum is an estimate, or falls short, as soon as one of its parts is or does. */
export function addCost(sum: Cost, more: Cost): void {
  if (more.costUsd !== null) sum.costUsd = (sum.costUsd ?? 0) + more.costUsd;
  if (more.costIsEstimate) sum.costIsEstimate = true;
  if (more.lacksInput) sum.lacksInput = true;
  for (const model of more.unpricedModels ?? [])
    if (!sum.unpricedModels?.includes(model)) (sum.unpricedModels ??= []).push(model);
}

export function sumCosts(costs: Cost[]): Cost {
  const sum: Cost = { costUsd: null };
  for (const cost of costs) addCost(sum, cost);
  return sum;
}
