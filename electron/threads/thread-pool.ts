import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import { connect, WORKER_FLAGS } from "./worker-rpc.ts";

const IDLE_MS = 700;
/** A larger young generation costs memory and parses no faster. */
const LIMITS = { maxYoungGenerationSizeMb: 48 };

export const POOL_SIZE = Math.min(6, availableParallelism());

type Thread<Tasks extends object> = {
  worker: Worker;
  tasks: BirpcReturn<Tasks, object>;
  idleTimer?: NodeJS.Timeout;
};

/**
 * Threads that start when there is work and end, giving their memory back, when there is none. Tinypool starts
 * slower, and leaves its queue waiting for ever once all its threads have run out of memory.
 */
export class ThreadPool<Tasks extends object> implements AsyncDisposable {
  readonly #workerFile: URL;
  readonly #threads = new Set<Thread<Tasks>>();
  readonly #idle: Thread<Tasks>[] = [];
  readonly #waiting: { isUrgent: boolean; resume: () => void }[] = [];
  #reservations = 0;
  #closed = false;

  constructor(workerFile: URL) {
    this.#workerFile = workerFile;
  }

  /** Until this is disposed of, only urgent work starts. */
  reserve(): Disposable {
    this.#reservations++;
    return {
      [Symbol.dispose]: () => {
        this.#reservations--;
        for (let count = this.#freeCount; count > 0; count--) this.#resumeNext();
      },
    };
  }

  /** Rejects if the thread dies. */
  async run<T>(work: (tasks: Thread<Tasks>["tasks"]) => Promise<T>, isUrgent = false): Promise<T> {
    while (!this.#closed && (this.#freeCount === 0 || !this.#mayStart(isUrgent)))
      await new Promise<void>((resume) => this.#waiting.push({ isUrgent, resume }));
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
      this.#resumeNext();
    }
  }

  get #freeCount(): number {
    return POOL_SIZE - this.#threads.size + this.#idle.length;
  }

  #mayStart(isUrgent: boolean): boolean {
    return isUrgent || this.#reservations === 0;
  }

  #resumeNext(): void {
    const position = this.#waiting.findIndex(({ isUrgent }) => this.#mayStart(isUrgent));
    if (position !== -1) this.#waiting.splice(position, 1)[0]?.resume();
  }

  #start(): Thread<Tasks> {
    const worker = new Worker(this.#workerFile, {
      execArgv: WORKER_FLAGS,
      resourceLimits: LIMITS,
    });
    const thread: Thread<Tasks> = { worker, tasks: connect<Tasks, object>(worker, {}) };
    worker.on("error", (error: Error) => void this.#end(thread, error));
    worker.on("exit", () => void this.#end(thread));
    this.#threads.add(thread);
    return thread;
  }

  async #end(thread: Thread<Tasks>, cause = new Error("its reading thread stopped")): Promise<void> {
    if (!this.#threads.delete(thread)) return;
    if (this.#idle.includes(thread)) this.#idle.splice(this.#idle.indexOf(thread), 1);
    thread.tasks.$close(cause);
    await thread.worker.terminate();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    for (const { resume } of this.#waiting.splice(0)) resume();
    await Promise.all(Array.from(this.#threads, (thread) => this.#end(thread)));
  }
}
