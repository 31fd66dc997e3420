import type { Handlers } from "../../shared/ipc/contract.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Host } from "../files/host.ts";
import { compact, compactRefusal, draftCompact, measureCompact } from "./compact.ts";
import { Desk } from "./desk.ts";
import { suggestTitle } from "./drafts/suggest-title.ts";
import { runEdit } from "./run-edit.ts";
import { noticesOf } from "./notices.ts";
import { rename } from "./rename.ts";
import { star } from "./stars/star.ts";
import type { UserData } from "./stored/user-data.ts";
import { undo } from "./undo.ts";
import { Chores } from "./chores.ts";

type EditMethod =
  | "editState"
  | "suggestTitle"
  | "rename"
  | "draftCompact"
  | "measureCompact"
  | "compact"
  | "undo"
  | "star";

/** Every change that a person makes to a session, for any source. */
export class Edits {
  readonly handlers: Handlers<EditMethod>;
  readonly #chores: Chores;

  constructor(catalog: Catalog, userData: UserData, host: Host) {
    const desk = new Desk(catalog, userData, host);
    this.#chores = new Chores(desk);
    this.handlers = {
      editState: async ({ key }) => {
        const subject = await desk.open(key);
        const trouble = this.#chores.troubles.get(subject.record.uuid);
        return {
          compactRefusal: await compactRefusal(subject),
          notices: noticesOf(subject).concat(trouble ?? []),
        };
      },
      suggestTitle: async ({ key }) => suggestTitle(await catalog.open(key)),
      draftCompact: async ({ key, useSummariser }) =>
        draftCompact(await desk.open(key), useSummariser ? userData.settings().summariser : ""),
      measureCompact: async ({ key, summary }) => measureCompact(await desk.open(key), summary),
      rename: ({ key, title }) =>
        runEdit(desk, key, (subject) => rename(desk, subject, title.toWellFormed())),
      compact: ({ key, summary, basis }) =>
        runEdit(desk, key, (subject) => compact(desk, subject, summary, basis)),
      undo: ({ key }) => runEdit(desk, key, (subject) => undo(desk, subject)),
      star: ({ key, starred }) =>
        runEdit(desk, key, (subject) => star(desk, subject, starred).then(() => null)),
    };
  }

  /** Clears what a crash left, updates kept copies and writes pending titles. Nearly free with nothing to do. */
  tend(): Promise<void> {
    return this.#chores.doRound(true);
  }

  /** The same for a command that only reads, which must not start an edit. */
  tidy(): Promise<void> {
    return this.#chores.doRound(false);
  }
}
