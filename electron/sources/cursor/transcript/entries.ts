import type { Body } from "../../../../shared/model/item.ts";
import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { blocksOf, bodyOfBlocks, textsOf } from "../../transcript/blocks.ts";
import { splitThought } from "../../transcript/inline-thought.ts";
import { promptHeading } from "../../transcript/prompt-heading.ts";
import { viewOfCursorTool } from "../tool-views.ts";

/** One thing that a transcript says, in either of its forms. */
export type Entry = { body: Body } & (
  | { kind: "prompt"; at?: number; isTyped: boolean }
  | { kind: "reply" | "thinking" }
  | { kind: "call"; name: string }
  | { kind: "end"; status: unknown }
);

const TIMESTAMP = /<timestamp>([^<]{0,100})<\/timestamp>/;
const TIME = /(\w+ \d+, \d{4}),? (?:at )?(\d+:\d\d(?:\s[AP]M)?) \(UTC(?:([+-])(\d+)(?::(\d\d))?)?\)/;
const [QUERY_START, QUERY_END] = ["<user_query>", "</user_query>"];
const CONTEXT = /^<(git_status|agent_skills|mcp_instructions|user_info)\b/;
const BY_CURSOR = "Briefly inform the user about the task result";
/** It stands for reasoning that was left out. */
const REDACTED = "[REDACTED]";

export function isMessageLine({ role, message, type }: JsonObject): boolean {
  return (role === "user" || role === "assistant") && !type && Array.isArray(asObject(message).content);
}

/** Undefined for a line of a kind that we don't know. */
export function entriesOfLine(line: JsonObject): Entry[] | undefined {
  const { type, role, status, error, message } = line;
  if (type === "turn_ended" || type === "error") {
    const text = asString(asObject(error).message ?? error) ?? "";
    return [{ kind: "end", status: status ?? "error", body: { text } }];
  }
  const blocks = blocksOf(asObject(message).content);
  if (role === "user") return promptOf(textsOf(blocks).join("\n"));
  if (role !== "assistant") return undefined;
  return blocks.flatMap((block) => {
    if (block.type === "tool_use") return callOf(asString(block.name) ?? "tool", block.input);
    const thought = asString(block.thinking);
    return thought === undefined ? replyOf(bodyOfBlocks([block]).text) : wordsOf("thinking", thought);
  });
}

/** The person's words, without what Cursor puts around them. A message that has only a time or context is nothing. */
export function promptOf(message: string): Entry[] {
  const [start, end] = [message.indexOf(QUERY_START), message.lastIndexOf(QUERY_END)];
  const query =
    start === -1 ? undefined : message.slice(start + QUERY_START.length, end > start ? end : undefined);
  const text = (query ?? message.replace(TIMESTAMP, "")).trim();
  if (query === undefined && (text === "" || CONTEXT.test(text))) return [];
  const at = timeOf(TIMESTAMP.exec(start === -1 ? message : message.slice(0, start))?.[1] ?? "");
  return [
    {
      kind: "prompt",
      at,
      isTyped: !text.startsWith(BY_CURSOR),
      body: { text: promptHeading(text, message.trimStart().startsWith("[Image]")) },
    },
  ];
}

export function replyOf(text: string): Entry[] {
  const { thought, words } = splitThought(text);
  return [...wordsOf("thinking", thought), ...wordsOf("reply", words)];
}

export function wordsOf(kind: "reply" | "thinking", words: string): Entry[] {
  const whole = words.trim();
  const text = whole.endsWith(REDACTED) ? whole.slice(0, -REDACTED.length).trimEnd() : whole;
  return text === "" ? [] : [{ kind, body: { text } }];
}

export function callOf(name: string, input: unknown): Entry {
  const { toolName, arguments: inner } = asObject(input);
  const call =
    name === "CallDynamicTool" && typeof toolName === "string"
      ? { name: toolName, input: inner }
      : { name, input };
  return {
    kind: "call",
    name: call.name,
    body: { text: "", input: call.input, view: viewOfCursorTool(call.name, call.input) },
  };
}

/** Such as "Monday, Nov 2, 2026, 4:59 PM (UTC+5:30)". */
function timeOf(text: string): number | undefined {
  const [, day, time, sign = "+", hours = "0", minutes = "00"] = TIME.exec(text) ?? [];
  return (
    (day && Date.parse(`${day} ${time?.replace(/\s/, " ")} UTC${sign}${hours.padStart(2, "0")}${minutes}`)) ||
    undefined
  );
}
