import { errorCode, fileProblem } from "../files/file-errors.ts";
import type { Desk, Subject } from "./desk.ts";
import { updateCopy } from "./stars/star.ts";
import type { SessionRecord } from "./stored/records.ts";
import { recoverAll } from "./writing/recover.ts";

/** What surrounds each edit: first any crashed write is settled, and afterwards a star's copy follows. */
export function runEdit<T>(desk: Desk, key: string, change: (subject: Subject) => Promise<T>): Promise<T> {
  return desk.inTurn(async () => {
    await recoverAll(desk);
    const subject = await desk.open(key);
    const outcome = await change(subject).catch((error: unknown) => {
      throw errorCode(error) ? fileProblem("write", subject.target.path, error) : error;
    });
    await copyEdit(desk, subject.record);
    return outcome;
  });
}

/** The edit is made by now, so a copy that cannot follow is left for the chores to retry and report. */
async function copyEdit(desk: Desk, before: SessionRecord): Promise<void> {
  const record = desk.userData.records().find(({ uuid }) => uuid === before.uuid);
  if (!record?.kept || record.leftAs === before.leftAs) return;
  const entry = desk.catalog.table.listedAt(record.path).find(({ header }) => header.id === record.id);
  if (entry) await Promise.allSettled([updateCopy(desk, record, entry)]);
}
