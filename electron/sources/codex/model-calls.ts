import type { Turn } from "../../../shared/model/loop.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asCount } from "../../files/as-count.ts";
import type { Outline, OutlineLoop } from "../../stores/outline.ts";

/**
 * Groups response items into calls to the model, and gives each its tokens once. Depending on the version,
 * usage comes before the items, after them, or after their outputs.
 */
export class ModelCalls {
  model: string | undefined;
  /** As the thread's settings last gave it. */
  serviceTier: unknown;
  readonly #outline: Outline;
  readonly #responseIds = new Set<string>();
  #hasRecords = false;
  #lastTotal = "";
  #latest: { turn: Turn; loop: OutlineLoop; takesItems: boolean } | undefined;
  #isCompacting = false;

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  /** Call before the item is added. */
  produced(loop: OutlineLoop, at?: number): void {
    const latest = this.#latest;
    const turn = latest?.loop === loop && latest.takesItems ? latest.turn : this.#begin(loop, at);
    turn.endedAt = at;
  }

  /** The model was given something new, so whatever it says next is another call. */
  closeLatest(): void {
    if (this.#latest) this.#latest.takesItems = false;
    this.#isCompacting = false;
  }

  /** The next usage is that of writing a summary. */
  compacting(): void {
    this.#isCompacting = true;
  }

  record(payload: JsonObject, loop: OutlineLoop | undefined, at?: number): void {
    const id = asString(payload.response_id);
    if (id !== undefined && this.#responseIds.has(id)) return;
    if (id) this.#responseIds.add(id);
    const facts = factsOf(asObject(payload.usage));
    const latest = this.#latest?.loop === loop ? this.#latest?.turn : undefined;
    const wasCounted = !this.#hasRecords && JSON.stringify(latest?.tokens) === JSON.stringify(facts.tokens);
    this.#hasRecords = true;
    if (!wasCounted)
      this.#bill({ ...facts, id, model: this.#nameOf(asString(payload.model) ?? this.model) }, loop, at);
  }

  /** These events repeat, so one counts only when the running total has moved. */
  count(info: JsonObject, loop: OutlineLoop | undefined, at?: number): void {
    const before = this.#lastTotal;
    this.skip(info);
    if (this.#hasRecords || this.#lastTotal === before) return;
    const facts = factsOf(asObject(info.last_token_usage));
    if (Object.values(facts.tokens).some((count) => count > 0))
      this.#bill({ ...facts, model: this.#nameOf(this.model) }, loop, at);
  }

  /** Takes note of a total that was inherited from another thread. */
  skip(info: JsonObject): void {
    if (info.total_token_usage) this.#lastTotal = JSON.stringify(factsOf(asObject(info.total_token_usage)));
  }

  /** OpenAI's fast mode, which it first called priority processing, has prices of its own. */
  #nameOf(model: string | undefined): string | undefined {
    const isFast = this.serviceTier === "priority" || this.serviceTier === "fast";
    return isFast && /^gpt-(?!.*-fast$)/.test(model ?? "") ? `${model}-fast` : model;
  }

  #bill(facts: Partial<Turn>, loop: OutlineLoop | undefined, at?: number): void {
    const latest = this.#latest;
    if (!loop || this.#isCompacting) {
      this.#outline.otherTurns.push({ item: 0, at, ...facts });
    } else if (latest?.loop === loop && !latest.turn.tokens) {
      Object.assign(latest.turn, facts);
      latest.takesItems = false;
    } else {
      Object.assign(this.#begin(loop, at), facts);
    }
    this.#isCompacting = false;
  }

  #begin(loop: OutlineLoop, at?: number): Turn {
    const turn = { item: loop.items.length, at, model: this.#nameOf(this.model) };
    loop.turns.push(turn);
    this.#latest = { turn, loop, takesItems: true };
    return turn;
  }
}

/** Codex counts cached tokens inside `input_tokens`. */
function factsOf(usage: JsonObject): Required<Pick<Turn, "tokens">> & Pick<Turn, "contextTokens"> {
  const cacheRead = asCount(usage.cached_input_tokens) ?? 0;
  const cacheWrite = asCount(usage.cache_write_input_tokens) ?? 0;
  const input = Math.max(0, (asCount(usage.input_tokens) ?? 0) - cacheRead - cacheWrite);
  return {
    tokens: { input, output: asCount(usage.output_tokens) ?? 0, cacheRead, cacheWrite },
    contextTokens: asCount(usage.total_tokens),
  };
}
