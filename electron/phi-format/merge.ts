import type { LogBytes } from "../files/log-bytes.ts";
import { compareTimes } from "./scalars.ts";
import { hasEnded, type LoopHead, loopKey, type LoopLinks, type SessionHead } from "./session.ts";
import type { StoredLoop, StoredSession } from "./scan-session.ts";
import { loopText, type Pieces, sessionText } from "./session-text.ts";
import { spliceLinks } from "./splice-links.ts";
import { BATCH_BYTES } from "./write-pieces.ts";

export type NewLoop = { head: LoopHead; eventCount: number; body: () => Pieces };
export type NewSession = { head: SessionHead; loops: NewLoop[] };

type Slot = { links: LoopLinks; head: LoopHead } & ({ stored: StoredLoop } | { fresh: NewLoop });

export function newSessionText({ head, loops }: NewSession): Pieces {
  return sessionText(
    head,
    loops.map((loop) => loopText(loop.body(), loop.head)),
  );
}

/** The stored loops in their order, brought up to date, and then the new ones. */
export function mergedSessionText(session: NewSession, stored: StoredSession, log: LogBytes): Pieces {
  const slots: Slot[] = stored.loops.map((loop) => ({ stored: loop, head: loop.head, links: loop.head }));
  const unmatched = Map.groupBy(stored.loops.entries(), ([, loop]) => loopKey(loop.head));
  for (const fresh of session.loops) {
    const match = unmatched.get(loopKey(fresh.head))?.shift();
    if (match) slots[match[0]] = mergeLoop(match[1], fresh);
    else slots.push({ fresh, head: fresh.head, links: fresh.head });
  }
  tellStoredParents(slots, session.loops);
  const loops = slots.map((slot) =>
    "fresh" in slot ? loopText(slot.fresh.body(), slot.links) : storedText(slot.stored, slot.links, log),
  );
  return sessionText(mergeHeads(stored.head, session.head), loops, stored.head);
}

export function mergeHeads(stored: SessionHead, fresh: SessionHead): SessionHead {
  const first = compareTimes(stored.created_at, fresh.created_at) <= 0 ? stored : fresh;
  const last = compareTimes(stored.last_active_at, fresh.last_active_at) > 0 ? stored : fresh;
  return {
    ...first,
    last_active_at: last.last_active_at,
    parent_spawn_ref: stored.parent_spawn_ref?.tool_call_id
      ? stored.parent_spawn_ref
      : (fresh.parent_spawn_ref ?? stored.parent_spawn_ref),
    scope: fresh.scope === "persistent" ? fresh.scope : stored.scope,
  };
}

function mergeLoop(stored: StoredLoop, fresh: NewLoop): Slot {
  const [old, now] = [stored.head, fresh.head];
  const links: LoopLinks = {
    children_loop_ids: [...new Set([...old.children_loop_ids, ...now.children_loop_ids])],
    child_loop_refs: (now.child_loop_refs.length < old.child_loop_refs.length ? old : now).child_loop_refs,
    parallel_group: now.parallel_group ?? old.parallel_group,
    compaction_block: newerBlock(old.compaction_block, now.compaction_block),
  };
  return supersedes(fresh, stored) ? { fresh, head: now, links } : { stored, head: old, links };
}

function newerBlock(
  old: LoopLinks["compaction_block"],
  now: LoopLinks["compaction_block"],
): LoopLinks["compaction_block"] {
  return old && now && compareTimes(old.createdAt, now.createdAt) > 0 ? old : (now ?? old);
}

function supersedes(fresh: NewLoop, stored: StoredLoop): boolean {
  if (hasEnded(fresh.head) !== hasEnded(stored.head)) return hasEnded(fresh.head);
  // A block's ranges count the messages that were stored with it.
  if (hasEnded(stored.head) && stored.head.compaction_block && !fresh.head.compaction_block) return false;
  return fresh.eventCount >= stored.eventCount;
}

/** The recorder could not tell a parent that it never saw. */
function tellStoredParents(slots: Slot[], loops: NewLoop[]): void {
  const seen = new Set(loops.map(({ head }) => head.loop_id));
  const byId = Map.groupBy(slots, ({ head }) => head.loop_id);
  for (const { head } of loops) {
    if (head.parent_loop_id === null || seen.has(head.parent_loop_id) || !hasEnded(head)) continue;
    const parent = byId.get(head.parent_loop_id)?.[0];
    if (!parent || parent.links.children_loop_ids.includes(head.loop_id)) continue;
    parent.links = { ...parent.links, children_loop_ids: [...parent.links.children_loop_ids, head.loop_id] };
  }
}

function* storedText(stored: StoredLoop, links: LoopLinks, log: LogBytes): Pieces {
  let copiedTo = stored.range.offsetBytes;
  for (const { offsetBytes, lengthBytes, text } of spliceLinks(log, stored, links)) {
    yield* between(log, copiedTo, offsetBytes);
    yield text;
    copiedTo = offsetBytes + lengthBytes;
  }
  yield* between(log, copiedTo, stored.range.offsetBytes + stored.range.lengthBytes);
}

function* between(log: LogBytes, fromBytes: number, toBytes: number): Pieces {
  let bytes: Buffer | undefined;
  for (let offsetBytes = fromBytes; offsetBytes < toBytes; offsetBytes += BATCH_BYTES)
    yield (bytes = log.read(
      { offsetBytes, lengthBytes: Math.min(BATCH_BYTES, toBytes - offsetBytes) },
      bytes,
    ));
}
