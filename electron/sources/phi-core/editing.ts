import { ProblemError } from "../../../shared/problem.ts";
import { agentMessage } from "../../recorder/format/messages.ts";
import { time } from "../../recorder/format/scalars.ts";
import { type CompactionBlock, compactionBlock } from "../../recorder/format/session.ts";
import type { StoredLoop } from "../../recorder/storage/scan-session.ts";
import { indented, newLine } from "../../recorder/storage/session-text.ts";
import type { CompactPlan, Editing, EditTarget, Splice } from "../editing.ts";
import { groupsOf } from "./context.ts";
import { chainTo, latestLoopId } from "./context-chain.ts";
import { loopsOfFile } from "./context-loops.ts";

const LOOP_FIELD_DEPTH = 3;

export const editing: Editing = {
  busy: async (target) => busyReason(target),
  planRename: async () => ({
    kind: "keep",
    reason: "phi-core sessions have no title, so Loopscope keeps it.",
  }),
  compactRefusal: async (target) => busyReason(target) ?? permanentRefusal(target),
  planCompact: async ({ path }, summary) => planCompact(path, summary),
};

function busyReason({ header, running }: EditTarget): string | null {
  if (running) return "A loop of this session is running.";
  return header.savesTo === undefined ? null : "This session is still being recorded.";
}

function permanentRefusal({ header, outline }: EditTarget): string | null {
  if (header.own?.isStream)
    return "No agent resumes from a file of events. Save it with `loopscope record`, and compact that.";
  return outline.loops.length === 0 ? "This session has no loop yet." : null;
}

/**
 * The latest loop gets the summary. Its ancestors get blocks that keep all their own messages for whoever
 * goes on from them directly, and add nothing to a descendant's context.
 */
function planCompact(path: string, summary: string): CompactPlan {
  const { loops } = loopsOfFile(path);
  const chain = chainTo(latestLoopId(loops), loops);
  if (chain.length === 0) throw new ProblemError("refused", `${path} has no loop to compact.`);
  const now = Date.now();
  const createdAt = time.read(now);
  const message = agentMessage.read({
    role: "user",
    content: [{ type: "text", text: `[Summary] ${summary}` }],
    timestamp: now,
  });
  const splices = chain.map((loop) => {
    const range = { startTurn: 0, endTurn: Math.max(0, groupsOf(loop.messages()).length - 1) };
    const kept =
      loop === chain.at(-1) ? { keep_compacted: { range, messages: [message] } } : { keep_first: range };
    return setBlock(loop, { ...kept, createdAt });
  });
  splices.sort((left, right) => left.offsetBytes - right.offsetBytes);
  return { change: { kind: "rewrite", splices }, messagesAfter: [agentMessage.write(message)] };
}

function setBlock({ blockRange, endOfFieldsBytes }: StoredLoop, block: CompactionBlock): Splice {
  const text = indented(compactionBlock.write(block), LOOP_FIELD_DEPTH);
  if (blockRange) return { ...blockRange, text };
  return {
    offsetBytes: endOfFieldsBytes,
    lengthBytes: 0,
    text: `,${newLine(LOOP_FIELD_DEPTH)}"compaction_block": ${text}`,
  };
}
