import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { errorCode } from "../../files/file-errors.ts";
import type { Host } from "../../files/host.ts";

/** pi leaves no sign of which session it has open. On Linux its process at least shows the project. */
export function runsInProject(project: string | null, host: Host): boolean {
  if (host.platform !== "linux" || project === null) return false;
  return readdirSync("/proc").some((pid) => {
    if (!/^\d+$/.test(pid)) return false;
    try {
      return (
        /^pi(-rpc)?\n/.test(readFileSync(`/proc/${pid}/comm`, "latin1")) &&
        readlinkSync(`/proc/${pid}/cwd`) === project
      );
    } catch (error) {
      // It has just ended, or is another user's.
      if (errorCode(error)) return false;
      throw error;
    }
  });
}
