import type { Problem } from "../../../shared/problem.ts";
import type { Host } from "../../files/host.ts";
import type { EventLine } from "../../phi-format/event-line.ts";
import { arrivalLine, type RecordingOptions } from "./journal.ts";
import { JournalWriter } from "./journal-writer.ts";
import type { JournalPiece } from "./output-splitter.ts";
import { Recording } from "./recording.ts";

// A save waits for a lull in the input, so that a file poured in is written once and not at every loop.
const LULL_MS = 200;
const MAX_SAVE_DELAY_MS = 5000;
// A save may rewrite this much for each new byte, and a small file always: so the total cost is linear.
const REWRITES_PER_BYTE = 2;
const SMALL_FILE_BYTES = 1024 * 1024;
const FULL_JOURNAL_BYTES = 32 * 1024 * 1024;
const ARRIVAL_STEP_MS = 100;

export type RecordingResult = {
  sessions: string[];
  keptJournals: string[];
  /** Why some loops are not saved. */
  problems: Problem[];
  /** The journal that holds those loops. Recovery finds it only in the data folder. */
  unsavedJournal?: { path: string; isInDataFolder: boolean };
  /** Some lines are neither in a session file nor in a journal. */
  hasLostLines: boolean;
};

/** What one journal covers. */
type Stretch = { journal: JournalWriter; recording: Recording; savedBytes: number; beganAt: number };

/** Journals an agent's lines as they arrive, and saves its sessions on the way. No failing folder stops it. */
export class LiveRecording {
  readonly #host: Host;
  readonly #options: RecordingOptions;
  readonly #warn: (message: string) => void;
  readonly #savedVersions = new Map<string, string>();
  readonly #result: Omit<RecordingResult, "sessions"> = {
    keptJournals: [],
    problems: [],
    hasLostLines: false,
  };
  #stretch: Stretch | null = null;
  #timer: NodeJS.Timeout | undefined;
  #saveDueAt = 0;
  #fullJournalBytes = FULL_JOURNAL_BYTES;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(host: Host, options: RecordingOptions, warn: (message: string) => void) {
    this.#host = host;
    this.#options = options;
    this.#warn = warn;
  }

  /** Says what each entry that is an object turned out to be. */
  add(entries: JournalPiece[]): (EventLine | undefined)[] {
    if (entries.length === 0) return [];
    const { journal, recording, beganAt } = (this.#stretch ??= this.#begin());
    const lines = entries.map(({ bytes }) => bytes);
    const now = Date.now();
    if (!journal.isMidLine && Math.abs(now - (recording.arrivedAt ?? 0)) >= ARRIVAL_STEP_MS) {
      recording.arrivedAt = now;
      lines.unshift(arrivalLine(now));
    }
    journal.append(lines);
    recording.isLossy ||= entries.some(({ kind }) => kind === "fragment");
    const read = entries.map((entry) => (entry.kind === "object" ? recording.line(entry) : undefined));
    if (recording.hasUnsavedLoops) this.#saveSoon();
    // A busy agent starts its next loop before any lull, so this waits for one no longer than a save does.
    if (performance.now() - beganAt >= MAX_SAVE_DELAY_MS && this.#canStartAfresh())
      this.#enqueue(() => this.#startAfresh());
    return read;
  }

  /** Aborts the open loops and saves everything. */
  async finish(): Promise<RecordingResult> {
    clearTimeout(this.#timer);
    await this.#saving;
    const stretch = this.#stretch;
    if (stretch) {
      stretch.recording.end();
      stretch.recording.distrustSaves();
      this.#result.problems = await this.#save(stretch);
      this.#close(stretch, this.#result.problems.length === 0);
    }
    return { ...this.#result, sessions: [...this.#savedVersions.keys()] };
  }

  #begin(): Stretch {
    const journal = new JournalWriter(this.#host, this.#options, this.#warn);
    const recording = new Recording(this.#host.dataDir, this.#options);
    return { journal, recording, savedBytes: 0, beganAt: performance.now() };
  }

  #saveSoon(): void {
    if (this.#timer) {
      if (performance.now() < this.#saveDueAt) this.#timer.refresh();
      return;
    }
    this.#saveDueAt = performance.now() + MAX_SAVE_DELAY_MS;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#enqueue(() => (this.#canStartAfresh() ? this.#startAfresh() : this.#checkpoint()));
    }, LULL_MS);
  }

  #enqueue(save: () => Promise<void>): void {
    // The journal still has everything, and `finish` tries again and reports what goes wrong.
    this.#saving = this.#saving.then(save).catch(() => undefined);
  }

  async #checkpoint(): Promise<void> {
    const stretch = this.#stretch;
    if (!stretch) return;
    const { journal, recording } = stretch;
    const newBytes = journal.sizeBytes - stretch.savedBytes;
    if (recording.saveCostBytes() > SMALL_FILE_BYTES + REWRITES_PER_BYTE * newBytes) return;
    stretch.savedBytes = journal.sizeBytes;
    await this.#save(stretch);
  }

  #canStartAfresh(): boolean {
    const stretch = this.#stretch;
    return stretch !== null && isAtRest(stretch) && stretch.journal.sizeBytes >= this.#fullJournalBytes;
  }

  /** Saves a full journal and ends it, which keeps memory and journals from growing over days. */
  async #startAfresh(): Promise<void> {
    const stretch = this.#stretch;
    if (!stretch || !this.#canStartAfresh()) return;
    const { journal, recording } = stretch;
    // If this save fails or is overtaken by new events, it is not tried again at every loop.
    this.#fullJournalBytes = 2 * journal.sizeBytes;
    recording.distrustSaves();
    const nextBytes = Math.max(FULL_JOURNAL_BYTES, recording.saveCostBytes() / REWRITES_PER_BYTE);
    await this.#save(stretch);
    if (!isAtRest(stretch) || recording.hasUnsavedLoops) return;
    this.#close(stretch, true);
    this.#fullJournalBytes = nextBytes;
  }

  async #save({ recording }: Stretch): Promise<Problem[]> {
    return (await recording.save(this.#savedVersions)).problems;
  }

  #close(stretch: Stretch, isSaved: boolean): void {
    this.#stretch = null;
    const { journal } = stretch;
    using recording = stretch.recording;
    const fate = !isSaved ? "not saved" : recording.isLossy ? "keep" : "delete";
    const path = journal.close(fate);
    if (path && isSaved) this.#result.keptJournals.push(path);
    else if (path) this.#result.unsavedJournal = { path, isInDataFolder: journal.isInDataFolder };
    this.#result.hasLostLines ||= fate !== "delete" && journal.hasStopped;
  }
}

function isAtRest({ journal, recording }: Stretch): boolean {
  return recording.isIdle && !journal.isMidLine;
}
