import { asObject, type JsonObject } from "../../files/json-value.ts";

export const ANOTHER_AGENT = "Another agent";
export const BACKGROUND_TASK = "Background task";
export const SCHEDULED_TASK = "Scheduled task";

const SENDERS = new Map<unknown, string>([
  ["peer", ANOTHER_AGENT],
  ["coordinator", ANOTHER_AGENT],
  ["observer", ANOTHER_AGENT],
  ["channel", "Channel"],
  ["task-notification", BACKGROUND_TASK],
]);

/** Who sent a user line or a queued message, where its fields say that the person did not. */
export function senderOf(message: JsonObject): string | undefined {
  const { kind, subkind } = asObject(message.origin);
  if (message.scheduledTaskId || message.turnOrigin === "scheduled" || subkind === "scheduled-trigger")
    return SCHEDULED_TASK;
  // A command that runs in a sub-agent gives it its task in a first line that has no other mark.
  const isTask = message.isSidechain === true && message.parentUuid === null;
  const isAutomatic =
    message.isMeta === true && (message.promptSource === "system" || kind === "auto-continuation" || isTask);
  return SENDERS.get(kind) ?? (isAutomatic ? "Automatic message" : undefined);
}

/** Takes a user line, or a queued message. */
export function isByPerson(message: JsonObject): boolean {
  return asObject(message.origin).kind === "human";
}

/** A sub-agent is given its parent's prompts as queued messages, which are not addressed to it. */
export function isBackground(queued: JsonObject): boolean {
  return queued.isMeta === true && queued.forwardedIntent !== undefined;
}
