import { asCount } from "../../../files/as-count.ts";
import { asObject, asString, asText, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, Outline, OutlineItem, OutlineLoop } from "../../../stores/outline.ts";
import { errorDetail } from "../../transcript/error-detail.ts";
import { errorKind } from "../../transcript/error-kind.ts";
import { asBranch } from "../../transcript/git-facts.ts";
import { touch, Transcript } from "../../transcript/transcript.ts";
import { readCall } from "./calls.ts";
import { type SavedChat, unpacked } from "./saved-chat.ts";

const FROM_USER = 1;
/** By an error's code, or by its words where the code is a number. */
const KINDS: [RegExp, Ending["kind"]][] = [
  [/USER_ABORTED|^User aborted/, "cancelled"],
  [/RATE_LIMIT|USAGE_LIMIT/, "rate-limit"],
  [/TOO_LONG/, "context-overflow"],
];
const WORK = new Set<OutlineItem["kind"]>(["prompt", "reply", "thinking", "tool"]);

export function outlineOfChat(
  { cursorChat: chat, bubbles }: SavedChat,
  medium: "database" | "snapshot",
): Outline | undefined {
  if (bubbles.length === 0) return undefined;
  const transcript = new Transcript(asText(chat.composerId));
  const { outline } = transcript;
  outline.header.project = asString(chat.project) ?? null;
  const models = new Map<OutlineLoop | undefined, string>();
  let model: string | undefined;
  // The chat names only the model that is chosen now, so that stands for no earlier loop's.
  const lastPrompt = bubbles.findLast(({ type }) => type === FROM_USER);
  for (const bubble of bubbles) {
    if (bubble === lastPrompt) model = modelOf(chat.modelConfig) ?? model;
    model = bubble.modelInfo ? modelOf(bubble.modelInfo) : model;
    addBubble(transcript, bubble, model);
    if (model) models.set(transcript.lastLoop, model);
  }
  // Most loops have no tokens, and still a model.
  for (const [loop, name] of models)
    if (loop?.turns.length === 0 && loop.items.length > 1)
      loop.turns.push({ item: 1, at: loop.startedAt, endedAt: loop.endedAt, model: name });
  for (const loop of outline.loops)
    loop.ending = endingOf(loop, loop === transcript.lastLoop ? chat : undefined);

  const { parentComposerId, toolCallId, subagentTypeName } = asObject(chat.subagentInfo);
  const parentId = asString(parentComposerId);
  const times = [chat.lastUpdatedAt, chat.unfinishedRunAt, chat.conversationCheckpointLastUpdatedAt];
  outline.header = {
    ...outline.header,
    title: asString(chat.name)?.trim() || null,
    agent: asString(subagentTypeName) ?? null,
    branch: asBranch(chat.createdOnBranch),
    startedAt: asTime(chat.createdAt),
    updatedAt: Math.max(...times.map((time) => asTime(time) ?? 0)) || undefined,
    parent: parentId ? { id: parentId, callId: asString(toolCallId) } : undefined,
    // Cursor states how only the last loop ended, and not reliably.
    statusNote: "inferred",
    own: { medium },
  };
  return outline;
}

/** "default" says that Cursor picked one. */
function modelOf(config: unknown): string | undefined {
  const name = asString(asObject(config).modelName);
  return name === "default" ? undefined : name || undefined;
}

function addBubble(transcript: Transcript, bubble: JsonObject, model?: string): void {
  const id = asText(bubble.bubbleId);
  const at = asTime(bubble.createdAt);
  const text = asString(bubble.text) ?? "";
  const content = { text, raw: bubble };
  const isTyped = bubble.isSimulatedMsg !== true;
  const loop =
    (bubble.type !== FROM_USER && transcript.lastLoop) ||
    transcript.openLoop({ id, prompt: bubble.type === FROM_USER && isTyped ? text : "", startedAt: at });
  const item = loop.items.length;
  const summary = asString(bubble.conversationSummary);
  if (bubble.isUnreadable) {
    const label = `The message ${id} is unreadable: it is not valid JSON.`;
    transcript.addFault(label);
    transcript.add({ kind: "unreadable", label, content: { text: "" } });
  } else if (bubble.type !== FROM_USER) addOutput(transcript, loop, bubble, at);
  else
    transcript.add(
      isTyped ? { kind: "prompt", at, content } : { kind: "notice", label: "From Cursor", at, content },
    );
  if (summary) transcript.addCompaction({ at, content: { text: summary, raw: bubble } });

  // Zeros stand for "not known".
  const input = asCount(asObject(bubble.tokenCount).inputTokens) ?? 0;
  const output = asCount(asObject(bubble.tokenCount).outputTokens) ?? 0;
  if (input + output > 0)
    loop.turns.push({
      item,
      id: `cursor:${id}`,
      at,
      model,
      tokens: { input, output, cacheRead: 0, cacheWrite: 0 },
    });
}

function addOutput(transcript: Transcript, loop: OutlineLoop, bubble: JsonObject, at?: number): void {
  const before = loop.items.length;
  for (const [kind, words] of [
    ["thinking", bubble.thinking],
    ["reply", bubble.text],
  ] as const) {
    const text = asString(words);
    if (text?.trim()) transcript.add({ kind, at, content: { text, raw: bubble } });
  }
  if (bubble.toolFormerData) {
    const { call, end } = readCall(bubble);
    transcript.addCall(call);
    transcript.endCall(call.callId, end);
    touch(loop, end.endedAt);
  }
  // Earlier versions date no message, only the request.
  const { clientRpcSendTime, clientEndTime } = asObject(bubble.timingInfo);
  for (const time of [clientRpcSendTime, clientEndTime]) touch(loop, asTime(time));
  const ms = asCount(bubble.turnDurationMs);
  if (ms && loop.startedAt !== undefined) touch(loop, loop.startedAt + ms);
  if (bubble.errorDetails) loop.ending = failureOf(transcript, bubble, at);
  else if (loop.items.length > before) loop.ending = null;
  else return;
  touch(loop, at);
}

function failureOf(transcript: Transcript, bubble: JsonObject, at?: number): Ending {
  const { message, error } = asObject(bubble.errorDetails);
  const { error: code, details } = asObject(unpacked(error));
  const { title, detail } = asObject(details);
  const text = [title, detail].filter(asString).join("\n\n") || (asString(message ?? code) ?? "");
  const kind = KINDS.find(([words]) => words.test(asString(code) ?? text))?.[1] ?? errorKind(text);
  if (kind === "cancelled") return { kind };
  const item = transcript.add({
    kind: "notice",
    label: "Error",
    isError: true,
    at,
    content: { text, raw: bubble },
  });
  return { kind, detail: errorDetail(text), item };
}

/** The chat's own `status` speaks only of its last loop, and can say "aborted" during a run or after a good one. */
function endingOf({ ending, items, turns }: OutlineLoop, chat?: JsonObject): Ending | null {
  if (chat?.unfinishedRunAt || chat?.status === "generating") return null;
  if (ending) return ending;
  const last = items.findLast(({ kind }) => WORK.has(kind));
  // Tokens come with the end of the last reply, so a cancelled one has none.
  const counted = turns.findLast(({ tokens }) => tokens?.output);
  if (
    last?.kind === "reply" &&
    counted &&
    items.slice(counted.item).find(({ kind }) => kind === "reply") === last
  )
    return { kind: "completed" };
  if (last?.tool?.state === "cancelled" || chat?.status === "aborted") return { kind: "cancelled" };
  if (last?.kind === "reply" || chat?.status === "completed") return { kind: "completed" };
  return chat ? null : { kind: "unknown" };
}
