import { join } from "node:path";

/** The folder with package.json. This file is two folders below it, as source and built. */
export const PACKAGE_ROOT = join(import.meta.dirname, "../..");
