import { hash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import type { UndoOutcome } from "../../../shared/model/edits.ts";
import { ProblemError } from "../../../shared/problem.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import { stampOf } from "../../files/stamp.ts";
import { assertNotHeldOpen, FileInUse, beingWrittenError } from "../../files/writers.ts";
import { isSameMainFile } from "../../stores/file-set.ts";
import { extentOf } from "../../sources/forking.ts";
import { hostFor, openReason } from "../../sources/launching.ts";
import { allItems, contentsOf, isLineRef } from "../../stores/outline.ts";
import type { MadeFork } from "../../user-data/records.ts";
import { type EditedSession, placeOf } from "./edited-session.ts";

/** Removes a fork that Loopscope made, as long as it holds nothing that its original does not. */
export async function undoFork(edited: EditedSession, fork: MadeFork): Promise<UndoOutcome> {
  const { catalog, userData, session, record } = edited;
  const { source, place } = session;
  const reason = await reasonToKeep(edited, fork);
  if (reason) throw new ProblemError("refused", `The fork stays, because ${reason}.`);
  const open = openReason(source, place, false);
  if (open) throw new FileInUse(`The fork stays for now. ${open}`);

  if (source.forking?.kind === "tool")
    await source.forking.remove({ ...place, host: hostFor(source, place.host) });
  else {
    assertNotHeldOpen(place.path);
    if (!isSameMainFile(stampOf(place.path), session.listed.unit.stamp)) throw beingWrittenError(place.path);
    rmSync(place.path);
  }
  await userData.save(record, { fork: undefined });
  await catalog.refresh(place.path);
  return { ...placeOf(edited), editId: fork.editId, message: "The fork is removed." };
}

async function reasonToKeep(
  { catalog, userData, session, record }: EditedSession,
  fork: MadeFork,
): Promise<string | null> {
  const { outline, summary, source } = session;
  if (extentOf(outline).items !== fork.items) return "it has been used";
  if (summary.starred || summary.keptCopy) return "it is starred or kept";
  if (record.formerFiles.some(({ fileId }) => fileId !== record.identity.fileId))
    return "this file is a copy of the one that Loopscope made";
  // A run that was given only the fork's file lists neither its original nor its own forks.
  const forkPaths = userData.records
    .all()
    .flatMap((other) => (other.fork?.originalId === summary.id ? other.identity.path : []));
  await catalog.refresh(...[fork.originalPath, ...forkPaths].filter(existsSync));
  const originals = catalog
    .withId(source.name, fork.originalId)
    .filter(({ origin, path }) => origin.kind === "agent" && existsSync(path));
  if (originals.length === 0) return "its original is gone or empty";
  const opened = await Promise.all(originals.map(({ key }) => catalog.open(key)));
  const own = countTexts(session);
  const isHeld = opened
    .map(countTexts)
    .some((held) => own.entries().every(([text, count]) => count <= (held.get(text) ?? 0)));
  if (!isHeld) return "its original no longer has all of its loops";
  const hasForks = catalog
    .sessions()
    .some((other) => userData.originalOf(other, catalog)?.key === summary.key);
  return hasForks ? "another session was forked from it" : null;
}

/** How often the conversation holds each text, by its hash. A fork may give its messages new ids. */
function countTexts({ outline, openBodies }: OpenSession): Map<string, number> {
  using bodies = openBodies();
  const counts = new Map<string, number>();
  for (const item of allItems(outline)) {
    if (item.kind === "notice") continue;
    for (const part of contentsOf(item)) {
      // An output in a file of its own stays with the original.
      const { text, input, images } = bodies.body(isLineRef(part) ? { ...part, file: undefined } : part);
      const key = hash("sha1", JSON.stringify([item.kind, text, input, images]));
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return counts;
}
