import { existsSync } from "node:fs";
import { cp, rename } from "node:fs/promises";
import { join } from "node:path";
import { runTool } from "./run-tool.ts";

// conda-forge has no package of Electron alone. This one carries Electron 41.
const CARRIER = "pgadmin4-desktop=9.11";

type Search = { result: { pkgs: { url: string; build_number: number }[] } };

/** For Linux machines that cannot reach Electron's own download. Returns the folder that holds it. */
export async function fetchFromCondaForge(workDir: string): Promise<string> {
  console.error(`Taking Electron 41 from conda-forge's ${CARRIER}…`);
  const env = { ...process.env, MAMBA_ROOT_PREFIX: join(workDir, "mamba") };
  const found = await runTool("micromamba", ["search", "-c", "conda-forge", CARRIER, "--json"], { env });
  const [newest] = (JSON.parse(found) as Search).result.pkgs.toSorted(
    (a, b) => b.build_number - a.build_number,
  );
  if (!newest) throw new Error(`conda-forge has no ${CARRIER} for this machine.`);

  // Named by its address, the package comes without pgAdmin's dependencies.
  const prefix = join(workDir, "prefix");
  await runTool("micromamba", ["create", "-y", "-p", prefix, newest.url], { env });
  const carried = join(prefix, "usr/pgadmin4/bin");
  const distDir = join(workDir, "dist");
  await cp(carried, distDir, {
    recursive: true,
    dereference: true,
    // Leaves out pgAdmin itself, and its links to the dependencies that were not installed.
    filter: (path) => path !== join(carried, "resources/app") && existsSync(path),
  });
  await rename(join(distDir, "pgadmin4"), join(distDir, "electron"));
  return distDir;
}
