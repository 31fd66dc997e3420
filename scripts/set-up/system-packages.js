import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { ASIDE, IS_ROOT, run } from "./checkout.js";

const IS_DEBIAN = existsSync("/etc/debian_version");

const PACKAGE_OF_LIBRARY = {
  "libgtk-3.so.0": "libgtk-3-0",
  "libnss3.so": "libnss3",
  "libgbm.so.1": "libgbm1",
  "libasound.so.2": "libasound2t64 | libasound2",
};

/** The Debian packages that Electron needs and this machine lacks. */
export function missingLibraries() {
  if (!IS_DEBIAN) return [];
  const known = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout;
  return Object.entries(PACKAGE_OF_LIBRARY).flatMap(([library, name]) =>
    known.includes(library) ? [] : [name],
  );
}

/** Installs as root. Anyone else gets the command to run, and false. */
export function installPackages(names) {
  if (!IS_DEBIAN || names.length === 0) return true;
  const wanted = names.join(", ");
  if (!IS_ROOT) {
    console.error(
      `Some system packages are missing. To install them:\n\n  sudo apt-get satisfy "${wanted}"\n`,
    );
    return false;
  }
  console.error(`Installing ${wanted}…`);
  const options = { stdio: ASIDE, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  // One unreachable source fails the update, and the others may still have what we need.
  spawnSync("apt-get", ["update", "-qq"], options);
  run(
    "apt-get",
    ["satisfy", "-qq", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=600", wanted],
    options,
  );
  return true;
}
