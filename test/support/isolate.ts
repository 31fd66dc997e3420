import { rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { afterAll, vi } from "vitest";
import { AGENT_VARIABLES, scratchDir } from "./scratch.ts";

const root = scratchDir();
for (const name of Object.keys(process.env)) if (AGENT_VARIABLES.test(name)) delete process.env[name];
process.env.TMPDIR = root;
process.env.HOME = process.env.USERPROFILE = scratchDir();
fc.configureGlobal({ seed: 1 });

// The next file runs in the same process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs();
  syncBuiltinESMExports();
  process.env.TMPDIR = dirname(root);
  rmSync(root, { recursive: true, force: true });
});
