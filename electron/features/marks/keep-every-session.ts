import { setImmediate as letOthersRun } from "node:timers/promises";
import { toProblem } from "../../../shared/problem.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { within } from "../../catalog/discovery/scope.ts";
import { isEarlierFile } from "../../catalog/identity.ts";
import type { Session } from "../../catalog/session/session.ts";
import { FileInUse } from "../../files/writers.ts";
import type { UserData } from "../../user-data/user-data.ts";
import { familyOf } from "./star-copy.ts";
import type { Stars } from "./stars.ts";

/** A log is compressed whole, so one that is being written is left until it pauses. */
const QUIET_MS = 5 * 60_000;
const RETRY_MS = 60_000;
/** Of each second. */
const WORK_MS = 250;

/** Decides which sessions get a copy without a star, and when. It looks only at those that have changed. */
export class KeepEverySession {
  readonly #catalog: Catalog;
  readonly #userData: UserData;
  readonly #stars: Stars;
  readonly #usualFolders: () => string[];
  /** When to look at each session again, by key. Null while the setting is off. */
  #due: Map<string, number> | null = null;
  #isCopying = false;
  readonly #failures = new Map<string, string>();

  constructor(catalog: Catalog, userData: UserData, stars: Stars, usualFolders: () => string[]) {
    this.#catalog = catalog;
    this.#userData = userData;
    this.#stars = stars;
    this.#usualFolders = usualFolders;
  }

  /** The demo, and what was only opened or named for one run, lie outside the usual folders. */
  covers(path: string): boolean {
    return this.#userData.settings().keepEverySession === true && within(this.#usualFolders())(path);
  }

  sessionChanged(key: string): void {
    this.#due?.set(key, 0);
  }

  /** How many sessions are still to be looked at now, and why one could not be copied. */
  state(): { waitingCount: number; failure?: string } {
    if (!this.#userData.settings().keepEverySession) return { waitingCount: 0 };
    const [failure] = this.#failures.values();
    const waiting = this.#dueKeys().filter((key) => !this.#catalog.get(key)?.summary.parentKey);
    return { waitingCount: waiting.length + Number(this.#isCopying), failure };
  }

  /** Works for a part of a second, and lets calls be answered between sessions. */
  async copySome(): Promise<void> {
    if (!this.#userData.settings().keepEverySession) {
      this.#due = null;
      return this.#failures.clear();
    }
    const startMs = performance.now();
    for (const key of this.#dueKeys()) {
      if (performance.now() - startMs > WORK_MS) return;
      await this.#copy(key);
      await letOthersRun();
    }
  }

  #dueKeys(): string[] {
    // The oldest come first, since they are the next to be deleted.
    this.#due ??= new Map(
      this.#catalog
        .sessions()
        .toReversed()
        .map(({ key }) => [key, 0]),
    );
    const now = Date.now();
    return [...this.#due].flatMap(([key, dueAt]) => (dueAt <= now ? key : []));
  }

  async #copy(key: string): Promise<void> {
    this.#due?.delete(key);
    this.#failures.delete(key);
    const session = this.#catalog.get(key);
    if (session?.origin.kind !== "agent" || !this.covers(session.path)) return;
    // It is in the copy of the file in which its session went on.
    if (isEarlierFile(session, this.#catalog.host)) return;
    const parent = this.#catalog.get(session.summary.parentKey ?? "");
    if (parent?.origin.kind === "agent") return this.sessionChanged(parent.key);
    // A sub-agent that outlives its parent's file is in that one's copy.
    if (parent && this.#userData.keeperOf(parent)?.star?.sessions.some(({ path }) => path === session.path))
      return;
    // An unused fork holds nothing of its own, and an undo removes it.
    if (this.#userData.recordOf(session)?.fork?.loops === session.digest.loops.length) return;
    const quietAt = this.#quietAt(session);
    if (quietAt > Date.now()) return void this.#due?.set(key, quietAt);
    this.#isCopying = true;
    try {
      if (!(await this.#stars.keep(session))) this.#due?.set(key, Date.now() + RETRY_MS);
    } catch (error) {
      if (!(error instanceof FileInUse)) this.#failures.set(key, toProblem(error).message);
      this.#due?.set(key, Date.now() + RETRY_MS);
    } finally {
      this.#isCopying = false;
    }
  }

  #quietAt(session: Session): number {
    // A file that is dated well into the future was written by a wrong clock, not just now.
    const times = familyOf(this.#catalog, session)
      .map(({ unit }) => unit.stamp.modifiedMs)
      .filter((modifiedMs) => modifiedMs < Date.now() + QUIET_MS);
    return times.reduce((latest, modifiedMs) => Math.max(latest, modifiedMs), 0) + QUIET_MS;
  }
}
