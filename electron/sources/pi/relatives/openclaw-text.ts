import { asObject, type JsonObject } from "../../../files/json-value.ts";

// What OpenClaw writes around the words of the person and of the model.

/** Most prompts have none of it, and this test is all that they cost. */
const MAY_BE_WRAPPED = /^(?:\[|System\b|Note: )|\(untrusted|\n\[message_id: /;
/** In the order in which they come off. */
const AROUND_PROMPT = [
  /^\[Inter-session message\].* isUser=false\n(?:This content was routed by OpenClaw .*\n)?/m,
  /^\[Queued messages while agent was busy\]\n+/m,
  /^---\nQueued #\d+(?: \(from .{1,100}\))?\n/gm,
  /^To send an image back, (?:prefer|use) the message tool.*\n/m,
  /^System(?: \(untrusted\))?: \[\d{4}-\d\d-\d\d[T ].*\n(?:System\b.*\n){0,999}\n*/m,
  /^(?:System: .*\n){1,999}\n(?=.{1,60} \(untrusted)/,
  /^.{1,60} \(untrusted[^)\n]{0,80}\):\n```json\n(?:(?!```).*\n){0,999}```$\n*/gm,
  /^.{1,60} \(untrusted, chronological[^)\n]{0,80}\):\n(?:.+\n){1,999}\n/gm,
  /^Note: The previous agent run was aborted by the user\..*\n+/m,
  /^\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,20}\] /,
  /^\[(?:BlueBubbles|Discord|Google Chat|iMessage|Matrix|Signal|Slack|Teams|Telegram|WebChat|WhatsApp|Zalo) [^\]\n]{0,200}\d{4}-\d\d-\d\d[T ]\d\d:\d\d[^\]\n]{0,20}\] /gm,
  /^\[Subagent Context\].*?\[Subagent Task\]:?\s*/s,
  /\n\nBegin\. Execute the assigned task to completion\.$/,
  /\n\[message_id: [^\]\n]{1,100}\]$/gm,
];
const SCHEDULED_JOB = /^\[cron:[\w-]+ [^\]\n]{0,200}\] /;
const AFTER_JOB = "\nCurrent time: ";
const OWN_PROMPT =
  /^(?:A new session was started via \/new or \/reset\.|Read HEARTBEAT\.md if it exists|\[OpenClaw heartbeat poll\]|\[Queued announce messages while agent was busy\]|\[System\] Your previous turn was interrupted|A (?:background|subagent) task ".{0,200}" just |(?:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\n)?OpenClaw runtime context \(internal\)|Agent-to-agent announce step\.|Pre-compaction memory flush\.)/;
/** After a reply without words, it sends the prompt again with this added. */
const RETRY =
  /\n\nThe previous (?:attempt|assistant turn .{0,30}) did not produce a user-visible answer\..{0,200}$/;
const FINAL = /^\s*<final>|<\/final>(?=\s*$)/g;
const REPLY_TO = /\[\[ ?reply_to(?:_current|:[^\]\n]{1,256}) ?\]\]/.source;
const AT_AN_END = new RegExp(`^\\s*${REPLY_TO}|${REPLY_TO}(?=\\s*$)`, "g");

/** Without the time, the chat and its history, what happened meanwhile, and what a job or sub-agent is told. */
export function withoutChannelFacts(prompt: string): string {
  if (!MAY_BE_WRAPPED.test(prompt)) return prompt;
  let words = AROUND_PROMPT.reduce((text, wrapping) => text.replace(wrapping, ""), prompt);
  const job = SCHEDULED_JOB.exec(words)?.[0];
  if (job)
    words = words.slice(job.length, words.includes(AFTER_JOB) ? words.lastIndexOf(AFTER_JOB) : undefined);
  return words === prompt ? prompt : words.trim() || prompt;
}

/**
 * Who wrote a prompt that no person did. OpenClaw itself asks the model to greet, to look for work, to go on, or to
 * pass on a result. A scheduled job's words are the person's.
 */
export function senderOf(message: JsonObject, words: string): "OpenClaw" | "another agent" | undefined {
  if (OWN_PROMPT.test(words) || RETRY.test(words.slice(-300))) return "OpenClaw";
  const { kind, sourceTool, jobId } = asObject(message.provenance);
  if (kind === "inter_session") return sourceTool === "sessions_send" ? "another agent" : "OpenClaw";
  return kind === "internal_system" && !jobId ? "OpenClaw" : undefined;
}

/** The model marks which part is its answer, and which message of the chat it answers. */
export function withoutReplyTags(reply: string): string {
  if (!reply.includes("final>") && !reply.includes("reply_to")) return reply;
  const words = reply.replace(AT_AN_END, "").replace(FINAL, "").replace(AT_AN_END, "");
  return words === reply ? reply : words.trim();
}
