import { asObject } from "../files/json-value.ts";
import { agentEvent } from "./events.ts";
import {
  loopBody,
  type LoopLinks,
  loopLinks,
  type LoopRecord,
  type SessionHead,
  sessionHead,
  turn,
} from "./session.ts";

// A session file is written in pieces, laid out as phi-core lays it out, so that it never has to fit in memory.

/** A buffer among them is good only until the next piece is asked for. */
export type Pieces = Iterable<string | Buffer>;

/** What a `stored` head has besides the known fields is written after them. */
export function* sessionText(head: SessionHead, loops: Pieces[], stored: object = {}): Pieces {
  const known = asObject(sessionHead.write(head));
  const unknown = Object.entries(stored).filter(([key]) => key !== "loops" && !Object.hasOwn(known, key));
  yield `${leftOpen({ ...known, ...Object.fromEntries(unknown) }, 0)},\n  "loops": `;
  yield* listText<Buffer>(loops, 1);
  yield "\n}";
}

/** Runs of `turnsText` and `eventsText` for what has been taken out of a loop's record. */
type EarlierHistory<Kept> = { turns: Kept[][]; events: Kept[][] };

/** The start of a loop: all that cannot change once it has ended. */
export function* loopBodyText<Kept = never>(
  loop: LoopRecord,
  earlier: EarlierHistory<Kept> = { turns: [], events: [] },
): Generator<string | Kept> {
  const frame = leftOpen(loopBody.write({ ...loop, turns: [], events: [] }), 2);
  // Only the loop's own key can follow a line end at this depth.
  const turnsKey = `${newLine(3)}"turns": `;
  const turnsAt = frame.lastIndexOf(turnsKey) + turnsKey.length;
  yield frame.slice(0, turnsAt);
  yield* listText<Kept>([...earlier.turns, ...(loop.turns.length > 0 ? [turnsText(loop.turns)] : [])], 3);
  yield frame.slice(turnsAt + "[]".length, -"[]".length);
  yield* listText<Kept>([...earlier.events, ...(loop.events.length > 0 ? [eventsText(loop.events)] : [])], 3);
}

export function turnsText(turns: LoopRecord["turns"]): Iterable<string> {
  return runText(turns.values().map((one) => turn.write(one)));
}

export function eventsText(events: LoopRecord["events"]): Iterable<string> {
  return runText(
    events.values().map(({ sequence, event }) => ({ sequence, event: agentEvent.write(event) })),
  );
}

/** Neighbours in one of a loop's lists, which `listText` can take as one element. */
function* runText(values: Iterable<unknown>): Iterable<string> {
  let count = 0;
  for (const value of values) {
    // Joined to the value, the comma would cost a copy of all its text.
    if (count++ > 0) yield `,${newLine(4)}`;
    yield indented(value, 4);
  }
}

export function* loopText(body: Pieces, links: LoopLinks): Pieces {
  yield* body;
  yield `,${indented(loopLinks.write(links), 2).slice(1)}`;
}

/** A value as it is laid out at this depth. Wrapping it in lists is much faster than indenting each line again. */
export function indented(value: unknown, depth: number): string {
  let wrapped = value;
  for (let level = 0; level < depth; level++) wrapped = [wrapped];
  const text = JSON.stringify(wrapped, null, 2);
  // Each list adds a bracket, a line end and an indent on both sides.
  return text.slice(depth * (depth + 3), text.length - depth * (depth + 1));
}

export function newLine(depth: number): string {
  return `\n${"  ".repeat(depth)}`;
}

function leftOpen(value: unknown, depth: number): string {
  return indented(value, depth).slice(0, -`${newLine(depth)}}`.length);
}

function* listText<Other>(elements: Iterable<string | Other>[], depth: number): Generator<string | Other> {
  let count = 0;
  for (const element of elements) {
    yield (count++ === 0 ? "[" : ",") + newLine(depth + 1);
    yield* element;
  }
  yield count === 0 ? "[]" : `${newLine(depth)}]`;
}
