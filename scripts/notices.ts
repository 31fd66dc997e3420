import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const PACKAGE_DIR = /^[^\0].*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/**
 * Writes the licences of the packages in a build. Vite's own `build.license` misses those in web workers,
 * which are bundled apart, so `inWorkers` has to be among the workers' plugins.
 */
export function notices(): { inWorkers: Plugin; inBuild: Plugin } {
  const packageDirs = new Set<string>();
  const collect: Plugin["renderChunk"] = (_code, { moduleIds }) => {
    for (const dir of moduleIds.flatMap((id) => PACKAGE_DIR.exec(id)?.[0] ?? [])) packageDirs.add(dir);
  };
  return {
    inWorkers: { name: "notices-in-workers", renderChunk: collect },
    inBuild: {
      name: "notices",
      renderChunk: collect,
      generateBundle() {
        const source = ["# Bundled software", ...[...packageDirs].toSorted().map(noticeOf)].join("\n\n");
        if (packageDirs.size > 0)
          this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.md", source });
        packageDirs.clear();
      },
    },
  };
}

function noticeOf(dir: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
  const files = readdirSync(dir).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `## ${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(dir, file), "utf8").trim()),
  ].join("\n\n");
}
