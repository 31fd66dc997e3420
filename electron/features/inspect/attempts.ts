import type { Attempt, RelatedAttempt } from "../../../shared/model/inspection.ts";
import { hasFailed } from "../../../shared/model/item.ts";
import { sumTokens } from "../../../shared/model/sum-tokens.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import type { OutlineLoop } from "../../stores/outline.ts";
import { writtenFiles } from "./leftovers.ts";

const MAX_RELATED = 6;
const ANSWER_CHARS = 240;

export function attemptOf(session: OpenSession, bodies: BodyLoader, index: number): Attempt | undefined {
  const loop = session.loop(index);
  if (!loop) return undefined;
  const { items = [], turns = [] } = session.outline.loops[index] ?? {};
  const reply = items.findLast((item) => item.kind === "reply");
  return {
    loop,
    model: turns.findLast((turn) => turn.model)?.model ?? null,
    turns: turns.length,
    failedCalls: items.filter(hasFailed).length,
    filesChanged: writtenFiles(items).filter((file) => !file.uncertain).length,
    tokens: sumTokens(turns),
    answer: reply ? excerpt(bodies.body(reply.content).text, ANSWER_CHARS) : null,
  };
}

export function relatedAttempts(session: OpenSession, bodies: BodyLoader, index: number): RelatedAttempt[] {
  return [...relationsOf(session.outline.loops, index)].slice(0, MAX_RELATED).flatMap(([other, relation]) => {
    const attempt = attemptOf(session, bodies, other);
    return attempt ? [{ ...attempt, relation }] : [];
  });
}

function relationsOf(loops: OutlineLoop[], index: number): Map<number, RelatedAttempt["relation"]> {
  const relations = new Map<number, RelatedAttempt["relation"]>();
  const origin = loops[index]?.from;
  if (origin && origin.relation !== "continuation")
    relations.set(origin.loop, origin.relation === "parallel" ? "parallel" : "origin");

  for (const [other, { from }] of loops.entries()) {
    const runsBeside = from?.relation === "parallel" && origin?.relation === "parallel";
    if (from?.loop === index || (runsBeside && from.loop === origin.loop))
      relations.set(other, from.relation);
  }
  relations.delete(index);

  // A loop that names another as its origin did not come of this one, however close it follows.
  const following = loops[index + 1];
  if (following && !following.from) relations.set(index + 1, "next");
  return relations;
}
