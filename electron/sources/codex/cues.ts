import { asObject, asString, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { blocksOf, bodyOfTexts, textsOf } from "../transcript/blocks.ts";
import { viewOfTool } from "../transcript/tool-view.ts";

const GOAL = /^\s*<(?:codex_internal_context source="goal"|goal_context)>\s*(.*)/;
const OBJECTIVE = /<((?:untrusted_)?objective)>([^]*?)<\/\1>/;
const HEARTBEAT = /^<heartbeat>\s[^]*?<instructions>([^]*)<\/instructions>\s*<\/heartbeat>$/;
const DELEGATION = /^<(codex|realtime)_delegation>[^]*?<input>([^]*)<\/input>/;
const [APPROVAL_START, APPROVAL_END] = ["\n>>> APPROVAL REQUEST START\n", "\n>>> APPROVAL REQUEST END"];
const AGENT_HEADERS = /^Message Type: [^]*?\nPayload:\n/;

export const GOAL_LABEL = "Goal";

/** What starts a turn in the person's place: who sent it, and the words that are worth showing. */
export type Cue = { label: string; text: string };

/** Takes the text of a user's message. */
export function cueIn(text: string): Cue | undefined {
  const goal = GOAL.exec(text);
  if (goal) return { label: GOAL_LABEL, text: (OBJECTIVE.exec(text)?.[2] ?? goal[1] ?? "").trim() };
  const instructions = HEARTBEAT.exec(text)?.[1];
  if (instructions !== undefined) return { label: "Scheduled task", text: instructions.trim() };
  const [, from, task] = DELEGATION.exec(text) ?? [];
  if (task !== undefined)
    return { label: from === "codex" ? "Another thread" : "Voice", text: unescaped(task) };
  return text.endsWith(APPROVAL_END) ? { label: "Approval request", text: actionIn(text) } : undefined;
}

/** Newer versions give the model what starts a turn as the output of no call. */
export function cueOfOutput({ call_id: callId, name, output }: JsonObject): Cue | undefined {
  if (callId || typeof name !== "string") return undefined;
  const text = textsOf(blocksOf(output)).join("\n").trim();
  return cueIn(text) ?? { label: name === "goal_objective" ? GOAL_LABEL : `From ${name}`, text };
}

function unescaped(xml: string): string {
  return xml.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** The reviewer of approvals gets a copy of its parent's history, and last the action to decide on. */
function actionIn(text: string): string {
  const request = text.slice(text.lastIndexOf(APPROVAL_START) + 1, -APPROVAL_END.length);
  const json = request.slice(request.indexOf("\n{\n") + 1).trim();
  const action = asObject(parseJsonOrUndefined(json));
  const view = viewOfTool("shell", action);
  if (view.kind === "shell") return bodyOfTexts(view.command, action.justification).text;
  return asString(action.patch) ?? json;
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
