import { join } from "node:path";
import { locksOn } from "../../files/file-locks.ts";
import { asString } from "../../files/json-value.ts";
import { namesIn } from "../../stores/side-file.ts";
import type { Liveness, SessionPlace } from "../source.ts";
import { rootOf } from "./layout.ts";

/** The first 0.x release that is known to take these locks. */
const FIRST_WITH_LOCKS = 147;

/** Never takes the lock to test it: Codex would refuse the thread if it came at that moment. */
export function livenessOf({ path, header, host }: SessionPlace): Liveness {
  const root = rootOf(path);
  if (root === undefined) return { state: "unknown" };
  const folder = join(root, "thread-writer-locks");
  const name = `${header.id}.lock`;
  const names = namesIn(folder);
  if (!names) return { state: "unknown" };
  if (!names.includes(name))
    return { state: takesLocks(asString(header.own?.version)) ? "closed" : "unknown" };
  if (host.platform !== "linux") return { state: "unknown" };
  const locks = locksOn(join(folder, name))?.filter(({ isExclusiveFlock }) => isExclusiveFlock);
  if (locks?.length === 0) return { state: "closed" };
  // Btrfs and overlays give a file one device in stat and another in the lock table.
  return { state: locks?.some(({ isOnSameDevice }) => isOnSameDevice) ? "working" : "unknown" };
}

/** An older Codex can share a root with a newer one. */
function takesLocks(version = ""): boolean {
  return !(Number(/^0\.(\d+)/.exec(version)?.[1]) < FIRST_WITH_LOCKS);
}
