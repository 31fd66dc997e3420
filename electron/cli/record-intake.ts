import { MAX_LINE_BYTES } from "../../shared/limits.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatBytes, formatCount } from "../../shared/text/format-count.ts";
import type { EventLine } from "../recorder/format/event-line.ts";
import type { LiveRecording } from "../recorder/live/live-recording.ts";
import { type OutputPart, OutputSplitter } from "../recorder/live/output-splitter.ts";
import { warn } from "./output.ts";

const MAX_REPORTED_LINES = 100;
const NOT_AN_EVENT = "is not an event; skipped";

/** Records the events among an agent's output, and passes the rest on unchanged. */
export class Intake {
  readonly #recording: LiveRecording;
  readonly #passThrough: NodeJS.WriteStream;
  readonly #splitter = new OutputSplitter();
  #complaints = 0;

  constructor(recording: LiveRecording, passThrough: NodeJS.WriteStream) {
    this.#recording = recording;
    this.#passThrough = passThrough;
  }

  push(chunk: Buffer): void {
    this.#take([...this.#splitter.push(chunk)]);
  }

  end(): void {
    this.#take([...this.#splitter.endLine()]);
    const rest = this.#complaints - MAX_REPORTED_LINES;
    if (rest > 0) say(`${formatCount(rest, "more line")} could not be recorded as events.`);
  }

  #take(parts: OutputPart[]): void {
    const jsonLines = parts.filter((part) => part.kind === "json").map(({ bytes }) => bytes);
    const found = this.#recording.add(jsonLines).values();
    for (const part of parts) {
      if (part.kind === "overlong") {
        this.#complain(part, `is over the limit of ${formatBytes(MAX_LINE_BYTES)}; skipped`);
      } else if (part.kind === "text") {
        if (part.startsLine) this.#complain(part, NOT_AN_EVENT);
        this.#passThrough.write(part.bytes);
      } else {
        const entries = found.next().value ?? [];
        for (const entry of entries) this.#complain(part, complaintAbout(entry));
        if (!entries.some(({ kind }) => kind === "event")) this.#passThrough.write(part.bytes);
      }
    }
  }

  #complain({ number }: OutputPart, complaint: string | undefined): void {
    if (complaint && ++this.#complaints <= MAX_REPORTED_LINES) say(`line ${number} ${complaint}.`);
  }
}

export function say(message: string): void {
  warn(`loopscope: ${message}`);
}

function complaintAbout(line: EventLine): string | undefined {
  switch (line.kind) {
    case "event":
      return line.loss && `${line.loss}; kept in the journal`;
    case "unknown-type":
      return `has the unknown event type "${excerpt(line.type, 60)}"; kept in the journal`;
    case "malformed":
      return `is not an event: ${line.cause}; skipped`;
    case "other":
      return NOT_AN_EVENT;
  }
}
