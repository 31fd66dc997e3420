import { existsSync } from "node:fs";
import { type Command, CommanderError } from "commander";
import { toProblem } from "../../shared/problem.ts";
import { keepCompiledCode } from "../files/compile-cache.ts";
import { isForCommandLine } from "./launch-arguments.ts";
import { exitQuietlyOnClosedPipe, warn } from "./output.ts";
import { createProgram } from "./program.ts";

const FAILED = 1;
const WRONG_USAGE = 2;

/** Runs the `loopscope` command and resolves to its exit status. */
export async function runCli(args: string[]): Promise<number> {
  // Before Node 24.15, loading node:sqlite warns that it is experimental.
  process.removeAllListeners("warning");
  let status = 0;
  try {
    const program = createProgram((finished) => (status = finished));
    if (isForWindow(args, program)) return await (await import("./open-window.ts")).openWindow(args);
    program.on("beforeAllHelp", exitQuietlyOnClosedPipe);
    await program.hook("preAction", keepCompiledCode).parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
    const { code, message, remedy } = toProblem(error);
    warn(`loopscope: ${message}${remedy ? `\n${remedy}` : ""}`);
    return code === "invalid-input" ? WRONG_USAGE : FAILED;
  }
}

/** A script whose command is missing, misspelled or misplaced must get an error, and not wait on a window. */
function isForWindow(args: string[], { commands }: Command): boolean {
  const names = commands.map((command) => command.name());
  const flags = commands.flatMap(({ options }) => options.map((option) => option.name()));
  // A first word that names neither a command nor a path is a typo, for which Commander has a suggestion.
  const isCommand = (word: string, isFirst: boolean): boolean =>
    isFirst
      ? names.includes(word) || !existsSync(word)
      : names.includes(word.toLowerCase()) && !existsSync(word);
  return !isForCommandLine(args, isCommand, ["json", ...flags]);
}
