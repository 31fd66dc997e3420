import { resolve } from "node:path";
import { MAX_LINE_BYTES } from "../../shared/limits.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatBytes, formatCount } from "../../shared/text/format-count.ts";
import { currentHost } from "../files/host.ts";
import type { EventLine } from "../recorder/format/event-line.ts";
import { recoverJournals } from "../recorder/journals.ts";
import { recordingsDir } from "../recorder/live/journal.ts";
import { LiveRecording, type RecordingResult } from "../recorder/live/live-recording.ts";
import { type OutputPart, OutputSplitter } from "../recorder/live/output-splitter.ts";
import { toJson, warn } from "./output.ts";
import { readStandardInput, runAgent } from "./record-input.ts";

const MAX_REPORTED_LINES = 100;

export type RecordOptions = { out?: string; streamingEvents?: boolean; json?: boolean };

/** `loopscope record`. Returns the exit status: the agent's own, unless a session could not be saved. */
export async function record(options: RecordOptions, command: string[]): Promise<number> {
  const host = currentHost();
  const outDir = resolve(options.out ?? recordingsDir(host));
  const recording = new LiveRecording(host, { outDir, streamingEvents: options.streamingEvents ?? false });
  const intake = new Intake(recording, options.json ? process.stderr : process.stdout);
  // A reader that has gone away, as in `record | head`, must not end the recording.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

  using signalHandlers = new DisposableStack();
  const splitter = new OutputSplitter();
  const consume = (chunk: Buffer): void => intake.take([...splitter.push(chunk)]);
  if (command.length === 0 && process.stdin.isTTY)
    say("Reading events from standard input. Ctrl-D ends the recording.");
  const status = await (command.length > 0
    ? runAgent(command, consume, signalHandlers)
    : readStandardInput(consume, signalHandlers));
  intake.take([...splitter.endLine()]);
  intake.reportRest();

  // Older journals first, so that a restarted agent's loops are stored after those of its killed run.
  await recoverJournals(host, (problem) =>
    say(`An earlier recording is still not saved. ${problem.message}`),
  );
  const result = await recording.finish();
  report(result, options);
  return status || (result.problems.length > 0 ? 1 : 0);
}

/** Records the events among an agent's output, and passes the rest on. */
class Intake {
  readonly #recording: LiveRecording;
  readonly #passThrough: NodeJS.WriteStream;
  #skipped = 0;

  constructor(recording: LiveRecording, passThrough: NodeJS.WriteStream) {
    this.#recording = recording;
    this.#passThrough = passThrough;
  }

  take(parts: OutputPart[]): void {
    const lines = this.#recording
      .add(parts.flatMap((part) => (part.kind === "json" ? part.text : [])))
      .values();
    for (const part of parts) {
      if (part.kind === "json") this.#account(part, lines.next().value);
      else if (part.kind === "overlong")
        this.#skip(part, `is over the limit of ${formatBytes(MAX_LINE_BYTES)}; skipped`);
      else {
        if (part.startsLine) this.#skip(part, "is not an event; skipped");
        this.#passThrough.write(part.bytes);
      }
    }
  }

  reportRest(): void {
    const rest = this.#skipped - MAX_REPORTED_LINES;
    if (rest > 0) say(`${formatCount(rest, "more line")} could not be recorded as events.`);
  }

  #account(part: { number: number; text: string }, line: EventLine | undefined): void {
    if (!line || line.kind === "event") return;
    if (line.kind === "unknown-type") {
      return this.#skip(part, `has the unknown event type "${excerpt(line.type, 60)}"; kept in the journal`);
    }
    this.#skip(
      part,
      line.kind === "other" ? "is not an event; skipped" : `is not an event: ${line.cause}; skipped`,
    );
    this.#passThrough.write(`${part.text}\n`);
  }

  #skip({ number }: { number: number }, reason: string): void {
    if (++this.#skipped <= MAX_REPORTED_LINES) say(`line ${number} ${reason}.`);
  }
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

function say(message: string): void {
  warn(`loopscope: ${message}`);
}
