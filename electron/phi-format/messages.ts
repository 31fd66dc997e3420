import { asObject } from "../files/json-value.ts";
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
} from "./codec.ts";
import { epochMs, flag, float, json, text, u32, u64 } from "./scalars.ts";

const content = tagged("type", {
  text: { text },
  image: { data: text, mimeType: text },
  thinking: { thinking: text, signature: optional(text) },
  toolCall: { id: text, name: text, arguments: json },
});
export type Content = Infer<typeof content>;

const count = withDefault(u64, 0);
export const usage = struct({
  input: u64,
  output: u64,
  reasoning: count,
  cache_read: count,
  cache_write: count,
  total_tokens: count,
});
export type Usage = Infer<typeof usage>;

export const turnId = struct({ loopId: text, turnIndex: u32 });

export const toolResult = struct({ content: list(content), details: json, child_loop_id: optional(text) });

export const thinkingLevel = oneOf("off", "minimal", "low", "medium", "high");

const provenance = tagged("kind", {
  "system-prompt": {},
  steering: {},
  "follow-up": {},
  unknown: {},
  "identity-block": { name: text, order: u32 },
  "memory-tier": { tier: text, record_id: text },
  "loop-turn": {
    turn_index: u64,
    role: oneOf("user-message", "assistant-response", "tool-call-request", "tool-call-result"),
    message_index: u64,
  },
});

const roles = {
  user: { content: list(content), timestamp: epochMs },
  assistant: {
    content: list(content),
    stopReason: oneOf(
      "stop",
      "length",
      "toolUse",
      "error",
      "aborted",
      "maxTurns",
      "userStop",
      "handoff",
      "guardRail",
      "contextCompacted",
      "paused",
    ),
    model: text,
    provider: text,
    usage,
    timestamp: epochMs,
    error_message: optional(text),
  },
  toolResult: { toolCallId: text, toolName: text, content: list(content), isError: flag, timestamp: epochMs },
};

export const message = tagged("role", roles);
export type Message = Infer<typeof message>;

const annotations = {
  turnId: droppable(turnId),
  nodeId: droppable(u64),
  parentId: droppable(u64),
  tags: droppable(
    list(
      struct({
        kind: oneOf("lesson", "finding", "outcome", "checkpoint"),
        text,
        created_at_turn: u32,
        abandoned_node_ids: list(u64),
      }),
    ),
  ),
  provenanceHint: droppable(provenance),
};

const modelMessage = tagged("role", {
  user: { ...roles.user, ...annotations },
  assistant: { ...roles.assistant, ...annotations },
  toolResult: { ...roles.toolResult, ...annotations },
});
export type ModelMessage = Infer<typeof modelMessage>;
export type AssistantMessage = Extract<ModelMessage, { role: "assistant" }>;

/** The host's own message, never sent to a model. */
const extensionMessage = struct({ role: text, kind: text, data: json });

export type AgentMessage = ModelMessage | Infer<typeof extensionMessage>;

export function isModelMessage(value: unknown): value is ModelMessage {
  const { role, kind, content } = asObject(value);
  const hasModelRole = role === "user" || role === "assistant" || role === "toolResult";
  return kind === undefined || (hasModelRole && content !== undefined);
}

export function isAssistant(value: AgentMessage): value is AssistantMessage {
  return value.role === "assistant" && isModelMessage(value);
}

export const agentMessage: Codec<AgentMessage> = {
  read: (value, onDrop) => (isModelMessage(value) ? modelMessage : extensionMessage).read(value, onDrop),
  write: (value) =>
    isModelMessage(value) ? modelMessage.write(value, "by name") : extensionMessage.write(value),
};

export const request = struct({
  system_prompt: text,
  messages: list(message),
  provenance: list(provenance),
  tools: list(struct({ name: text, description: text, parameters: json })),
  model_id: text,
  thinking_level: thinkingLevel,
  max_tokens: nullable(u32),
  temperature: nullable(float),
  response_format: tagged("kind", {
    text: {},
    "json-object": {},
    "json-schema": { schema: json, name: text, strict: flag },
  }),
});

export function textOf(parts: Content[]): string {
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** phi-core stores a reply that was cancelled or failed midway with empty text. */
export function lostItsText({ stopReason, content }: AssistantMessage): boolean {
  const broke = stopReason === "error" || stopReason === "aborted";
  return broke && content.every((part) => part.type === "text" && part.text === "");
}
