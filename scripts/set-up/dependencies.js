import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ASIDE, CHECKOUT_NODE, npm, ROOT } from "./checkout.js";

const INSTALLED_LIST = join(ROOT, "node_modules/.package-lock.json");

const packagesIn = (path) => JSON.parse(readFileSync(path, "utf8")).packages;

export function areInstalled() {
  if (!existsSync(CHECKOUT_NODE) || !existsSync(INSTALLED_LIST)) return false;
  const installed = packagesIn(INSTALLED_LIST);
  return Object.entries(packagesIn(join(ROOT, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

export function install() {
  console.error("Installing Loopscope's dependencies…");
  // Each flag overrides a setting that the user's environment may hand down.
  npm(
    [
      "ci",
      "--include=dev",
      "--ignore-scripts=false",
      "--global=false",
      "--dry-run=false",
      "--loglevel=error",
    ],
    { stdio: ASIDE },
  );
}
