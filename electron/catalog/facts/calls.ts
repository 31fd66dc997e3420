import { PREAMBLE } from "../../../shared/model/item.ts";
import type { Turn } from "../../../shared/model/loop.ts";
import { sentTokens } from "../../../shared/model/sum-tokens.ts";
import type { Outline } from "../../stores/outline.ts";
import { hashOfText } from "../session/repeats.ts";
import { addBill, billOf, type Spend, wasBilled } from "../usage/spend.ts";

/** A session's model calls, as rows of numbers: a large library has half a million. */
export type Calls = Float64Array;

/** `id` is a hash, and `model` a position in the digest's `spend` followed by its `relayedSpend`. What the log does not say is 0. */
export const CALL = {
  id: 0,
  at: 1,
  loop: 2,
  model: 3,
  input: 4,
  output: 5,
  cacheRead: 6,
  cacheWrite: 7,
  loggedUsd: 8,
  listUsd: 9,
  calls: 10,
  flags: 11,
} as const;
export const CALL_FIELDS = 12;

/** The bits of `flags`. */
const LACKS_INPUT = 1;
const PAID_IN_TOTAL = 2;

/** Ollama has only a thousand ids, so one tells a call only together with what it was sent. */
const REUSED_ID = /\bchatcmpl-\d{1,3}\b/;

/** Each session's rows follow their count. */
export function packCalls(outlines: Outline[]): Uint8Array {
  const numbers: number[] = [];
  for (const { otherTurns, loops, relayedTurns = [] } of outlines) {
    const start = numbers.push(0);
    let models: Turn["model"][] = [];
    let modelsBefore = 0;
    const add = (turn: Turn, loop: number, loopAt = 0): void => {
      if (!wasBilled(turn)) return;
      const { at = loopAt, model } = turn;
      if (!models.includes(model)) models.push(model);
      const { tokens, loggedUsd, listUsd, calls, lacksInput, isPaidInTotal } = billOf(turn);
      const { input, output, cacheRead, cacheWrite } = tokens;
      const flags = (lacksInput ? LACKS_INPUT : 0) | (isPaidInTotal ? PAID_IN_TOTAL : 0);
      numbers.push(hashOfCall(turn), at, loop, modelsBefore + models.indexOf(model));
      numbers.push(input, output, cacheRead, cacheWrite, loggedUsd, listUsd, calls, flags);
    };
    for (const turn of otherTurns) add(turn, PREAMBLE);
    for (const [loop, { turns, startedAt, endedAt }] of loops.entries())
      for (const turn of turns) add(turn, loop, startedAt ?? endedAt);
    [models, modelsBefore] = [[], models.length];
    for (const turn of relayedTurns) add(turn, turn.loop);
    numbers[start - 1] = numbers.length - start;
  }
  return new Uint8Array(Float64Array.from(numbers).buffer);
}

function hashOfCall({ id, tokens }: Turn): number {
  if (!id) return 0;
  return hashOfText(tokens && REUSED_ID.test(id) ? `${id}:${sentTokens(tokens)}` : id);
}

export function unpackCalls({ buffer, byteOffset, byteLength }: Uint8Array): Calls[] {
  const numbers = new Float64Array(buffer, byteOffset, byteLength / Float64Array.BYTES_PER_ELEMENT);
  const sessions: Calls[] = [];
  for (let at = 0; at < numbers.length;) {
    const end = at + 1 + (numbers[at] ?? 0);
    sessions.push(numbers.subarray(at + 1, end));
    at = end;
  }
  return sessions;
}

export function fieldOf(calls: Calls, position: number, field: number): number {
  return calls[position * CALL_FIELDS + field] ?? 0;
}

export function addCallAt(spend: Spend, calls: Calls, position: number): void {
  const tokens = {
    input: fieldOf(calls, position, CALL.input),
    output: fieldOf(calls, position, CALL.output),
    cacheRead: fieldOf(calls, position, CALL.cacheRead),
    cacheWrite: fieldOf(calls, position, CALL.cacheWrite),
  };
  const flags = fieldOf(calls, position, CALL.flags);
  addBill(spend, {
    calls: fieldOf(calls, position, CALL.calls),
    tokens,
    loggedUsd: fieldOf(calls, position, CALL.loggedUsd),
    listUsd: fieldOf(calls, position, CALL.listUsd),
    lacksInput: (flags & LACKS_INPUT) !== 0,
    isPaidInTotal: (flags & PAID_IN_TOTAL) !== 0,
  });
}
