import { chmodSync, rmSync } from "node:fs";
import { scratchDir } from "./scratch.ts";

/** One temp folder holds all that a run leaves behind. */
export default function makeRunFolder() {
  const root = scratchDir();
  // Some tests run the command as another user.
  chmodSync(root, 0o711);
  process.env.TMPDIR = root;
  // Each command would otherwise compile itself anew, for its new home.
  process.env.NODE_COMPILE_CACHE = scratchDir();
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
