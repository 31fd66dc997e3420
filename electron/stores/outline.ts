import type { Body, ItemAddress, ItemFacts } from "../../shared/model/item.ts";
import type { LoopFacts, Turn } from "../../shared/model/loop.ts";
import type { PullRequest } from "../../shared/model/session.ts";
import type { CauseKind } from "../../shared/model/status.ts";
import type { Quota } from "../../shared/model/usage.ts";
import type { BadLine } from "../files/json-lines.ts";
import type { ByteRange } from "../files/log-bytes.ts";

// An outline is plain JSON: it crosses threads and is stored in the index.

/** The part number that stands for a line's own text. */
export const RAW_LINE = -1;

/** Points at one of the bodies that the source's `bodies` finds in a line. */
export type LineRef = ByteRange & {
  part: number;
  /** The line holds only a preview. This file, relative to the log's folder, has the whole text if it still exists. */
  file?: string;
};

/** For text that no single line holds. `raw` is the JSON behind it. */
export type InlineBody = Body & { raw?: unknown };

export type Content = LineRef | InlineBody;

/** Gives the content of one of the bodies of an event or message. */
export type Locate = (part: number) => Content;

/** `sha` is as long as git printed it. */
export type Commit = { sha: string; subject: string };
/** One that is proven by `status` was made only if its call ends well, which the log may tell later. */
export type HashlessCommit = { subject: string; provenBy: "output" | "status" };

export type OutlineItem = ItemFacts & {
  content: Content;
  result?: Content;
  /** A prompt that was blocked before the model saw it. */
  unsent?: boolean;
  /** Files that the log shows a script to have changed, however the script ended. */
  changed?: string[];
  /** The commits that this call made. */
  commits?: Commit[];
  /** Its other commits, whose hash is in no output. */
  hashlessCommits?: HashlessCommit[];
  /** Files that the call or its output names as part of those commits. */
  committed?: string[];
  /** Files that a shell command names as ones that it writes, moves or removes. */
  shellWrites?: string[];
  /** Lines besides its result that say what it changed, with true line numbers. */
  diffLines?: ByteRange[];
  /** For a call that started a sub-agent: those of its calls that changed something, where this log repeats them. */
  relayed?: (OutlineItem & { agentId: string })[];
  /** The pull requests that this call opened. */
  pullRequests?: PullRequest[];
  /** The sub-agents of a call that knows them only by their `parent.childName`. */
  childNames?: string[];
};

export type Ending = {
  kind: "completed" | CauseKind;
  /** The log's own words, such as an error text. Keep it short. */
  detail?: string;
  /** Where the log has it apart from the words. */
  httpStatus?: number;
  /** The item that proves it. */
  item?: number;
};

export type OutlineLoop = LoopFacts & {
  /** Null while the log has not ended it. Liveness then decides between running and cut off. */
  ending: Ending | null;
  /** May be running even though a later loop has started. */
  concurrent?: boolean;
  /** The log's own figure for the time at work, from the loop's start up to `until`. */
  statedWork?: { ms: number; until: number };
  /** Times at which the log shows work that makes no item, such as a sub-agent's progress. */
  heartbeats?: number[];
  items: OutlineItem[];
  turns: Turn[];
};

export type Header = {
  id: string;
  /** As a source's `idsAreUnique`, where that holds for only some of its sessions. */
  isIdUnique?: boolean;
  title: string | null;
  agent: string | null;
  createdBy: string | null;
  project: string | null;
  /** The log does not name it, and a folder on this disk merely fits what it does say. */
  isProjectGuessed?: boolean;
  /** Folders that it was moved from, or resumed in. */
  otherProjects?: string[];
  /** The latest that the log names. Null on a detached head. */
  branch?: string | null;
  /** The latest that the session opened or was linked to. */
  pullRequest?: PullRequest;
  earlierPullRequests?: PullRequest[];
  /** The repository's remote, as `host/owner/name`. */
  remote?: string;
  /** Unix milliseconds. The loops' times and then the file's stand in for missing ones. */
  startedAt?: number;
  updatedAt?: number;
  /** Where the format records it; otherwise the loops' time at work. */
  uptimeSecs?: number;
  /** The session's total, where the log states one. It is shown if no call has a price, and is added to nothing. */
  costUsd?: number;
  quotas?: Quota[];
  /** For a sub-agent: its parent session, and whatever is known of the place that started it. */
  parent?: { id: string; callId?: string; loopId?: string; childName?: string };
  forkedFromId?: string;
  statusNote?: string;
  /** How its own tool has put it away, such as "reset archive". */
  archiveNote?: string;
  /** The id of the session that it repeats, where a sync client's suffix on the file's name gave it another. */
  copyOfId?: string;
  /** For a journal: the file it is saved to. This outline includes that file's loops and stands in for it. */
  savesTo?: string;
  /** Small facts for the source's own later use. */
  own?: Record<string, string | number | boolean | null>;
};

export type Outline = {
  header: Header;
  preamble: OutlineItem[];
  /** In start order. */
  loops: OutlineLoop[];
  /** The first item that the agent loads: a compaction, or the first of the turns that it kept. */
  contextStart: ItemAddress | null;
  /** The compactions whose summaries the agent loads. Without it, the one at `contextStart`. */
  contextSummaries?: ItemAddress[];
  /** The loops that the agent loads, where that is not every one that is not abandoned. */
  contextLoops?: number[];
  /** Model calls that belong to no loop. */
  otherTurns: Turn[];
  /** Sub-agents' and advisors' model calls that this log relays. They count only where no other log has them. */
  relayedTurns?: (Turn & { loop: number })[];
  /** Lines that gave the model text which no item shows, such as an attached file. They may name a secret. */
  unshownLines?: LineRef[];
  /** Sentences without the file's name, such as "Line 7 is unreadable: it is not valid JSON." */
  faults: string[];
  faultCount: number;
  unknownTypes: Record<string, number>;
  /** For one of many sessions in a log: its own share, so that a change to another leaves it alone. */
  share?: { version: string; sizeBytes: number };
};

export function allItems({ preamble, loops }: Pick<Outline, "preamble" | "loops">): OutlineItem[] {
  return preamble.concat(loops.flatMap(({ items }) => items));
}

/** An item's own content, and a call's result. */
export function contentsOf({ content, result }: OutlineItem): Content[] {
  return result ? [content, result] : [content];
}

export function isLineRef(content: Content): content is LineRef {
  return "part" in content;
}

export function refTo(line: ByteRange, part = 0): LineRef {
  return { offsetBytes: line.offsetBytes, lengthBytes: line.lengthBytes, part };
}

export function describeBadLine(line: BadLine): string {
  return `Line ${line.number} is unreadable: ${line.cause}.`;
}
