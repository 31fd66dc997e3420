import { ThreadPool } from "../threads/thread-pool.ts";
import { workerFile } from "../threads/worker-rpc.ts";
import type { Tasks } from "./masking-worker.ts";

export function createMaskingPool(): ThreadPool<Tasks> {
  return new ThreadPool(workerFile("masking-worker", import.meta.url));
}
