import type { ToolFacts } from "../../../../shared/model/item.ts";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import { diffOfOne, type FileDiff } from "../../transcript/file-diff.ts";

/** Where Roo and Kilo count an edit's lines, its content is a diff of the file itself, with true line numbers. */
export function diffsOfMessage({ text }: JsonObject, { writes = [] }: ToolFacts): FileDiff[] {
  const call = asObject(parseJsonOrUndefined(asString(text) ?? ""));
  const movedTo = call.batchDiffs ? undefined : writes[1];
  return asArray(call.batchDiffs ?? [call])
    .map(asObject)
    .filter(({ diffStats }) => diffStats)
    .flatMap(({ path, content }) => diffOfOne(asString(path), content, call.tool === "newFileCreated"))
    .map((diff) => ({ ...diff, movedTo }));
}
