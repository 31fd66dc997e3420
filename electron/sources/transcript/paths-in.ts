import { join } from "node:path";
import { namesIn } from "../../stores/side-file.ts";

/** What a folder holds under names that fit. It need not exist. */
export function pathsIn(folder: string, fits: (name: string) => boolean): string[] {
  return (namesIn(folder) ?? []).filter(fits).map((name) => join(folder, name));
}
