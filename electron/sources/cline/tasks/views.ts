import type { ToolView } from "../../../../shared/model/item.ts";
import { asArray, asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { diffsOfPatch } from "../../transcript/file-diff.ts";
import { pathFrom } from "../../transcript/shell-files.ts";
import { viewOfTool } from "../../transcript/tool-view.ts";

type Edit = { before: string; after: string };

export const WRITES = /^(newFileCreated|editedExistingFile|appliedDiff|insertContent|searchAndReplace)$/;
const SEARCH = /^[-<]{3,} SEARCH>?\r?\n/m;
const DIVIDER = /^={3,}\r?\n/m;
const REPLACE = /^[+>]{3,} REPLACE/m;
/** Roo starts a block with its place in the file. */
const PLACE = /^(:(start|end)_line:.*\r?\n)*-------\r?\n/;
const HUNK = /^@@ -\d.*\r?\n/m;

/** `patch` is what the model asked for, where this call shows one file of it. */
export function viewOf(tool: string, input: JsonObject, patch = ""): ToolView | undefined {
  const { batchDiffs } = input;
  const path = asString(input.path);
  const text = asString(input.diff) || (asString(input.content) ?? "");
  if (tool === "readFile" && path) return { kind: "read", path };
  // Kilo gives `stats` for a folder.
  if (path && (tool === "deleteFile" ? !input.stats : text.startsWith("File will be deleted: ")))
    return viewOfTool("apply_patch", `*** Delete File: ${path}`);
  if (!WRITES.test(tool)) return undefined;
  if (Array.isArray(batchDiffs)) {
    const files = batchDiffs.map(asObject).filter(({ content }) => content !== "");
    const diffOf = ({ content, diffs }: JsonObject): unknown[] =>
      [content ?? asArray(diffs).map((one) => asObject(one).content)].flat();
    const lines = files.flatMap((file) => [`*** Update File: ${asString(file.path)}`, ...diffOf(file)]);
    return viewOfTool("apply_patch", lines.map(asString).join("\n"));
  }
  if (!path) return undefined;
  const movedTo = diffsOfPatch(patch, []).find((file) => pathFrom(".", file.path) === path)?.movedTo;
  if (movedTo) return viewOfTool("apply_patch", `*** Update File: ${path}\n*** Move to: ${movedTo}\n${text}`);
  const isNew = tool === "newFileCreated";
  if (/^(%%bash\s+apply_patch.*\s+)?\*\*\* Begin Patch/.test(text)) return viewOfTool("apply_patch", text);
  // A new file may itself hold a diff, so only one that starts from nothing is taken for its description.
  const isUnified = isNew ? /^(?:(?:Index:|===|---|\+\+\+).*\n)*@@ -[01],0 /.test(text) : HUNK.test(text);
  const edits = !isNew && SEARCH.test(text) ? blocksIn(text) : isUnified ? hunksIn(text) : undefined;
  // Kilo's Fast Apply has only the changed parts, which another model fits in.
  if (isNew || (!edits && tool === "editedExistingFile" && !input.fastApplyResult))
    return { kind: "write", path, text: edits?.[0]?.after ?? text };
  return {
    kind: "edit",
    path,
    edits: edits ?? [{ before: asString(input.search) ?? "", after: asString(input.replace) ?? text }],
  };
}

function blocksIn(text: string): Edit[] {
  const [, ...blocks] = text.split(SEARCH);
  return blocks.map((block) => {
    const [before = "", after = ""] = (block.split(REPLACE)[0] ?? "").replace(PLACE, "").split(DIVIDER);
    return { before, after };
  });
}

function hunksIn(text: string): Edit[] {
  const [, ...hunks] = text.split(HUNK);
  const side = (hunk: string, lines: RegExp): string =>
    hunk
      .match(lines)
      ?.map((line) => `${line.slice(1)}\n`)
      .join("") ?? "";
  return hunks.map((hunk) => ({ before: side(hunk, /^[ -].*/gm), after: side(hunk, /^[ +].*/gm) }));
}
