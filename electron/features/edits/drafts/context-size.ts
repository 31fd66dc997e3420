import type { Turn } from "../../../../shared/model/loop.ts";
import { sentTokens } from "../../../../shared/model/sum-tokens.ts";
import { estimateTokens } from "../../../account/estimate-tokens.ts";
import { isSpoken, workingContext } from "../../../account/working-context.ts";
import type { OpenSession } from "../../../catalog/session/open-session.ts";
import type { BodyLoader } from "../../../stores/body-loader.ts";
import {
  type Content,
  contentsOf,
  isLineRef,
  type Outline,
  type OutlineItem,
} from "../../../stores/outline.ts";

export type ContextSize = {
  /** The model's own count where the log has one, else the two below. */
  tokens: number;
  /** An estimate of the messages alone. */
  messageTokens: number;
  /** An estimate of the instructions and tools, which a summary leaves in place. 0 where the log does not tell. */
  fixedTokens: number;
};

export async function contextSizeOf(session: OpenSession): Promise<ContextSize> {
  const messageTokens = estimateTokens((await session.source.context(session.place)).messages);
  using bodies = session.openBodies();
  const fixedTokens = fixedTokensOf(session.outline, bodies);
  // The model's count could not be compared with a size that lacks the instructions and tools.
  if (fixedTokens === undefined) return { tokens: messageTokens, messageTokens, fixedTokens: 0 };
  return {
    tokens: countedTokens(session.outline, bodies) ?? fixedTokens + messageTokens,
    messageTokens,
    fixedTokens,
  };
}

/**
 * What a call was sent besides the conversation, where that is short: at the start and after each summary.
 * The least is the nearest, because a log may lack its beginning, and an agent adds files to a summary.
 */
function fixedTokensOf({ preamble, loops }: Outline, bodies: BodyLoader): number | undefined {
  const rests: number[] = [];
  let said: OutlineItem[] | undefined = preamble.filter(isInContext);
  for (const { items, turns, abandoned, ending } of loops) {
    if ((abandoned || ending?.kind === "input-rejected") && !items.some(isByModel)) continue;
    const counted = new Map(
      turns.filter(({ contextTokens }) => contextTokens).map((turn) => [turn.item, turn]),
    );
    for (const [index, item] of items.entries()) {
      const turn = said && counted.get(index);
      if (said && turn) rests.push(sentTokensOf(turn) - tokensIn(said.flatMap(contentsOf), bodies));
      if (isSummary(item)) said = [item];
      else if (turn || isByModel(item)) said = undefined;
      else if (isInContext(item)) said?.push(item);
    }
  }
  return rests.length > 0 ? Math.max(0, Math.min(...rests)) : undefined;
}

/** The last call with its reply, and an estimate of what has come since, unless that holds a summary. */
function countedTokens(outline: Outline, bodies: BodyLoader): number | undefined {
  const loaded = workingContext(outline).loops;
  const last = loaded.findLast(({ index }) => outline.loops[index]?.turns.some((turn) => turn.contextTokens));
  const loop = last && outline.loops[last.index];
  const turn = loop?.turns.findLast(({ contextTokens }) => contextTokens);
  if (!last || !loop || !turn?.contextTokens) return undefined;
  const own = loop.items.slice(turn.item, loop.turns[loop.turns.indexOf(turn) + 1]?.item);
  const later = loaded.filter(({ index }) => index > last.index).flatMap(({ items }) => items);
  const since = [...loop.items.slice(turn.item), ...later].filter(isInContext);
  if (since.some(isSummary)) return undefined;
  const uncounted = since.flatMap((item) =>
    isByModel(item) && own.includes(item) ? (item.result ?? []) : contentsOf(item),
  );
  // Some tools' counts have the reply already.
  const replyTokens = turn.contextTokens === sentTokensOf(turn) ? (turn.tokens?.output ?? 0) : 0;
  return turn.contextTokens + replyTokens + tokensIn(uncounted, bodies);
}

/** A turn's `tokens` may add up several steps, each of which was sent the context. */
function sentTokensOf({ tokens, contextTokens = 0 }: Turn): number {
  return Math.min(contextTokens, tokens ? sentTokens(tokens) : Infinity);
}

function tokensIn(contents: Content[], bodies: BodyLoader): number {
  // Of an output in a file of its own, the model gets only the preview.
  const sent = contents.map((content) =>
    bodies.body(isLineRef(content) ? { ...content, file: undefined } : content),
  );
  return estimateTokens(sent.map(({ text, input, images }) => [text, input, images]));
}

function isByModel({ kind }: OutlineItem): boolean {
  return kind === "reply" || kind === "tool";
}

function isSummary({ kind }: OutlineItem): boolean {
  return kind === "compaction";
}

function isInContext(item: OutlineItem): boolean {
  return (isSpoken(item) && !item.unsent) || isSummary(item);
}
