import { ProblemError } from "../../../shared/problem.ts";
import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asString, type JsonObject } from "../../files/json-value.ts";
import type { ByteRange } from "../../files/log-bytes.ts";
import { readEventLine } from "../../phi-format/event-line.ts";
import { type AgentEvent, type EventOf, isEventType } from "../../phi-format/events.ts";
import { dropHistory, type LoopRecord } from "../../phi-format/session.ts";
import { arrivalIn, isJournalHeader, readJournalHeader } from "../../recorder/live/journal.ts";
import { LoopClock } from "../../recorder/live/loop-clock.ts";
import { SessionRecorder } from "../../recorder/session-recorder.ts";
import { sessionPath } from "../../phi-format/session-path.ts";
import { describeBadLine, type Outline, type OutlineLoop } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { inFile } from "./locate.ts";
import { eachLocated, LoopReader } from "./loop-reader.ts";
import { StreamSession } from "./stream-session.ts";

type OpenLoop = { record: LoopRecord; reader: LoopReader; session: StreamSession; clock: LoopClock };
type Note = (session: StreamSession, loop: OutlineLoop | undefined) => void;

/** Most lines of a live log are these. The outline shares their item, so it need not be put together again. */
const UPDATES_AN_ITEM = new Set<AgentEvent["type"]>([
  "MessageUpdate",
  "ToolExecutionUpdate",
  "ProgressMessage",
]);

export function claimsEventLine(value: JsonObject): boolean {
  return (
    isJournalHeader(value) ||
    (isEventType(value.type) && typeof (value.loop_id ?? value.session_id) === "string")
  );
}

/** Follows a file of events, or a journal, through the recorder. Their text stays in the file. */
export class EventsReader implements LineReader {
  readonly #path: string;
  readonly #recorder = new SessionRecorder();
  readonly #sessions = new Map<string, StreamSession>();
  readonly #open = new Map<string, OpenLoop>();
  /** The loop of the last event, which is where a line that names no loop is shown. */
  #latest: OpenLoop | undefined;
  readonly #earlyNotes: Note[] = [];
  #journalOutDir: string | undefined;
  #arrivedAt: number | undefined;
  /** What to say of a file in which no loop starts. */
  #whyEmpty: string | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  line(line: JsonLine): void {
    if (line.number === 1 && isJournalHeader(line.value)) {
      this.#journalOutDir = readJournalHeader(line.value, this.#path).outDir;
      return;
    }
    if (this.#journalOutDir !== undefined) this.#arrivedAt = arrivalIn(line.value) ?? this.#arrivedAt;
    const read = readEventLine(line.value, line.text);
    const owner = this.#open.get(asString(line.value.loop_id) ?? "");
    const { offsetBytes, lengthBytes, number } = line;
    const range = { offsetBytes, lengthBytes };
    if (read.kind === "event") this.#follow(read.event, line);
    else if (read.kind === "unknown-type")
      this.#note(({ notes }, loop) => notes.addUnknown(read.type, line, undefined, loop), line, owner);
    else if (read.kind === "malformed") this.badLine({ ...range, number, cause: read.cause }, owner);
    else if (this.#journalOutDir === undefined)
      this.badLine({ ...range, number, cause: "it is not an event" });
  }

  badLine(line: BadLine, owner?: OpenLoop): void {
    this.#whyEmpty ??= describeBadLine(line);
    this.#note(({ notes }, loop) => notes.addBadLine(line, loop), line, owner);
  }

  outlines(): Outline[] {
    if (this.#sessions.size === 0 && this.#whyEmpty && this.#journalOutDir === undefined) {
      throw new ProblemError("unreadable", `No loop starts in ${this.#path}. ${this.#whyEmpty}`);
    }
    return Array.from(this.#sessions.values(), (session) => session.outline());
  }

  #note(note: Note, line: ByteRange, owner = this.#latest): void {
    if (owner) note(owner.session, owner.reader.loop);
    else this.#earlyNotes.push(note);
    owner?.session.covers(line);
    owner?.session.changed();
  }

  #follow(event: AgentEvent, line: JsonLine): void {
    if (event.type === "AgentStart") this.#abandon(event.loop_id, line);
    const touchedIds = this.#recorder.onEvent(event);
    if (!("loop_id" in event) && !touchedIds.includes(event.session_id)) touchedIds.push(event.session_id);
    for (const id of touchedIds) this.#touch(id, line);
    if (event.type === "AgentStart") this.#begin(event);
    if (!("loop_id" in event)) return;

    const open = this.#open.get(event.loop_id);
    if (!open) {
      this.#whyEmpty ??= `Line ${line.number} belongs to a loop whose AgentStart is missing.`;
      return;
    }
    const { record, reader, session, clock } = (this.#latest = open);
    const locate = inFile(line, event);
    const itemCount = reader.loop.items.length;
    const { endedAt } = reader.loop;
    clock.note(event, this.#arrivedAt);
    reader.event(event, locate, clock.lastEventAt);
    if (event.type === "AgentEnd") {
      reader.close(eachLocated(event.messages, locate));
      this.#open.delete(event.loop_id);
    }
    session.covers(line);
    dropHistory(record);
    const hasGrown = reader.loop.items.length !== itemCount || reader.loop.endedAt !== endedAt;
    if (hasGrown || !UPDATES_AN_ITEM.has(event.type)) session.changed();
  }

  /** An id that is used again while it is open means that the agent was restarted. */
  #abandon(loopId: string, line: JsonLine): void {
    const open = this.#open.get(loopId);
    if (!open) return;
    this.#recorder.abortLoop(loopId);
    dropHistory(open.record);
    open.reader.close([]);
    this.#touch(open.record.session_id, line);
  }

  /** For a line that changes a session without being one of its loops' events. */
  #touch(sessionId: string, line: JsonLine): void {
    const session = this.#sessions.get(sessionId);
    session?.covers(line);
    session?.changed();
  }

  #begin({ loop_id, session_id }: EventOf<"AgentStart">): void {
    const record = this.#recorder.currentLoop(loop_id);
    const head = this.#recorder.getSession(session_id);
    if (!record || !head) return;
    const savesTo =
      this.#journalOutDir === undefined ? undefined : sessionPath(session_id, this.#journalOutDir);
    const session = this.#sessions.get(session_id) ?? new StreamSession(head, savesTo);
    this.#sessions.set(session_id, session);
    for (const note of this.#earlyNotes.splice(0)) note(session, undefined);

    const reader = new LoopReader(record);
    reader.loop.concurrent = true;
    session.add(reader);
    this.#open.set(loop_id, { record, reader, session, clock: new LoopClock() });
  }
}
