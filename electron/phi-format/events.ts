import {
  type Codec,
  droppable,
  type Infer,
  list,
  nullable,
  oneOf,
  optional,
  struct,
  tagged,
  withDefault,
  wrapped,
} from "./codec.ts";
import { parseExact } from "./exact-json.ts";
import { agentMessage, message, request, thinkingLevel, toolResult, usage } from "./messages.ts";
import { flag, float, json, text, time, u32, u64 } from "./scalars.ts";

const plainKind = oneOf("Initial", "Default", "Compaction");
const taggedKind = wrapped({ Rerun: { tag: text }, Branch: { tag: text } });
export type ContinuationKind = Infer<typeof plainKind> | Infer<typeof taggedKind>;

export const continuationKind = withDefault<ContinuationKind>(
  {
    read: (value, onDrop) => (typeof value === "string" ? plainKind : taggedKind).read(value, onDrop),
    write: (value) => (typeof value === "string" ? value : taggedKind.write(value)),
  },
  "Initial",
);

export const loopConfig = struct({
  model: text,
  provider: text,
  config_id: nullable(text),
  name: optional(text),
  // Later versions add to these lists, which is no reason to lose a whole loop.
  api: droppable(
    oneOf(
      "anthropic_messages",
      "open_ai_completions",
      "open_ai_responses",
      "azure_open_ai_responses",
      "google_generative_ai",
      "google_vertex",
      "bedrock_converse_stream",
    ),
  ),
  base_url: optional(text),
  reasoning: optional(flag),
  context_window: optional(u32),
  max_tokens: optional(u32),
  thinking_level: droppable(thinkingLevel),
  temperature: optional(float),
});
export type LoopConfig = Infer<typeof loopConfig>;

const trigger = oneOf("User", "SubAgent", "Continuation", "Branch");
export const turnTrigger: Codec<Infer<typeof trigger>> = {
  read: (value) => trigger.read(value === "FollowUp" ? "Continuation" : value),
  write: trigger.write,
};

const ofCall = { loop_id: text, tool_call_id: text, tool_name: text };
const delta = { delta: text };

const variants = {
  AgentStart: {
    agent_id: text,
    session_id: text,
    loop_id: text,
    parent_loop_id: nullable(text),
    continuation_kind: continuationKind,
    timestamp: time,
    metadata: json,
    config_snapshot: optional(loopConfig),
  },
  AgentEnd: {
    loop_id: text,
    messages: list(agentMessage),
    usage,
    timestamp: time,
    rejection: nullable(text),
  },
  TurnStart: { loop_id: text, turn_index: u32, timestamp: time, triggered_by: turnTrigger },
  TurnRequest: { loop_id: text, turn_index: u32, payload: request, timestamp: time },
  TurnEnd: { loop_id: text, message: agentMessage, usage, timestamp: time, tool_results: list(message) },
  MessageStart: { loop_id: text, message: agentMessage },
  MessageUpdate: {
    loop_id: text,
    message: agentMessage,
    delta: wrapped({ Text: delta, Thinking: delta, ToolCallDelta: delta }),
  },
  MessageEnd: { loop_id: text, message: agentMessage },
  ToolExecutionStart: { ...ofCall, args: json },
  ToolExecutionUpdate: { ...ofCall, partial_result: toolResult },
  ToolExecutionEnd: { ...ofCall, result: toolResult, is_error: flag, child_loop_id: nullable(text) },
  ProgressMessage: { ...ofCall, text },
  InputRejected: { loop_id: text, reason: text },
  ParallelLoopStart: { session_id: text, loop_ids: list(text), timestamp: time },
  ParallelLoopEnd: {
    session_id: text,
    selected_loop_id: text,
    selected_config_index: u64,
    evaluation_usage: usage,
    timestamp: time,
  },
  CompactionStarted: { loop_id: text, estimated_tokens: u64, message_count: u64, timestamp: time },
  CompactionEnded: {
    loop_id: text,
    messages_before: u64,
    messages_after: u64,
    estimated_tokens_before: u64,
    estimated_tokens_after: u64,
    loops_compacted: u64,
    timestamp: time,
  },
  PrunApplied: {
    loop_id: text,
    tokens_removed: u64,
    messages_removed: u64,
    memo: nullable(text),
    pruned_timestamps: list(u64),
    timestamp: time,
  },
  RevertApplied: {
    loop_id: text,
    category: oneOf("failure", "tangent", "completion", "step-summary"),
    target: nullable(u64),
    abandoned_node_ids: list(u64),
    summary: nullable(text),
    applied: flag,
    reason: nullable(text),
    timestamp: time,
  },
};

export const agentEvent = tagged("type", variants);
export type AgentEvent = Infer<typeof agentEvent>;
export type EventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;

export function isEventType(type: unknown): boolean {
  return typeof type === "string" && Object.hasOwn(variants, type);
}

/** One line of JSON as an event, with every number exact. Throws with the name of a bad field. */
export function parseEvent(line: string): AgentEvent {
  return agentEvent.read(parseExact(line.trim()));
}
