import { asString, type JsonObject } from "../../files/json-value.ts";
import { splitThought } from "../transcript/inline-thought.ts";
import { withoutReplyTags } from "./relatives/openclaw-text.ts";

// What a message shows, on which the outline and the bodies have to agree.

const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]+">\n[^]*?\n<\/skill>(?:\n\n|$)/;

/** What the person typed. pi logs a skill's whole text in place of its command. */
export function typedIn(prompt: string): string {
  const [skill, name] = SKILL.exec(prompt) ?? [];
  return skill ? `/skill:${name} ${prompt.slice(skill.length)}`.trimEnd() : prompt;
}

export function saidIn(block: JsonObject): { thought: string; words: string } {
  const { thought, words } = splitThought(asString(block.text) ?? "");
  return { thought, words: withoutReplyTags(words) };
}
