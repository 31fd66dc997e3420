import { agentEvent } from "../format/events.ts";
import {
  loopBody,
  type LoopLinks,
  loopLinks,
  type LoopRecord,
  type SessionHead,
  sessionHead,
} from "../format/session.ts";

// A session file is written in pieces, laid out as phi-core lays it out, so that it never has to fit in memory.

export type Pieces = Iterable<string | Buffer>;

export function* sessionText(head: SessionHead, loops: Pieces[]): Pieces {
  yield `${leftOpen(sessionHead.write(head), 0)},\n  "loops": `;
  yield* listText(loops, 1);
  yield "\n}";
}

/** The start of a loop: all that cannot change once it has ended. */
export function* loopBodyText(loop: LoopRecord): Pieces {
  yield leftOpen(loopBody.write({ ...loop, events: [] }), 2).slice(0, -"[]".length);
  const entries = loop.events
    .values()
    .map(({ sequence, event }) => [indented({ sequence, event: agentEvent.write(event) }, 4)]);
  yield* listText(entries, 3);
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

function* listText(elements: Iterable<Pieces>, depth: number): Pieces {
  let count = 0;
  for (const element of elements) {
    yield (count++ === 0 ? "[" : ",") + newLine(depth + 1);
    yield* element;
  }
  yield count === 0 ? "[]" : `${newLine(depth)}]`;
}
