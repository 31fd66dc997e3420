import type { EditNotice } from "../../../shared/model/edits.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { fateOf } from "./compact.ts";
import type { EditedSession } from "./edited-session.ts";
import { isReplaced } from "./rename.ts";
import { findPatch } from "./writing/patch.ts";

/** What became of the user's edits, where that is not what they would assume. */
export function noticesOf(edited: EditedSession): EditNotice[] {
  return [failedTitle, lostTitle, lostCompaction, undoneSummary].flatMap((notice) => notice(edited) ?? []);
}

function failedTitle({ record: { ownTitle } }: EditedSession): EditNotice | undefined {
  if (!ownTitle?.failure) return undefined;
  return {
    text: `Only Loopscope has this title. ${ownTitle.failure}`,
    offer: { kind: "retry-title", title: ownTitle.text },
  };
}

function lostTitle(edited: EditedSession): EditNotice | undefined {
  const { record, session } = edited;
  const last = record.edits.findLast((edit) => edit.kind === "rename");
  if (!last || record.ownTitle || session.summary.keptCopy || !isReplaced(edited, last)) return undefined;
  const { patch } = last.written ?? {};
  const title = `your title “${excerpt(last.title, 80)}”`;
  // An agent that appends its titles leaves ours where it was.
  return patch?.appended && findPatch(edited.target.path, patch) === "absent"
    ? `The session's file no longer has ${title}.`
    : `${session.source.label} has since replaced ${title}.`;
}

function lostCompaction(edited: EditedSession): EditNotice | undefined {
  const { record, session } = edited;
  const last = record.edits.findLast((edit) => edit.kind === "compact");
  const fate = last && !session.summary.keptCopy ? fateOf(edited, last) : undefined;
  if (fate === "lost") return "The session's file no longer holds your compaction.";
  if (fate !== "dropped") return undefined;
  return `${session.source.label} went on without your compaction, so its context is the longer one again.`;
}

function undoneSummary({ record }: EditedSession): EditNotice | undefined {
  const last = record.undoneSummaries.at(-1);
  return (
    last && {
      text: `The summary of an undone compaction is kept: “${excerpt(last.text, 60)}”`,
      offer: { kind: "summary", editId: last.editId, summary: last.text },
    }
  );
}
