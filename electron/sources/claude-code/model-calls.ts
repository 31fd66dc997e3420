import type { Tokens, Turn } from "../../../shared/model/loop.ts";
import { sentTokens } from "../../../shared/model/sum-tokens.ts";
import { asCount } from "../../files/as-count.ts";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { Outline, OutlineLoop } from "../../stores/outline.ts";
import { SYNTHETIC } from "./replies.ts";

/** Each line of a reply repeats its usage, and only the last is sure to be complete. */
export class ModelCalls {
  readonly #outline: Outline;
  readonly #own = new Map<string, Turn>();
  readonly #relayed = new Map<string, Turn>();

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  /** The session's own, so far. */
  get count(): number {
    return this.#own.size;
  }

  /** Call before the line's items are added. */
  reply(value: JsonObject, lineId: string, loop: OutlineLoop, at?: number): void {
    const message = asObject(value.message);
    const id = asString(message.id);
    let turn = this.#own.get(id ?? lineId);
    if (!turn) {
      turn = { item: loop.items.length, id, at, model: asString(message.model) };
      loop.turns.push(turn);
      this.#own.set(id ?? lineId, turn);
    }
    turn.endedAt = at;
    turn.costUsd = asCount(value.costUSD) ?? turn.costUsd;
    if (!isObject(message.usage)) return;
    takeUsage(turn, message.usage, message.model);
    const steps = asArray(message.usage.iterations);
    if (steps.length > 1) this.#steps(turn, steps.map(asObject), id ?? lineId);
  }

  /** Older versions repeat a sub-agent's lines in its parent's log. */
  progress({ data }: JsonObject, at?: number): void {
    const line = asObject(asObject(data).message);
    const { id, model, usage } = asObject(line.message);
    if (line.type === "assistant" && typeof id === "string" && model !== SYNTHETIC)
      this.#relay(id, asObject(usage), model, asTime(line.timestamp) ?? at);
  }

  /** A reply's usage adds up the steps that its own model took on the server, and leaves out an advisor's. */
  #steps(turn: Turn, steps: JsonObject[], id: string): void {
    for (const [position, step] of steps.entries())
      if (step.type === "advisor_message") this.#relay(`${id}:${position}`, step, step.model, turn.at);
    const own = steps.filter(({ type }) => type !== "advisor_message");
    turn.contextTokens = sentTokens(tokensOf(own.at(-1) ?? {})) || turn.contextTokens;
    // The reply's own figure is only its first step's.
    turn.hourCacheTokens = own.reduce((sum, step) => sum + hourCacheOf(step), 0) || undefined;
  }

  #relay(id: string, usage: JsonObject, model: unknown, at?: number): void {
    const known = this.#relayed.get(id);
    if (known) return takeUsage(known, usage, model);
    const turn = { loop: this.#outline.loops.length - 1, item: 0, id, at, model: asString(model) };
    takeUsage(turn, usage, model);
    (this.#outline.relayedTurns ??= []).push(turn);
    this.#relayed.set(id, turn);
  }
}

function takeUsage(turn: Turn, usage: JsonObject, model: unknown): void {
  turn.tokens = tokensOf(usage);
  turn.hourCacheTokens = hourCacheOf(usage) || undefined;
  turn.contextTokens = sentTokens(turn.tokens) || undefined;
  // Fast mode has prices of its own.
  if (usage.speed === "fast" && typeof model === "string") turn.model = `${model}-fast`;
}

function tokensOf(usage: JsonObject): Tokens {
  return {
    input: asCount(usage.input_tokens) ?? 0,
    output: asCount(usage.output_tokens) ?? 0,
    cacheRead: asCount(usage.cache_read_input_tokens) ?? 0,
    cacheWrite: asCount(usage.cache_creation_input_tokens) ?? 0,
  };
}

function hourCacheOf(usage: JsonObject): number {
  return asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
}
