import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { type Input, type Output, serviceContract, type ServiceMethod } from "../../shared/ipc/contract.ts";
import { remoteKey } from "../../shared/model/machine.ts";
import * as model from "../../shared/model/schemas.ts";
import type { SessionUpdate } from "../../shared/model/session.ts";
import type { Settings } from "../../shared/model/settings.ts";
import { ProblemError, toProblem } from "../../shared/problem.ts";
import type { Mirror } from "./mirror.ts";
import { fromMachine, toMachine } from "./translate.ts";
import type { Link } from "./wire/link.ts";
import { checked, Outcome, PING_EVERY_MS, type RemoteEvent, type Request } from "./wire/protocol.ts";

const SILENCE_MS = 4 * PING_EVERY_MS;
const ANSWER_MS = 2 * 60_000;
/** A summariser, or the first reading of a large library. */
const LONG_ANSWER_MS = 20 * 60_000;
const LONG: ServiceMethod[] = ["changes", "draftCompact", "draftTitle", "search"];
const BULKY: ServiceMethod[] = [
  "export",
  "wholeItem",
  "wholeLoops",
  "rawLines",
  "context",
  "diffs",
  "search",
];
/** These are about many sessions, and hold none of their whole texts. */
const LISTS: ServiceMethod[] = [
  "changes",
  "inbox",
  "liveAgents",
  "usage",
  "lostCaches",
  "quotas",
  "search",
  "toolNames",
  "recentFiles",
];
/** A difference that a slow connection could explain is no difference. */
const CLOCK_TOLERANCE_MS = 2000;
const SYNC_PAUSE_MS = 50;
const MAX_BATCHES = 1000;
const MAX_JOINED_UPDATES = 50;

const schemas = new Map<ServiceMethod, z.ZodType>();

type Ahead = { client: number; key: string; since: string; update: SessionUpdate; count: number };

/** The contract over one link, with every answer checked and put in this machine's keys and time. */
export class RemoteService {
  readonly link: Link;
  clockAheadMs = 0;
  readonly #name: string;
  readonly #mirror: Mirror;
  #revision = 0;
  #lastSync: Promise<void> = Promise.resolve();
  #nextSync: Promise<void> | undefined;
  #ahead: Ahead | undefined;

  constructor(name: string, link: Link, mirror: Mirror) {
    this.#name = name;
    this.link = link;
    this.#mirror = mirror;
  }

  /** Resolves once the mirror is current. */
  async start(watch: boolean, prices: Settings["prices"]): Promise<void> {
    await this.#readClock({ type: "start", watch, prices });
    const timer = setInterval(() => this.#attempt(this.#ping()), PING_EVERY_MS);
    void this.link.ended.then(() => clearInterval(timer));
    await this.sync();
    for (const { summary } of this.#mirror.entries())
      if (summary.lastSeenAt !== undefined) this.#mirror.delete(summary.key);
  }

  async ask<M extends ServiceMethod>(
    method: M,
    input: Input<M>,
    client = 0,
    receipt?: string,
  ): Promise<Output<M>> {
    const known = method === "session" && this.#takeAhead(input as Input<"session">, client);
    if (known) return known as Output<M>;
    const request = {
      method,
      input: method === "changes" ? input : toMachine(input, this.#shiftOf(method)),
      client,
      receipt,
    };
    const patienceMs = LONG.includes(method) ? LONG_ANSWER_MS : ANSWER_MS;
    return this.accept(
      method,
      await this.link.request({ type: "call", ...request }, patienceMs, BULKY.includes(method)),
    );
  }

  accept<M extends ServiceMethod>(method: M, answer: unknown): Output<M> {
    const schema = schemas.get(method) ?? serviceContract[method].output(model);
    schemas.set(method, schema);
    const value = checked(schema, answer);
    if (value === undefined)
      throw new ProblemError("refused", `${this.#name} gave an answer that Loopscope cannot use.`);
    // A context is in its agent's own format.
    if (method === "context") return value as Output<M>;
    const [clockAheadMs, isList] = [this.#shiftOf(method), LISTS.includes(method)];
    return fromMachine(value as Output<M>, { schema, machine: this.#name, clockAheadMs, isList });
  }

  async outcomeOf(receipt: string): Promise<Outcome> {
    return checked(Outcome, await this.link.request({ type: "outcome", receipt }, ANSWER_MS)) ?? "unknown";
  }

  /** For a request whose answer nobody needs. */
  tell(request: Request): void {
    this.#attempt(this.link.request(request, ANSWER_MS));
  }

  /** Gives the changed sessions' keys. */
  hearChange({ keys, ahead }: Extract<RemoteEvent, { type: "catalog-changed" }>): string[] {
    const changed = keys.map((key) => remoteKey(key, this.#name));
    const before = this.#ahead;
    if (before && changed.includes(before.key)) this.#ahead = undefined;
    if (ahead) {
      const [key, update] = [remoteKey(ahead.key, this.#name), this.accept("session", ahead.update)];
      const follows = before?.key === key && before.update.revision === ahead.since;
      this.#ahead =
        follows && before.count < MAX_JOINED_UPDATES
          ? { ...before, update: joined(before.update, update), count: before.count + 1 }
          : { ...ahead, key, update, count: 1 };
    }
    this.#attempt(this.sync());
    return changed;
  }

  /** However many ask while it runs, they cause one more round. */
  sync(): Promise<void> {
    return (this.#nextSync ??= this.#lastSync.then(() => {
      this.#nextSync = undefined;
      const round = this.#syncAll();
      this.#lastSync = Promise.allSettled([round]).then(() => sleep(SYNC_PAUSE_MS));
      return round;
    }));
  }

  async #syncAll(): Promise<void> {
    for (let batches = 1; await this.#syncBatch(); batches++)
      if (batches > MAX_BATCHES) throw new ProblemError("too-large", "Its list of sessions has no end.");
  }

  async #syncBatch(): Promise<boolean> {
    const since = this.#revision;
    const { revision, more, sessions, removedKeys } = await this.ask("changes", { since });
    const keys = sessions.map(({ key }) => key);
    const hashes = keys.length > 0 ? await this.ask("loopHashes", { keys }) : [];
    const loopsOf = new Map(hashes.map(({ key, loops }) => [key, loops]));
    if (this.link.hasEnded) return false;
    for (const key of removedKeys) this.#mirror.delete(key);
    for (const session of sessions) this.#mirror.set(session, loopsOf.get(session.key) ?? []);
    if (this.#revision === since) this.#revision = revision;
    return more;
  }

  #takeAhead({ key, since }: Input<"session">, client: number): SessionUpdate | undefined {
    const ahead = this.#ahead;
    if (ahead?.key !== key || ahead.client !== client) return undefined;
    this.#ahead = undefined;
    return ahead.since === since ? ahead.update : undefined;
  }

  /** A store is told the times that the log has, or a clock that drifts would make every span look new. */
  #shiftOf(method: ServiceMethod): number {
    return method === "traceSpans" ? 0 : this.clockAheadMs;
  }

  async #ping(): Promise<void> {
    // A long answer may be in the way, and its bytes are sign enough.
    if (performance.now() - this.link.heardAt > SILENCE_MS) return this.link.end("It stopped answering.");
    if (!(await this.#readClock({ type: "ping" }))) return;
    this.#revision = 0;
    await this.sync();
  }

  /** Resolves to whether the difference between the clocks has changed. */
  async #readClock(request: Request): Promise<boolean> {
    const askedAt = Date.now();
    const theirs = await this.link.request(request, LONG_ANSWER_MS);
    if (typeof theirs !== "number" || !Number.isSafeInteger(theirs))
      throw new ProblemError("refused", "It did not tell its time.");
    const [least, most] = [theirs - Date.now(), theirs - askedAt];
    const fits = (aheadMs: number): boolean =>
      aheadMs > least - CLOCK_TOLERANCE_MS && aheadMs < most + CLOCK_TOLERANCE_MS;
    if (fits(this.clockAheadMs)) return false;
    this.clockAheadMs = fits(0) ? 0 : Math.round((least + most) / 2000) * 1000;
    return true;
  }

  #attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.link.end(toProblem(error).message));
  }
}

/** The one update that has the effect of both. */
function joined(first: SessionUpdate, second: SessionUpdate): SessionUpdate {
  const between = first.loops.slice(0, Math.max(0, second.keptLoops - first.keptLoops));
  return {
    ...second,
    keptLoops: Math.min(first.keptLoops, second.keptLoops),
    loops: between.concat(second.loops),
  };
}
