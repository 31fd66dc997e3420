import { rmSync } from "node:fs";
import { startDisplay } from "../../support/display.ts";
import { scratchDir } from "../../support/scratch.ts";

export default async function setUp() {
  const root = scratchDir();
  process.env.TMPDIR = root;
  const display = await startDisplay();
  return () => {
    display[Symbol.dispose]();
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  };
}
