import type { SessionChanges } from "./changes.ts";

/** Files with diffs lead, and of those the project's own: an agent often begins with a plan or a scratch file. */
export function fileRank(file: SessionChanges["files"][number]): number {
  return (
    2 * Number(file.changes.every(({ how }) => how !== "edited")) + Number(file.relativePath === file.path)
  );
}
