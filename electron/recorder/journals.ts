import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Problem, toProblem } from "../../shared/problem.ts";
import type { Host } from "../files/host.ts";
import { readJsonLines } from "../files/json-lines.ts";
import { lock } from "../files/lock.ts";
import { openLog } from "../files/log-bytes.ts";
import { forgetWriter, journalsDir, readJournalHeader, retireJournal, writerLives } from "./live/journal.ts";
import type { Recording } from "./live/recording.ts";

export { journalsDir };

/** Journals that this process has failed to save. They stay in view, and the next launch tries again. */
const failed = new Set<string>();

/** Saves the journals whose writers have died, and removes them. Tells `report` of those it cannot save. */
export async function recoverJournals(host: Host, report?: (problem: Problem) => void): Promise<void> {
  const dir = journalsDir(host);
  const names = existsSync(dir) ? readdirSync(dir).filter((name) => name.endsWith(".jsonl")) : [];
  for (const path of names.sort().map((name) => join(dir, name))) {
    if (failed.has(path)) continue;
    const problems = await recover(path, host).catch((error: unknown) => [toProblem(error)]);
    if (problems.length > 0) failed.add(path);
    for (const problem of problems) report?.(problem);
  }
}

async function recover(path: string, host: Host): Promise<Problem[]> {
  if (writerLives(path, host)) return [];
  using _held = await lock(host.dataDir, journalsDir(host));
  forgetWriter(path, host);
  if (!existsSync(path)) return [];
  using resources = new DisposableStack();
  const { recording, isLossy } = await replay(path, host, resources);
  recording?.end();
  const problems = (await recording?.save())?.problems ?? [];
  if (problems.length === 0) retireJournal(path, host, isLossy);
  return problems;
}

/** There is no recording if the writer died before its first line was whole. */
type Replay = { recording: Recording | undefined; isLossy: boolean };

async function replay(path: string, host: Host, resources: DisposableStack): Promise<Replay> {
  const { Recording } = await import("./live/recording.ts");
  let recording: Recording | undefined;
  let hasBadHeader = false;
  using log = openLog(path);
  const { torn } = await readJsonLines(log, {
    line(line) {
      if (recording) recording.line(line);
      else recording = resources.use(new Recording(host.dataDir, readJournalHeader(line.value, path)));
    },
    badLine(line) {
      if (recording) recording.badLine(line);
      else hasBadHeader = true;
    },
  });
  return { recording, isLossy: hasBadHeader || torn !== null || recording?.isLossy === true };
}
