import { existsSync } from "node:fs";
import { toProblem } from "../../shared/problem.ts";
import { type ListedEntry, refOf } from "../catalog/session/entry.ts";
import { clearLeftovers } from "../files/replace-file.ts";
import type { Desk } from "./desk.ts";
import { runEdit } from "./run-edit.ts";
import { writePending } from "./rename.ts";
import { dropCopy, hasExpired, isBehind, isDisplaced, makeWay, updateCopy } from "./stars/star.ts";
import type { SessionRecord } from "./stored/records.ts";
import { recoverAll } from "./writing/recover.ts";

type Chore = (record: SessionRecord) => Promise<void>;

/** The work that follows an edit: pending titles, kept copies, and what a crash left. */
export class Chores {
  /** Why a record's last chore failed, by its uuid. */
  readonly troubles = new Map<string, string>();
  readonly #desk: Desk;
  #hasSwept = false;

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  async doRound(writesTitles: boolean): Promise<void> {
    const { userData, catalog, host } = this.#desk;
    // What is damaged or newer is reported with the catalog's problems, and never acted on.
    if (userData.refreshRecords()) return;
    if (!this.#hasSwept && existsSync(host.dataDir)) {
      await this.#noting("", async () => clearLeftovers(host.dataDir));
      this.#hasSwept = true;
    }
    const crashed = userData.records().find((record) => record.intent);
    if (crashed) await this.#noting(crashed.uuid, () => this.#desk.inTurn(() => recoverAll(this.#desk)));

    const records = userData
      .records()
      .filter((record) => record.kept ?? (writesTitles && record.ownTitle?.pending));
    if (records.length === 0) return;
    await catalog.files.settled();
    const ids = new Set(records.map(({ id }) => id));
    const candidates = catalog.table.listed().filter(({ header, copyOf }) => !copyOf && ids.has(header.id));
    const entries = new Map(candidates.map((entry) => [userData.recordOf(refOf(entry))?.uuid, entry]));
    for (const record of records) {
      const entry = entries.get(record.uuid);
      await this.#noting(record.uuid, async () => {
        if (writesTitles && entry && record.ownTitle?.pending) await this.#writePending(entry);
        if (record.kept) await this.#tendCopy(record, entry);
      });
    }
  }

  async #tendCopy(record: SessionRecord, entry: ListedEntry | undefined): Promise<void> {
    const desk = this.#desk;
    if (!entry) {
      if (hasExpired(record)) await this.#changeStandIns(record, (same) => dropCopy(desk, same));
      else if (isDisplaced(desk, record)) await this.#changeStandIns(record, (same) => makeWay(desk, same));
    } else if (isBehind(desk, record, entry)) {
      const hasMoved = (entry.header.savesTo ?? entry.path) !== record.path;
      const chore: Chore = (same) => updateCopy(desk, same, entry);
      await (hasMoved ? this.#changeStandIns(record, chore) : this.#unlessChanged(record, chore));
    }
  }

  #writePending({ key }: ListedEntry): Promise<void> {
    return runEdit(this.#desk, key, (subject) => writePending(this.#desk, subject));
  }

  async #changeStandIns(record: SessionRecord, chore: Chore): Promise<void> {
    await this.#unlessChanged(record, chore);
    await this.#desk.catalog.files.scan();
  }

  /** A record that was edited while the chore waited for its turn is left for the next round. */
  #unlessChanged(record: SessionRecord, chore: Chore): Promise<void> {
    return this.#desk.inTurn(async () => {
      const now = this.#desk.userData.records().find(({ uuid }) => uuid === record.uuid);
      if (JSON.stringify(now) === JSON.stringify(record)) await chore(record);
    });
  }

  async #noting(uuid: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.troubles.delete(uuid);
    } catch (error) {
      this.troubles.set(uuid, toProblem(error).message);
    }
  }
}
