import { basename } from "node:path";
import type { UndoOutcome } from "../../../shared/model/edits.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { FileInUse } from "../../files/writers.ts";
import { allItems } from "../../stores/outline.ts";
import type { Compaction, Edit, EditHistory, Patch, Rename } from "../../user-data/records.ts";
import { fateOf } from "./compact.ts";
import { type EditedSession, historyOf, type Place, placeOf, reopen, saveHistory } from "./edited-session.ts";
import { isReplaced, writePending, writeTitle } from "./rename.ts";
import { undoFork } from "./undo-fork.ts";
import { removeWrite } from "./writing/commit.ts";
import { findPatch } from "./writing/patch.ts";

const MAX_UNDONE_SUMMARIES = 20;
const NOUNS = { rename: "rename", compact: "compaction" };

/** Takes back the edit with this id, or else the session's latest. The making of a fork is its first. */
export async function undo(edited: EditedSession, editId?: string): Promise<UndoOutcome> {
  const { record, target, session } = edited;
  const edit = record.edits.findLast(({ id }) => editId === undefined || id === editId);
  if (!edit && record.fork && (editId ?? record.fork.editId) === record.fork.editId)
    return undoFork(edited, record.fork);
  if (!edit && editId !== undefined)
    throw new ProblemError("refused", "That edit was undone already, or can no longer be.");
  if (!edit) throw new ProblemError("refused", `There is no edit of ${target.path} to undo.`);
  if (edit !== record.edits.findLast(({ kind }) => kind === edit.kind)) {
    const message = `Nothing was undone, because a later ${NOUNS[edit.kind]} has taken the place of that one.`;
    throw new ProblemError("refused", message, "Undo the later one first.");
  }
  if (session.summary.keptCopy && (edit.kind === "compact" || edit.written))
    throw new ProblemError("refused", "The edit stands, because the file that it changed is gone.");
  const outcome = await (edit.kind === "rename" ? undoRename(edited, edit) : undoCompaction(edited, edit));
  return { ...outcome, editId: edit.id };
}

type Undone = Omit<UndoOutcome, "editId">;

async function undoRename(edited: EditedSession, edit: Rename): Promise<Undone> {
  const { record, session, target } = edited;
  const { written, formerOwn } = edit;
  const history = { ...without(record, edit), ownTitle: formerOwn };
  const inFile = target.header.title;
  if (inFile && inFile !== written?.formerTitle && isReplaced(edited, edit)) {
    await saveHistory(edited, { ...history, ownTitle: undefined });
    const message = `${session.source.label} has since replaced your title, and “${excerpt(inFile, 80)}” stays.`;
    return { ...placeOf(edited), message };
  }
  if (!written) await saveHistory(edited, history);
  const place = written ? await restoreTitle(edited, written, history) : placeOf(edited);
  const title = formerOwn?.text ?? (written ? written.formerTitle : inFile);
  return {
    ...place,
    message: title ? `The title is “${excerpt(title, 80)}” again.` : "The title is removed.",
  };
}

async function restoreTitle(
  edited: EditedSession,
  { patch, formerName, formerTitle }: NonNullable<Rename["written"]>,
  history: EditHistory,
): Promise<Place> {
  if (patch && findPatch(edited.target.path, patch) === "alone") {
    try {
      return await removeWrite(edited, { patch, formerName }, withoutTitleWrite(history, patch));
    } catch (error) {
      // A source that appends its titles can still write the former one beside a writer.
      if (!(error instanceof FileInUse)) throw error;
    }
  }
  if (edited.target.header.title === formerTitle && formerName === undefined) {
    await saveHistory(edited, history);
    return placeOf(edited);
  }
  const outcome = await writeTitle(edited, {
    title: formerTitle,
    fileName: formerName,
    historyAfter: () => history,
  });
  if (!("reason" in outcome)) return outcome;
  throw new ProblemError("refused", `The title stands for now. ${outcome.reason}`, "Undo again later.");
}

async function undoCompaction(first: EditedSession, edit: Compaction): Promise<Undone> {
  const { session } = first;
  const fate = fateOf(first, edit);
  if (fate === "built on") return refuseForGood(first, edit);
  const summary = edit.summary ?? (fate === "ours" ? lastSummaryIn(first) : undefined);
  if (fate !== "ours") {
    await saveHistory(first, withUndone(first.record, edit, summary));
    const why =
      fate === "lost"
        ? "the session's file no longer holds it"
        : `${session.source.label} went on without it`;
    return { ...placeOf(first), message: `The compaction is gone already: ${why}.`, summary };
  }

  // A later title can point at the compaction's lines, so the titles come out first and are then written again.
  const titleBelow = titleBelowRenames(first, edit);
  let edited = first;
  for (const write of edit.followedBy.toReversed()) {
    if (findPatch(edited.target.path, write.patch) !== "alone") return refuseForGood(edited, edit);
    const history = withoutTitleWrite(withTitlePending(edited.record, write.patch), write.patch);
    edited = await reopen(edited, (await removeWrite(edited, write, history)).key);
  }
  if (findPatch(edited.target.path, edit.patch) !== "alone") return refuseForGood(edited, edit);
  let place = await removeWrite(edited, edit, withUndone(edited.record, edit, summary));
  const fileName = titleBelow === first.target.header.title ? basename(first.target.path) : undefined;
  if (edit.followedBy.length > 0)
    place = await writeTitlesAgain(await reopen(edited, place.key), titleBelow, fileName);
  return { ...place, message: "The compaction is undone.", summary };
}

/** It can never be undone now, and must not block the edits before it. */
async function refuseForGood(edited: EditedSession, edit: Compaction): Promise<never> {
  const history = without(edited.record, edit);
  await saveHistory(edited, history);
  throw new ProblemError(
    "refused",
    `The compaction stands, because ${edited.target.path} has been written to since.`,
    history.edits.length > 0 ? "Undo again to take back the edit before it." : undefined,
  );
}

/** The title that the file would have without the renames that were written after this compaction. */
function titleBelowRenames({ record, target }: EditedSession, { followedBy }: Compaction): string | null {
  const earliest = record.edits
    .flatMap((edit) => (edit.kind === "rename" && edit.written) || [])
    .find((written) => followedBy.some(({ patch }) => isSamePatch(written.patch, patch)));
  return earliest ? earliest.formerTitle : target.header.title;
}

/** Taking out what an undo wrote brings an undone title back, and the next undo would return to that one. */
async function writeTitlesAgain(
  edited: EditedSession,
  titleBelow: string | null,
  fileName: string | undefined,
): Promise<Place> {
  if (edited.target.header.title === titleBelow) return writePending(edited);
  const outcome = await writeTitle(edited, {
    title: titleBelow,
    fileName,
    historyAfter: () => historyOf(edited.record),
  });
  return writePending("reason" in outcome ? edited : await reopen(edited, outcome.key));
}

function lastSummaryIn({ session }: EditedSession): string | undefined {
  const item = allItems(session.outline).findLast(({ kind }) => kind === "compaction");
  using bodies = session.openBodies();
  return item && bodies.body(item.content).text;
}

function without(history: EditHistory, { id }: Edit): EditHistory {
  return { ...historyOf(history), edits: history.edits.filter((edit) => edit.id !== id) };
}

function withUndone(history: EditHistory, edit: Compaction, text: string | undefined): EditHistory {
  const undone = [...history.undoneSummaries, ...(text ? [{ editId: edit.id, text }] : [])];
  return { ...without(history, edit), undoneSummaries: undone.slice(-MAX_UNDONE_SUMMARIES) };
}

/** The history once a title's patch, the last thing that we wrote, is out of the file. */
function withoutTitleWrite(history: EditHistory, patch: Patch): EditHistory {
  const last = history.edits.findLast((edit) => edit.kind === "compact");
  if (!last || !isSamePatch(last.followedBy.at(-1)?.patch, patch)) return history;
  const shorter = { ...last, followedBy: last.followedBy.slice(0, -1) };
  return { ...history, edits: history.edits.map((edit) => (edit === last ? shorter : edit)) };
}

/** Makes the rename that wrote this patch a pending one, so that not even a crash loses its title. */
function withTitlePending(record: EditHistory, patch: Patch): EditHistory {
  const history = historyOf(record);
  const renames = history.edits.filter((edit) => edit.kind === "rename");
  const writer = renames.findLast(({ written }) => isSamePatch(written?.patch, patch));
  if (!writer) return history;
  const next = renames[renames.indexOf(writer) + 1];
  const pending = { text: writer.title, pending: "It is written again after an undone compaction." };
  const edits = history.edits.map((edit) => {
    if (edit === writer) return { ...writer, written: undefined };
    return edit === next ? { ...next, formerOwn: next.formerOwn ?? pending } : edit;
  });
  return { ...history, edits, ownTitle: next ? history.ownTitle : pending };
}

function isSamePatch(one: Patch | undefined, other: Patch): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
