import { accessSync, constants, mkdirSync } from "node:fs";
import { ProblemError } from "../../../shared/problem.ts";
import { errorCode, fileProblem } from "../../files/file-errors.ts";

/** Creates the folder that sessions are saved in, or throws with the reason why none can be. */
export function assertWritable(dir: string): void {
  try {
    createFolder(dir);
    accessSync(dir, constants.W_OK);
  } catch (error) {
    throw fileProblem("write", dir, error);
  }
}

export function createFolder(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    throw new ProblemError("write-failed", `Cannot write ${dir}: it is a file, not a folder.`);
  }
}
