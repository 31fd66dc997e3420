import { accessSync, constants, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileProblem } from "../files/file-errors.ts";
import { currentHost } from "../files/host.ts";
import { recoverJournals } from "../recorder/journals.ts";
import { recordingsDir } from "../recorder/live/journal.ts";
import { LiveRecording, type RecordingResult } from "../recorder/live/live-recording.ts";
import { toJson } from "./output.ts";
import { readStandardInput, runAgent } from "./record-input.ts";
import { Intake, say } from "./record-intake.ts";

export type RecordOptions = { out?: string; streamingEvents?: boolean; json?: boolean };

/** `loopscope record`. Returns the exit status: the agent's own, unless a session could not be saved. */
export async function record(command: string[], options: RecordOptions): Promise<number> {
  const host = currentHost();
  const outDir = resolve(options.out ?? recordingsDir(host));
  if (options.out !== undefined && command.length > 0) assertWritable(outDir);
  const recording = new LiveRecording(host, { outDir, streamingEvents: options.streamingEvents ?? false });
  const intake = new Intake(recording, options.json ? process.stderr : process.stdout);
  // A reader that has gone away, as in `record | head`, must not end the recording.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

  using signalHandlers = new DisposableStack();
  const consume = (chunk: Buffer): void => intake.push(chunk);
  if (command.length === 0 && process.stdin.isTTY)
    say("Reading events from standard input. Ctrl-D ends the recording.");
  const status = await (command.length > 0
    ? runAgent(command, consume, signalHandlers)
    : readStandardInput(consume, signalHandlers));
  intake.end();

  // Older journals first, so that a restarted agent's loops are stored after those of its killed run.
  await recoverJournals(host, (problem) =>
    say(`An earlier recording is still not saved. ${problem.message}`),
  );
  const result = await recording.finish();
  report(result, options);
  return status || (result.problems.length > 0 ? 1 : 0);
}

function report({ sessions, keptJournals, problems }: RecordingResult, { json }: RecordOptions): void {
  for (const problem of problems)
    say(`${problem.message} The journal stays, and is saved at the next launch.`);
  for (const path of keptJournals)
    say(`Some lines have no place in a session file, so the journal is kept: ${path}`);
  if (json) process.stdout.write(`${toJson({ sessions, keptJournals })}\n`);
  else for (const path of sessions) say(`Saved ${path}`);
  if (sessions.length === 0 && problems.length === 0) say("No loop was recorded.");
}

/** Before an agent is started, a wrong folder costs nothing. With a pipe, the journal has to come first. */
function assertWritable(dir: string): void {
  try {
    mkdirSync(dir, { recursive: true });
    accessSync(dir, constants.W_OK);
  } catch (error) {
    throw fileProblem("write", dir, error);
  }
}
