import { ProblemError } from "../../../shared/problem.ts";
import { openLog } from "../../files/log-bytes.ts";
import { agentMessage } from "../../phi-format/messages.ts";
import { time } from "../../phi-format/scalars.ts";
import { spliceLinks } from "../../phi-format/splice-links.ts";
import type { CompactPlan, Editing, EditTarget } from "../editing.ts";
import { groupsOf } from "./context.ts";
import { chainTo, latestLoopId } from "./context-chain.ts";
import { loopsOfFile } from "./context-loops.ts";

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
  using log = openLog(path);
  const splices = chain.flatMap((loop) => {
    const range = { startTurn: 0, endTurn: Math.max(0, groupsOf(loop.messages()).length - 1) };
    const kept =
      loop === chain.at(-1) ? { keep_compacted: { range, messages: [message] } } : { keep_first: range };
    return spliceLinks(log, loop, { ...loop.head, compaction_block: { ...kept, createdAt } });
  });
  splices.sort((left, right) => left.offsetBytes - right.offsetBytes);
  return { change: { kind: "rewrite", splices }, messagesAfter: [agentMessage.write(message)] };
}
