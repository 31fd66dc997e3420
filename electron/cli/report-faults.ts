import type { LibraryFaults } from "../../shared/model/library.ts";
import type { SessionFilter } from "../../shared/search/session-filter.ts";
import type { Connection } from "./connection.ts";
import { warn } from "./output.ts";

const MAX_REPORTED = 30;

/** Tells what in the folders could not be read. Returns 1 if that is something that was asked for by name. */
export function reportFaults({ inFiles, missesNamed }: LibraryFaults): number {
  for (const message of inFiles.slice(0, MAX_REPORTED)) warn(message);
  if (inFiles.length > MAX_REPORTED)
    warn(`…and ${inFiles.length - MAX_REPORTED} more. \`loopscope doctor\` lists them.`);
  return missesNamed ? 1 : 0;
}

/** Says why an answer is empty: first that there was no session to look at, else `otherwise`. */
export async function reportEmpty(
  { ask, faults }: Connection,
  filter: SessionFilter,
  otherwise: string,
): Promise<void> {
  const { sessions, total } = await ask("sessions", filter);
  if (sessions.length > 0) warn(otherwise);
  else if (total > 0) warn("No session matches.");
  else if (!faults.missesNamed)
    warn("No sessions found. `loopscope doctor` shows where Loopscope looked; --dir names another folder.");
}
