import type { ToolView } from "../../../shared/model/item.ts";
import { asCount } from "../../files/as-count.ts";
import {
  asArray,
  asObject,
  asString,
  isObject,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { InlineBody } from "../../stores/outline.ts";
import { bodyOfBlocks } from "../transcript/blocks.ts";
import { pathOfUri } from "../transcript/editor-folders.ts";
import { todoStateOf, viewOfTool } from "../transcript/tool-view.ts";
import type { Call, CallEnd } from "../transcript/transcript.ts";
import { type Exchange, toolName } from "./rounds.ts";

/** Values of `isConfirmed.type`. */
const [DENIED, SKIPPED] = [0, 5];

/** Of most calls, only what Copilot told the model says that they did not work. */
const TOLD_STATES: [RegExp, CallEnd["state"]][] = [
  [/^\s*The user cancelled the tool call\./, "cancelled"],
  [/^\s*The user chose to skip the tool call/, "refused"],
  [/^\s*ERROR(?: while calling tool:|: Your input to the tool was invalid)/, "error"],
  [/^\s*(?:Applying patch|String replacement) failed(?![^]* was applied successfully\.)/, "error"],
];

const TOLD_EXIT = /\nCommand exited with code (\d+)\s*$/;

export type ReadCall = { call: Call & { content: InlineBody }; end: CallEnd & { result?: InlineBody } };

/** Text that is saved either plain or as Markdown. */
export function textOf(value: unknown): string {
  return asString(value) ?? asString(asObject(value).value) ?? "";
}

/** `isComplete` is true of every saved call, so only its place can tell that one `mayBeOpen`. */
export function readCall(part: JsonObject, exchange: Exchange | undefined, mayBeOpen: boolean): ReadCall {
  const name = toolName(part);
  const data = asObject(part.toolSpecificData);
  const input = inputOf(part, data, exchange);
  const view = viewOf(name, input, data, part);
  const result = resultOf(part, data, exchange);
  const exitCode = exitCodeOf(data, exchange);
  const state = stateOf(part, exitCode, result, exchange) ?? (mayBeOpen ? "pending" : "unrecorded");
  const content = { text: input === undefined ? messageOf(part) : "", input, view, raw: part };
  return {
    call: { callId: asString(part.toolCallId) ?? "", name, input, view, content, at: asTime(part.startedAt) },
    end: { state, exitCode, result, endedAt: asTime(part.completedAt) },
  };
}

/** A `textEditGroup` has the new text, but not what that replaced. */
export function readEdit(part: JsonObject): ReadCall {
  const path = pathOfUri(part.uri) ?? "";
  const texts = asArray(part.edits).flatMap((batch) => asArray(batch).map(asObject).flatMap(newTextsOf));
  // Streamed edits come a line at a time, each with the line break before it.
  const after = texts
    .map((text, index) => (index === 0 || text.startsWith("\n") ? text : `\n${text}`))
    .join("");
  const view: ToolView = { kind: "edit", path, edits: [{ before: "", after }] };
  const input = { path, text: after };
  return {
    call: { callId: "", name: "edit", input, view, content: { text: "", input, view, raw: part } },
    end: { state: part.done === false ? "pending" : "ok" },
  };
}

/** A notebook's edit changes the text of one cell, or puts in whole cells. */
function newTextsOf({ text, edit, cells }: JsonObject): string[] {
  if (Array.isArray(cells)) return cells.map((cell) => textOf(asObject(cell).source));
  return [textOf(text ?? asObject(edit).text)];
}

function messageOf({ invocationMessage }: JsonObject): string {
  return textOf(invocationMessage).replaceAll(
    /\[\]\(([^()\s]+)\)/g,
    (link, uri: string) => pathOfUri(uri) ?? link,
  );
}

function inputOf(part: JsonObject, data: JsonObject, exchange?: Exchange): unknown {
  if (data.kind === "terminal") {
    const { userEdited, toolEdited, original } = asObject(data.commandLine);
    return { command: userEdited ?? toolEdited ?? original ?? data.command };
  }
  if (data.kind === "subagent") return { description: data.description, prompt: data.prompt };
  const stated = asString(asObject(part.resultDetails).input);
  return (
    exchange?.input ?? data.rawInput ?? data.todoList ?? (stated && (parseJsonOrUndefined(stated) ?? stated))
  );
}

function viewOf(name: string, input: unknown, data: JsonObject, part: JsonObject): ToolView {
  const fields = asObject(input);
  if (data.kind === "terminal") return viewOfTool("shell", input);
  const todos = data.todoList ?? fields.todoList;
  if (Array.isArray(todos))
    return {
      kind: "todo",
      todos: todos.map(asObject).map(({ title, status }) => ({
        text: textOf(title),
        state: todoStateOf(asString(status)?.replace("-", "_")),
      })),
    };
  switch (name) {
    case "read_file":
    case "view": {
      const [uri] = Object.values(asObject(asObject(part.invocationMessage).uris));
      return viewOfTool("read", { path: fields.filePath ?? fields.path ?? pathOfUri(uri) });
    }
    case "replace_string_in_file":
      return viewOfTool("edit", input);
    case "multi_replace_string_in_file":
      return viewOfReplacements(asArray(fields.replacements).map(asObject));
    default:
      return viewOfTool(name, input);
  }
}

/** A view has one file. Replacements in several are shown by the edits that follow the call. */
function viewOfReplacements(edits: JsonObject[]): ToolView {
  const paths = new Set(edits.map(({ filePath }) => filePath));
  return viewOfTool("edit", { edits, path: paths.size === 1 ? edits[0]?.filePath : undefined });
}

function resultOf(part: JsonObject, data: JsonObject, exchange?: Exchange): InlineBody | undefined {
  const details = part.resultDetails;
  const { output } = asObject(details);
  if (Array.isArray(output)) return bodyOfBlocks(output.map((one) => blockOf(asObject(one))));
  const found = asArray(details).flatMap((place) => pathOfUri(asObject(place).uri ?? place) ?? []);
  const printed = asString(asObject(data.terminalCommandOutput).text)?.replaceAll("\r\n", "\n");
  const text =
    printed ??
    exchange?.output ??
    asString(output ?? data.result ?? part.resultError) ??
    (found.join("\n") || undefined);
  return text === undefined ? undefined : { text };
}

function blockOf({ value, isText, mimeType, uri }: JsonObject): JsonObject {
  if (isText === true || (mimeType === undefined && uri === undefined)) return { text: textOf(value) };
  if (asString(mimeType)?.startsWith("image/") && value) return { type: "image", mimeType, data: value };
  return { text: `[Attached: ${pathOfUri(uri) ?? asString(mimeType) ?? "a file"}]` };
}

/** Earlier versions save no state for a command, and tell only the model that it failed. */
function exitCodeOf(data: JsonObject, exchange?: Exchange): number | undefined {
  const told = data.kind === "terminal" ? TOLD_EXIT.exec(exchange?.output ?? "")?.[1] : undefined;
  return asCount(asObject(data.terminalCommandState).exitCode ?? (told && Number(told)));
}

function stateOf(
  part: JsonObject,
  exitCode?: number,
  result?: InlineBody,
  exchange?: Exchange,
): CallEnd["state"] | undefined {
  const { isConfirmed, resultDetails, resultError } = part;
  const { type } = asObject(isConfirmed);
  if (isConfirmed === false || type === DENIED || type === SKIPPED) return "refused";
  if (exitCode !== undefined) return exitCode === 0 ? "ok" : "error";
  const told = TOLD_STATES.find(([words]) => words.test(exchange?.output ?? ""));
  if (told) return told[1];
  if (asObject(resultDetails).isError === true || resultError)
    return /^Canceled\b/.test(result?.text ?? "") ? "cancelled" : "error";
  if (isObject(resultDetails) && result) return "ok";
  return result && "returned";
}
