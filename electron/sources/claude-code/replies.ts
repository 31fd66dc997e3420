import { asCount } from "../../files/as-count.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { textsOf } from "../transcript/blocks.ts";
import { reachedMaxLength } from "../transcript/cut-replies.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import { splitThought } from "../transcript/inline-thought.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { type Ending, refTo } from "../../stores/outline.ts";

/** The model that Claude Code names when it speaks itself. */
export const SYNTHETIC = "<synthetic>";

export function addReplyBlocks(
  transcript: Transcript,
  line: JsonLine,
  blocks: JsonObject[],
  at?: number,
): void {
  const partial = line.value.isAbortedMidStream === true ? true : undefined;
  let thoughtPart = blocks.length;
  for (const [part, block] of blocks.entries()) {
    const content = refTo(line, part);
    if (block.type === "tool_use" || block.type === "server_tool_use") {
      const name = asString(block.name) ?? "tool";
      transcript.folder = asString(line.value.cwd) ?? transcript.folder;
      transcript.addCall({ callId: asString(block.id) ?? "", name, input: block.input, content, at });
    } else if (block.type === "text") {
      if (splitThought(asText(block.text)).thought)
        transcript.add({ kind: "thinking", at, partial, content: refTo(line, thoughtPart++) });
      if (hasWords(block)) transcript.add({ kind: "reply", at, partial, content });
    } else if (block.type === "thinking") {
      if (block.thinking) transcript.add({ kind: "thinking", at, partial, content });
    } else if (typeof block.tool_use_id === "string") {
      // A tool that runs on the server, such as the advisor, answers within the reply.
      const state = asText(asObject(block.content).type).endsWith("_error") ? "error" : "ok";
      transcript.endCall(block.tool_use_id, { state, endedAt: at, result: content });
    } else if (block.type === "fallback") {
      transcript.add({ kind: "notice", label: "Another model took over", at, content });
    } else if (block.type !== "redacted_thinking") {
      transcript.addUnknown(`${asString(block.type) ?? "untyped"} block`, line, at);
    }
  }
}

/** How the loop stands after a line of the model's; null is open. */
export function endingOfReply(value: JsonObject, blocks: JsonObject[]): Ending | null {
  const reason = asObject(value.message).stop_reason;
  if (reason === "refusal") return { kind: "input-rejected", detail: "the model declined to answer" };
  if (reason === "max_tokens") return reachedMaxLength();
  if (reason === "model_context_window_exceeded") return { kind: "context-overflow" };
  if (value.isAbortedMidStream === true) return { kind: "cancelled" };
  if (reason === "tool_use" || blocks.some((block) => block.type === "tool_use")) return null;
  if (reason === "end_turn" || reason === "stop_sequence") return { kind: "completed" };
  // Older versions leave the reason out, even on a final answer.
  return !reason && hasWords(blocks.at(-1) ?? {}) ? { kind: "completed" } : null;
}

/** Some models begin with a text of line breaks, and then think. */
function hasWords({ type, text }: JsonObject): boolean {
  return type === "text" && /\S/.test(splitThought(asText(text)).words);
}

export function endingOfError(value: JsonObject, blocks: JsonObject[]): Ending {
  const text = textsOf(blocks).join(" ");
  const detail = errorDetail(text);
  if (asObject(value.message).stop_reason === "refusal") return { kind: "input-rejected", detail };
  // Older versions give the error no name.
  if ([value.error, value.apiError].includes("max_output_tokens") || text.includes("output token maximum"))
    return { kind: "limit", detail };
  if (value.error === "rate_limit") return { kind: "rate-limit", detail };
  return { kind: errorKind(text, asCount(value.apiErrorStatus)), detail };
}
