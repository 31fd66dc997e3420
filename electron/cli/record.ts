import { resolve } from "node:path";
import { toProblem } from "../../shared/problem.ts";
import { currentHost, type Host } from "../files/host.ts";
import { type LargeJournals, recoverJournals } from "../recorder/journals.ts";
import { recordingsDir } from "../recorder/live/journal.ts";
import { LiveRecording, type RecordingResult } from "../recorder/live/live-recording.ts";
import { assertWritable } from "../recorder/storage/out-folder.ts";
import { toJson } from "./output.ts";
import { readStandardInput, runAgent } from "./record-input.ts";
import { Intake, say } from "./record-intake.ts";

export type RecordOptions = { out?: string; streamingEvents?: boolean; json?: boolean };

/** `loopscope record`. Returns the exit status: the agent's own, unless its events could not be recorded. */
export async function record(command: string[], options: RecordOptions): Promise<number> {
  const host = currentHost();
  const outDir = resolve(options.out ?? recordingsDir(host));
  // A reader that has gone away, as in `record | head`, must not end the recording.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  const isPipe = command.length === 0;
  if (options.out !== undefined && !isPipe) warnIfUnwritable(outDir);
  const streamingEvents = options.streamingEvents ?? false;
  const recording = new LiveRecording(host, { outDir, streamingEvents }, say);
  const intake = new Intake(recording, options.json ? process.stderr : process.stdout);

  using signalHandlers = new DisposableStack();
  const consume = (chunk: Buffer): void => intake.push(chunk);
  if (isPipe && process.stdin.isTTY) say("Reading events from standard input. Ctrl-D ends the recording.");
  const status = await (isPipe
    ? readStandardInput(consume, signalHandlers)
    : runAgent(command, consume, signalHandlers));
  intake.end();

  // Older journals first, so that a restarted agent's loops are stored after those of its killed run.
  await recoverEarlierRuns(host, outDir);
  const result = await recording.finish();
  report(result, options);
  if (result.problems.length > 0) return status || 1;
  const hasFailed = result.hasLostLines || intake.hasSkippedEvents;
  if (result.sessions.length > 0) return status || Number(hasFailed);

  const { wrongFormat } = intake;
  const why = wrongFormat
    ? `, because of the input's form: ${wrongFormat.cause}. ${wrongFormat.remedy}`
    : ".";
  say(`No loop was recorded${why}`);
  // A command may rightly print no event, as with --help. A pipe is there to bring them.
  const hadEvents = wrongFormat !== undefined || result.keptJournals.length > 0;
  return status || Number(hasFailed || hadEvents || (isPipe && !intake.isEmpty));
}

function report(result: RecordingResult, { json }: RecordOptions): void {
  const { sessions, keptJournals, problems, unsavedJournal } = result;
  for (const problem of problems) say(problem.message);
  if (unsavedJournal?.isInDataFolder)
    say(`The journal stays, and is saved at a later launch: ${unsavedJournal.path}`);
  else if (unsavedJournal)
    say(`The journal stays. To save it, run: loopscope record --out DIR < ${unsavedJournal.path}`);
  for (const path of keptJournals)
    say(`Some lines have no place in a session file, so the journal is kept: ${path}`);
  if (result.hasLostLines) say("The journal could not be written, so some lines are lost.");
  if (json) process.stdout.write(`${toJson({ sessions, keptJournals })}\n`);
  else for (const path of sessions) say(`Saved ${path}`);
}

/** Said before the agent starts, while the folder can still be put right. */
function warnIfUnwritable(outDir: string): void {
  try {
    assertWritable(outDir);
  } catch (error) {
    say(`${toProblem(error).message} The agent runs, and its events wait in the journal.`);
  }
}

async function recoverEarlierRuns(host: Host, outDir: string): Promise<void> {
  const tell = (why: string): void => say(`An earlier recording is still not saved. ${why}`);
  const large: LargeJournals = {
    concerns: (dir) => dir === outDir,
    async save(path) {
      await using pool = (await import("../recorder/save-pool.ts")).createSavePool();
      return await pool.run((tasks) => tasks.saveJournal(path, host));
    },
  };
  await recoverJournals(host, tell, large).catch((error: unknown) => tell(toProblem(error).message));
}
