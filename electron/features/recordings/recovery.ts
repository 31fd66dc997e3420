import pLimit from "p-limit";
import type { Catalog } from "../../catalog/catalog.ts";
import { recoverJournals } from "../../recorder/journals.ts";
import type { JournalOutcome } from "../../recorder/save-journal.ts";
import { createSavePool } from "../../recorder/save-pool.ts";

/** Saves the journals of recordings whose writers have died. */
export class JournalRecovery implements AsyncDisposable {
  readonly #catalog: Catalog;
  readonly #tell: (text: string) => void;
  readonly #pool = createSavePool();
  readonly #oneAtATime = pLimit(1);
  readonly #tried = new Set<string>();
  readonly #failed = new Set<string>();
  #closed = false;

  constructor(catalog: Catalog, tell: (text: string) => void) {
    this.#catalog = catalog;
    this.#tell = tell;
  }

  /** These take no time, so a command saves them before it reads anything. */
  async saveSmall(): Promise<void> {
    await recoverJournals(this.#catalog.host, (why) => this.#tellUnsaved(why), undefined, this.#failed);
  }

  /** Only once the folders are known can it be told which large journals concern them. */
  async saveAll(): Promise<void> {
    const catalog = this.#catalog;
    const savedAny = await this.#oneAtATime(() =>
      recoverJournals(
        catalog.host,
        (why) => this.#tellUnsaved(why),
        {
          concerns: (outDir) => !this.#closed && catalog.showsSomeOf(outDir),
          save: (path) => this.#saveInThread(path),
        },
        this.#failed,
      ),
    );
    if (savedAny && !this.#closed) await catalog.rescan();
  }

  /** Once at first, and again whenever another writer has died. */
  async saveIfDue(): Promise<void> {
    const dead = this.#catalog
      .active()
      .filter(({ origin, liveness }) => origin.kind === "journal" && liveness.state === "closed");
    const occasions = ["launch", ...dead.map(({ path }) => path)].filter(
      (occasion) => !this.#tried.has(occasion),
    );
    for (const occasion of occasions) this.#tried.add(occasion);
    if (occasions.length > 0) await this.saveAll();
  }

  async #saveInThread(path: string): Promise<JournalOutcome> {
    try {
      return await this.#pool.run((tasks) => tasks.saveJournal(path, this.#catalog.host));
    } catch (error) {
      // Quitting ends the thread, which says nothing about the journal.
      if (this.#closed) return "put off";
      throw error;
    }
  }

  #tellUnsaved(why: string): void {
    this.#tell(`A recording is not saved yet. ${why}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await this.#pool[Symbol.asyncDispose]();
  }
}
