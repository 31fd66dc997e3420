import { randomBytes } from "node:crypto";
import { asObject, type JsonObject } from "../../files/json-value.ts";
import {
  type CompactPlan,
  type Editing,
  type EditTarget,
  missingHeaderReason,
  type RenamePlan,
} from "../editing.ts";
import { asLines } from "../../files/as-lines.ts";
import { lastContextTokens } from "../transcript/context-size.ts";
import { contextEntries, toMessages } from "./context.ts";
import { runsInProject } from "./processes.ts";

export const editing: Editing = {
  busy: async (target) => busy(target),
  planRename: async (target, title) => planRename(target, title ?? ""),
  compactRefusal: async (target) => compactRefusal(target),
  planCompact,
};

function busy({ running, header, host }: EditTarget): string | null {
  if (running) return "pi may still be working in this session.";
  return runsInProject(header.project, host)
    ? "pi is running in this project and may have the session open."
    : null;
}

function planRename(target: EditTarget, title: string): RenamePlan {
  if (!target.header.own?.version) return { kind: "keep", reason: missingHeaderReason("pi") };
  return { kind: "append", text: asLines(titleEntry(title, placeInTree(target))) };
}

/** pi keeps a name on one line. */
export function titleEntry(title: string, place: JsonObject): JsonObject {
  return { type: "session_info", ...place, name: title.replace(/[\r\n]+/g, " ") };
}

function compactRefusal(target: EditTarget): string | null {
  const version = target.header.own?.version;
  if (!version) return missingHeaderReason("pi");
  if (version === 1) return "This session is in pi's first format. Open it once in pi, which updates it.";
  if (target.outline.loops.length === 0) return "There is nothing to compact yet.";
  const reason = busy(target);
  return reason && `${reason} It would not notice the summary: use /compact there, or close it first.`;
}

async function planCompact(target: EditTarget, summary: string): Promise<CompactPlan> {
  const entries = await contextEntries(target.path);
  const prompts = entries.filter(
    (entry) => entry.type === "message" && asObject(entry.message).role === "user",
  );
  // Cutting at a prompt parts no result from its call. Keeping the only one would shorten nothing, and a
  // compaction that names itself keeps no message.
  const firstKept = prompts.length > 1 ? prompts.at(-1) : undefined;
  const place = placeInTree(target);
  const compaction = {
    type: "compaction",
    ...place,
    summary,
    firstKeptEntryId: firstKept?.id ?? place.id,
    tokensBefore: lastContextTokens(target.outline),
  };
  const kept = firstKept ? entries.slice(entries.indexOf(firstKept)) : [];
  return {
    change: { kind: "append", text: asLines(compaction) },
    messagesAfter: toMessages([compaction, ...kept]),
  };
}

/** A new entry becomes pi's position, so any parent but the last entry would drop messages from its context. */
function placeInTree({ header }: EditTarget): { id?: string; parentId?: unknown; timestamp: string } {
  const timestamp = new Date().toISOString();
  if (header.own?.version === 1) return { timestamp };
  return { id: randomBytes(4).toString("hex"), parentId: header.own?.leafId ?? null, timestamp };
}
