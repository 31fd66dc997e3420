import type { JsonObject } from "../files/json-value.ts";
import { Malformed, type OnDrop } from "./codec.ts";
import { type AgentEvent, agentEvent, isEventType } from "./events.ts";
import { mayBeInexact, parseExact } from "./exact-json.ts";

export type EventLine =
  /** `loss` says what of the line no session file can hold. */
  | { kind: "event"; event: AgentEvent; loss?: string }
  | { kind: "unknown-type"; type: string }
  | { kind: "malformed"; cause: string }
  /** JSON that has nothing to do with events, such as a line of the agent's own log. */
  | { kind: "other" };

/** Says what a line of JSON is. `value` is `JSON.parse` of its text. */
export function readEventLine(value: JsonObject, text: string, onDrop?: OnDrop): EventLine {
  const { type } = value;
  if (typeof type !== "string") return { kind: "other" };
  if (!isEventType(type)) return { kind: "unknown-type", type };
  try {
    return { kind: "event", event: agentEvent.read(mayBeInexact(text) ? parseExact(text) : value, onDrop) };
  } catch (error) {
    if (error instanceof RangeError) return { kind: "malformed", cause: "it is nested too deeply" };
    if (error instanceof Malformed)
      return { kind: "malformed", cause: `in this ${type} event, ${error.message}` };
    throw error;
  }
}
