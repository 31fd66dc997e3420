import { BYTES_PER_TOKEN } from "../../shared/model/account-size.ts";
import { isObject } from "../files/json-value.ts";

const IMAGE_CHARS = 1500 * BYTES_PER_TOKEN;
const ENCODED = /^(data:[^,]*,)?[\w+/=-]+$/;

/** A rough count from the text in the messages, whatever their shape. */
export function estimateTokens(messages: unknown[]): number {
  let chars = 0;
  const waiting = messages.map(sentPartOf);
  while (waiting.length > 0) {
    const value = waiting.pop();
    if (typeof value === "string") chars += weightOf(value);
    else if (typeof value === "object" && value !== null)
      for (const member of Object.values(value)) waiting.push(member);
  }
  return Math.ceil(chars / BYTES_PER_TOKEN);
}

/** pi loads a result's `details` and the output of a `!!` command, but only to show them. */
function sentPartOf(message: unknown): unknown {
  if (!isObject(message)) return message;
  return message.excludeFromContext === true ? undefined : { ...message, details: undefined };
}

/** A model is not charged for an image by the length of its base64. */
function weightOf(text: string): number {
  return text.length > IMAGE_CHARS && ENCODED.test(text.slice(0, 500))
    ? IMAGE_CHARS
    : Buffer.byteLength(text);
}
