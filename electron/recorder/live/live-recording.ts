import type { Problem } from "../../../shared/problem.ts";
import { fileProblem } from "../../files/file-errors.ts";
import type { Host } from "../../files/host.ts";
import { readJsonLine } from "../../files/json-lines.ts";
import type { EventLine } from "../format/event-line.ts";
import { JournalWriter, type RecordingOptions, retireJournal } from "./journal.ts";
import { Recording } from "./recording.ts";

// A save waits for a lull in the input, so that a file poured in is written once and not at every loop.
const LULL_MS = 200;
const MAX_SAVE_DELAY_MS = 5000;
// A save may rewrite this much for each new byte, and a small file always: so the total cost is linear.
const REWRITES_PER_BYTE = 2;
const SMALL_FILE_BYTES = 1024 * 1024;
const FULL_JOURNAL_BYTES = 32 * 1024 * 1024;

export type RecordingResult = {
  sessions: string[];
  keptJournals: string[];
  /** If there are any, the journal stays where the next launch looks for it. */
  problems: Problem[];
};

/** What one journal covers. */
type Stretch = { journal: JournalWriter; recording: Recording; savedBytes: number };

/** Journals an agent's lines as they arrive, and saves its sessions on the way. */
export class LiveRecording {
  readonly #host: Host;
  readonly #options: RecordingOptions;
  readonly #sessions = new Set<string>();
  readonly #keptJournals: string[] = [];
  #stretch: Stretch | null = null;
  #timer: NodeJS.Timeout | undefined;
  #saveDueAt = 0;
  #fullJournalBytes = FULL_JOURNAL_BYTES;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(host: Host, options: RecordingOptions) {
    this.#host = host;
    this.#options = options;
  }

  /** Says what was found on each line: one entry, or two where a line end is missing. */
  add(lines: Buffer[]): EventLine[][] {
    if (lines.length === 0) return [];
    const { journal, recording } = (this.#stretch ??= this.#begin());
    try {
      journal.append(lines);
      const read = lines.map((bytes) => {
        const entries: EventLine[] = [];
        readJsonLine(bytes, {
          line: (line) => entries.push(recording.line(line)),
          badLine: (line) => entries.push(recording.badLine(line)),
        });
        return entries;
      });
      if (recording.hasUnsavedLoops) this.#saveSoon();
      // A busy agent starts its next loop before any lull, so this cannot wait for one.
      if (this.#canStartAfresh()) this.#enqueue(() => this.#startAfresh());
      return read;
    } catch (error) {
      // The journal may now hold more than the recording, so a save on its way must not delete it.
      recording.isLossy = true;
      throw fileProblem("write", this.#host.dataDir, error);
    }
  }

  /** Aborts the open loops and saves everything. */
  async finish(): Promise<RecordingResult> {
    clearTimeout(this.#timer);
    await this.#saving;
    const stretch = this.#stretch;
    let problems: Problem[] = [];
    if (stretch) {
      stretch.recording.end();
      stretch.recording.distrustSaves();
      problems = await this.#save(stretch);
      this.#close(stretch, problems.length === 0);
    }
    return { sessions: [...this.#sessions], keptJournals: this.#keptJournals, problems };
  }

  #begin(): Stretch {
    const journal = new JournalWriter(this.#host, this.#options);
    return { journal, recording: new Recording(this.#host.dataDir, this.#options), savedBytes: 0 };
  }

  #saveSoon(): void {
    if (this.#timer) {
      if (performance.now() < this.#saveDueAt) this.#timer.refresh();
      return;
    }
    this.#saveDueAt = performance.now() + MAX_SAVE_DELAY_MS;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#enqueue(() => this.#checkpoint());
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
    return (
      stretch !== null && stretch.recording.isIdle && stretch.journal.sizeBytes >= this.#fullJournalBytes
    );
  }

  /** Saves a full journal and ends it, which keeps memory and journals from growing over days. */
  async #startAfresh(): Promise<void> {
    const stretch = this.#stretch;
    if (!stretch || !this.#canStartAfresh()) return;
    const { journal, recording } = stretch;
    recording.distrustSaves();
    const nextBytes = Math.max(FULL_JOURNAL_BYTES, recording.saveCostBytes() / REWRITES_PER_BYTE);
    // If this save fails or is overtaken by new events, it is not tried again at every loop.
    this.#fullJournalBytes = 2 * journal.sizeBytes;
    await this.#save(stretch);
    if (!recording.isIdle || recording.hasUnsavedLoops) return;
    this.#close(stretch, true);
    this.#fullJournalBytes = nextBytes;
  }

  async #save({ recording }: Stretch): Promise<Problem[]> {
    const { paths, problems } = await recording.save();
    for (const path of paths) this.#sessions.add(path);
    return problems;
  }

  #close(stretch: Stretch, isSaved: boolean): void {
    this.#stretch = null;
    using journal = stretch.journal;
    using recording = stretch.recording;
    const keptPath = isSaved ? retireJournal(journal.path, this.#host, recording.isLossy) : null;
    if (keptPath) this.#keptJournals.push(keptPath);
  }
}
