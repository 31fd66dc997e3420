import { ONLY_AN_IMAGE } from "../../sources/transcript/prompt-heading.ts";
import { ASKS_WITHOUT_WAITING } from "../../sources/transcript/question-call.ts";
import {
  type Content,
  type Header,
  isLineRef,
  type LineRef,
  type Outline,
  type OutlineLoop,
} from "../../stores/outline.ts";
import { type BeyondLines, beyondLines } from "../search/passages.ts";
import { type Loss, lossesOf } from "../usage/lost-cache.ts";
import { type Spend, spendOf, turnsOf } from "../usage/spend.ts";
import { idleSpansOf } from "./idle-spans.ts";
import type { LoggedEnd } from "./outcome.ts";
import { hashOfText } from "./repeats.ts";
import { type LoopTimes, type Uptime, uptimeOf } from "./uptime.ts";
import { causeOf } from "./verdict.ts";

export type LoopDigest = LoggedEnd &
  LoopTimes & {
    /** Only for a loop that did not complete. */
    id?: string;
    prompt?: string;
    abandoned?: boolean;
    /** The same in every copy of the loop, where its first model call has an id. */
    callHash?: number;
    loss?: Loss;
    /** Their ends may be logged after the loop's. */
    backgroundCalls?: number;
  };

/** What the catalog keeps in memory of every session, open or not. */
export type Digest = Pick<Outline, "faultCount" | "unknownTypes" | "share"> &
  Pick<Uptime, "workedMs" | "waitedMs"> &
  BeyondLines & {
    header: Header;
    firstPrompt: string | null;
    spend: Spend[];
    relayedSpend?: Spend[];
    firstLoopId?: string;
    firstFault?: string;
    loops: LoopDigest[];
    toolNames: string[];
    lastLoop: LastLoop;
  };

/** What tells whether the person has something to do. */
export type LastLoop = {
  /** What the agent said after its last call. */
  answer?: Content;
  /** A call that asked without waiting, if the person has said nothing since. */
  openQuestion?: { item: number; input: Content };
  /** The log's own words for why it stopped, uncut by the verdict. */
  detail?: string;
  httpStatus?: number;
  abandoned?: boolean;
  /** The person has since run a command of the agent's, or compacted. */
  wasTendedTo?: boolean;
  /** The call that it ends with, if that never returned. */
  openCall?: { name: string; input: LineRef };
};

const ANSWER_END_CHARS = 4000;

export function digestOf(outline: Outline): Digest {
  const toolNames = new Set<string>();
  const losses = lossesOf(outline.loops);
  const loops = outline.loops.map((loop, index, all) => {
    const digest = loopDigestOf(loop, index === all.length - 1);
    for (const { tool, label } of loop.items) {
      if (tool && label) toolNames.add(label);
      if (tool?.state === "background") digest.backgroundCalls = (digest.backgroundCalls ?? 0) + 1;
    }
    const callId = loop.turns[0]?.id;
    if (callId) digest.callHash = hashOfText(`${callId}:${loop.startedAt}:${loop.prompt}`);
    if (loop.abandoned) digest.abandoned = true;
    if (losses[index]) digest.loss = losses[index];
    return digest;
  });
  const { workedMs, waitedMs } = uptimeOf(loops);
  return {
    header: { ...outline.header },
    firstPrompt:
      outline.loops.find(({ prompt }) => prompt !== "" && prompt !== ONLY_AN_IMAGE)?.prompt ?? null,
    loops,
    spend: spendOf(turnsOf(outline)),
    relayedSpend: outline.relayedTurns && spendOf(outline.relayedTurns),
    workedMs,
    waitedMs,
    toolNames: [...toolNames],
    lastLoop: lastLoopOf(outline.loops.at(-1)),
    ...beyondLines(outline),
    share: outline.share && { ...outline.share },
    firstLoopId: outline.loops[0]?.id,
    firstFault: outline.faults[0],
    faultCount: outline.faultCount,
    unknownTypes: outline.unknownTypes,
  };
}

export function loopDigestOf(loop: OutlineLoop, isLast: boolean): LoopDigest {
  const { startedAt, endedAt, statedWork } = loop;
  const idle = idleSpansOf(loop);
  const times = { startedAt, endedAt, statedWork, idle: idle.length > 0 ? idle : undefined };
  const cause = causeOf(loop, isLast);
  if (!cause) return times;
  const open = loop.ending === null && (isLast || loop.concurrent === true);
  return { ...times, cause, open, id: loop.id, prompt: loop.prompt };
}

function lastLoopOf(loop: OutlineLoop | undefined): LastLoop {
  const last = loop?.items.findLast(({ kind }) => kind === "reply" || kind === "tool" || kind === "prompt");
  const content = last?.kind === "reply" ? last.content : undefined;
  const answer = !content || isLineRef(content) ? content : { text: content.text.slice(-ANSWER_END_CHARS) };
  const { detail, httpStatus, item = Infinity } = loop?.ending ?? {};
  const since = loop?.items.slice(item + 1) ?? [];
  const wasTendedTo =
    since.some(({ kind, label }) => kind === "compaction" || label === "Command") || undefined;
  const input = last?.tool?.state === "pending" && isLineRef(last.content) ? last.content : undefined;
  const openCall = input && { name: last?.label ?? "", input };
  const asked = loop?.items.findLast(
    ({ kind, label, tool }) =>
      (kind === "prompt" && !label) || (label === ASKS_WITHOUT_WAITING && tool?.state === "returned"),
  );
  const openQuestion = loop && asked?.tool && { item: loop.items.indexOf(asked), input: asked.content };
  return { answer, openQuestion, detail, httpStatus, abandoned: loop?.abandoned, wasTendedTo, openCall };
}
