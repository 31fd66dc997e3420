import type { Body } from "../../../shared/model/item.ts";
import { asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { blocksOf, bodyOfBlocks } from "../transcript/blocks.ts";
import { splitThought } from "../transcript/inline-thought.ts";
import { filesWritten, viewOfTool } from "../transcript/tool-view.ts";
import { fullestOutput } from "./saved-output.ts";
import { isAttached, classifyUserBlocks, classifyUserText } from "./user-text.ts";

const BLOCKED_PROMPT = "UserPromptSubmit operation blocked by hook";
const ORIGINAL_PROMPT = "Original prompt:";

/**
 * A reply has a body for each block, then one for each thought within a text. A user line has its own words
 * first, then one for each block.
 */
export function bodiesOf(value: JsonObject): Body[] {
  const blocks = blocksOf(asObject(value.message).content);
  switch (value.type) {
    case "assistant":
      return [...blocks.map(replyBody), ...blocks.flatMap(thoughtWithin)];
    case "user":
      return [userBody(blocks), ...blocks.map((block) => resultBody(block, value.toolUseResult))];
    case "progress":
      return blocksOf(asObject(asObject(asObject(value.data).message).message).content).map(relayedBody);
    case "attachment": {
      const { prompt, message, toolName } = asObject(value.attachment);
      return [userBody(blocksOf(prompt ?? message ?? toolName))];
    }
    default:
      return systemTexts(value).map((text) => ({ text }));
  }
}

/** The hook's reason and the prompt that it blocked, if that is what a system line reports. */
export function blockedPrompt(value: JsonObject): [reason: string, prompt: string] | undefined {
  const content = asString(value.content);
  if (!content?.startsWith(BLOCKED_PROMPT)) return undefined;
  const at = content.indexOf(ORIGINAL_PROMPT);
  if (at === -1) return [content, ""];
  return [content.slice(0, at).trim(), content.slice(at + ORIGINAL_PROMPT.length).trim()];
}

function replyBody(block: JsonObject): Body {
  if (block.type === "text" && typeof block.text === "string")
    return { text: splitThought(block.text).words };
  if (block.type === "tool_use" || block.type === "server_tool_use") return { text: "", input: block.input };
  if (block.type === "fallback")
    return { text: [block.from, block.to].map((side) => asString(asObject(side).model)).join(" → ") };
  if (block.tool_use_id !== undefined) return bodyOfBlocks(blocksOf([block.content].flat()));
  return block.type === "thinking" ? { text: asString(block.thinking) ?? "" } : bodyOfBlocks([block]);
}

function thoughtWithin({ type, text }: JsonObject): Body[] {
  const thought = type === "text" && splitThought(asText(text)).thought;
  return thought ? [{ text: thought }] : [];
}

function resultBody({ content }: JsonObject, toolUseResult: unknown): Body {
  const body = bodyOfBlocks(blocksOf(content));
  return { ...body, text: fullestOutput(body.text, toolUseResult) };
}

/** Of a sub-agent's repeated work only the edits are ever shown, so the search filters are spared the rest. */
function relayedBody({ name, input }: JsonObject): Body {
  return { text: "", input: filesWritten(viewOfTool(asString(name) ?? "", input)) && input };
}

function userBody(blocks: JsonObject[]): Body {
  return bodyOfBlocks([{ text: classifyUserBlocks(blocks).text }, ...blocks.filter(isAttached)]);
}

function systemTexts(value: JsonObject): string[] {
  if (value.subtype === "api_error") return [retryText(asObject(value.error))];
  return blockedPrompt(value) ?? [classifyUserText(asString(value.content) ?? "").text];
}

/** The provider's message is wrapped in up to two more errors. */
function retryText({ headers: _headers, ...error }: JsonObject): string {
  if (typeof error.formatted === "string") return error.formatted;
  const inner = asObject(error.error);
  const message = asString(asObject(inner.error).message ?? inner.message ?? error.message);
  if (typeof error.status === "number")
    return message ? `${error.status} ${message}` : `HTTP ${error.status}`;
  return message ?? JSON.stringify(error);
}
