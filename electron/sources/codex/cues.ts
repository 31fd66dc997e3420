import { asString, type JsonObject } from "../../files/json-value.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";

const GOAL = /^\s*<(?:codex_internal_context source="goal"|goal_context)>\s*(.*)/;
const OBJECTIVE = /<((?:untrusted_)?objective)>([^]*?)<\/\1>/;
const HEARTBEAT = /^<heartbeat>\s[^]*?<instructions>([^]*)<\/instructions>\s*<\/heartbeat>$/;
const AGENT_HEADERS = /^Message Type: [^]*?\nPayload:\n/;

export const GOAL_LABEL = "Goal";

/** What starts a turn in the person's place: who sent it, and the words that are worth showing. */
export type Cue = { label: string; text: string };

/** Takes the text of a user's message. */
export function cueIn(text: string): Cue | undefined {
  const goal = GOAL.exec(text);
  if (goal) return { label: GOAL_LABEL, text: (OBJECTIVE.exec(text)?.[2] ?? goal[1] ?? "").trim() };
  const instructions = HEARTBEAT.exec(text)?.[1];
  return instructions === undefined ? undefined : { label: "Scheduled task", text: instructions.trim() };
}

/** Of an encrypted message, only the agent that it is for can be told. */
export function cueOfAgent({ content, recipient }: JsonObject): Cue {
  const blocks = blocksOf(content);
  return blocks.some(isEncrypted)
    ? { label: "Encrypted message between agents", text: `Message to ${asString(recipient) ?? "this agent"}` }
    : { label: "Message between agents", text: textsOf(blocks).join("\n").replace(AGENT_HEADERS, "") };
}

export function isEncrypted(block: JsonObject): boolean {
  return block.type === "encrypted_content";
}

/** Newer versions give the model a goal's objective apart, as the output of no call. */
export function objectiveOf(item: JsonObject): string | undefined {
  return item.name === "goal_objective" && !item.call_id ? asString(item.output) : undefined;
}
