import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../../electron/files/package-root.ts";
import { rounded } from "../tools/results.ts";

const PEER_DIR = join(PACKAGE_ROOT, ".runtime/claude-run");
const PROGRAM = join(PEER_DIR, "node_modules/claude-run/dist/index.js");

export type Peer = (figure: string, unit?: string) => string;
export const NO_PEER: Peer = () => "";

/** Measures claude-run on the same corpus, and returns how to quote its figures. */
export function runPeer(dir: string): Peer {
  mkdirSync(PEER_DIR, { recursive: true });
  if (!existsSync(PROGRAM))
    execFileSync("npm", ["install", "--prefix", PEER_DIR, "--ignore-scripts", "claude-run@0.3.0"], {
      stdio: "ignore",
    });
  const isolated = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const done = spawnSync(
    "unshare",
    [...isolated, process.execPath, join(import.meta.dirname, "peer.ts"), PROGRAM, dir],
    { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
  );
  if (done.status !== 0) return () => "claude-run could not be run";
  const figures = JSON.parse(done.stdout);
  return (figure, unit = "ms") => `claude-run ${rounded(figures[figure])} ${unit}`;
}
