import { randomBytes } from "node:crypto";
import { closeSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "./file-errors.ts";
import { processExists } from "./processes.ts";

const TEMPORARY_NAME = /^\.loopscope-(\d+)-[\da-f]+\.tmp$/;

/** The state in which this process last left a folder that it had cleared. */
let clearedState = "";

export function isTemporaryName(name: string): boolean {
  return TEMPORARY_NAME.test(name);
}

/**
 * Fills a private temporary file, syncs it and moves it over `path`, so that a crash leaves the old file or
 * the new one. `confirm` runs at the last moment and calls it off by throwing.
 */
export function replaceFile(
  path: string,
  fill: (fd: number) => void,
  confirm?: (temporary: string) => void,
): void {
  const folder = dirname(path);
  clearLeftovers(folder);
  const temporary = join(folder, `.loopscope-${process.pid}-${randomBytes(6).toString("hex")}.tmp`);
  try {
    {
      using resources = new DisposableStack();
      const fd = resources.adopt(openSync(temporary, "wx", 0o600), closeSync);
      fill(fd);
      fsyncSync(fd);
    }
    confirm?.(temporary);
    renameSync(temporary, path);
    clearedState = stateOf(folder);
  } catch (error) {
    if (!["EROFS", "EACCES"].includes(errorCode(error) ?? "")) rmSync(temporary, { force: true });
    throw error;
  }
}

/** Removes the temporary files of processes that died while writing them. */
export function clearLeftovers(folder: string): void {
  // Listing the folder for each of a run of writes to it would make the run quadratic.
  if (stateOf(folder) === clearedState) return;
  for (const name of readdirSync(folder)) {
    const pid = TEMPORARY_NAME.exec(name)?.[1];
    if (pid && !processExists(Number(pid))) rmSync(join(folder, name), { force: true });
  }
  clearedState = stateOf(folder);
}

function stateOf(folder: string): string {
  return `${statSync(folder, { bigint: true }).mtimeNs}:${folder}`;
}
