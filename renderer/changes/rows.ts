import type { FileChange, SessionChanges } from "../../shared/model/changes.ts";
import { fileRank } from "../../shared/model/file-rank.ts";
import type { RowKey } from "../history/layout/row-key.ts";

/** A group is a heading and its rows. Keys sort in the order shown, and stay as the session adds changes. */
const KEYS_PER_GROUP = 2 ** 24;
const GROUPS_PER_RANK = 2 ** 22;
const COMMITS_GROUP = 2 ** 24;

export type Part = "files" | "commits" | "pullRequests";

type Content = { id: string } & (
  | { kind: "file"; file: SessionChanges["files"][number]; isOpen: boolean }
  /** A prompt is shown once for a run of changes that it led to. */
  | { kind: "change"; change: FileChange; prompt?: string }
  | { kind: "heading"; title: string }
  | { kind: "commit"; commit: SessionChanges["commits"][number] }
  | { kind: "pull-request"; pullRequest: SessionChanges["pullRequests"][number] }
);

export type Row = Content & { key: RowKey };

/** A file keeps the group that it is given here, so one that is listed above it later does not take its keys. */
function groupOf(file: SessionChanges["files"][number], groups: Map<string, number>): number {
  const group = groups.get(file.path) ?? fileRank(file) * GROUPS_PER_RANK + groups.size;
  groups.set(file.path, group);
  return group;
}

export function rowsOf(
  { files, commits, pullRequests, loops }: SessionChanges,
  groups: Map<string, number>,
  folded: ReadonlySet<string>,
  only: Part | undefined,
): Row[] {
  const prompts = new Map(loops.map(({ loop, prompt }) => [loop, prompt]));
  const group = (number: number, rows: Content[]): Row[] =>
    rows.map((row, at) => ({ ...row, key: number * KEYS_PER_GROUP + at }));
  const section = (number: number, title: string, rows: Content[]): Row[] =>
    rows.length > 0 ? group(number, [{ id: title, kind: "heading", title }, ...rows]) : [];
  const numbered = files
    .map((file) => ({ file, number: groupOf(file, groups) }))
    .sort((a, b) => a.number - b.number);
  const parts: Record<Part, Row[]> = {
    files: numbered.flatMap(({ file, number }) => {
      const isOpen = !folded.has(file.path);
      const changes = (isOpen ? file.changes : []).map((change, at, all): Content => ({
        id: `${change.call.loop} ${change.call.item} ${change.call.relayed} ${change.how} ${change.file} ${change.call.key}`,
        kind: "change",
        change,
        prompt: all[at - 1]?.loop === change.loop ? undefined : prompts.get(change.loop),
      }));
      return group(number, [{ id: `file ${file.path}`, kind: "file", file, isOpen }, ...changes]);
    }),
    commits: section(
      COMMITS_GROUP,
      "Commits",
      commits.map((commit, at) => ({ id: `commit ${at}`, kind: "commit", commit })),
    ),
    pullRequests: section(
      COMMITS_GROUP + 1,
      "Pull requests",
      pullRequests.map((pullRequest, at) => ({ id: `pull ${at}`, kind: "pull-request", pullRequest })),
    ),
  };
  return only ? parts[only] : Object.values(parts).flat();
}

/** The heading that a row stands under, or that it is. */
export function headingKeyOf(key: RowKey): RowKey {
  return key - (key % KEYS_PER_GROUP);
}

/** The heading of the file whose change lies at this position. */
export function fileAbove(rows: Row[], index: number): Row | undefined {
  const row = rows[index];
  return row?.kind === "change" ? rows[index - (row.key % KEYS_PER_GROUP)] : undefined;
}
