import type { Body } from "../../../shared/model/item.ts";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../files/json-value.ts";
import { blocksOf, bodyOfBlocks, textsOf } from "../transcript/blocks.ts";
import { withoutHostInstructions } from "../transcript/host-instructions.ts";
import { cueIn, cueOfOutput, isEncrypted } from "./cues.ts";
import { CALL_TYPES, OUTPUT_TYPES, unwrap } from "./line-types.ts";

const INJECTED =
  /^\s*(<(environment_context|user_instructions|turn_aborted|subagent_notification|skill|user_shell_command|recommended_plugins)>|# AGENTS\.md instructions)/;
const SHELL_COMMAND =
  /^<user_shell_command>\s*<command>\n([^]*?)\n<\/command>\s*<result>\n(Exit code: (-?\d+))\n(?:Duration: .*\n)?Output:\n/;
const SHELL_COMMAND_END = /<\/result>\s*<\/user_shell_command>$/;
const IMAGE_TAG = /^<\/?image\b[^>]*>$/;
/** Codex's desktop app has the model report its git actions in such lines, which are not for the person. */
const GIT_DIRECTIVE = /^::git-[a-z-]+\{.*\}\s*$/;
/** Which of its memories a reply drew on, which Codex hides too. */
const CITATION = /\n{0,2}<oai-mem-citation>\s*<citation_entries>[^]*?<\/oai-mem-citation>/g;
/** The reply to a heartbeat ends with whether to notify the person, and in which words. */
const DECISION = /^<heartbeat>\s*<automation_id>[^]*?<message>([^]*?)<\/message>\s*<\/heartbeat>(?![^]*\S)/m;
/** The person's answers to questions that the model asked without waiting. */
const ANSWERS = /^<send_user_message_question_reply>([^]*)<\/send_user_message_question_reply>$/;
/** In Plan mode a reply marks its plan with these, each on a line of its own. */
const PLAN_TAG = /^<\/?proposed_plan>(\n|$)/gm;
const PREAMBLE = /^\s*(?=#|<in-app-browser-context)[^]*?## My request(?: for Codex)?:/;

/** One body a line. A generated image is its call's second. */
export function bodiesOf(value: JsonObject): Body[] {
  const { payload } = unwrap(value);
  if (CALL_TYPES.has(payload.type)) {
    const call = { text: "", input: inputOf(payload) };
    const base64 = asString(payload.result);
    return base64 ? [call, { text: "", images: [{ mediaType: "image/png", base64 }] }] : [call];
  }
  if (OUTPUT_TYPES.has(payload.type)) {
    const { body } = outputOf(payload);
    return [{ ...body, text: cueOfOutput(payload)?.text ?? body.text }];
  }
  if (payload.type === "reasoning") return [{ text: thoughtOf(payload) }];
  const prompt = promptOf(payload);
  if (prompt)
    return [{ ...prompt, text: (cueIn(prompt.text) ?? shellCommandIn(prompt.text))?.text ?? prompt.text }];
  const body =
    payload.content === undefined
      ? { text: asString(payload.message ?? asObject(payload.error).message) ?? "" }
      : bodyOfBlocks(blocksOf(payload.content).filter((block) => !isEncrypted(block)));
  const said = body.text.replace(CITATION, "").replace(DECISION, "$1");
  return [{ ...body, text: withoutClosingDirectives(said).replace(PLAN_TAG, "") }];
}

function withoutClosingDirectives(text: string): string {
  if (!text.includes("\n::git-")) return text;
  const lines = text.split("\n");
  const last = lines.findLastIndex((line) => line.trim() && !GIT_DIRECTIVE.test(line));
  return last === -1 ? text : lines.slice(0, last + 1).join("\n");
}

/** What the person wrote, if this event or item is a user's message. */
export function promptOf(payload: JsonObject): Body | undefined {
  if (payload.type === "user_message") {
    const images = asArray(payload.images).map((url) => ({ type: "input_image", image_url: url }));
    return promptBody([...blocksOf(payload.message), ...images]);
  }
  const item = asObject(payload.item);
  if (item.type === "UserMessage") {
    const blocks = blocksOf(item.content).filter((block) => block.type === "text");
    return promptBody(blocks);
  }
  return payload.role === "user" ? promptBody(blocksOf(payload.content)) : undefined;
}

export function isInjected(text: string): boolean {
  return INJECTED.test(text);
}

/** A command that the person ran with `!`, and what it printed. Takes the text of a user's message. */
export function shellCommandIn(text: string): { text: string; hasFailed: boolean } | undefined {
  if (!text.startsWith("<user_shell_command>")) return undefined;
  const [head, command, exit, code] = SHELL_COMMAND.exec(text) ?? [];
  if (!head) return { text, hasFailed: false };
  const output = text.slice(head.length).replace(SHELL_COMMAND_END, "").trimEnd();
  const hasFailed = code !== "0";
  return { text: [command, output, hasFailed && exit].filter(Boolean).join("\n\n"), hasFailed };
}

export function inputOf(call: JsonObject): unknown {
  const given = call.arguments ?? call.input ?? call.action ?? call.revised_prompt;
  return call.type === "function_call" && typeof given === "string"
    ? (parseJsonOrUndefined(given) ?? given)
    : given;
}

/** `wrapper` is the JSON that some outputs hold in a string. */
export function outputOf({ output }: JsonObject): { body: Body; wrapper: JsonObject } {
  const wrapper = asObject(
    typeof output === "string" && output.startsWith("{") ? parseJsonOrUndefined(output) : output,
  );
  const isWrapped = typeof wrapper.output === "string" && "metadata" in wrapper;
  const content = isWrapped ? wrapper.output : wrapper === output ? (wrapper.content ?? [wrapper]) : output;
  return { body: bodyOfBlocks(blocksOf(content)), wrapper };
}

export function thoughtOf(reasoning: JsonObject): string {
  return textsOf([...blocksOf(reasoning.summary), ...blocksOf(reasoning.content)]).join("\n\n");
}

function promptBody(blocks: JsonObject[]): Body {
  const body = bodyOfBlocks(blocks.filter((block) => !IMAGE_TAG.test(asString(block.text) ?? "")));
  // An editor's preamble is a run of headings, and the person's own words follow the last one.
  const text = body.text.replace(PREAMBLE, "").trim();
  return { ...body, text: answersIn(text) ?? withoutHostInstructions(text) };
}

/** Each under its question, as earlier versions wrote them. */
function answersIn(text: string): string | undefined {
  const json = ANSWERS.exec(text)?.[1];
  if (json === undefined) return undefined;
  const paragraphs = [parseJsonOrUndefined(json)]
    .flat()
    .map(asObject)
    .flatMap(({ question, answer }) => [asString(question)?.replace(/^/gm, "> "), asString(answer)]);
  return paragraphs.filter(Boolean).join("\n\n") || undefined;
}
