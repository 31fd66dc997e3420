import { readJsonObject } from "../../../files/json-document.ts";
import {
  asArray,
  asObject,
  asString,
  isObject,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";

/** One of the editor's chats, with its messages in order. Cursor calls a chat a composer, and a message a bubble. */
export type SavedChat = { cursorChat: JsonObject; bubbles: JsonObject[] };

// The rows also hold encryption keys and whole files, so only the fields that are named here leave the database.
const CHAT_FIELDS =
  "composerId name createdAt lastUpdatedAt conversationCheckpointLastUpdatedAt status unfinishedRunAt createdOnBranch".split(
    " ",
  );
const BUBBLE_FIELDS =
  "bubbleId type text createdAt startedAtMs completedAtMs turnDurationMs isSimulatedMsg tokenCount workspaceUris isUnreadable".split(
    " ",
  );
const CALL_FIELDS = "name toolCallId status userDecision rawArgs result error".split(" ");

export function chatFactsOf(composer: JsonObject, project: string | undefined): JsonObject {
  return {
    ...pick(composer, CHAT_FIELDS),
    modelConfig: pick(composer.modelConfig, ["modelName"]),
    subagentInfo: pick(composer.subagentInfo, ["parentComposerId", "toolCallId", "subagentTypeName"]),
    project,
  };
}

export function bubbleFactsOf(bubble: JsonObject): JsonObject {
  const { thinking, toolFormerData: call, conversationSummary: summary } = bubble;
  return {
    ...pick(bubble, BUBBLE_FIELDS),
    thinking: isObject(thinking) ? thinking.text : thinking,
    modelInfo: pick(bubble.modelInfo, ["modelName"]),
    timingInfo: pick(bubble.timingInfo, ["clientRpcSendTime", "clientEndTime"]),
    errorDetails: pick(bubble.errorDetails, ["message", "error"]),
    conversationSummary: asObject(unpacked(summary)).summary ?? asString(summary),
    // Without a name it is no call, though it may say "error".
    toolFormerData: asObject(call).name
      ? {
          ...pick(call, CALL_FIELDS),
          params: withoutIndexKeys(asObject(call).params),
          additionalData: pick(asObject(call).additionalData, ["status", "subagentComposerId"]),
        }
      : undefined,
  };
}

/** Cursor keeps JSON inside strings. */
export function unpacked(value: unknown): unknown {
  return typeof value === "string" ? (parseJsonOrUndefined(value) ?? value) : value;
}

/** A search of the code is saved with the account's id, and the keys that hide the project in Cursor's index. */
function withoutIndexKeys(params: unknown): unknown {
  const fields = unpacked(params);
  if (!isObject(fields)) return fields;
  return Object.fromEntries(
    Object.entries(fields).filter(([name]) => !/^repositoryInfo|EncryptionKey$/.test(name)),
  );
}

function pick(value: unknown, fields: string[]): JsonObject | undefined {
  if (!isObject(value)) return undefined;
  return Object.fromEntries(fields.filter((field) => field in value).map((field) => [field, value[field]]));
}

export function claimsSnapshot(head: string): boolean {
  return /^\s*\{\s*"cursorChat"\s*:/.test(head);
}

export function loadSnapshot(path: string): SavedChat {
  const saved = readJsonObject(path);
  return { cursorChat: asObject(saved.cursorChat), bubbles: asArray(saved.bubbles).filter(isObject) };
}
