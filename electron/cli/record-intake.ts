import { toProblem } from "../../shared/problem.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { type WrongFormat, wrongLogFormat } from "../files/wrong-format.ts";
import type { EventLine } from "../phi-format/event-line.ts";
import { arrivalIn, isJournalHeader } from "../recorder/live/journal.ts";
import type { LiveRecording } from "../recorder/live/live-recording.ts";
import { type OutputPart, OutputSplitter } from "../recorder/live/output-splitter.ts";
import { warn } from "./output.ts";

const MAX_REPORTED_LINES = 100;
const HEAD_BYTES = 256;
const NOT_AN_EVENT = "is not an event; skipped";

/** Records the events among an agent's output, and passes the rest on unchanged. It never throws. */
export class Intake {
  /** An event that the agent printed whole could not be recorded. */
  hasSkippedEvents = false;
  readonly #recording: LiveRecording;
  readonly #passThrough: NodeJS.WriteStream;
  readonly #toldLosses = new Set<string>();
  #splitter = new OutputSplitter();
  #head = Buffer.alloc(0);
  #complaints = 0;

  constructor(recording: LiveRecording, passThrough: NodeJS.WriteStream) {
    this.#recording = recording;
    this.#passThrough = passThrough;
  }

  get isEmpty(): boolean {
    return this.#head.length < HEAD_BYTES && this.#head.toString().trim() === "";
  }

  get wrongFormat(): WrongFormat | undefined {
    return wrongLogFormat(this.#head);
  }

  push(chunk: Buffer): void {
    if (this.#head.length < HEAD_BYTES)
      this.#head = Buffer.concat([this.#head, chunk.subarray(0, HEAD_BYTES)]);
    this.#guard(this.#splitter.push(chunk));
  }

  end(): void {
    this.#guard(this.#splitter.endLine());
    const rest = this.#complaints - MAX_REPORTED_LINES;
    if (rest > 0) say(`${formatCount(rest, "more line")} could not be recorded as events.`);
  }

  /** If reading stopped, the agent's next write would kill it. */
  #guard(parts: Iterable<OutputPart>): void {
    try {
      this.#take([...parts].filter((part) => !isOfAnotherJournal(part)));
    } catch (error) {
      say(`Some of the agent's output could not be recorded: ${toProblem(error).message}`);
      this.hasSkippedEvents = true;
      this.#splitter = new OutputSplitter();
    }
  }

  #take(parts: OutputPart[]): void {
    const found = this.#recording.add(parts.flatMap(({ entry }) => entry ?? [])).values();
    for (const { number, entry, output, isTextLine } of parts) {
      const line = entry && found.next().value;
      if (line?.kind !== "event" && output.length > 0) this.#passThrough.write(output);
      if (line) this.#complain(number, this.#isRepeatedLoss(line) ? undefined : complaintAbout(line));
      else if (isTextLine) this.#complain(number, NOT_AN_EVENT);
      else if (entry?.kind === "fragment" && entry.cause) {
        this.#complain(number, `${entry.cause}; kept in the journal`);
        this.hasSkippedEvents ||= !entry.isTorn;
      }
    }
  }

  /** A field that a later phi-core adds would be on every line. */
  #isRepeatedLoss(line: EventLine): boolean {
    if (line.kind !== "event" || line.loss === undefined) return false;
    if (this.#toldLosses.has(line.loss)) return true;
    if (this.#toldLosses.size < MAX_REPORTED_LINES) this.#toldLosses.add(line.loss);
    return false;
  }

  #complain(number: number, complaint: string | undefined): void {
    if (complaint && ++this.#complaints <= MAX_REPORTED_LINES) say(`line ${number} ${complaint}.`);
  }
}

export function say(message: string): void {
  warn(`loopscope: ${message}`);
}

/** A journal can be recorded again, but its header and its times are not this run's. */
function isOfAnotherJournal({ entry }: OutputPart): boolean {
  return entry?.kind === "object" && (isJournalHeader(entry.value) || arrivalIn(entry.value) !== undefined);
}

function complaintAbout(line: EventLine): string | undefined {
  switch (line.kind) {
    case "event":
      return line.loss && `${line.loss}; kept in the journal`;
    case "unknown-type":
      return `has the unknown event type "${excerpt(line.type, 60)}"; kept in the journal`;
    case "malformed":
      return `is not an event: ${line.cause}; kept in the journal`;
    case "other":
      return NOT_AN_EVENT;
  }
}
