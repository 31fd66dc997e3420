import { readJsonObject } from "../../../files/json-document.ts";
import { asArray, asObject, type JsonObject } from "../../../files/json-value.ts";
import { readDocument } from "../../../files/log-bytes.ts";
import { LOG_NAME } from "../../../stores/file-reader.ts";
import type { Outline } from "../../../stores/outline.ts";
import type { AgentContext } from "../../source.ts";
import { Chat } from "./chat.ts";
import { parentOf } from "./early-sub-agents.ts";

// The first layout of both tools: one document, with a header's fields and `messages`.

const START =
  /^\s*\{\s*"(sessionId|projectHash|startTime|lastUpdated|messages|summary|kind|directories)"\s*:/;
const MESSAGES = /"messages"\s*:\s*\[/;
/** A log may have messages in a later entry. Here they are in the first, which is spread over lines. */
const INDENTED_MESSAGES = /^\s*\{\r?\n(?:[ \t].*\r?\n)*?[ \t]+"messages"\s*:\s*\[/;
const HASH = /"projectHash"\s*:/;
const FILE_NAME = /[\\/]session-\d{4}-\d\d-\d\dT[^\\/]+\.json$/;
const REPLY = /"type"\s*:\s*"(gemini|qwen)"/;
const ROOT = /.*[\\/]\.(gemini|qwen)[\\/]/;

/** Which tool wrote a document. Only its replies tell, or else its folder. */
export function authorOfDocument(ends: string, path: string): string | undefined {
  if (!START.test(ends) || !(LOG_NAME.test(path) ? INDENTED_MESSAGES : MESSAGES).test(ends)) return undefined;
  const author = REPLY.exec(ends)?.[1];
  if (author || !(HASH.test(ends) || FILE_NAME.test(path))) return author;
  return ROOT.exec(path)?.[1] ?? REPLY.exec(readDocument(path))?.[1] ?? "gemini";
}

export function readChatDocument(path: string): Outline[] {
  const document = readJsonObject(path);
  if (typeof document.sessionId !== "string") return [];
  const chat = new Chat(path);
  const parent = parentOf(path, document);
  chat.begin(parent ? { ...document, kind: "subagent" } : document);
  const { outline, lastLoop } = chat.transcript;
  outline.header.own = { isDocument: true, ...(parent && { parentName: parent.name }) };
  if (outline.header.parent) outline.header.parent.callId = parent?.report?.callId;
  if (lastLoop) lastLoop.ending = parent?.report?.ending ?? lastLoop.ending;
  return [outline];
}

export function contextOfDocument(path: string): AgentContext {
  const { messages, ...meta } = readJsonObject(path);
  return { meta, messages: asArray(messages).map(asObject).filter(isForModel) };
}

/** The rest is what the screen showed. */
export function isForModel({ type }: JsonObject): boolean {
  return type === "user" || type === "gemini" || type === "qwen";
}
