import { existsSync, readdirSync, rmSync } from "node:fs";
import { enableCompileCache } from "node:module";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { ifPossible } from "./file-errors.ts";
import { currentHost } from "./host.ts";
import { PACKAGE_ROOT } from "./package-root.ts";
import { privateDir } from "./private-dir.ts";

/** Keeps what this thread goes on to compile for the next start. Node's own place for it is in the shared temp folder. */
export function keepCompiledCode(): void {
  // The packaged app runs only code that Electron has checked.
  if (!import.meta.filename.endsWith(".js") || PACKAGE_ROOT.endsWith(".asar")) return;
  const folder = join(currentHost().dataDir, "compile-cache");
  // Loopscope only starts more slowly, and itself reports a data folder that cannot be written.
  ifPossible(() => {
    // A built file's name holds a hash of its code.
    const build = `build-${crc32(readdirSync(import.meta.dirname).join())}`;
    if (!existsSync(join(folder, build))) rmSync(folder, { recursive: true, force: true });
    enableCompileCache(privateDir(folder, build));
  });
}
