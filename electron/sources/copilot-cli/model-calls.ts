import type { Tokens, Turn } from "../../../shared/model/loop.ts";
import { addTokens, noTokens, sentTokens } from "../../../shared/model/sum-tokens.ts";
import { asCount } from "../../files/as-count.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { tokensApart } from "../transcript/tokens-apart.ts";

/** The model calls that the log has shown one by one, and their tokens by model. */
type Tally = { calls: number; byModel: Map<string | undefined, Tokens>; withoutInput: Turn[] };

const noTally = (): Tally => ({ calls: 0, byModel: new Map(), withoutInput: [] });

/** Copilot's `cost` counts premium requests, not dollars, so it is left out. */
export function usageOf(value: unknown): Pick<Turn, "model" | "tokens"> {
  const usage = asObject(value);
  const tokens = tokensApart({
    input: usage.inputTokens ?? usage.input,
    output: usage.outputTokens ?? usage.output,
    cacheRead: usage.cacheReadTokens ?? usage.cachedInput,
    cacheWrite: usage.cacheWriteTokens,
  });
  return { model: asString(usage.model), tokens };
}

/** The log counts billionths of an AI credit, which is a cent. A model of one's own uses none. */
export function creditsInUsd(nanoCredits: unknown): number | undefined {
  return (asCount(nanoCredits) ?? 0) / 1e11 || undefined;
}

/** Versions that record no call's input state it only at shutdown, in totals that repeat what is known already. */
export class ShutdownTotals {
  readonly #session = noTally();
  #process = noTally();
  #hasRecords = false;

  noteRecord(turn: Turn): void {
    this.#hasRecords = true;
    this.note(turn);
  }

  /** A call has no price until a shutdown states its input, which is most of its cost. */
  note(turn: Turn, calls = 1): void {
    const { model, tokens = noTokens() } = turn;
    if (calls > 0 && tokens.output > 0 && sentTokens(tokens) === 0) turn.lacksInput = true;
    for (const tally of [this.#session, this.#process]) {
      if (turn.lacksInput) tally.withoutInput.push(turn);
      tally.calls += calls;
      const sum = tally.byModel.get(model) ?? noTokens();
      addTokens(sum, tokens);
      tally.byModel.set(model, sum);
    }
  }

  /** What a shutdown's totals add, as one turn for each model. */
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
    const { byModel, withoutInput } = isOfSession ? this.#session : this.#process;
    if (metrics.length > 0) for (const turn of withoutInput.splice(0)) delete turn.lacksInput;
    // Replies do not always name their model, so their output cannot be taken from one model's total.
    const hasOutput = this.#process.byModel.values().some(({ output }) => output > 0);
    return metrics.flatMap(({ model, usage }: JsonObject & { model: string }) => {
      const total = usageOf(usage).tokens;
      if (!total) return [];
      const tokens = beyond(total, byModel.get(model) ?? noTokens());
      const turn = { item: 0, id: id && `${id}:${model}`, at, model, tokens };
      if (hasOutput) tokens.output = 0;
      this.note(turn, 0);
      return turn;
    });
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
