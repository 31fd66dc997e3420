import { asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import { hasOwnFolder } from "./layout.ts";

/** VS Code writes events of the same shape, without their endings, beside its own record of a chat. */
const EDITOR_TRANSCRIPT = /[\\/]GitHub\.copilot-chat[\\/]/i;
const CONVERSATION = /^((user|assistant)\.message|tool\.execution_(start|complete))$/;

/** Prompts for the model, copies of the conversation, and bookkeeping. */
const HIDDEN = [
  /^(model|hook|skill|external_tool|human_response|mcp|tool_search)\./,
  /^(system\.message|assistant\.(turn_end|fusion_\w+)|subagent\.(configured|(de)?selected))$/,
  /^permission\.(?!requested$|completed$)/,
  /^session\.(compaction_start|truncation|completion_receipt|handoff)$/,
  /^session\.(?!context_changed$)(\w+_changed|canvas\.\w+|(fusion|schedule)_\w+|auto_mode_resolved)$/,
  /^session\.(mode_notice_delivered|model_deselected|permission_recovery|request_body_compression_disabled)$/,
];

export function claimsLine(value: JsonObject, path: string): boolean {
  const { type, data } = value;
  if (typeof type !== "string" || !isObject(data) || EDITOR_TRANSCRIPT.test(path)) return false;
  if (type === "session.start")
    return typeof data.sessionId === "string" && "producer" in data && !("vscodeVersion" in data);
  return CONVERSATION.test(type) && "parentId" in value && hasOwnFolder(path);
}

export function isEvent(value: JsonObject): boolean {
  return typeof value.type === "string" && isObject(value.data) && "parentId" in value;
}

export function isHidden(type: string): boolean {
  return HIDDEN.some((types) => types.test(type));
}

/** What marks an event as a sub-agent's. Old versions name only the call that started it. */
export function agentOf(event: JsonObject): string | undefined {
  return asString(event.agentId ?? asObject(event.data).parentToolCallId);
}
