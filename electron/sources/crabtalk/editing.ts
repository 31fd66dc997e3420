import { openLog } from "../../files/log-bytes.ts";
import type { Editing, EditTarget } from "../editing.ts";
import { daemonIsUp } from "./daemon.ts";
import { shapeOf } from "./line-shapes.ts";
import { isFolderSession, metaIfReadable } from "./meta.ts";
import { summaryMessage } from "./reading/context.ts";
import { markerLine, titleChange } from "./writing/changes.ts";

const FOLDER_REFUSAL =
  "This version of crabtalk keeps summaries in its daemon's memory store, which only the daemon can write.";

export const editing: Editing = {
  busy,

  async planRename(target, title) {
    const damage = damageOf(target.path);
    if (damage) return { kind: "keep", reason: damage };
    const reason = await busy(target);
    return reason ? { kind: "wait", reason } : titleChange(target.path, title ?? "");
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

async function busy({ path, host }: EditTarget): Promise<string | null> {
  const isUp = await daemonIsUp(path, host.homeDir);
  return isUp ? "The crabtalk daemon is running and may be holding this session." : null;
}

function damageOf(path: string): string | null {
  return metaIfReadable(path) ? null : "The session's meta line is damaged, so crabtalk cannot load it.";
}
