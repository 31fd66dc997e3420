import { asArray, asObject, isObject, type JsonObject } from "../../files/json-value.ts";

/** The lines that make up the chain of a conversation. */
export const CONVERSATION_TYPES = new Set<unknown>(["user", "assistant", "system", "attachment", "progress"]);

/** Bookkeeping that says nothing to a reader, or repeats the conversation. */
export const HIDDEN_TYPES = new Set<unknown>([
  "api-request",
  "api-request-blob",
  "api-request-route",
  "api-request-shape",
  "atis-latch",
  "bridge-session",
  "call-started",
  "declined-call",
  "file-history-snapshot",
  "last-prompt",
  "mode",
  "permission-mode",
  "pr-link",
  "queue-operation",
  "saved_hook_context",
  "tools-used",
]);

/** Holds what tools printed, which can be another session's lines. */
const IN_TOOL_RESULTS = /[\\/]tool-results[\\/][^\\/]+$/;

/** The lines from before a compaction that stay in the context. */
export function preservedIds(boundary: JsonObject): unknown[] {
  return asArray(asObject(asObject(boundary.compactMetadata).preservedMessages).uuids);
}

export function claimsLine(value: JsonObject, path: string): boolean {
  if (IN_TOOL_RESULTS.test(path)) return false;
  if (value.type === "summary") return typeof value.leafUuid === "string";
  if (value.type === "file-history-snapshot") return isObject(value.snapshot);
  if (!CONVERSATION_TYPES.has(value.type)) return false;
  if (typeof value.uuid === "string" && "parentUuid" in value) return true;
  const isNamed = typeof value.uuid === "string" || typeof value.sessionId === "string";
  return isNamed && asObject(value.message).role === value.type;
}
