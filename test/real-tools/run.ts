// Checks Loopscope against the real Claude Code, Codex and pi. It installs them into the checkout, then runs
// them with an empty environment in a network namespace that has only loopback. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchDir } from "../support/scratch.ts";
import { PACKAGES, TOOLS_DIR } from "./installed.ts";

mkdirSync(TOOLS_DIR, { recursive: true });
writeFileSync(join(TOOLS_DIR, "package.json"), '{"private":true}');
const latest = PACKAGES.map((name) => `${name}@latest`);
execFileSync("npm", ["install", "--prefix", TOOLS_DIR, "--ignore-scripts", "--no-audit", ...latest], {
  stdio: "inherit",
});
execFileSync("npm", ["ls", "--prefix", TOOLS_DIR], { stdio: "inherit" });

const temp = scratchDir();
const isolated = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const checks = [process.execPath, join(import.meta.dirname, "checks.ts")];
const { status, error } = spawnSync(
  "unshare",
  [...isolated, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...checks],
  {
    stdio: "inherit",
    env: { PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`, HOME: temp, TMPDIR: temp },
  },
);
rmSync(temp, { recursive: true, force: true });
if (error) throw error;
process.exitCode = status ?? 1;
