import { existsSync } from "node:fs";
import { ProblemError } from "../../../shared/problem.ts";
import { readJsonLines } from "../../files/json-lines.ts";
import { type ByteRange, openLog } from "../../files/log-bytes.ts";
import { readEventLine } from "../../recorder/format/event-line.ts";
import { parseExact } from "../../recorder/format/exact-json.ts";
import { list } from "../../recorder/format/codec.ts";
import { type AgentMessage, agentMessage, isModelMessage } from "../../recorder/format/messages.ts";
import {
  type CompactionBlock,
  type LoopHead,
  loopKey,
  type SessionHead,
  sessionHead,
} from "../../recorder/format/session.ts";
import { SessionRecorder } from "../../recorder/session-recorder.ts";
import { mergeHeads } from "../../recorder/storage/merge.ts";
import { readingSession, scanSession, type StoredLoop } from "../../recorder/storage/scan-session.ts";
import type { AgentContext, SessionPlace } from "../source.ts";
import { chainTo, latestLoopId, loadedOf } from "./context-chain.ts";

export type ContextLoop = { head: LoopHead; messages: () => AgentMessage[] };
type ContextSession = { head: SessionHead; loops: ContextLoop[] };

export async function contextOf(place: SessionPlace, loopId?: string): Promise<AgentContext> {
  const { head, loops } = place.header.own?.isStream ? await recorded(place) : stored(place.path);
  const targetId = loopId ?? latestLoopId(loops);
  const chain = chainTo(targetId, loops);
  if (loopId !== undefined && chain.length === 0)
    throw new ProblemError("not-found", `${place.path} has no loop ${loopId}.`);
  const messages = loadedOf(chain).flatMap((loop) => contribution(loop, loop === chain.at(-1)));
  return {
    meta: {
      ...(sessionHead.write(head) as object),
      loop_id: targetId ?? null,
      chain: chain.map((loop) => loop.head.loop_id),
    },
    messages: messages.map(agentMessage.write),
  };
}

/** What a block's ranges count: neighbours from one turn are a group, and any other message is one alone. */
export function groupsOf(messages: AgentMessage[]): AgentMessage[][] {
  const groups: AgentMessage[][] = [];
  let previous: number | undefined;
  for (const message of messages) {
    const turn = isModelMessage(message) ? message.turnId?.turnIndex : undefined;
    if (turn === undefined || turn !== previous) groups.push([]);
    groups.at(-1)?.push(message);
    previous = turn;
  }
  return groups;
}

/** A session file's loops. Their messages are read when asked for. */
export function stored(path: string): { head: SessionHead; loops: (ContextLoop & StoredLoop)[] } {
  using log = openLog(path);
  const loops: (ContextLoop & StoredLoop)[] = [];
  const { head } = scanSession(path, log, {
    loop: (loop, { messages }) => loops.push({ ...loop, messages: () => readMessages(path, messages) }),
  });
  return { head, loops };
}

function readMessages(path: string, ranges: ByteRange[]): AgentMessage[] {
  using log = openLog(path);
  return readingSession(path, () =>
    list(agentMessage).read(ranges.map((range) => parseExact(log.read(range).toString()))),
  );
}

function contribution({ head, messages }: ContextLoop, isTarget: boolean): AgentMessage[] {
  const block = head.compaction_block;
  if (!block) return messages();
  const summary = block.keep_compacted?.messages ?? [];
  return isTarget
    ? [...inRange(messages(), block.keep_first), ...summary, ...(block.keep_recent?.messages ?? [])]
    : summary;
}

function inRange(messages: AgentMessage[], range: CompactionBlock["keep_first"]): AgentMessage[] {
  const groups = groupsOf(messages);
  return range && range.endTurn < groups.length
    ? groups.slice(range.startTurn, range.endTurn + 1).flat()
    : [];
}

/** The session as it would be saved now, but for the loops that are still running. */
async function recorded({ path, header }: SessionPlace): Promise<ContextSession> {
  const recorder = new SessionRecorder();
  using log = openLog(path);
  await readJsonLines(log, {
    line({ value, text }) {
      const line = readEventLine(value, text);
      if (line.kind !== "event") return;
      const loop = "loop_id" in line.event ? recorder.currentLoop(line.event.loop_id) : undefined;
      recorder.onEvent(line.event);
      if (loop) loop.events.length = loop.turns.length = 0;
    },
    badLine: () => undefined,
  });
  const session = recorder.getSession(header.id);
  if (!session) throw new ProblemError("not-found", `${path} no longer holds the session ${header.id}.`);
  const loops = session.loops.map((loop) => ({ head: loop, messages: () => loop.messages }));
  if (header.savesTo === undefined || !existsSync(header.savesTo)) return { head: session, loops };
  const saved = stored(header.savesTo);
  const savedKeys = new Set(saved.loops.map((loop) => loopKey(loop.head)));
  return {
    head: mergeHeads(saved.head, session),
    loops: [...saved.loops, ...loops.filter((loop) => !savedKeys.has(loopKey(loop.head)))],
  };
}
