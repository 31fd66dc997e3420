import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { CompactOutcome } from "../../../shared/model/edits.ts";
import { workingContext } from "../../account/working-context.ts";
import { allItems } from "../../stores/outline.ts";
import type { Compaction } from "../../user-data/records.ts";
import { assertCompactable, basisOf, draftCompact, planOf } from "./drafts/draft-compact.ts";
import { type EditedSession, withEdit } from "./edited-session.ts";
import { writeChange } from "./writing/commit.ts";
import { assertNoWriter } from "./writing/guard.ts";
import { findPatch, growthOf } from "./writing/patch.ts";

export async function compact(
  edited: EditedSession,
  summary: string,
  basis?: string,
): Promise<CompactOutcome> {
  const { session, record } = edited;
  await assertCompactable(edited);
  await assertNoWriter(edited);
  if (basis !== undefined && basis !== basisOf(session.outline))
    return { kind: "stale", draft: await draftCompact(edited) };
  const { change } = await planOf(edited, summary);
  const id = randomUUID();
  const formerStart = session.outline.contextStart;
  const place = await writeChange(edited, change, (patch) => ({
    ownTitle: record.ownTitle,
    edits: withEdit(record.edits, { kind: "compact", id, summary, patch, formerStart, followedBy: [] }),
    undoneSummaries: record.undoneSummaries.filter(({ text }) => text.trim() !== summary.trim()),
  }));
  return { kind: "written", ...place, summary, editId: id };
}

/**
 * `ours`: nobody but Loopscope has written since. Otherwise the agent has built on it or gone on without it, or
 * the file no longer holds it, as when a backup was put back.
 */
export function fateOf(
  { session, target }: EditedSession,
  { patch, followedBy, formerStart, summary }: Compaction,
): "ours" | "built on" | "dropped" | "lost" {
  const { path, outline } = target;
  const last = followedBy.at(-1)?.patch ?? patch;
  const ownBytes = followedBy.reduce((sum, write) => sum + growthOf(write.patch), patch.sizeBytes);
  if (ownBytes === last.sizeBytes && findPatch(path, last) === "alone") return "ours";

  // A file that was saved anew has it at other offsets, so it is looked for by its text.
  using bodies = session.openBodies();
  const markers = allItems(outline).filter(({ kind }) => kind === "compaction");
  const at = markers.findLastIndex(({ content }) =>
    bodies.body(content).text.includes(summary?.trim() ?? ""),
  );
  if (at === -1 && findPatch(path, patch) === "absent") return "lost";
  const isLoaded = workingContext(outline).earlier.some((marker) => markers.indexOf(marker) >= at);
  return isLoaded && !isDeepStrictEqual(outline.contextStart, formerStart) ? "built on" : "dropped";
}
