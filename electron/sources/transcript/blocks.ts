import type { Body, Image } from "../../../shared/model/item.ts";
import { asArray, asString, asObject, isObject, type JsonObject } from "../../files/json-value.ts";

const DATA_URL = /^data:([\w/+.-]+);base64,/;

/** A message's content as blocks. A plain string is one text block. */
export function blocksOf(content: unknown): JsonObject[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return asArray(content).map((block) => (isObject(block) ? block : { type: "text", text: block }));
}

export function textsOf(blocks: JsonObject[]): string[] {
  return blocks.map((block) => block.text).filter((text) => typeof text === "string");
}

/** One paragraph for each of the values that is a text. */
export function bodyOfTexts(...parts: unknown[]): Body {
  return { text: parts.map(asString).filter(Boolean).join("\n\n") };
}

/** The text and images of a message. A block of another kind is shown as its JSON. */
export function bodyOfBlocks(blocks: JsonObject[]): Body {
  const texts: string[] = [];
  const images: Image[] = [];
  for (const block of blocks) {
    const image = imageOf(block);
    if (image) images.push(image);
    else texts.push(asString(block.text) ?? JSON.stringify(block, withoutPayload));
  }
  const text = texts.filter((part) => part !== "").join("\n\n");
  return images.length > 0 ? { text, images } : { text };
}

export function imageOf(block: JsonObject): Image | undefined {
  if (block.image_url !== undefined) {
    const url = asString(asObject(block.image_url).url ?? block.image_url) ?? "";
    const [prefix, mediaType] = DATA_URL.exec(url) ?? [];
    return prefix && mediaType ? { mediaType, base64: url.slice(prefix.length) } : undefined;
  }
  if (block.type !== "image") return undefined;
  const source = asObject(block.source);
  const mediaType = asString(source.media_type ?? block.mimeType ?? block.mediaType);
  const base64 = asString(source.data ?? block.data);
  return mediaType && base64 ? { mediaType, base64 } : undefined;
}

/** Encoded bytes, such as an attached PDF's, mean nothing to a reader. */
function withoutPayload(this: JsonObject, key: string, value: unknown): unknown {
  return key === "encrypted_content" || (key === "data" && this.type === "base64") ? undefined : value;
}
