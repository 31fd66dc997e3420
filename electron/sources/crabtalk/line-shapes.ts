import { asArray, asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import { linesFromEnd } from "../../files/lines-from-end.ts";
import type { LogBytes } from "../../files/log-bytes.ts";

/** Up to 0.0.19 a line is the message itself; from 0.0.20 it is an entry that holds one. */
export type Shape = "flat" | "entry";

const FLAT_TEXTS = ["content", "reasoning_content", "name", "tool_call_id"];

export function isMarker(line: JsonObject): boolean {
  return typeof line.compact === "string" || typeof line.archive_name === "string";
}

export function messageOf(line: JsonObject): JsonObject | undefined {
  const message = isObject(line.message) ? line.message : line;
  return typeof message.role === "string" ? message : undefined;
}

/** The shape of a file's last message, which is that of the version that wrote to it last. @internal */
export function shapeOf(log: LogBytes): Shape {
  const last = linesFromEnd(log, '"role"').find(({ value }) => messageOf(value));
  // A run that compacts and then fails leaves no message, but only versions with entries write events.
  const hasEntries = last
    ? isObject(last.value.message)
    : linesFromEnd(log, '"event"').some(({ value }) => value.event);
  return hasEntries ? "entry" : "flat";
}

/** A message line as crabtalk holds it after loading, in the given shape; undefined for any other line. */
export function asLoaded(line: JsonObject, shape: Shape): JsonObject | undefined {
  const found = messageOf(line);
  if (!found) return undefined;
  const isFlat = found === line;
  if (isFlat && !isValidFlat(found)) return undefined;
  const message = isFlat ? flatMessage(found) : withoutNulls(found);
  const agent = asString(line.agent);
  if (shape === "entry") return agent ? { agent, message } : { message };
  return agent ? { ...message, agent } : message;
}

/** The fields that 0.0.18 knows, in its order, without the empty ones. */
export function flatMessage(from: JsonObject): JsonObject {
  const message: JsonObject = { role: from.role };
  for (const key of FLAT_TEXTS) if (from[key]) message[key] = from[key];
  const calls = asArray(from.tool_calls);
  if (calls.length > 0) message.tool_calls = calls.map((call) => toolCall(asObject(call)));
  return message;
}

/** `arguments` is always there: 0.0.18 leaves out empty ones and then cannot read its own line. */
export function toolCall({ id, type, function: called }: JsonObject): JsonObject {
  const { name, arguments: input } = asObject(called);
  return {
    ...(id ? { id } : {}),
    type: type ?? "",
    function: { ...(name ? { name } : {}), arguments: input ?? "" },
  };
}

function isValidFlat(message: JsonObject): boolean {
  return (
    FLAT_TEXTS.every((key) => message[key] === undefined || typeof message[key] === "string") &&
    (message.tool_calls === undefined || Array.isArray(message.tool_calls))
  );
}

function withoutNulls(message: JsonObject): JsonObject {
  const kept: JsonObject = {};
  for (const key in message) if (message[key] !== null) kept[key] = message[key];
  return kept;
}
