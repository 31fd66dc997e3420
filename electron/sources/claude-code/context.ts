import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { blocksOf } from "../transcript/blocks.ts";
import { type Link, type Noted, pathTo, pickLines, withoutRepeats } from "../../stores/pick-lines.ts";
import type { AgentContext, SessionPlace } from "../source.ts";
import { CONVERSATION_TYPES, preservedIds } from "./line-types.ts";

export type Note = Link & { replyId?: string; isResult: boolean; isSummary: boolean; preserved: unknown[] };

export async function loadContext({ path, header }: SessionPlace): Promise<AgentContext> {
  const note = ({ value }: JsonLine): Note | undefined => {
    const isOwn = header.parent !== undefined || value.isSidechain !== true;
    return CONVERSATION_TYPES.has(value.type) && isOwn ? noteOf(value) : undefined;
  };
  const lines = await pickLines(
    path,
    note,
    (notes) => contextLines(resultsAfterCalls(withoutRepeats(notes)), header.own?.leafId),
    "first entry",
  );
  const meta = { sessionId: header.id, cwd: header.project, title: header.title };
  return { meta, messages: toMessages(lines) };
}

export function noteOf(value: JsonObject): Note {
  const message = asObject(value.message);
  return {
    id: asString(value.uuid),
    parentId:
      value.subtype === "compact_boundary" || value.parentUuid === null ? null : asString(value.parentUuid),
    replyId: asString(message.id),
    isResult: blocksOf(message.content).some((block) => block.type === "tool_result"),
    isSummary: value.isCompactSummary === true,
    preserved: preservedIds(value),
  };
}

/** A result's parent is its call, which is sometimes written after it. */
export function resultsAfterCalls(notes: Noted<Note>[]): Noted<Note>[] {
  const offsets = new Map(notes.map((note) => [note.id, note.offsetBytes]));
  const placeOf = ({ isResult, parentId, offsetBytes }: Noted<Note>): number =>
    Math.max(offsetBytes, isResult && parentId ? (offsets.get(parentId) ?? -1) + 1 : 0);
  return notes.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** Parallel calls fork the chain, so a reply's other lines and their results hang beside it. */
export function withParallelLines(notes: Noted<Note>[], chain: Noted<Note>[]): Noted<Note>[] {
  const onChain = new Set(chain);
  const replyIds = new Set(chain.map((note) => note.replyId));
  const replyLines = new Set<unknown>();
  return notes.filter((note) => {
    const isReply = note.replyId !== undefined && replyIds.has(note.replyId);
    if (isReply || (note.isResult && replyLines.has(note.parentId))) replyLines.add(note.id);
    return onChain.has(note) || replyLines.has(note.id);
  });
}

function contextLines(notes: Noted<Note>[], leafId: unknown): Noted<Note>[] {
  // It was rewound to before its first line.
  if (leafId === null && notes.some(({ id }) => id !== undefined)) return [];
  const chain = pathTo(notes, leafId);
  const start = chain[0]?.offsetBytes ?? 0;
  const lines = withParallelLines(
    notes.filter((note) => note.offsetBytes >= start),
    chain,
  );
  const preserved = new Set(chain[0]?.preserved);
  const kept = notes.filter((note) => note.offsetBytes < start && preserved.has(note.id));
  const afterSummary = lines.findIndex((note) => note.isSummary) + 1;
  return [...lines.slice(0, afterSummary), ...kept, ...lines.slice(afterSummary)];
}

/** The messages as the model gets them: one for each reply, however many lines it was written on. */
function toMessages(lines: JsonObject[]): JsonObject[] {
  const messages: JsonObject[] = [];
  const replies = new Map<unknown, JsonObject[]>();
  for (const line of lines) {
    const { id, content } = asObject(line.message);
    const attachment = asObject(line.attachment);
    if (line.type === "user") messages.push({ role: "user", content });
    else if (attachment.type === "queued_command")
      messages.push({ role: "user", content: attachment.prompt });
    else if (line.type === "assistant" && line.isApiErrorMessage !== true) {
      const blocks = replies.get(id) ?? [];
      if (!replies.has(id)) messages.push({ role: "assistant", content: blocks });
      if (id !== undefined) replies.set(id, blocks);
      for (const block of blocksOf(content)) blocks.push(block);
    }
  }
  return messages;
}
