import { asObject, isObject, type JsonObject } from "../../files/json-value.ts";

export const CALL_TYPES = new Set<unknown>([
  "function_call",
  "custom_tool_call",
  "local_shell_call",
  "web_search_call",
  "tool_search_call",
  "image_generation_call",
]);
export const OUTPUT_TYPES = new Set<unknown>(["function_call_output", "custom_tool_call_output"]);

export const HIDDEN_LINES = new Set<unknown>([
  "state",
  "world_state",
  "inter_agent_communication_metadata",
  "dynamic_tools_updated",
  "security_risk_score",
  "realtime_item",
]);
export const HIDDEN_ITEMS = new Set<unknown>([
  "additional_tools",
  "ghost_snapshot",
  "compaction",
  "compaction_summary",
  "context_compaction",
]);

/** Events that repeat a response item or a reviewer's own log, or only drive the interface. */
export const HIDDEN_EVENTS =
  /^(agent_(message|reasoning)\w*|collab_\w+|sub_agent_activity|\w+_(begin|delta|end)|item_started|context_compacted|thread_goal_updated|view_image_tool_call|dynamic_tool_call_(request|response)|dynamic_tools_updated|security_risk_score|realtime_item|guardian_assessment|raw_response_completed|plan_update|turn_diff|undo_completed|session_configured)$/;

const WRAPPED_TYPES = new Set<unknown>([
  "session_meta",
  "turn_context",
  "response_item",
  "event_msg",
  "compacted",
]);

export function claimsLine(value: JsonObject): boolean {
  return isObject(value.payload)
    ? WRAPPED_TYPES.has(value.type)
    : isBareMeta(value) || value.record_type === "state";
}

/** The first versions wrote no wrapper. This gives their lines the later shape. */
export function unwrap(value: JsonObject): { type: unknown; payload: JsonObject; isBare: boolean } {
  if ("payload" in value) return { type: value.type, payload: asObject(value.payload), isBare: false };
  const type = value.record_type ?? (isBareMeta(value) ? "session_meta" : "response_item");
  return { type, payload: value, isBare: true };
}

export function isTurnStart(payload: JsonObject): boolean {
  return payload.type === "task_started" || payload.type === "turn_started";
}

function isBareMeta(value: JsonObject): boolean {
  return (
    typeof value.id === "string" && "timestamp" in value && "instructions" in value && !("type" in value)
  );
}
