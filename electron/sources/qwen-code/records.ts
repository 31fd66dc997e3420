import { randomUUID } from "node:crypto";
import type { Body } from "../../../shared/model/item.ts";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import type { Header } from "../../stores/outline.ts";
import type { Link } from "../../stores/pick-lines.ts";
import { callBody, resultBody } from "../transcript/gemini/calls.ts";
import { partsOf, textOfParts, withImages } from "../transcript/gemini/parts.ts";

const TYPES = new Set<unknown>(["user", "assistant", "tool_result", "system"]);
/** Qwen does not go on from these, so no line may name one as its parent. */
const OFF_CHAIN = /^(session_artifact_|session_sources_snapshot$|managed_session_)/;

/** System lines that say nothing to a reader. Any other subtype is counted as unknown. */
export const HIDDEN_SUBTYPES = new Set<unknown>([
  "agent_bootstrap",
  "agent_launch_prompt",
  "agent_retry",
  "agent_session_ready",
  "at_command",
  "attribution_snapshot",
  "background_notification_delivery",
  "background_task_completed",
  "branch_checkpoint",
  "file_history_snapshot",
  "goal_runtime",
  "goal_state",
  "goal_turn_end",
  "input_rejected",
  "memory_catalog_snapshot",
  "microcompaction",
  "omni_recall",
  "parent_session",
  "permission_context_snapshot",
  "session_approval_mode",
  "session_automatic_memory",
  "session_execution_engine",
  "session_model",
  "session_source",
  "session_workflow_mode",
  "turn_attempt",
  "user_text_elements",
]);

/** The other fields are named as in Claude Code. */
export function claimsLine({ uuid, type, message, systemPayload }: JsonObject): boolean {
  if (typeof uuid !== "string" || !TYPES.has(type)) return false;
  return Array.isArray(asObject(message).parts) || isObject(systemPayload);
}

export function isOffChain({ subtype }: JsonObject): boolean {
  return typeof subtype === "string" && OFF_CHAIN.test(subtype);
}

/** Undefined for a line that is no part of the tree. */
export function linkOf(record: JsonObject): Link | undefined {
  if (typeof record.uuid !== "string" || isOffChain(record)) return undefined;
  return { id: record.uuid, parentId: record.parentUuid === null ? null : asString(record.parentUuid) };
}

/** The line becomes Qwen's position, so any parent but the last line would drop messages from its context. */
export function titleRecord({ id, project, own }: Header, leafId: unknown, title: string): JsonObject {
  return {
    uuid: randomUUID(),
    parentUuid: leafId,
    sessionId: id,
    timestamp: new Date().toISOString(),
    type: "system",
    subtype: "custom_title",
    cwd: project ?? undefined,
    version: own?.version ?? undefined,
    systemPayload: { customTitle: title, titleSource: "manual" },
  };
}

export function partsIn(record: JsonObject): JsonObject[] {
  return partsOf(asObject(record.message).parts);
}

/** Each result with the parts that follow it, such as an image that was read. */
export function resultsIn(record: JsonObject): JsonObject[][] {
  const results: JsonObject[][] = [];
  for (const part of partsIn(record))
    if (part.functionResponse || !results.at(-1)?.push(part)) results.push([part]);
  return results.length > 0 ? results : [[]];
}

/** A reply has a body for each part, and a line of results for each result. Every other line has one. */
export function bodiesOf(record: JsonObject): Body[] {
  if (record.type === "assistant") return partsIn(record).map(replyBody);
  if (record.type === "tool_result")
    return resultsIn(record).map((parts) => resultBody(parts, asObject(record.toolCallResult).resultDisplay));
  return [withImages(textOf(record), partsIn(record))];
}

export function textOf(record: JsonObject): string {
  const payload = asObject(record.systemPayload);
  switch (record.subtype) {
    case "ui_telemetry": {
      const event = asObject(payload.uiEvent);
      return asString(event.error_message ?? event.error) ?? "";
    }
    case "turn_result":
      return asString(asObject(payload.error).message) ?? "";
    case "chat_compression":
      return textOfParts(partsOf(asObject(asArray(payload.compressedHistory)[0]).parts).slice(0, 1));
    case "slash_command":
      return payload.phase === "result"
        ? textOfParts(partsOf(payload.outputHistoryItems))
        : (asString(payload.rawCommand) ?? "");
    default:
      return asString(payload.displayText) || textOfParts(partsIn(record));
  }
}

function replyBody(part: JsonObject): Body {
  const { name, args } = asObject(part.functionCall);
  if (part.functionCall) return callBody(name, args);
  return withImages(asString(part.text) ?? textOfParts([part]), [part]);
}
