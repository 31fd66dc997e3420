import type { Handlers } from "../../../shared/ipc/contract.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { blameCommit, blameFile } from "./blame.ts";
import { DiffReader } from "./diff-reader.ts";
import { recentFiles } from "./recent-files.ts";
import { changedFileCount, sessionChanges } from "./session-changes.ts";
import { unifiedDiff } from "./unified-diff.ts";

export function changesHandlers(
  catalog: Catalog,
): Handlers<"sessionChanges" | "changedFileCount" | "diffs" | "blameFile" | "blameCommit" | "recentFiles"> {
  return {
    sessionChanges: ({ key, loop }) => sessionChanges(catalog, key, loop),
    changedFileCount: ({ key }) => changedFileCount(catalog, key),
    async diffs({ edits }) {
      using reader = new DiffReader(catalog);
      const diffs = [];
      for (const edit of edits) {
        const diff = await reader.read(edit);
        diffs.push(diff ? unifiedDiff(diff, catalog.get(edit.key)?.summary.project ?? null) : null);
      }
      return diffs;
    },
    blameFile: (input) => blameFile(catalog, input),
    blameCommit: ({ sha }) => blameCommit(catalog, sha),
    recentFiles: () => recentFiles(catalog),
  };
}
