import type { Abridging } from "../../files/abridged-json.ts";
import { asObject, asText, type JsonObject } from "../../files/json-value.ts";
import { blocksOf } from "../transcript/blocks.ts";
import { resultText } from "./calls.ts";
import { HIDDEN_TYPES } from "./line-types.ts";
import { relayedBlocksOf } from "./relayed-calls.ts";

/** An outline points at what tools printed, what the model said and what it wrote to files, and holds none of it. */
const KEYS = new Set([
  "base64",
  "content",
  "data",
  "fullOutput",
  "newString",
  "new_string",
  "oldString",
  "old_string",
  "originalFile",
  "output",
  "signature",
  "stderr",
  "stdout",
  "text",
  "thinking",
]);

type NeedsOutput = (callId: unknown, line: JsonObject) => boolean;

export function abridgingFor(needsOutput: NeedsOutput): Abridging {
  return { fromLineBytes: 2048, keys: KEYS, suffices: (line) => suffices(line, needsOutput) };
}

/** Prompts, errors and notices are told apart by their words, so they are read whole. */
function suffices(line: JsonObject, needsOutput: NeedsOutput): boolean {
  switch (line.type) {
    case "user":
      return blocksOf(asObject(line.message).content).every(
        (block) => isPlainResult(block) && !needsOutput(block.tool_use_id, line),
      );
    case "assistant":
      // A text that is cut to a line break may have had words, and one that is cut to a bracket a thought.
      return (
        line.isApiErrorMessage !== true &&
        blocksOf(asObject(line.message).content).every(
          ({ type, text }) => type !== "text" || /^[^\s<]/.test(asText(text)),
        )
      );
    case "attachment":
      return asObject(line.attachment).type !== "queued_command";
    case "progress":
      return !relayedBlocksOf(asObject(line.data)).some(
        (block) => block.type === "tool_result" && needsOutput(block.tool_use_id, line),
      );
    default:
      return HIDDEN_TYPES.has(line.type);
  }
}

/** A result that starts with a tag may name the file that holds the rest of it. */
function isPlainResult(block: JsonObject): boolean {
  const isResultOnly = block.type === "tool_result" && block.text === undefined;
  return isResultOnly && block.is_error !== true && !resultText(block).startsWith("<");
}
