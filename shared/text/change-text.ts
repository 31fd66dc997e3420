import type { ChangeCall, FileChange } from "../model/changes.ts";

export function isBySubAgent({ key, relayed }: ChangeCall, sessionKey: string): boolean {
  return key !== sessionKey || relayed !== undefined;
}

/** What is said in place of a diff. */
export const NO_DIFF: Record<FileChange["how"], string> = {
  edited: "Changed by this call; the diff is not in the log",
  shell: "Changed by a shell command; the diff is not in the log",
  committed: "Committed; the diff is not in the log",
};

export const NO_HASH = "hash not in the log";

export const MOVED = "Inferred from its text: the file was moved or copied from there";
