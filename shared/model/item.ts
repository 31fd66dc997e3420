import type { ItemFacts } from "./item-schema.ts";

export type * from "./item-schema.ts";

/** The loop number of items that come before a session's first loop. */
export const PREAMBLE = -1;

/** One letter an item, so that a view can lay out and filter a whole session without its text. */
export const ITEM_LETTERS = {
  prompt: "p",
  reply: "r",
  thinking: "h",
  tool: "t",
  failedTool: "T",
  compaction: "c",
  notice: "n",
  errorNotice: "N",
  unknown: "u",
  unreadable: "X",
} as const;

export function letterOf(item: ItemFacts): string {
  if (hasFailed(item)) return ITEM_LETTERS.failedTool;
  if (item.kind === "notice" && item.isError) return ITEM_LETTERS.errorNotice;
  return ITEM_LETTERS[item.kind];
}

export function hasFailed({ tool }: Pick<ItemFacts, "tool">): boolean {
  return tool?.state === "error" && !tool.skipped;
}

/** A call that may have done a part of its work, and has not done all of it. */
export function isUnfinished({ tool }: Pick<ItemFacts, "tool">): boolean {
  return tool?.state === "pending" || tool?.state === "background" || tool?.state === "cancelled";
}

/** How long a call ran. Undefined where the log does not tell, and for one that never ran. */
export function runMsOf({ at, tool }: Pick<ItemFacts, "at" | "tool">): number | undefined {
  if (!tool || tool.state === "refused" || tool.state === "background") return undefined;
  const [start, end] = [tool.startedAt ?? at, tool.ranUntil ?? tool.endedAt];
  return start === undefined || end === undefined ? undefined : end - start;
}

/** `changed` is what the log shows a script to have changed, however it ended. */
type Call = Pick<ItemFacts, "tool"> & { changed?: string[] };

/** The files that a call changed, or if it is unfinished may have. One that failed or was refused changed none. */
export function filesTouched({ tool, changed }: Call): string[] {
  if (changed) return changed;
  return tool?.state === "error" || tool?.state === "refused" ? [] : (tool?.writes ?? []);
}

/** The files that a call is known to have changed. */
export function filesWritten(item: Call): string[] {
  return isUnfinished(item) && !item.changed ? [] : filesTouched(item);
}
