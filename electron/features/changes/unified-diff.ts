import type { Diff } from "../../../shared/model/changes.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import { fullPath } from "../../catalog/changes/places.ts";
import type { FileDiff } from "../../sources/transcript/file-diff.ts";

export function unifiedDiff({ path, kind, movedTo, hunks }: FileDiff, project: string | null): Diff {
  const shown = (one: string): string => relativePath(project && fullPath(project), fullPath(one, project));
  const name = (side: string, one: string): string => {
    const text = `${side}/${shown(one).replace(/^\//, "")}`;
    return /[\n\r\t"]/.test(text) ? JSON.stringify(text) : text;
  };
  const from = kind === "created" || kind === "written" ? "/dev/null" : name("a", path);
  let text = `--- ${from}\n+++ ${kind === "deleted" ? "/dev/null" : name("b", movedTo ?? path)}\n`;
  let [oldAt, newAt, added, removed] = [1, 1, 0, 0];
  for (const { oldStart = oldAt, newStart = newAt, lines } of hunks) {
    const count = (sign: string): number =>
      lines.reduce((sum, line) => sum + Number(line.startsWith(sign)), 0);
    const [kept, plus, minus] = [count(" "), count("+"), count("-")];
    text += `@@ -${range(oldStart, kept + minus)} +${range(newStart, kept + plus)} @@\n${lines.join("\n")}\n`;
    [oldAt, newAt] = [oldStart + kept + minus, newStart + kept + plus];
    added += plus;
    removed += minus;
  }
  const notes = {
    created: "New file",
    written: "Written whole; the log does not have what it held before",
    deleted: "Deleted",
    updated: movedTo ? `Moved from ${shown(path)} to ${shown(movedTo)}` : undefined,
  };
  const hasLineNumbers = hunks.every(({ oldStart }) => oldStart !== undefined);
  const lacksFormerText = kind === "written" || (kind === "deleted" && hunks.length === 0);
  return { text, hasLineNumbers, note: notes[kind], added, removed: lacksFormerText ? null : removed };
}

/** An empty side is given by the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? Math.max(0, start - 1) : start},${count}`;
}
