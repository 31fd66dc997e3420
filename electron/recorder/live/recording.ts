import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { type Problem, toProblem } from "../../../shared/problem.ts";
import type { JsonLine, LineVisitor } from "../../files/json-lines.ts";
import { clearLeftovers } from "../../files/replace-file.ts";
import { type EventLine, readEventLine } from "../../phi-format/event-line.ts";
import type { AgentEvent } from "../../phi-format/events.ts";
import type { LoopRecord, Session } from "../../phi-format/session.ts";
import { SessionRecorder } from "../session-recorder.ts";
import type { NewLoop, NewSession } from "../../phi-format/merge.ts";
import { sessionPath } from "../../phi-format/session-path.ts";
import { writeSession } from "../storage/write-session.ts";
import { arrivalIn, type RecordingOptions } from "./journal.ts";
import { lossOf } from "./loss.ts";
import { spareFolders } from "./spare-folders.ts";
import { Spool } from "./spool.ts";
import { SpooledLoop } from "./spooled-loop.ts";

/** How much of the open loops' history is in memory at most, as characters of their lines. */
const SPILL_AFTER_CHARS = 1024 * 1024;

export type SaveOutcome = { failedPaths: string[]; problems: Problem[] };

/** Turns one journal's lines into session files. History waits on disk, not in memory. */
export class Recording implements LineVisitor, Disposable {
  /** Some line holds what no session file can, so the journal has to be kept. */
  isLossy = false;
  /** When the lines that follow arrived. */
  arrivedAt: number | undefined;
  readonly #dataDir: string;
  readonly #outDir: string;
  readonly #recorder: SessionRecorder;
  readonly #spool: Spool;
  readonly #open = new Map<LoopRecord, SpooledLoop>();
  readonly #ended = new Map<Session, NewLoop[]>();
  readonly #unsaved = new Set<Session>();
  #unspilledChars = 0;
  /** After this, no more events are taken. The loops that have ended can still be saved. */
  #failure: Problem | undefined;

  constructor(dataDir: string, { outDir, streamingEvents }: RecordingOptions) {
    this.#dataDir = dataDir;
    this.#outDir = outDir;
    this.#recorder = new SessionRecorder({ includeStreamingEvents: streamingEvents });
    this.#spool = new Spool([dataDir, ...spareFolders(outDir)]);
  }

  get hasUnsavedLoops(): boolean {
    return this.#unsaved.size > 0;
  }

  /** No later event can refer to what came before. */
  get isIdle(): boolean {
    return this.#recorder.isIdle && !this.#failure;
  }

  /** The size of the files that `save` would rewrite. */
  saveCostBytes(): number {
    const sizeOf = (session: Session): number => {
      const path = this.#pathOf(session);
      return existsSync(path) ? statSync(path).size : 0;
    };
    return this.#unsaved.values().reduce((sum, session) => sum + sizeOf(session), 0);
  }

  line({ value, text }: Pick<JsonLine, "value" | "text">): EventLine {
    this.arrivedAt = arrivalIn(value) ?? this.arrivedAt;
    const droppedKeys: string[] = [];
    const line = readEventLine(value, text, (key) => droppedKeys.push(key));
    if (line.kind === "event") {
      line.loss = lossOf(line.event, text, droppedKeys);
      this.#unlessFailed(() => {
        if (this.#isOrphan(line.event)) line.loss = "belongs to no open loop";
        this.#record(line.event);
        this.#spillIfDue(text.length);
      });
    }
    this.isLossy ||= line.kind === "event" ? line.loss !== undefined : line.kind !== "other";
    return line;
  }

  badLine(): void {
    this.isLossy = true;
  }

  /** Aborts the loops that are still open. */
  end(): void {
    this.#unlessFailed(() => {
      this.#recorder.flush();
      for (const session of this.#recorder.sessions()) this.#spoolEndedLoops(session);
    });
  }

  /**
   * A session that cannot be saved does not hold the others back. `savedVersions` has, by path, the files that
   * this run has written, and gets those of this save.
   */
  async save(savedVersions = new Map<string, string>()): Promise<SaveOutcome> {
    const outcome: SaveOutcome = {
      failedPaths: [],
      problems: this.#failure ? [this.#failure] : [],
    };
    for (const session of Array.from(this.#unsaved)) {
      const path = this.#pathOf(session);
      try {
        const take = (): NewSession => {
          this.#unsaved.delete(session);
          return { head: session, loops: this.#ended.get(session) ?? [] };
        };
        const version = await writeSession(path, this.#dataDir, take, savedVersions.get(path));
        // Each write clears only a small folder, so a large one is gone through once.
        if (savedVersions.size === 0) clearLeftovers(dirname(realpathSync(path)));
        savedVersions.set(path, version);
      } catch (error) {
        this.#unsaved.add(session);
        outcome.failedPaths.push(path);
        outcome.problems.push(toProblem(error));
      }
    }
    return outcome;
  }

  /** Makes the next save go through every session again, in case another program has replaced its file. */
  distrustSaves(): void {
    for (const session of this.#ended.keys()) this.#unsaved.add(session);
  }

  [Symbol.dispose](): void {
    this.#spool[Symbol.dispose]();
  }

  #unlessFailed(work: () => void): void {
    try {
      if (!this.#failure) work();
    } catch (error) {
      this.#failure = toProblem(error);
    }
  }

  #record(event: AgentEvent): void {
    const loop = "loop_id" in event ? this.#recorder.currentLoop(event.loop_id) : undefined;
    // phi-core discards an open loop whose id is used again. It is what a restarted agent left behind.
    if (event.type === "AgentStart") this.#recorder.abortLoop(event.loop_id);
    for (const linkedId of this.#recorder.onEvent(event)) this.#markUnsaved(linkedId);
    const own = event.type === "AgentStart" ? this.#recorder.currentLoop(event.loop_id) : loop;
    if (own) this.#spooled(own).clock.note(event, this.arrivedAt);
    const session = loop && loop.status !== "Running" && this.#recorder.getSession(loop.session_id);
    if (session) this.#spoolEndedLoops(session);
  }

  #spooled(record: LoopRecord): SpooledLoop {
    const loop = this.#open.get(record) ?? new SpooledLoop(record, this.#spool);
    this.#open.set(record, loop);
    return loop;
  }

  #spillIfDue(newChars: number): void {
    this.#unspilledChars += newChars;
    if (this.#unspilledChars < SPILL_AFTER_CHARS) return;
    this.#unspilledChars = 0;
    for (const loop of this.#open.values()) loop.spill();
  }

  #isOrphan(event: AgentEvent): boolean {
    return event.type !== "AgentStart" && "loop_id" in event && !this.#recorder.currentLoop(event.loop_id);
  }

  #markUnsaved(sessionId: string): void {
    const session = this.#recorder.getSession(sessionId);
    if (session && this.#ended.has(session)) this.#unsaved.add(session);
  }

  #spoolEndedLoops(session: Session): void {
    const ended = this.#ended.get(session) ?? [];
    this.#ended.set(session, ended);
    for (const loop of session.loops.slice(ended.length)) {
      ended.push(this.#spooled(loop).close());
      this.#open.delete(loop);
      this.#unsaved.add(session);
    }
  }

  #pathOf(session: Session): string {
    return sessionPath(session.session_id, this.#outDir);
  }
}
