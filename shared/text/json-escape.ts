// JSON.stringify leaves these as they are, but they act on a terminal or reorder the text around them.
const ACTIVE_CHARACTERS = /[\x7f-\x9f\p{Bidi_Control}]/gu;

/** A UTF-16 unit as JSON escapes it. */
export function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** The same JSON, safe to print. */
export function inertJson(json: string): string {
  return json.replace(ACTIVE_CHARACTERS, escapeUnit);
}
