import { format } from "./format.ts";
import type { Job, WorkerMessage } from "./job.ts";

const answer = (message: WorkerMessage): void => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  try {
    answer({ tree: format(data) });
  } catch (error) {
    // Text nested past the parser's stack is shown plain.
    if (!(error instanceof RangeError)) throw error;
    answer({ tree: null });
  }
});
answer("ready");
