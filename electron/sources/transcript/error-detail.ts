import { excerpt } from "../../../shared/text/excerpt.ts";
import { asObject, asString, parseJsonOrUndefined } from "../../files/json-value.ts";

const MAX_DETAIL_CHARS = 300;
/** The words before the time at which a limit ends. */
export const RETRY_LEAD = "(?:resets?|try again|retry|regain access)";
const RETRY_TIME = new RegExp(
  String.raw`\b${RETRY_LEAD}(?:(?<=resets?)| (?:at|in|on|after)) [\w ,~]{0,20}\d(?:[\w ,:/()+-]|\.\d){0,40}`,
  "gi",
);

/** An error text for a verdict. Tools often quote the provider's whole JSON answer, of which one field is for people. */
export function errorDetail(text: string): string {
  // A client may wrap the provider's answer in an error of its own.
  const words = withoutJson(withoutJson(text));
  return withRetryTime(shortDetail(words), words);
}

/** An error says last when to try again, which is the part that a person needs of a shortened one. */
export function withRetryTime(short: string, whole: string): string {
  const when = whole.match(RETRY_TIME)?.at(-1)?.trim();
  return when && !short.includes(when) ? `${short}; ${when}` : short;
}

function withoutJson(text: string): string {
  const [start, end] = [text.indexOf("{"), text.lastIndexOf("}") + 1];
  const answer = asObject(start === -1 ? undefined : parseJsonOrUndefined(text.slice(start, end)));
  const message = asString(asObject(answer.error).message ?? answer.message ?? answer.error);
  return message ? text.slice(0, start) + message + text.slice(end) : text;
}

/** As much of a text as a verdict keeps. */
export function shortDetail(text: string): string {
  return excerpt(text, MAX_DETAIL_CHARS);
}
