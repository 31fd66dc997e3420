import { addAbortSignal, type Readable, type Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Input, Output } from "../../../shared/ipc/contract.ts";
import type { AppEvent } from "../../../shared/ipc/events.ts";
import { ProblemError, type Result, toProblem, unwrap } from "../../../shared/problem.ts";
import type { Host } from "../../files/host.ts";
import { asNumber, asObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { onLines } from "../../files/on-lines.ts";
import { createService } from "../../service/service.ts";
import type { Service, ServiceOptions } from "../../service/service-types.ts";
import {
  checked,
  HELLO,
  MAX_EVENT_CHARS,
  MAX_EVENT_KEYS,
  PING_EVERY_MS,
  RemoteEvent,
  type Reply,
  Request,
} from "./protocol.ts";
import { Receipts } from "./receipts.ts";

/** A connection can die without closing. A hub pings, so one that has been silent this long is gone. */
const ABANDONED_MS = 24 * PING_EVERY_MS;
const EVENT_PAUSE_MS = 10;

type Folders = Pick<ServiceOptions, "dirs" | "demo">;
type Pipes = { input: Readable; output: Writable; stop: AbortSignal };

/** Serves this machine's own service to one hub. It has no hub of its own, so machines never chain. */
export async function serveHub(folders: Folders, host: Host, { input, output, stop }: Pipes): Promise<void> {
  const send = (reply: Reply): void => void output.write(`${JSON.stringify(reply)}\n`);
  await using served = new Served(folders, host, send);
  const underWay = new Set<Promise<void>>();
  const abandoned = setTimeout(() => input.destroy(), ABANDONED_MS);
  onLines(addAbortSignal(stop, input), (line) => {
    abandoned.refresh();
    const message = parseJsonOrUndefined(line);
    const id = asNumber(asObject(message).id) ?? 0;
    const work = served
      .answer(message)
      .then((value) => send({ type: "answer", id, result: { ok: true, value } }))
      .catch((error: unknown) =>
        send({ type: "answer", id, result: { ok: false, problem: toProblem(error) } }),
      )
      .finally(() => underWay.delete(work));
    underWay.add(work);
  });
  // A shell's start-up file may have left a line unfinished.
  output.write(`\n${JSON.stringify(HELLO)}\n`);
  // However the input ends, the work that was begun is finished.
  await Promise.allSettled([finished(input, { writable: false })]);
  clearTimeout(abandoned);
  served.endClients();
  await Promise.all(underWay);
}

class Served implements AsyncDisposable {
  readonly #folders: Folders;
  readonly #host: Host;
  readonly #send: (reply: Reply) => void;
  readonly #clients = new Set<number>();
  readonly #changed = new Set<string>();
  #service: Service | undefined;
  #receipts: Receipts | undefined;
  #hasAnswered = false;
  #isTelling = false;
  /** The session that was last asked for as being read, and the revision that the hub has of it. */
  #read: { client: number; key: string; since: string } | undefined;

  constructor(folders: Folders, host: Host, send: (reply: Reply) => void) {
    this.#folders = folders;
    this.#host = host;
    this.#send = send;
  }

  async answer(message: unknown): Promise<unknown> {
    const { data: request, error } = Request.safeParse(message);
    if (!request) throw new ProblemError("invalid-input", z.prettifyError(error));
    if (request.type === "ping") return Date.now();
    const watch = request.type === "start" && request.watch;
    const service = (this.#service ??= createService({ ...this.#folders, watch }, this.#host, (event) =>
      this.#hear(event),
    ));
    if (request.type === "outcome") {
      await service.ready;
      return this.#receiptsOf(service).outcomeOf(request.receipt);
    }
    if (request.type === "call") return unwrap(await this.#call(service, request));
    if (request.type === "leave") service.leave(request.client);
    else service.usePrices(request.prices);
    return Date.now();
  }

  /** Ends their searches and summarisers. */
  endClients(): void {
    for (const client of this.#clients) this.#service?.leave(client);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#read = undefined;
    await this.#service?.[Symbol.asyncDispose]();
  }

  async #call(
    service: Service,
    { method, input, client = 0, receipt }: Extract<Request, { type: "call" }>,
  ): Promise<Result<unknown>> {
    if (method === "changeSettings")
      throw new ProblemError("refused", "A machine's settings are changed on that machine.");
    this.#clients.add(client);
    await service.ready;
    this.#hasAnswered = true;
    if (receipt !== undefined) return this.#receiptsOf(service).once(receipt, { method, input, client });
    const result = await service.call(method, input, client);
    if (method === "session" && result.ok) {
      const { key, isBeingRead } = input as Input<"session">;
      if (isBeingRead) this.#read = { client, key, since: (result.value as Output<"session">).revision };
    }
    return result;
  }

  #receiptsOf(service: Service): Receipts {
    return (this.#receipts ??= new Receipts(service));
  }

  #hear(event: AppEvent): void {
    if (event.type !== "catalog-changed") {
      if (checked(RemoteEvent, event)) this.#send({ type: "event", event });
    } else if (this.#hasAnswered) {
      for (const key of event.keys) this.#changed.add(key);
      if (!this.#isTelling) void this.#tellChanges();
    }
  }

  async #tellChanges(): Promise<void> {
    this.#isTelling = true;
    while (this.#changed.size > 0) {
      const keys = this.#changed.values().take(MAX_EVENT_KEYS).toArray();
      for (const key of keys) this.#changed.delete(key);
      this.#send({ type: "event", event: { type: "catalog-changed", keys, ahead: await this.#ahead(keys) } });
      await sleep(EVENT_PAUSE_MS);
    }
    this.#isTelling = false;
  }

  async #ahead(keys: string[]): Promise<object | undefined> {
    const read = this.#read;
    if (!read || !keys.includes(read.key)) return undefined;
    const result = await this.#service?.call("session", { key: read.key, since: read.since }, read.client);
    if (!result?.ok || this.#read !== read) return undefined;
    const update = result.value as Output<"session">;
    if (JSON.stringify(update).length > MAX_EVENT_CHARS / 2) return undefined;
    this.#read = { ...read, since: update.revision };
    return { ...read, update };
  }
}
