import { readdirSync } from "node:fs";
import { errorCode } from "./file-errors.ts";

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Linux only. The id of the first process whose folder under /proc passes a test. */
export function findProcess(test: (procFolder: string) => boolean): string | undefined {
  return readdirSync("/proc").find((pid) => /^\d+$/.test(pid) && ifVisible(() => test(`/proc/${pid}`)));
}

/** Processes and their descriptors come and go, and those of other users are closed to us. */
export function ifVisible(look: () => boolean): boolean {
  try {
    return look();
  } catch (error) {
    if (errorCode(error)) return false;
    throw error;
  }
}
