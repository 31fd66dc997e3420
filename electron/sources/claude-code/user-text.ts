import { stripVTControlCharacters } from "node:util";
import { asString, type JsonObject } from "../../files/json-value.ts";
import { withoutHostInstructions } from "../transcript/host-instructions.ts";
import { ANOTHER_AGENT, BACKGROUND_TASK } from "./senders.ts";
import { TEAMMATE, teammatesText } from "./teammates.ts";

// Most user lines are not typed by a person. These tell them apart by how their text starts, since people
// also quote these strings.

export const INTERRUPT_MARKER = "[Request interrupted by user";

const INJECTED = /^\s*<(system-reminder|ide_opened_file|ide_selection|local-command-caveat)>/;
/** Cowork lists a prompt's attachments before its words, if it has any. */
const UPLOADS = /^<uploaded_files>.*?<\/uploaded_files>\s*(?=\S)/s;
const OUTPUT = /^<(local-command-[\w-]+|bash-stdout|bash-stderr)>/;
const OUTPUT_TAGS = /<\/?(local-command-[\w-]+|bash-stdout|bash-stderr)>/g;
const REMINDER = ["<system-reminder>", "</system-reminder>"] as const;
/** What Claude Code tells the model about a message, before the message itself. */
const BANNER =
  /^(?:Another Claude session sent a message[\w ]{0,30}:\n(?=<[\w-]+-message[\s>])|\[MESSAGE FROM NON-USER SOURCE[^\n]*\n)/;
/** What a sub-agent is told around a later message, from the person or from its parent. */
const RELAYED =
  /^The (?:user sent a new|coordinator sent a) message while you were working:\n([^]*?)(?:\n\n(?:This is how Claude Code surfaces|Address this before completing)[^\n]*)?$/;
/** A sub-agent's last report follows this line, indented. */
const HAND_BACK = /^\[Subagent hand-back\][^\n]*\n/;
const MARKUP = /^#{1,6} |\*\*/gm;
const COMMAND = { label: "Command", isTyped: true };
const TRIGGERS = new Map([
  ["command-name", COMMAND],
  ["command-message", COMMAND],
  ["bash-input", { label: "Shell command", isTyped: true }],
  ["task-notification", { label: BACKGROUND_TASK, isTyped: false }],
  ["teammate-message", { label: TEAMMATE, isTyped: false }],
  ["agent-message", { label: ANOTHER_AGENT, isTyped: false }],
  ["cross-session-message", { label: ANOTHER_AGENT, isTyped: false }],
  ["ci-monitor-event", { label: "CI monitor", isTyped: false }],
]);

/** Starts a loop only if the model answers it. It is never asked about one that `isLocal`. */
export type Trigger = { kind: "trigger"; text: string; label: string; isTyped: boolean; isLocal?: boolean };
export type UserText = { kind: "prompt" | "interrupt" | "hook-refusal" | "output"; text: string } | Trigger;

/** What a text is, and the part of it that is worth showing. */
export function classifyUserText(whole: string): UserText {
  const text = withoutHostInstructions(withoutInjected(whole))
    .replace(UPLOADS, "")
    .replace(BANNER, "")
    .replace(RELAYED, "$1");
  if (text.startsWith(INTERRUPT_MARKER)) return { kind: "interrupt", text };
  if (text.startsWith("Operation stopped by hook")) return { kind: "hook-refusal", text };
  if (/^\/compact(\s|$)/.test(text)) return { kind: "trigger", text, ...COMMAND };
  if (!text.startsWith("<")) return { kind: "prompt", text };
  if (OUTPUT.test(text))
    return { kind: "output", text: stripVTControlCharacters(text.replace(OUTPUT_TAGS, "\n")).trim() };
  const tag = /^<([\w-]+)[\s>]/.exec(text)?.[1] ?? "";
  const trigger = TRIGGERS.get(tag);
  return trigger
    ? { kind: "trigger", text: triggerText(tag, text).trim() || text, ...trigger }
    : { kind: "prompt", text };
}

/** The same for a whole message. An image makes a prompt even without a word. */
export function classifyUserBlocks(blocks: JsonObject[]): UserText {
  const parts = blocks
    .map((block) => classifyUserText(asString(block.text) ?? ""))
    .filter((part) => part.text !== "");
  const leading =
    parts.find((part) => part.kind === "interrupt") ??
    parts.find((part) => part.kind !== "output") ??
    parts[0];
  if (leading) return { ...leading, text: parts.map((part) => part.text).join("\n\n") };
  return { kind: blocks.some(isAttached) ? "prompt" : "output", text: "" };
}

/** The same for a message whose fields name a `sender` other than the person. */
export function sentBy(sender: string | undefined, said: UserText): UserText {
  const seemsTyped = said.kind === "prompt" || (said.kind === "trigger" && said.isTyped);
  return sender && seemsTyped ? { kind: "trigger", text: said.text, label: sender, isTyped: false } : said;
}

/** Such a line is marked as injected, whoever wrote the message in it. */
export function isRelayed(blocks: JsonObject[]): boolean {
  return RELAYED.test(asString(blocks[0]?.text) ?? "");
}

/** Claude Code writes this just before a command that it runs by itself. */
export function isCommandCaveat(blocks: JsonObject[]): boolean {
  return asString(blocks[0]?.text)?.startsWith("<local-command-caveat>") ?? false;
}

/** A command after that caveat is local. One that runs in a sub-agent is logged as it was typed, with no tags. */
export function afterCaveat(said: UserText): UserText {
  const isCommand = (said.kind === "prompt" || said.kind === "trigger") && said.text.startsWith("/");
  return isCommand ? { kind: "trigger", text: said.text, ...COMMAND, isLocal: true } : said;
}

/** What stands for a report where there is only one line. A task's own summary comes before its result. */
export function gistOfReport(label: string, text: string): string {
  const [gist = ""] = label === BACKGROUND_TASK ? text.split("\n\n", 1) : [text];
  return gist.replace(MARKUP, "");
}

/** Which background task a notification is about, and how it ended. */
export function taskReport(whole: string): { id: string; status: string } | undefined {
  const text = withoutInjected(whole);
  if (!text.startsWith("<task-notification>")) return undefined;
  // The task's own result, further down, may quote these tags.
  const first = (tag: string): string =>
    element(text.slice(0, text.indexOf(`</${tag}>`) + tag.length + 3), tag);
  return { id: first("task-id"), status: first("status") };
}

export function isAttached(block: JsonObject): boolean {
  return block.type !== "tool_result" && block.type !== "text";
}

function withoutInjected(whole: string): string {
  let text = whole;
  for (let tag = INJECTED.exec(text); tag; tag = INJECTED.exec(text)) {
    const closing = `</${tag[1]}>`;
    const end = text.indexOf(closing);
    if (end === -1) break;
    text = text.slice(end + closing.length);
  }
  text = text.trim();
  // A reminder is appended on a line of its own; one in mid-sentence is the person's own quotation.
  while (text.endsWith(REMINDER[1])) {
    const start = text.lastIndexOf(`\n${REMINDER[0]}`);
    if (start === -1) break;
    text = text.slice(0, start).trimEnd();
  }
  return text;
}

function triggerText(tag: string, text: string): string {
  switch (tag) {
    case "task-notification":
      return `${element(text, "summary")}\n\n${element(text, "result") || element(text, "event")}`;
    case "bash-input":
      return `! ${element(text, tag)}`;
    case "teammate-message":
      return teammatesText(element(text, tag));
    case "agent-message":
      return withoutHandBack(element(text, tag));
    case "cross-session-message":
    case "ci-monitor-event":
      return element(text, tag);
    default:
      return `${element(text, "command-name") || element(text, "command-message")} ${element(text, "command-args")}`;
  }
}

function withoutHandBack(message: string): string {
  return HAND_BACK.test(message) ? message.replace(HAND_BACK, "").replace(/^ {2}/gm, "") : message;
}

function element(text: string, tag: string): string {
  const opening = text.indexOf(`<${tag}`);
  const end = text.lastIndexOf(`</${tag}>`);
  return opening === -1 || end === -1 ? "" : text.slice(text.indexOf(">", opening) + 1, end).trim();
}
