import { asArray, asObject, isObject, type JsonObject } from "../../../files/json-value.ts";
import { flatMessage, type Shape, toolCall } from "../line-shapes.ts";

export type ToolCall = { id?: string; type?: string; function: { name?: string; arguments: string } };

export type Message = {
  role: string;
  content?: unknown;
  reasoning_content?: string;
  name?: string;
  tool_call_id?: string;
  tool_calls?: ToolCall[];
  /** A guest agent that spoke. */
  agent?: string;
  /** Never written. */
  sender?: string;
  /** Such a message is not written at all. */
  auto_injected?: boolean;
  /** The same flag, spelled like the fields of `Session`. */
  autoInjected?: boolean;
};

/** A message, or an entry as `loadContext` returns it from a file of 0.0.20. */
export type HistoryEntry = Message | JsonObject;

export function messageLines(entries: HistoryEntry[], shape: Shape): string {
  return entries
    .filter((entry) => !entry.auto_injected && !entry.autoInjected)
    .map((entry) => `${JSON.stringify(lineOf(entry, shape), wellFormed)}\n`)
    .join("");
}

function lineOf(entry: JsonObject, shape: Shape): JsonObject {
  const message = isObject(entry.message) ? entry.message : entry;
  const agent = entry.agent || undefined;
  return shape === "flat"
    ? { ...flatMessage(withTextContent(message)), agent }
    : { agent, message: entryMessage(message) };
}

/** 0.0.18 skips a line whose content is not a string. */
function withTextContent(message: JsonObject): JsonObject {
  const { content } = message;
  return content && typeof content !== "string" ? { ...message, content: JSON.stringify(content) } : message;
}

function entryMessage(message: JsonObject): JsonObject {
  const { role, content, tool_calls, tool_call_id, name, reasoning_content, ...others } = message;
  const calls = asArray(tool_calls).map((call) => ({
    id: "",
    ...toolCall(asObject(call)),
    type: "function",
  }));
  return {
    role,
    content: calls.length > 0 && !content ? null : content,
    tool_calls: calls.length > 0 ? calls : undefined,
    tool_call_id: tool_call_id || undefined,
    name: name || undefined,
    reasoning_content: reasoning_content || undefined,
    ...others,
    agent: undefined,
    sender: undefined,
    auto_injected: undefined,
    autoInjected: undefined,
  };
}

/** crabtalk's parser rejects half a surrogate pair, and with it the line. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
