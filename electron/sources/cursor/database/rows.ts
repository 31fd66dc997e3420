import { ProblemError } from "../../../../shared/problem.ts";
import {
  asArray,
  asNumber,
  asObject,
  isObject,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Database } from "../../../stores/read-only-sqlite.ts";
import { withEdit } from "./edits.ts";
import { projectOfChat } from "./projects.ts";
import { bubbleFactsOf, chatFactsOf, type SavedChat } from "./saved-chat.ts";

/** `ItemTable` also has the login. Only the lists of chats are ever selected from it, by their keys. */
export const TABLES = ["cursorDiskKV", "composerHeaders", "ItemTable"];

const NEWEST_KNOWN_VERSION = 18;

/** A draft has no bubbles. */
export function loadChat(database: Database, id: string): SavedChat {
  const sql = "SELECT CAST(value AS TEXT) AS json FROM cursorDiskKV WHERE key = ?";
  const json = database.all(sql, `composerData:${id}`)[0]?.json;
  const composer = json ? parseJsonOrUndefined(String(json)) : {};
  if (composer === undefined)
    throw new ProblemError(
      "unreadable",
      `Cannot read the chat ${id} in ${database.path}: it is not valid JSON.`,
    );
  const chat: JsonObject = { ...asObject(composer), composerId: id };
  const headers = asArray(chat.fullConversationHeadersOnly);
  const bubbles =
    headers.length > 0
      ? inOrder(headers, bubblesOf(database, id)).map((bubble) => withEdit(database, bubble))
      : asArray(chat.conversation).filter(isObject).map(bubbleFactsOf);
  const isDraft = Array.isArray(chat.fullConversationHeadersOnly) && headers.length === 0;
  if (bubbles.length === 0 && !isDraft && (asNumber(chat._v) ?? 0) > NEWEST_KNOWN_VERSION)
    throw new ProblemError(
      "newer-version",
      `Cannot read some chats in ${database.path}: a newer Cursor saved them in a form that Loopscope does not know.`,
    );
  return {
    cursorChat: chatFactsOf(chat, bubbles.length > 0 ? projectOfChat(database, chat, bubbles) : undefined),
    bubbles,
  };
}

function bubblesOf(database: Database, id: string): Map<unknown, JsonObject> {
  const sql =
    "SELECT key, CAST(value AS TEXT) AS json FROM cursorDiskKV WHERE key > ? AND key < ? AND value IS NOT NULL";
  const prefix = `bubbleId:${id}:`;
  return new Map(
    database.all(sql, prefix, `bubbleId:${id};`).map(({ key, json }) => {
      const bubbleId = String(key).slice(prefix.length);
      const bubble = parseJsonOrUndefined(String(json));
      return [bubbleId, { ...(isObject(bubble) ? bubbleFactsOf(bubble) : { isUnreadable: true }), bubbleId }];
    }),
  );
}

/** The headers give the order. Other rows were edited away, except errors, which go by their time. */
function inOrder(headers: unknown[], unlisted: Map<unknown, JsonObject>): JsonObject[] {
  const listed = headers.map(asObject).flatMap(({ bubbleId, type }): JsonObject[] => {
    const bubble = unlisted.get(bubbleId);
    unlisted.delete(bubbleId);
    return bubble ? [{ type, ...bubble }] : [];
  });
  const times = listed.map(timeOf);
  const errors = [...unlisted.values()]
    .filter((bubble) => bubble.errorDetails && !Number.isNaN(timeOf(bubble)))
    .sort((a, b) => timeOf(a) - timeOf(b));
  const errorsAfter = Map.groupBy(errors, (error) => {
    const at = timeOf(error);
    return times.findLastIndex((time) => time <= at);
  });
  return listed.flatMap((bubble, index) => [bubble, ...(errorsAfter.get(index) ?? [])]);
}

function timeOf({ createdAt }: JsonObject): number {
  return asTime(createdAt) ?? NaN;
}
