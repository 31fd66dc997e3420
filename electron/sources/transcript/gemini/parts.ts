import type { Body, Image } from "../../../../shared/model/item.ts";
import type { Turn } from "../../../../shared/model/loop.ts";
import { asCount } from "../../../files/as-count.ts";
import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { blocksOf } from "../blocks.ts";

// Qwen Code began as a fork of Gemini CLI. This folder has what their logs still share.

const REMINDERS = /^(?:\s*<system-reminder>[^]*?<\/system-reminder>)+\s*/;
const [FILES_START, FILES_END] = ["\n--- Content from referenced files ---", "--- End of content ---"];
/** What Gemini Code Assist adds in an editor: the open file, the selection, and the chat so far. */
const FROM_EDITOR = /\nCurrent File Path:\n```[\w+#-]*\n.+\n```\n/;

/** A message's content: a string, one part, or a list of either. */
export function partsOf(content: unknown): JsonObject[] {
  return blocksOf([content ?? []].flat());
}

/** What was said, without thoughts, calls and what a hook added. */
export function textOfParts(parts: JsonObject[]): string {
  const texts = parts.map((part) => (part.thought ? "" : (asString(part.text) ?? nameOfFile(part))));
  return texts.filter((text) => text !== "" && !text.startsWith("<hook_context>")).join("\n\n");
}

/** Early versions log a prompt as it was sent: after their reminders, and before the text of each `@file` or the editor's. */
export function typedIn(sent: string): string {
  const filesAt = sent.endsWith(FILES_END) ? sent.indexOf(FILES_START) : sent.search(FROM_EDITOR);
  return (filesAt === -1 ? sent : sent.slice(0, filesAt).trimEnd()).replace(REMINDERS, "");
}

export function withImages(text: string, parts: JsonObject[]): Body {
  const images = parts.flatMap((part) => imageIn(part) ?? []);
  return images.length > 0 ? { text, images } : { text };
}

export function imageIn(part: JsonObject): Image | undefined {
  const { mimeType, data } = asObject(part.inlineData);
  const [mediaType, base64] = [asString(mimeType), asString(data)];
  return mediaType?.startsWith("image/") && base64 ? { mediaType, base64 } : undefined;
}

/** An attachment that cannot be drawn is shown by its address or type. */
function nameOfFile(part: JsonObject): string {
  const { fileUri, mimeType } = asObject(part.inlineData ?? part.fileData);
  const name = asString(fileUri ?? mimeType);
  return name && !imageIn(part) ? `[${name}]` : "";
}

/**
 * `input` includes `cached`. Whether `output` includes `thoughts` depends on the provider, so the total decides
 * where there is one.
 */
export function usageOf(counts: JsonObject): Pick<Turn, "tokens" | "contextTokens"> {
  const count = (name: string): number => asCount(counts[name]) ?? 0;
  const [sent, cacheRead] = [count("input") + count("tool"), count("cached")];
  const hasTotal = sent > 0 && count("total") > sent;
  const output = hasTotal ? count("total") - sent : count("output") + count("thoughts");
  if (sent + output === 0) return {};
  const tokens = { input: Math.max(0, sent - cacheRead), output, cacheRead, cacheWrite: 0 };
  return { tokens, contextTokens: sent + output };
}
