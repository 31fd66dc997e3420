import { asCount } from "../../../files/as-count.ts";
import { asArray, asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, Outline, OutlineLoop } from "../../../stores/outline.ts";
import { blocksOf, textsOf } from "../../transcript/blocks.ts";
import { asBranch } from "../../transcript/git-facts.ts";
import { repeatsPrompt } from "../../transcript/repeats-prompt.ts";
import { Transcript } from "../../transcript/transcript.ts";
import type { SavedSession } from "../saved.ts";
import { Loops } from "./loops.ts";

export function outlineOfSession(session: SavedSession): Outline {
  const { id, parentId, manifest, compaction, messages } = session;
  const transcript = new Transcript(id);
  transcript.outline.header.project = asString(manifest.cwd) || null;
  const loops = new Loops(transcript, session);
  const compactedCount = compactedCountOf(session);
  for (const [index, message] of messages.entries()) {
    loops.add(message);
    if (index + 1 !== compactedCount) continue;
    const texts = asArray(compaction.messages).flatMap((one) => textsOf(blocksOf(asObject(one).content)));
    const content = { text: texts.join("\n\n"), raw: compaction };
    transcript.addCompaction({ at: asTime(compaction.updated_at), content });
  }

  const { outline, lastLoop } = transcript;
  const status = asString(manifest.status);
  for (const loop of outline.loops) {
    if (loop !== lastLoop) loop.ending ??= unexplained(loop);
    // The manifest speaks for the last loop only, and of a sub-agent tells only whether it can still be at work.
    else if (!/^(running|pending)$/.test(status ?? "running"))
      loop.ending ??= (parentId ? undefined : endingOf(manifest)) ?? unexplained(loop);
  }
  const title = asString(manifest.title)?.trim();
  outline.header.branch = asBranch(manifest.branch);
  if (parentId) outline.header.parent = { id: parentId };
  else
    Object.assign(outline.header, {
      title: title && !repeatsPrompt(title, loops.firstPrompt ?? title) ? title : null,
      startedAt: asTime(manifest.started_at),
      own: {
        status: status ?? null,
        pid: /^(running|pending|idle)$/.test(status ?? "") ? (asCount(manifest.pid) ?? null) : null,
      },
    });
  return outline;
}

export function contextOfSession(session: SavedSession): unknown[] {
  const count = compactedCountOf(session);
  const later = session.messages.slice(count).filter(({ metadata }) => !asObject(metadata).displayOnly);
  return count > 0 ? [...asArray(session.compaction.messages), ...later] : later;
}

/** How many messages the compaction stands in for. One that was made of other messages counts for none. */
function compactedCountOf({ compaction, messages }: SavedSession): number {
  const count = asCount(compaction.source_message_count) ?? 0;
  const lastId = /^id:(.+)/.exec(asString(compaction.source_last_message_key) ?? "")?.[1];
  const last = messages[count - 1];
  return last && (lastId === undefined || lastId === last.id) ? count : 0;
}

function endingOf({ status, terminal_marker }: JsonObject): Ending | undefined {
  if (status === "cancelled") return { kind: "cancelled" };
  // A later Cline relabels a killed session as failed, and leaves this marker.
  return status === "failed" ? { kind: terminal_marker ? "cut-off" : "provider-error" } : undefined;
}

function unexplained({ items }: OutlineLoop): Ending {
  return { kind: items.some(({ tool }) => tool?.state === "pending") ? "cut-off" : "unknown" };
}
