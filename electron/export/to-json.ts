import type { ExportDocument } from "./document.ts";

// JSON leaves these as they are, but they act on a terminal or reorder the text around them.
const ACTIVE_CHARACTERS = /[\x7f-\x9f\p{Bidi_Control}]/gu;

export function toJson(document: ExportDocument): string {
  // A view only repeats the call's input in the shape the window draws.
  const json = JSON.stringify(document, (name, value: unknown) => (name === "view" ? undefined : value), 2);
  return `${json.replace(ACTIVE_CHARACTERS, escapeCharacter)}\n`;
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
