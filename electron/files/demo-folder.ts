import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const COPY_PREFIX = "loopscope-demo-";
const IN_A_COPY = new RegExp(String.raw`[\\/]${COPY_PREFIX}\w{6}[\\/]`);

export function makeDemoFolder(): Promise<string> {
  return mkdtemp(join(tmpdir(), COPY_PREFIX));
}

/** What a star kept of such a file must not turn up among the person's own sessions. */
export function isOfDemo(path: string): boolean {
  return IN_A_COPY.test(path);
}
