import { availableParallelism } from "node:os";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import type { Tasks } from "./tasks.ts";
import { connect, WORKER_FLAGS } from "./worker-rpc.ts";

const WORKER_FILE = `./pool-worker${extname(import.meta.url)}`;
const IDLE_MS = 700;
/** A larger young generation costs memory and parses no faster. */
const LIMITS = { maxYoungGenerationSizeMb: 48 };

export const POOL_SIZE = Math.min(6, availableParallelism());

/** Below this, starting a thread takes longer than the work. */
export const WORTH_A_THREAD_BYTES = 8_000_000;

type Thread = { worker: Worker; tasks: BirpcReturn<Tasks, object>; idleTimer?: NodeJS.Timeout };

/** Threads that start when there is work and end, giving their memory back, when there is none. */
export class Pool implements AsyncDisposable {
  readonly #threads = new Set<Thread>();
  readonly #idle: Thread[] = [];
  readonly #waiting: (() => void)[] = [];
  #closed = false;

  /** Rejects if the thread dies. Urgent work goes before everything that waits. */
  async run<T>(work: (tasks: Thread["tasks"]) => Promise<T>, urgent = false): Promise<T> {
    while (this.#idle.length === 0 && this.#threads.size >= POOL_SIZE) {
      await new Promise<void>((resume) =>
        urgent ? this.#waiting.unshift(resume) : this.#waiting.push(resume),
      );
    }
    if (this.#closed) throw new Error("Loopscope is closing.");
    const thread = this.#idle.pop() ?? this.#start();
    clearTimeout(thread.idleTimer);
    try {
      return await work(thread.tasks);
    } finally {
      if (this.#threads.has(thread)) {
        this.#idle.push(thread);
        thread.idleTimer = setTimeout(() => void this.#end(thread), IDLE_MS).unref();
      }
      this.#waiting.shift()?.();
    }
  }

  #start(): Thread {
    const worker = new Worker(new URL(WORKER_FILE, import.meta.url), {
      execArgv: WORKER_FLAGS,
      resourceLimits: LIMITS,
    });
    const thread: Thread = { worker, tasks: connect<Tasks, object>(worker, {}) };
    worker.on("error", (error: Error) => void this.#end(thread, error));
    worker.on("exit", () => void this.#end(thread));
    this.#threads.add(thread);
    return thread;
  }

  async #end(thread: Thread, cause = new Error("its reading thread stopped")): Promise<void> {
    if (!this.#threads.delete(thread)) return;
    if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    thread.tasks.$close(cause);
    await thread.worker.terminate();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await Promise.all(Array.from(this.#threads, (thread) => this.#end(thread)));
  }
}

/** Splits work into runs of about this many bytes, keeping its order. */
export function* batchesOf<T>(
  items: Iterable<T>,
  bytesOf: (item: T) => number,
  batchBytes: number,
): Generator<T[]> {
  let batch: T[] = [];
  let bytes = 0;
  for (const item of items) {
    // A large item goes alone, so that small ones never wait for it.
    if (batch.length > 0 && bytes + bytesOf(item) > batchBytes) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += bytesOf(item);
  }
  if (batch.length > 0) yield batch;
}
