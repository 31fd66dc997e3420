import type { AppEvent } from "../../../shared/ipc/events.ts";
import type { InboxEntry } from "../../../shared/model/inbox.ts";
import { displayTitle } from "../../../shared/model/session.ts";
import { needSentence } from "../../../shared/text/need-text.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { entryId } from "./dismissals.ts";
import type { Inbox } from "./inbox.ts";
import { isRunning } from "./needs.ts";

/** An agent may retry a failure by itself, and its side files lag behind its log. */
const CONFIRM_MS = 2000;

/** Tells of each inbox entry that arises while Loopscope runs, once. */
export class Alerts {
  readonly #catalog: Catalog;
  readonly #inbox: Inbox;
  readonly #emit: (event: AppEvent) => void;
  readonly #startedAt = Date.now();
  /** Sessions that ran or grew since the start. What the others need is no news. */
  readonly #lively = new Set<string>();
  readonly #told = new Set<string>();
  #firstSeenAt = new Map<string, number>();
  /** A sub-agent's entry goes when its parent goes on. */
  #parentKeys = new Set<string | undefined>();
  #runningNeeds = "";
  #isStale = false;

  constructor(catalog: Catalog, inbox: Inbox, emit: (event: AppEvent) => void) {
    this.#catalog = catalog;
    this.#inbox = inbox;
    this.#emit = emit;
  }

  sessionChanged(key: string): void {
    const session = this.#catalog.get(key);
    const runs = session !== undefined && isRunning(session);
    if (runs || (session?.summary.updatedAt ?? 0) >= this.#startedAt) this.#lively.add(key);
    this.#isStale ||= (!runs && this.#lively.has(key)) || this.#parentKeys.has(key);
  }

  /** Called every second, since a call gets stuck by doing nothing. */
  async check(): Promise<void> {
    // The entries take a look at every session, which an agent that merely goes on working is not worth.
    const runningNeeds = (await this.#inbox.running())
      .map(({ key, loop, need }) => entryId(key, need ?? { loop, event: "" }))
      .join("\n");
    if (!this.#isStale && runningNeeds === this.#runningNeeds) return;
    [this.#isStale, this.#runningNeeds] = [false, runningNeeds];
    const entries = await this.#inbox.entries(true, ({ key }) => this.#lively.has(key));
    const [before, now] = [this.#firstSeenAt, Date.now()];
    this.#firstSeenAt = new Map(entries.map(({ id }) => [id, before.get(id) ?? now]));
    this.#parentKeys = new Set(entries.map(({ key }) => this.#catalog.get(key)?.summary.parentKey));
    if (entries.length !== before.size || entries.some(({ id }) => !before.has(id)))
      this.#emit({ type: "inbox-changed" });
    for (const entry of entries) {
      if (this.#told.has(entry.id) || entry.shelf === "dismissed" || entry.cause?.inferred) continue;
      if (entry.kind === "waiting" || now - (before.get(entry.id) ?? now) >= CONFIRM_MS)
        this.#tell(entry, now);
      else this.#isStale = true;
    }
  }

  #tell(entry: InboxEntry, now: number): void {
    const { id, key, loop } = entry;
    const session = this.#catalog.get(key);
    this.#told.add(id);
    if (session)
      this.#emit({
        type: "alert",
        alert: { key, loop, title: displayTitle(session.summary), message: needSentence(entry, now) },
      });
  }
}
