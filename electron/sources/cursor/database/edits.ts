import type { ToolFacts, ToolView } from "../../../../shared/model/item.ts";
import { asCount } from "../../../files/as-count.ts";
import { asArray, asObject, asString, asText, type JsonObject } from "../../../files/json-value.ts";
import type { Database } from "../../../stores/read-only-sqlite.ts";
import { type FileDiff, wholeFile } from "../../transcript/file-diff.ts";
import { unpacked } from "./saved-chat.ts";

// What an edit changed. The call itself has at most a sketch of the new text.

const CONTENT_KEY = /^composer\.content\.[\da-f]+$/;
const CONTEXT_LINES = 3;

/** Newer versions keep the whole file, before and after, in rows of their own. Only what differs is taken. */
export function withEdit(database: Database, bubble: JsonObject): JsonObject {
  const { result } = asObject(bubble.toolFormerData);
  if (!asString(result)?.includes('"afterContentId"')) return bubble;
  const { beforeContentId, afterContentId } = asObject(unpacked(result));
  const [before, after] = [beforeContentId, afterContentId].map((key) => contentOf(database, asText(key)));
  return before === undefined || after === undefined
    ? bubble
    : { ...bubble, edit: changedPart(before, after) };
}

export function viewOfEdit(asked: ToolView, { edit }: JsonObject): ToolView {
  const { before, after } = asObject(edit);
  if (asked.kind !== "edit" || typeof before !== "string" || typeof after !== "string") return asked;
  return before === ""
    ? { kind: "write", path: asked.path, text: after }
    : { ...asked, edits: [{ before, after }] };
}

/** Earlier versions have the diff in the result, with a space after each line's sign. */
export function diffsOf({ toolFormerData }: JsonObject, { writes: [path] = [] }: ToolFacts): FileDiff[] {
  const { diff } = asObject(unpacked(asObject(toolFormerData).result));
  const hunks = asArray(asObject(diff).chunks)
    .map(asObject)
    .map(({ oldStart, newStart, diffString }) => ({
      oldStart: asCount(oldStart),
      newStart: asCount(newStart),
      lines: asText(diffString)
        .split("\n")
        .map((line) => (line[0] ?? " ") + line.slice(2)),
    }));
  const [first] = hunks;
  if (path === undefined || !first) return [];
  // To Cursor, a file that was empty or not there has one blank line.
  const wasEmpty =
    hunks.length === 1 && /^[- ]$/.test(first.lines.filter((line) => line[0] !== "+").join("\n"));
  if (!wasEmpty) return [{ path, kind: "updated", hunks }];
  const written = first.lines.filter((line) => line !== "-").map((line) => line.slice(1));
  return [wholeFile(path, "written", written.join("\n"))];
}

function contentOf(database: Database, key: string): string | undefined {
  if (!CONTENT_KEY.test(key)) return undefined;
  return asString(
    database.all("SELECT CAST(value AS TEXT) AS text FROM cursorDiskKV WHERE key = ?", key)[0]?.text,
  );
}

function changedPart(whole: string, edited: string): { before: string; after: string } {
  const [before, after] = [whole.split(/(?<=\n)/), edited.split(/(?<=\n)/)];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const partOf = (lines: string[]): string =>
    lines.slice(Math.max(0, head - CONTEXT_LINES), lines.length - tail + CONTEXT_LINES).join("");
  return { before: partOf(before), after: partOf(after) };
}
