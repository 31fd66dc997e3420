import { sentTokens } from "../../../../shared/model/sum-tokens.ts";
import { estimateTokens } from "../../../account/estimate-tokens.ts";
import { isSpoken } from "../../../account/working-context.ts";
import type { OpenSession } from "../../../catalog/session/open-session.ts";
import type { Outline, OutlineItem } from "../../../stores/outline.ts";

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
  const fixedTokens = fixedTokensOf(session);
  // The model's count could not be compared with a size that lacks the instructions and tools.
  if (fixedTokens === undefined) return { tokens: messageTokens, messageTokens, fixedTokens: 0 };
  return {
    tokens: countedTokens(session.outline) ?? fixedTokens + messageTokens,
    messageTokens,
    fixedTokens,
  };
}

/** What the first call was sent besides the conversation. */
function fixedTokensOf(session: OpenSession): number | undefined {
  const { preamble, loops } = session.outline;
  const loop = loops.find(({ items }) => items.some(isByModel));
  const turn = loop?.turns[0];
  if (!loop || !turn?.contextTokens) return undefined;
  const earlier = [...preamble, ...loops.slice(0, loops.indexOf(loop)).flatMap(({ items }) => items)];
  const said = [...earlier, ...loop.items.slice(0, turn.item)].filter(isInContext);
  using bodies = session.openBodies();
  const sent = turn.tokens ? sentTokens(turn.tokens) : turn.contextTokens;
  return Math.max(0, sent - estimateTokens(said.map(({ content }) => bodies.body(content))));
}

/** The last call with its reply, unless a summary or work that nothing counted has come since. */
function countedTokens({ loops }: Outline): number | undefined {
  const isSummary = ({ kind }: OutlineItem): boolean => kind === "compaction";
  const loop = loops.findLast(
    ({ abandoned, items }) => !abandoned && items.some((item) => isByModel(item) || isSummary(item)),
  );
  const turn = loop?.turns.findLast(({ contextTokens }) => contextTokens);
  if (!loop || !turn?.contextTokens || loop.items.slice(turn.item).some(isSummary)) return undefined;
  // Some tools' counts have the reply already.
  const { contextTokens, tokens } = turn;
  return tokens && contextTokens === sentTokens(tokens) ? contextTokens + tokens.output : contextTokens;
}

function isByModel({ kind }: OutlineItem): boolean {
  return kind === "reply" || kind === "tool";
}

function isInContext(item: OutlineItem): boolean {
  return isSpoken(item) || item.kind === "compaction";
}
