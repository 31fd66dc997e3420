import { crc32 } from "node:zlib";
import { asObject, asString, parseJsonOrUndefined } from "../../files/json-value.ts";

export const TEAMMATE = "Teammate";

/** Messages that arrive together share a line. */
const BETWEEN = /<\/teammate-message>\s*<teammate-message\b[^<>]*>/;
const BOOKKEEPING = new Set(["timestamp", "requestId", "taskId", "assignedBy", "paneId", "backendType"]);

/** What an agent team's messages say. `inner` lies between the first one's opening tag and the last one's closing tag. */
export function teammatesText(inner: string): string {
  return inner
    .split(BETWEEN)
    .map((message) => inWords(message.trim()))
    .join("\n\n");
}

/**
 * Claude Code sends assignments and signals as JSON. Only the line's own words are shown, since a search looks
 * for them in its bytes.
 */
function inWords(message: string): string {
  const { type, from, ...fields } = asObject(message.startsWith("{") && parseJsonOrUndefined(message));
  const isSelfExplaining = type === "task_assignment" || type === "teammate_terminated";
  // Any other JSON is what a teammate chose to write.
  if (typeof type !== "string" || !(isSelfExplaining || asString(from) || fields.requestId)) return message;
  const signal = type.replace(/_notification$/, "").replaceAll("_", " ");
  const heading = asString(from) ? `${asString(from)}: ${signal}` : signal;
  const said = Object.entries(fields).flatMap(([name, value]) => {
    if (BOOKKEEPING.has(name) || value === "" || (name === "idleReason" && value === "available")) return [];
    return asString(value) ?? `${name}: ${JSON.stringify(value)}`;
  });
  return (isSelfExplaining && said.length > 0 ? said : [heading, ...said]).join("\n\n");
}

/**
 * In earlier versions a teammate's log and the call that started it share no id. Both have its task, and its
 * meta file, where it has one, has its name.
 */
export function taskKey(task: string): string {
  return String(crc32(task.trim()));
}

export function namedTaskKey(name: unknown, key: string): string {
  return `${asString(name) ?? ""}:${key}`;
}
