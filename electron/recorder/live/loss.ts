import { excerpt } from "../../../shared/text/excerpt.ts";
import type { AgentEvent } from "../../phi-format/events.ts";

const SURROGATE_ESCAPE = /\\ud[89a-f]/i;

/** What of an event's line no session file can hold. */
export function lossOf(event: AgentEvent, text: string, droppedKeys: string[]): string | undefined {
  if (event.type === "RevertApplied") return "is a RevertApplied event, which phi-core 0.10 does not save";
  if (droppedKeys.length > 0)
    return `has a value of ${excerpt([...new Set(droppedKeys)].join(" and "), 60)} that phi-core 0.10 does not know`;
  return SURROGATE_ESCAPE.test(text) && !isWellFormed(event) ? "has half of a surrogate pair" : undefined;
}

function isWellFormed(event: AgentEvent): boolean {
  let isSo = true;
  JSON.stringify(event, (key, member: unknown) => {
    isSo &&= key.isWellFormed() && (typeof member !== "string" || member.isWellFormed());
    return member;
  });
  return isSo;
}
