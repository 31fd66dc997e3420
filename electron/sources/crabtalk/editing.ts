import { QUIET_LIMIT_MS } from "../../../shared/limits.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import { openLog } from "../../files/log-bytes.ts";
import { stampOf } from "../../files/stamp.ts";
import type { Editing, EditTarget } from "../editing.ts";
import { daemonIsUp, sharedRunDir } from "./daemon.ts";
import { shapeOf } from "./line-shapes.ts";
import { isFolderSession, metaIfReadable } from "./meta.ts";
import { hasForeignSuffix } from "./names.ts";
import { summaryMessage } from "./reading/context.ts";
import { markerLine, titleChange } from "./writing/changes.ts";

const FOLDER_REFUSAL =
  "This version of crabtalk keeps summaries in its daemon's memory store, which only the daemon can write.";

export const editing: Editing = {
  busy,

  async planRename(target, title) {
    const obstacle = damageOf(target.path);
    if (obstacle) return { kind: "keep", reason: obstacle };
    const reason = await busy(target);
    if (reason) return { kind: "wait", reason };
    const change = titleChange(target.path, title ?? "");
    // A conflict copy's name is all that tells it from the session.
    return hasForeignSuffix(target.path, target.header.id) ? { ...change, renameTo: undefined } : change;
  },

  async compactRefusal(target) {
    if (isFolderSession(target.path)) return FOLDER_REFUSAL;
    return damageOf(target.path) ?? (await busy(target));
  },

  async planCompact({ path }, summary) {
    using log = openLog(path);
    const shape = shapeOf(log);
    return {
      change: { kind: "append", text: markerLine(summary, shape) },
      messagesAfter: [summaryMessage(summary, shape)],
    };
  },
};

async function busy(target: EditTarget): Promise<string | null> {
  if (await daemonIsUp(target.path, target.host.homeDir))
    return "The crabtalk daemon is running and may be holding this session.";
  const runDir = sharedRunDir(target.path, target.host);
  if (runDir)
    return `A crabtalk daemon on another machine may be holding this session. If none runs, delete crabtalk.sock and crabtalk.port in ${runDir}.`;
  return mayBeRunning(target)
    ? `Its last run has not ended, and may go on until it has been quiet for ${formatDuration(QUIET_LIMIT_MS)}.`
    : null;
}

/**
 * A program that uses crabtalk as a library gives no sign of life while it waits for its model. It then
 * appends by the name that it knows, and ignores a failure.
 */
function mayBeRunning({ path, header, outline, isAsWeLeftIt }: EditTarget): boolean {
  const last = outline.loops.at(-1);
  // Only a `done` line gives a loop a turn.
  const hasEnded = last && (last.ending?.kind !== "unknown" || last.turns.length > 0);
  if (hasEnded || isAsWeLeftIt) return false;
  // Messages carry no time. A file without any was made for a first run, at the time that it states.
  const activeAt = last ? stampOf(path).modifiedMs : (header.updatedAt ?? 0);
  return Math.abs(Date.now() - activeAt) < QUIET_LIMIT_MS;
}

function damageOf(path: string): string | null {
  return metaIfReadable(path) ? null : "The session's meta line is damaged, so crabtalk cannot load it.";
}
