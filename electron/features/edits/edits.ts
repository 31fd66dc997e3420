import type { Handlers } from "../../../shared/ipc/contract.ts";
import type { draftMethods } from "../../../shared/ipc/methods/drafts.ts";
import type { editMethods } from "../../../shared/ipc/methods/edits.ts";
import type { EditNotice } from "../../../shared/model/edits.ts";
import { ProblemError, toProblem } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Identity } from "../../catalog/identity.ts";
import type { Session } from "../../catalog/session/session.ts";
import { errorCode, fileProblem, ifPossible } from "../../files/file-errors.ts";
import { clearLeftovers } from "../../files/replace-file.ts";
import type { SessionRecord } from "../../user-data/records.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { compact } from "./compact.ts";
import { compactRefusal } from "./drafts/draft-compact.ts";
import { draftHandlers } from "./drafts/handlers.ts";
import { type EditedSession, openForEdit, saveHistory } from "./edited-session.ts";
import { noticesOf } from "./notices.ts";
import { rename, writePending } from "./rename.ts";
import { undo } from "./undo.ts";
import { recover } from "./writing/recover.ts";

/** What a star adds to its session's edits. */
type Copies = {
  noticesOf: (session: Session) => EditNotice[];
  /** Comes after each edit, while the files are still as we left them. It never fails. */
  followWrite: (record: SessionRecord) => Promise<void>;
};

/** Every change that a person makes to a session, for any source. */
export class Edits {
  readonly handlers: Handlers<keyof typeof editMethods | keyof typeof draftMethods>;
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  readonly #copies: Copies;
  /** Why the work that follows an edit last failed, by the record's uuid. */
  readonly #failures = new Map<string, string>();
  #hasSwept = false;

  constructor(catalog: Catalog, userData: UserData, copies: Copies) {
    this.#catalog = catalog;
    this.#userData = userData;
    this.#copies = copies;
    this.handlers = {
      editState: async ({ key }) => {
        const edited = await openForEdit(catalog, userData, key);
        const failure = this.#failures.get(edited.record.uuid);
        return {
          compactRefusal: await compactRefusal(edited),
          notices: [
            ...copies.noticesOf(edited.session.listed),
            ...noticesOf(edited),
            ...(failure ? [failure] : []),
          ],
        };
      },
      ...draftHandlers(catalog, userData),
      rename: ({ key, title }) => this.#edit(key, (edited) => rename(edited, title.toWellFormed())),
      compact: ({ key, summary, basis }) => this.#edit(key, (edited) => compact(edited, summary, basis)),
      undo: ({ key, editId }) => this.#edit(key, (edited) => undo(edited, editId)),
      discardSummary: ({ key, editId }) =>
        this.#edit(key, async (edited) => {
          const undoneSummaries = edited.record.undoneSummaries.filter((one) => one.editId !== editId);
          await saveHistory(edited, { ...edited.record, undoneSummaries });
          return null;
        }),
    };
  }

  /** Settles the writes that a crash cut short. Nearly free with nothing to do. */
  async recoverCrashes(): Promise<void> {
    const { dataDir } = this.#catalog.host;
    // A data folder that is missing or cannot be written is reported when something has to be stored.
    if (!this.#hasSwept) ifPossible(() => clearLeftovers(dataDir));
    this.#hasSwept = true;
    for (const { uuid, identity } of this.#recordsWith(({ intent }) => intent))
      await this.#notingFailure(uuid, () => this.#withSessionLock(identity, async () => undefined));
  }

  /** A command that only reads leaves this out, since it must not start an edit. */
  async writePendingTitles(): Promise<void> {
    for (const record of this.#recordsWith(({ ownTitle }) => ownTitle?.pending)) {
      const session = this.#userData.sessionOf(record, this.#catalog);
      if (session) await this.#notingFailure(record.uuid, () => this.#edit(session.key, writePending));
    }
  }

  async #edit<T>(key: string, change: (edited: EditedSession) => Promise<T>): Promise<T> {
    // Until every file is read, a copy may have the key of the file that is meant.
    await this.#catalog.settled();
    const { summary } = this.#catalog.get(key) ?? (await this.#catalog.open(key));
    return this.#withSessionLock(summary, async () => {
      const edited = await openForEdit(this.#catalog, this.#userData, key);
      const { session, record, target } = edited;
      if (session.summary.keptCopy && this.#userData.sessionOf(record, this.#catalog)) {
        const message = "This is a kept copy, and it shares its title with the original.";
        throw new ProblemError("refused", message, "Edit the original instead.");
      }
      try {
        return await change(edited);
      } catch (error) {
        throw errorCode(error) ? fileProblem("write", target.path, error) : error;
      } finally {
        const after = this.#userData.records.get(record.uuid);
        if (after) await this.#copies.followWrite(after);
      }
    });
  }

  /** The lock is that session's alone, so a slow edit holds up no other. A crashed write is settled first. */
  #withSessionLock<T>({ source, id }: Pick<Identity, "source" | "id">, work: () => Promise<T>): Promise<T> {
    const userData = this.#userData;
    return userData.exclusively(`an edit of ${source}:${id}`, async () => {
      for (const record of userData.records.withId(source, id))
        await recover(this.#catalog, userData, record);
      return work();
    });
  }

  /** What is damaged or newer is reported with the catalog's problems, and never acted on. */
  #recordsWith(part: (record: SessionRecord) => unknown): SessionRecord[] {
    const { records } = this.#userData;
    records.refresh();
    return records.obstacle ? [] : records.all().filter(part);
  }

  async #notingFailure(uuid: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.#failures.delete(uuid);
    } catch (error) {
      this.#failures.set(uuid, toProblem(error).message);
    }
  }
}
