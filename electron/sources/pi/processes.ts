import { readFileSync, readlinkSync } from "node:fs";
import type { Host } from "../../files/host.ts";
import { findProcess } from "../../files/processes.ts";

/** pi leaves no sign of which session it has open. On Linux its process at least shows the project. */
export function runsInProject(project: string | null, host: Host): boolean {
  if (host.platform !== "linux" || project === null) return false;
  const isPiThere = (procFolder: string): boolean =>
    /^pi(-rpc)?\n/.test(readFileSync(`${procFolder}/comm`, "latin1")) &&
    readlinkSync(`${procFolder}/cwd`) === project;
  return findProcess(isPiThere) !== undefined;
}
