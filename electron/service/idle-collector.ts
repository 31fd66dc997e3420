import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const WORTH_COLLECTING_BYTES = 24_000_000;
const IDLE_SHARE = 0.05;
/** Collecting a large library's heap takes half a second, and a person who paused for less is about to go on. */
const IDLE_MS = 5000;

type Collect = (options: { type: "major"; execution: "sync"; flavor: "last-resort" }) => void;

/**
 * V8 collects when a thread allocates, so one that has gone idle keeps the garbage of its last large read
 * for good: several times the size of what it still needs.
 */
export class IdleCollector {
  #collect: Collect | undefined;
  #keptBytes = footprintBytes();
  #since = performance.eventLoopUtilization();
  #busyAt = performance.now();

  /** Collects if the thread has been idle for a while, and has grown since the last collection. */
  check(): void {
    const { utilization } = performance.eventLoopUtilization(this.#since);
    this.#since = performance.eventLoopUtilization();
    if (utilization > IDLE_SHARE) this.#busyAt = performance.now();
    if (performance.now() - this.#busyAt < IDLE_MS) return;
    if (footprintBytes() - this.#keptBytes < WORTH_COLLECTING_BYTES) return;
    if (!this.#collect) setFlagsFromString("--expose-gc");
    this.#collect ??= runInNewContext("gc") as Collect;
    this.#collect({ type: "major", execution: "sync", flavor: "last-resort" });
    this.#keptBytes = footprintBytes();
  }
}

function footprintBytes(): number {
  const heap = getHeapStatistics();
  return heap.total_physical_size + heap.external_memory;
}
