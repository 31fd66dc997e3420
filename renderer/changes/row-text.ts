import type { Diff } from "../../shared/model/changes.ts";
import { inert } from "../../shared/text/inert.ts";
import { shownText } from "../history/content/Chunk.tsx";
import type { Row } from "./rows.ts";

/** The file is named above, and line numbers that the log does not have are left out. */
export function hunksOf({ text, hasLineNumbers }: Diff): string {
  const hunks = text.replace(/^.*\n.*\n/, "");
  return hasLineNumbers ? hunks : hunks.replace(/^@@.*\n/, "").replace(/^@@.*/gm, "@@");
}

export function shortHash(sha: string): string {
  return sha.slice(0, 10);
}

export function shortAddress(url: string): string {
  return url.replace(/^https?:\/\//, "");
}

/** What a row reads as, without drawing it. What it marks with `data-label` is left out. */
export function textOfRow(row: Row, diff: Diff | undefined): string {
  switch (row.kind) {
    case "file":
      return inert(row.file.relativePath);
    case "change":
      return `${inert(row.prompt ?? "")}\n${diff ? shownText(hunksOf(diff), "diff") : ""}`;
    case "heading":
      return "";
    case "commit":
      return `${shortHash(row.commit.sha ?? "")} ${inert(row.commit.subject)}`;
    case "pull-request":
      return shortAddress(row.pullRequest.url);
  }
}
