import { excerpt } from "../../../shared/text/excerpt.ts";
import { asArray, asObject, asString } from "../../files/json-value.ts";

/** Codex's tool. It returns at once, and the answer comes as a prompt. */
export const ASKS_WITHOUT_WAITING = "request_user_input_async";
export const MAX_QUESTION_CHARS = 240;

/** What a call to a tool for questions asks, without the choices. */
export function questionsOfCall(input: unknown): string | null {
  const asked = asArray(asObject(input).questions ?? [input])
    .map(asObject)
    .flatMap(({ question, title }) => asString(question ?? title) ?? []);
  return excerpt(asked.join(" "), MAX_QUESTION_CHARS) || null;
}
