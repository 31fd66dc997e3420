import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const findProgram = (name: string) =>
  process.env
    .PATH!.split(delimiter)
    .map((dir) => join(dir, name))
    .find((path) => existsSync(path));

export const findChromium = () =>
  ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);
