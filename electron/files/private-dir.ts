import { mkdirSync } from "node:fs";
import { join } from "node:path";

/** Creates a folder that only this user can enter, and returns its path. */
export function privateDir(...segments: string[]): string {
  const path = join(...segments);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}
