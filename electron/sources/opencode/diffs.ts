import type { ToolFacts } from "../../../shared/model/item.ts";
import { asArray, asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { diffOfOne, diffsOfPatch, type FileDiff, wholeFile } from "../transcript/file-diff.ts";

/** The record is a call with its result. */
export function diffsOf({ state }: JsonObject, { writes: [path] = [] }: ToolFacts): FileDiff[] {
  const [input, metadata] = [asObject(asObject(state).input), asObject(asObject(state).metadata)];
  const files = asArray(metadata.files).map(asObject);
  const content = asString(input.content);
  if (path && content !== undefined)
    return metadata.exists === false ? [wholeFile(path, "created", content)] : [];
  if (typeof input.patchText === "string") return patchedFiles(files, diffsOfPatch(input.patchText, []));
  if (input.oldString === undefined) return [];
  // The text may start in the middle of a line.
  const written = asText(input.newString)
    .split("\n")
    .filter((line, at) => at > 0 || /^\s/.test(line));
  return diffOfOne(path, metadata.diff ?? files[0]?.patch).map((diff) => reindented(diff, written));
}

/** A patch has no line numbers, and none of a deleted file's text. Its result lists the same files in order, with both. */
function patchedFiles(files: JsonObject[], asked: FileDiff[]): FileDiff[] {
  return files.flatMap(({ type, filePath, patch, diff }, at): FileDiff[] => {
    const [logged] = diffOfOne(asString(filePath), patch ?? diff);
    if (logged && type === "delete") return [{ ...logged, kind: "deleted" }];
    if (!logged || type !== "update") return [];
    return [reindented(logged, sideOf(asked[at], /^[+ ]/))];
  });
}

/** The diff is made for display, without the indentation that all its lines share. The call's own lines have it. */
function reindented(diff: FileDiff, written: string[]): FileDiff {
  const indent = lostIndent([...sideOf(diff, /^\+.*\S/), ...sideOf(diff, /^ .*\w/)], written);
  const hunks = diff.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => line.replace(/^[-+ ](?=.)/, `$&${indent}`)),
  }));
  return { ...diff, hunks };
}

function lostIndent(shownLines: string[], written: string[]): string {
  for (const shown of shownLines) {
    const whole = written.find((line) => line.trimStart() === shown.trimStart());
    if (whole?.endsWith(shown)) return whole.slice(0, -shown.length);
  }
  return "";
}

function sideOf(diff: FileDiff | undefined, sign: RegExp): string[] {
  return (diff?.hunks ?? []).flatMap(({ lines }) =>
    lines.flatMap((line) => (sign.test(line) ? line.slice(1) : [])),
  );
}
