import type { Body } from "../../../../shared/model/item.ts";
import { asArray, asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import type { Ending } from "../../../stores/outline.ts";
import { errorDetail } from "../error-detail.ts";
import { errorKind } from "../error-kind.ts";
import { callBody, resultBody } from "./calls.ts";
import { partsOf, textOfParts, typedIn, withImages } from "./parts.ts";

/** A message's bodies are its text, its thoughts, and then each call's input and result. */
export const PART = { text: 0, thoughts: 1, firstCall: 2 };

const USER_KINDS = [
  [/^<session_context>/, "context"],
  [/^\s*(<scratchpad>[^]*)?(```xml\s*)?<state_snapshot>/, "summary"],
  [/^I ran the following shell command:/, "command"],
  [/^System: (Please continue\.$|Potential loop detected\.)/, "nudge"],
  [/^You have .{1,50}\. You have one final chance to complete the task/, "nudge"],
  [/^\[Function Response: [\w.-]+\]/, "hidden"],
  [/^Please continue\.$/, "nudge or prompt"],
] as const;

const ENDINGS: [RegExp, Ending["kind"]][] = [
  [/^(Request cancelled|User cancelled the request)\./, "cancelled"],
  [/^Response stopped due to .*(function|tool) call/, "provider-error"],
  [/^(Response stopped due to|The model response was blocked|Agent execution blocked:)/, "input-rejected"],
  [/^(Response truncated|The session has reached the maximum number of turns|A potential loop was)/, "limit"],
  [/^Sending this message .{0,40}might exceed/, "context-overflow"],
  [/^Agent execution stopped/, "unknown"],
];
const API_ERROR = /^\[API Error: ([^]*)\]/;
/** Google's words for a 429, whose number is often not in the notice. */
const OUT_OF_QUOTA =
  /RESOURCE_EXHAUSTED|exhausted your|quota (exceeded|limit)|(exceeded|reached|check) .{0,40}quota/i;

export function bodiesOfMessage(message: JsonObject): Body[] {
  const calls = callsOf(message).flatMap(({ name, args, result, resultDisplay }) => [
    callBody(name, args),
    resultBody(partsOf(result), resultDisplay),
  ]);
  return [withImages(textOf(message), partsOf(message.content)), { text: thoughtsOf(message) }, ...calls];
}

/** For a message that is no line of its own. A call holds its result, so each piece is kept once. */
export function rawOfPart(message: JsonObject, part: number): unknown {
  if (part >= PART.firstCall) return callsOf(message)[(part - PART.firstCall) / 2];
  return part === PART.thoughts
    ? message.thoughts
    : { ...message, thoughts: undefined, toolCalls: undefined };
}

/** Of a prompt, what was typed, before any `@file` was expanded. */
export function textOf({ type, content, displayContent }: JsonObject): string {
  const text = textOfParts(partsOf(displayContent)) || textOfParts(partsOf(content));
  return type === "user" ? typedIn(text) : text;
}

export function thoughtsOf(message: JsonObject): string {
  return asArray(message.thoughts)
    .map(asObject)
    .flatMap(({ subject, description }) => [asString(subject) && `**${asString(subject)}**`, description])
    .filter((text) => typeof text === "string" && text !== "")
    .join("\n\n");
}

export function callsOf(message: JsonObject): JsonObject[] {
  return asArray(message.toolCalls).map(asObject);
}

/** Much that is logged as the user's was written by the agent. */
export function kindOfUserMessage(message: JsonObject): (typeof USER_KINDS)[number][1] | "prompt" {
  const parts = partsOf(message.content);
  if (parts.some((part) => part.functionResponse)) return "hidden";
  const text = textOf(message);
  if (text === "" && !parts.some((part) => part.inlineData)) return "hidden";
  return USER_KINDS.find(([start]) => start.test(text))?.[1] ?? "prompt";
}

/** How a loop ends if no reply follows this notice. */
export function endingOfNotice(notice: string): Ending | undefined {
  const error = API_ERROR.exec(notice)?.[1];
  if (error !== undefined)
    return { kind: errorKind(error, OUT_OF_QUOTA.test(error) ? 429 : undefined), detail: errorDetail(error) };
  const text = notice.replace(/^⚠\S*\s*/, "");
  const kind = ENDINGS.find(([start]) => start.test(text))?.[1];
  return kind && { kind, detail: kind === "cancelled" ? undefined : errorDetail(text) };
}
