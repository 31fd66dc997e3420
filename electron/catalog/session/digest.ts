import type { Header, Outline, OutlineLoop } from "../../sources/outline.ts";
import type { LoggedEnd } from "./outcome.ts";
import { causeOf } from "./verdict.ts";

/** A loop that seems longer was timed by a wrong clock. */
const MAX_LOOP_MS = 30 * 24 * 60 * 60_000;

export type LoopDigest = LoggedEnd & {
  startedAt?: number;
  endedAt?: number;
  /** Only for a loop that did not complete. */
  id?: string;
  prompt?: string;
};

/** What the catalog keeps in memory of every session, open or not. */
export type Digest = Pick<Outline, "faultCount" | "unknownTypes"> & {
  header: Header;
  firstPrompt: string | null;
  firstFault?: string;
  loops: LoopDigest[];
  toolNames: string[];
};

export function digestOf(outline: Outline): Digest {
  const toolNames = new Set<string>();
  for (const loop of outline.loops) {
    for (const item of loop.items) if (item.tool && item.label) toolNames.add(item.label);
  }
  return {
    header: { ...outline.header },
    firstPrompt: outline.loops.find((loop) => loop.prompt !== "")?.prompt ?? null,
    loops: outline.loops.map((loop, index, loops) => loopDigestOf(loop, index === loops.length - 1)),
    toolNames: [...toolNames],
    firstFault: outline.faults[0],
    faultCount: outline.faultCount,
    unknownTypes: outline.unknownTypes,
  };
}

export function loopDigestOf(loop: OutlineLoop, isLast: boolean): LoopDigest {
  const { startedAt, endedAt } = loop;
  const cause = causeOf(loop, isLast);
  if (!cause) return { startedAt, endedAt };
  const open = loop.ending === null && (isLast || loop.concurrent === true);
  return { startedAt, endedAt, cause, open, id: loop.id, prompt: loop.prompt };
}

/** The stretches of time that the loops cover, with overlaps joined. */
export function activeSpans(loops: LoopDigest[]): [number, number][] {
  const spans: [number, number][] = [];
  const timed = loops.filter(
    ({ startedAt, endedAt }) => startedAt !== undefined && (endedAt ?? startedAt) - startedAt <= MAX_LOOP_MS,
  );
  for (const { startedAt = 0, endedAt = startedAt } of timed.sort(
    (a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0),
  )) {
    const last = spans.at(-1);
    if (last && startedAt <= last[1]) last[1] = Math.max(last[1], endedAt);
    else spans.push([startedAt, Math.max(startedAt, endedAt)]);
  }
  return spans;
}
