import { rmSync } from "node:fs";
import * as fc from "fast-check";
import { afterAll } from "vitest";
import { AGENT_VARIABLES, scratchDir } from "./scratch.ts";

const root = scratchDir();
for (const name of Object.keys(process.env)) if (AGENT_VARIABLES.test(name)) delete process.env[name];
process.env.TMPDIR = root;
process.env.HOME = process.env.USERPROFILE = scratchDir();
fc.configureGlobal({ seed: 1 });

afterAll(() => rmSync(root, { recursive: true, force: true }));
