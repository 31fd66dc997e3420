import { format } from "./format.ts";
import type { Job, WorkerMessage } from "./job.ts";

const answer = (message: WorkerMessage): void => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<Job>) => answer({ tree: format(data) }));
answer("ready");
