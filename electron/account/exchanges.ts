import { filesWritten } from "../../shared/model/item.ts";
import type { Cause } from "../../shared/model/status.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import { asObject, asString } from "../files/json-value.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import type { OutlineItem, OutlineLoop } from "../stores/outline.ts";
import { isQuestion, isRequest, mayHoldUsersWords, wasStoppedByUser } from "./requests.ts";
import type { ContextLoop } from "./working-context.ts";

const MAX_MESSAGES = 24;
const MAX_CLOSING_REPLIES = 3;
/** A shorter reply often only announces the next step. */
const CONCLUSION_CHARS = 120;
const CHORE =
  /^(?:[^\p{L}\p{N}]|\b(?:y|yes|yep|yeah|ok|okay|sure|thanks|lgtm|please|and|go|on|ahead|continue|retry|commit|push|it|this|these|the|changes|run|tests?)\b)*$/iu;
const RECAP_HINT = " (disable recaps in /config)";
const PLAN_TOOL = /^exit_?plan_?mode$/i;
/** Claude Code's own words, which it logs in the user's place or around the user's answers. */
const TOOL_WORDS = [
  /^Tool loaded\.$/,
  /^(?:User has answered your questions|Your questions have been answered): /,
  / You can now continue with [^"]*$/,
  /^The user wants to clarify these questions\.[^]*?(?=Questions asked:|$)/,
];
const REASON =
  /(?:the user said|provided the following reason[^:\n]*):\s*([^]*?)(?:\n\nNote: The user's next|$)/;

/** A `report` comes from a sub-agent, a background task or a guest, and is no request. */
export type Message = { by: "user" | "report" | "agent" | "recap"; heading: string; text: string };

/** One loop's request with what came of it. */
export type Exchange = {
  loop: number;
  messages: Message[];
  cause?: Pick<Cause, "kind" | "message">;
  isRoutine: boolean;
};

const isRecap = ({ kind, label }: OutlineItem): boolean => kind === "notice" && label === "Recap";

/** Nothing was asked but to go on or to commit, and nothing was decided or written. Told without reading any text. */
export function isRoutine(loop: OutlineLoop | undefined, items: OutlineItem[]): boolean {
  const requests = items.filter(isRequest).length;
  if (requests > 1 || (requests === 1 && !CHORE.test(loop?.prompt ?? ""))) return false;
  return !items.some(
    (item) => isRecap(item) || item.tool?.state === "refused" || filesWritten(item).length > 0,
  );
}

export function exchangeOf(
  session: OpenSession,
  bodies: BodyLoader,
  { index, items }: ContextLoop,
): Exchange {
  const { loops } = session.outline;
  const quoted = new Set([...closingReplies(items, bodies), items.findLast(isRecap), items.findLast(isPlan)]);
  const [first, ...later] = [...inheritedRequest(loops, index), ...items].filter(
    (item) => quoted.has(item) || item.kind === "prompt" || mayHoldUsersWords(item),
  );
  const cause = session.loop(index)?.cause;
  return {
    loop: index,
    messages: (first ? [first, ...later.slice(-MAX_MESSAGES)] : [])
      .flatMap((item) => messagesOf(item, bodies))
      .filter(({ text }) => text.trim()),
    cause: cause ? { kind: cause.kind, message: cause.message } : undefined,
    isRoutine: isRoutine(loops[index], items),
  };
}

const isPlan = ({ label = "", tool }: OutlineItem): boolean => tool !== undefined && PLAN_TOOL.test(label);

function closingReplies(items: OutlineItem[], bodies: BodyLoader): OutlineItem[] {
  const replies = items.filter(({ kind }) => kind === "reply").slice(-MAX_CLOSING_REPLIES);
  const conclusion = replies.findLastIndex(
    (reply) => !reply.partial && bodies.body(reply.content).text.length >= CONCLUSION_CHARS,
  );
  return replies.slice(Math.max(0, conclusion));
}

/** A retry or continuation has no prompt of its own, so its request is that of the loop it came from. */
function inheritedRequest(loops: OutlineLoop[], index: number): OutlineItem[] {
  for (let at = index; ;) {
    const { items = [], from } = loops[at] ?? {};
    const prompt = items.find(({ kind }) => kind === "prompt");
    const wasSent = !prompt?.unsent && loops[at]?.ending?.kind !== "input-rejected";
    if (prompt) return at !== index && wasSent ? [prompt] : [];
    if (!from || from.loop >= at) return [];
    at = from.loop;
  }
}

function fromUser(heading: string, logged: string): Message[] {
  return [{ by: "user", heading, text: TOOL_WORDS.reduce((rest, words) => rest.replace(words, ""), logged) }];
}

function messagesOf(item: OutlineItem, bodies: BodyLoader): Message[] {
  const { kind, label, tool, result, partial } = item;
  const { text, input, images } = bodies.body(item.content);
  if (isRequest(item)) {
    if (kind === "notice") return fromUser("User", text);
    return [{ by: "user", heading: "User", text: text || (images ? "(an image)" : "") }];
  }
  if (kind === "prompt") return [{ by: "report", heading: `Report (${label})`, text }];
  if (kind === "reply") return [{ by: "agent", heading: partial ? "Agent, broken off" : "Agent", text }];
  if (!tool) return [{ by: "recap", heading: "Agent’s recap", text: text.replace(RECAP_HINT, "") }];
  const answer = result ? bodies.body(result).text : "";
  const worked = tool.state === "ok" || tool.state === "returned";
  if (tool.state === "refused" && wasStoppedByUser(item))
    return fromUser(`User, refusing ${label}`, REASON.exec(answer)?.[1] ?? "");
  if (isQuestion(item)) return worked ? fromUser("User’s answers", answer) : [];
  const heading = worked ? "Approved plan" : "Plan, not known to be approved";
  return [{ by: "agent", heading, text: asString(asObject(input).plan) ?? "" }];
}
