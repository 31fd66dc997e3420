import { existsSync } from "node:fs";
import type { FileProblem } from "../../shared/model/session.ts";
import type { KnownFiles } from "./discovery/known-files.ts";
import type { IndexStore } from "./index/index-store.ts";
import type { UnitRecord } from "./reading/unit-record.ts";

/** What could not be read at all. A foreign or missing file counts only if it was asked for by name. */
export function problemsOf(
  { byPath, barred }: KnownFiles,
  records: Map<string, UnitRecord>,
  named: string[],
  index: IndexStore,
): FileProblem[] {
  const ofNamed = named.flatMap((path) => {
    if (barred.has(path)) return [];
    const isForeign = byPath.get(path)?.units.every(({ id }) => {
      const record = records.get(id);
      return record && !record.sourceName && !record.problem;
    });
    if (isForeign) return { path, message: `${path} is not a session in any format that Loopscope reads.` };
    return existsSync(path) ? [] : { path, message: `${path} does not exist.` };
  });
  // Many sessions of one database can fail for the same reason.
  const failures = new Map<string, string>();
  for (const { path, problem } of records.values()) if (problem) failures.set(problem, path);
  return [
    ...ofNamed,
    ...Array.from(barred, ([path, message]) => ({ path, message })),
    ...Array.from(failures, ([message, path]) => ({ path, message })),
    ...(index.trouble ? [{ path: index.path, message: index.trouble }] : []),
  ];
}
