import { realpathSync } from "node:fs";
import { ProblemError } from "../../../../shared/problem.ts";
import { lastingFileId } from "../../../catalog/identity.ts";
import { appendWhole, linesToAppend, cutTail } from "../../../files/append-lines.ts";
import { fileProblem } from "../../../files/file-errors.ts";
import { lock } from "../../../files/lock.ts";
import { openLog } from "../../../files/log-bytes.ts";
import { renameIfFree, rewriteFile } from "../../../files/rewrite-file.ts";
import { stampOf } from "../../../files/stamp.ts";
import { beingWrittenError, hardLinkReason } from "../../../files/writers.ts";
import type { Change } from "../../../sources/editing.ts";
import { isSameMainFile } from "../../../stores/file-set.ts";
import type { EditHistory, Intent, Parts, Patch, SessionRecord, Write } from "../../../user-data/records.ts";
import { type EditedSession, historyOf, type Place, placeAfterWrite } from "../edited-session.ts";
import { assertNoWriter, unwritableReason } from "./guard.ts";
import { fileOf, findPatch, patchOf, reverseOf } from "./patch.ts";
import { setSideFile, sidePatchOf } from "./side-file.ts";

// Every write to a session goes through here: store the intent, write, then store the outcome.

/** Carries out a source's change. */
export async function writeChange(
  edited: EditedSession,
  change: Change,
  historyAfter: (patch: Patch) => EditHistory,
): Promise<Place> {
  const { path } = edited.target;
  if (change.kind === "rewrite") {
    const file = fileOf(path, change);
    const stamp = await stampOnceQuiet(edited, file);
    const patch = patchOfRewrite(file, change);
    const intent = { patch, removes: false, renameTo: change.renameTo, history: historyAfter(patch) };
    return commit(edited, intent, () => {
      if (change.splices.length > 0) rewriteFile(file, change.splices, stamp);
    });
  }

  const { text, startBytes, patch } = prepareAppend(edited, change);
  // A last line without its end may be one that the agent is still writing.
  if (text.startsWith("\n")) await assertNoWriter(edited);
  return commit(edited, { patch, removes: false, text, history: historyAfter(patch) }, () => {
    appendWhole(path, text, startBytes);
    if (findPatch(path, patch) === "absent") throw beingWrittenError(path);
  });
}

/** Takes an earlier write out again, byte for byte. The caller has found its patch alone in the file. */
export async function removeWrite(
  edited: EditedSession,
  { patch, formerName }: Write,
  history: EditHistory,
): Promise<Place> {
  const file = fileOf(edited.target.path, patch);
  // A patch is found in a log that has been compressed since, too, but at the offsets of its unpacked bytes.
  refuseFor(unwritableReason(edited));
  const stamp = await stampOnceQuiet(edited, file);
  return commit(edited, { patch, removes: true, renameTo: formerName, history }, () => {
    const [first] = patch.regions;
    if (!first) return;
    if (patch.appended) cutTail(file, first.offsetBytes, patch.sizeBytes);
    else rewriteFile(file, reverseOf(patch), stamp);
  });
}

/** What changes in a record once its intent has been carried out. */
export function fulfilled({ identity }: SessionRecord, { history }: Intent, path: string): Partial<Parts> {
  return {
    ...historyOf(history),
    identity: { ...identity, path, fileId: lastingFileId(path) },
    intent: undefined,
    leftAs: stampOf(path).version,
  };
}

async function commit(edited: EditedSession, intent: Intent, write: () => void): Promise<Place> {
  const { userData, record, target } = edited;
  let { path } = target;
  if (!intent.patch.appended) refuseFor(hardLinkReason(fileOf(path, intent.patch)));
  {
    // The recorder saves under this lock.
    using _held = await lock(target.host.dataDir, realpathSync(path));
    const intending = await userData.save(record, { identity: record.identity, intent });
    try {
      setSideFile(path, intent.patch, !intent.removes);
      write();
    } catch (error) {
      setSideFile(path, intent.patch, intent.removes);
      await userData.save(intending, { intent: undefined });
      throw fileProblem("write", path, error);
    }
    if (intent.renameTo) path = renameIfFree(path, intent.renameTo);
    await userData.save(intending, fulfilled(intending, intent, path));
  }
  return placeAfterWrite(edited, path);
}

/** The stamp that the change was planned on. The file may be one beside the log, and change during the wait. */
async function stampOnceQuiet(edited: EditedSession, file: string): Promise<string> {
  const stamp = stampOf(file).version;
  await assertNoWriter(edited);
  assertAsPlanned(edited);
  if (stampOf(file).version !== stamp) throw beingWrittenError(file);
  return stamp;
}

function refuseFor(reason: string | null): void {
  if (reason) throw new ProblemError("refused", `Nothing was changed. ${reason}`);
}

function assertAsPlanned({ session, target }: EditedSession): void {
  if (!isSameMainFile(stampOf(target.path), session.listed.unit.stamp)) throw beingWrittenError(target.path);
}

function patchOfRewrite(file: string, change: Extract<Change, { kind: "rewrite" }>): Patch {
  using log = openLog(file);
  return { ...patchOf(log, change.splices), file: change.file, appended: false };
}

function prepareAppend(
  edited: EditedSession,
  change: Extract<Change, { kind: "append" }>,
): { text: string; startBytes: number; patch: Patch } {
  const { path } = edited.target;
  using log = openLog(path);
  assertAsPlanned(edited);
  const text = linesToAppend(log, change.text);
  const patch = { ...patchOf(log, [{ offsetBytes: log.sizeBytes, lengthBytes: 0, text }]), appended: true };
  const side = change.side && sidePatchOf(path, change.side);
  return { text, startBytes: log.sizeBytes, patch: { ...patch, side } };
}
