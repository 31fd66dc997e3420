import { CommanderError } from "commander";
import { toProblem } from "../../shared/problem.ts";
import { warn } from "./output.ts";
import { createProgram } from "./program.ts";

const FAILED = 1;
const WRONG_USAGE = 2;

/** Runs the `loopscope` command and resolves to its exit status. */
export async function runCli(args: string[]): Promise<number> {
  let status = 0;
  try {
    await createProgram((finished) => (status = finished)).parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
    const { code, message, remedy } = toProblem(error);
    warn(`loopscope: ${message}${remedy ? `\n${remedy}` : ""}`);
    return code === "invalid-input" ? WRONG_USAGE : FAILED;
  }
}
