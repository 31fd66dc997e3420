import type { Tokens, Turn } from "../../../shared/model/loop.ts";
import { addTokens, noTokens, sentTokens } from "../../../shared/model/sum-tokens.ts";
import { asCount } from "../../files/as-count.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { jointNameOf } from "../transcript/joint-name.ts";
import { tokensApart } from "../transcript/tokens-apart.ts";

/** The model calls that the log has shown one by one, their tokens by model, and what its totals have cost. */
type Tally = {
  calls: number;
  byModel: Map<string | undefined, Tokens>;
  usd: number;
  withoutInput: Turn[];
  withoutCost: Turn[];
};

const noTally = (): Tally => ({ calls: 0, byModel: new Map(), usd: 0, withoutInput: [], withoutCost: [] });

/** Less than this is left over by rounding. */
const MIN_USD = 1e-9;

/** Copilot's `cost` counts premium requests, not dollars, so it is left out. */
export function usageOf(value: unknown): Pick<Turn, "model" | "tokens" | "costUsd"> {
  const usage = asObject(value);
  const tokens = tokensApart({
    input: usage.inputTokens ?? usage.input,
    output: usage.outputTokens ?? usage.output,
    cacheRead: usage.cacheReadTokens ?? usage.cachedInput,
    cacheWrite: usage.cacheWriteTokens,
  });
  return {
    model: asString(usage.model),
    tokens,
    costUsd: creditsInUsd(asObject(usage.copilotUsage).totalNanoAiu),
  };
}

/** The log counts billionths of an AI credit, which is a cent. A model of one's own uses none. */
function creditsInUsd(nanoCredits: unknown): number | undefined {
  return (asCount(nanoCredits) ?? 0) / 1e11 || undefined;
}

/** Versions that record no call's input state it and its cost only in totals, which repeat what is known already and take in sub-agents. */
export class ShutdownTotals {
  readonly #session = noTally();
  #process = noTally();
  #hasRecords = false;
  /** Which of the session's next totals take in calls that a fork's origin counts too, and cannot be parted from them. */
  readonly #inherited = new Set<"input" | "cost">();

  noteFork(): void {
    const { withoutInput, withoutCost } = this.#session;
    if (withoutInput.some(({ inTotal }) => !inTotal?.input)) this.#inherited.add("input");
    if (withoutCost.some(({ inTotal }) => !inTotal?.cost)) this.#inherited.add("cost");
  }

  noteRecord(turn: Turn): void {
    this.#hasRecords = true;
    this.#session.usd += turn.costUsd ?? 0;
    this.note(turn);
  }

  /** A call has no price until a shutdown states its input, which is most of its cost. */
  note(turn: Turn, calls = 1): void {
    const { model, tokens = noTokens() } = turn;
    if (calls > 0 && tokens.output > 0 && sentTokens(tokens) === 0) turn.lacksInput = true;
    for (const tally of [this.#session, this.#process]) {
      if (turn.lacksInput) tally.withoutInput.push(turn);
      if (!turn.costUsd) tally.withoutCost.push(turn);
      tally.calls += calls;
      const sum = tally.byModel.get(model) ?? noTokens();
      addTokens(sum, tokens);
      tally.byModel.set(model, sum);
    }
  }

  /** What a shutdown's totals add, as one turn for each model's tokens and one for the credits. */
  remainder({ modelMetrics }: JsonObject, id: string | undefined, at?: number): Turn[] {
    if (this.#hasRecords || this.#process.calls === 0) return [];
    const metrics = Object.entries(asObject(modelMetrics)).map(([model, one]) => ({
      ...asObject(one),
      model,
    }));
    const stated = metrics.reduce(
      (sum, one: JsonObject) => sum + (asCount(asObject(one.requests).count) ?? 0),
      0,
    );
    // The totals cover the process in some versions and the session in others. The number of calls tells which.
    const isOfSession = Math.abs(stated - this.#session.calls) < Math.abs(stated - this.#process.calls);
    const tally = isOfSession ? this.#session : this.#process;
    const { byModel, withoutInput } = tally;
    if (metrics.length === 0) return [];
    const covered = withoutInput.splice(0);
    const isOwn = !(isOfSession && this.#inherited.delete("input"));
    if (isOwn) for (const turn of covered) (turn.inTotal ??= {}).input = true;
    // Replies do not always name their model, so their output cannot be taken from one model's total.
    const hasOutput = this.#process.byModel.values().some(({ output }) => output > 0);
    const turns: Turn[] = metrics.flatMap(({ model, usage, requests }: JsonObject & { model: string }) => {
      const total = usageOf(usage).tokens;
      if (!total) return [];
      const tokens = beyond(total, byModel.get(model) ?? noTokens());
      // Replies without any tokens count as no calls, so the total counts for them.
      const calls = hasOutput ? 0 : Math.min(asCount(asObject(requests).count) ?? 1, this.#process.calls);
      const turn = { item: 0, id: id && `${id}:${model}`, at, model, tokens, calls };
      if (hasOutput) tokens.output = 0;
      this.note(turn, 0);
      return turn;
    });
    const usd = metrics.reduce((sum, one: JsonObject) => sum + (creditsInUsd(one.totalNanoAiu) ?? 0), 0);
    return [...(isOwn ? turns : []), ...this.#credits(usd, tally, id, at)];
  }

  /** What a checkpoint's total for the whole session adds. */
  checkpoint({ totalNanoAiu }: JsonObject, id: string | undefined, at?: number): Turn[] {
    // A resumed process may write one before its first record.
    if (this.#hasRecords || this.#process.calls === 0) return [];
    return this.#credits(creditsInUsd(totalNanoAiu) ?? 0, this.#session, id, at);
  }

  /** The credits since the last total. The log does not say which call used how many. */
  #credits(totalUsd: number, tally: Tally, id: string | undefined, at?: number): Turn[] {
    if (totalUsd === 0) return [];
    const paid = tally.withoutCost.splice(0).filter(({ inTotal }) => !inTotal?.cost);
    const isOwn = !(tally === this.#session && this.#inherited.delete("cost"));
    if (isOwn) for (const turn of paid) (turn.inTotal ??= {}).cost = true;
    const costUsd = totalUsd - tally.usd;
    if (costUsd < MIN_USD) return [];
    this.#session.usd += costUsd;
    this.#process.usd += costUsd;
    const model = jointNameOf(paid.flatMap((turn) => turn.model ?? []));
    return isOwn ? [{ item: 0, id, at, model, costUsd, calls: 0 }] : [];
  }

  startProcess(): void {
    this.#process = noTally();
    this.#hasRecords = false;
  }
}

function beyond(total: Tokens, known: Tokens): Tokens {
  const rest = (kind: keyof Tokens): number => Math.max(0, total[kind] - known[kind]);
  return {
    input: rest("input"),
    output: rest("output"),
    cacheRead: rest("cacheRead"),
    cacheWrite: rest("cacheWrite"),
  };
}
