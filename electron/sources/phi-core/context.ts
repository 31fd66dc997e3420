import type { LoopFacts } from "../../../shared/model/loop.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { type AgentMessage, agentMessage, isModelMessage } from "../../phi-format/messages.ts";
import { type CompactionBlock, sessionHead } from "../../phi-format/session.ts";
import type { AgentContext, SessionPlace } from "../source.ts";
import { chainTo, latestLoopId, loadedOf } from "./context-chain.ts";
import { type ContextLoop, loopsOfEvents, loopsOfFile } from "./context-loops.ts";

export async function contextOf(
  place: SessionPlace,
  asked?: Pick<LoopFacts, "id" | "startedAt">,
): Promise<AgentContext> {
  const { head, loops } = place.header.own?.isStream ? await loopsOfEvents(place) : loopsOfFile(place.path);
  const targetId = asked?.id ?? latestLoopId(loops);
  const chain = chainTo(targetId, loops, asked?.startedAt);
  if (asked && chain.length === 0)
    throw new ProblemError("not-found", `${place.path} has no loop ${asked.id}.`);
  const messages = loadedOf(chain).flatMap((loop) => contribution(loop, loop === chain.at(-1)));
  return {
    meta: {
      ...(sessionHead.write(head) as object),
      loop_id: targetId ?? null,
      chain: chain.map((loop) => loop.head.loop_id),
    },
    messages: messages.map((message) => agentMessage.write(message)),
  };
}

/** What a block's ranges count: neighbours from one turn are a group, and any other message is one alone. */
export function groupsOf(messages: AgentMessage[]): AgentMessage[][] {
  const groups: AgentMessage[][] = [];
  let previous: number | undefined;
  for (const message of messages) {
    const turn = isModelMessage(message) ? message.turnId?.turnIndex : undefined;
    if (turn === undefined || turn !== previous) groups.push([]);
    groups.at(-1)?.push(message);
    previous = turn;
  }
  return groups;
}

function contribution({ head, messages }: ContextLoop, isTarget: boolean): AgentMessage[] {
  const block = head.compaction_block;
  if (!block) return messages();
  const summary = block.keep_compacted?.messages ?? [];
  return isTarget
    ? [...inRange(messages(), block.keep_first), ...summary, ...(block.keep_recent?.messages ?? [])]
    : summary;
}

function inRange(messages: AgentMessage[], range: CompactionBlock["keep_first"]): AgentMessage[] {
  const groups = groupsOf(messages);
  return range && range.endTurn < groups.length
    ? groups.slice(range.startTurn, range.endTurn + 1).flat()
    : [];
}
