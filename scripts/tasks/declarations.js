import { rmSync } from "node:fs";
import { join } from "node:path";
import { ASIDE, ROOT, run } from "../set-up/checkout.js";

rmSync(join(ROOT, "dist/types"), { recursive: true, force: true });
run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "electron/tsconfig.library.json"], {
  stdio: ASIDE,
});
