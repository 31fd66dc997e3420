import { win32 } from "node:path";
import { type Body, type ItemAddress, PREAMBLE, type ToolFacts } from "../../../shared/model/item.ts";
import type { LoopFacts } from "../../../shared/model/loop.ts";
import type { PullRequest } from "../../../shared/model/session.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { BadLine } from "../../files/json-lines.ts";
import type { JsonObject } from "../../files/json-value.ts";
import type { ByteRange } from "../../files/log-bytes.ts";
import {
  type Content,
  describeBadLine,
  isLineRef,
  type Outline,
  type OutlineItem,
  type OutlineLoop,
  RAW_LINE,
  refTo,
} from "../../stores/outline.ts";
import { carriesConversation } from "./carries-conversation.ts";
import { ShellEffects } from "./shell-effects.ts";
import { pathFrom } from "./shell-files.ts";
import { filesWritten, isQuestionTool, viewOfCall, workdirOf } from "./tool-view.ts";

const MAX_LISTED_FAULTS = 20;
/** The call of most such output is not in the log at all. */
const MAX_EARLY_OUTPUTS = 20;
const HEARTBEAT_MS = 60_000;

/** Extends a loop's time to cover an activity. */
export function touch(loop: OutlineLoop, at: number | undefined): void {
  if (at === undefined) return;
  loop.startedAt ??= at;
  if (loop.endedAt === undefined || at > loop.endedAt) loop.endedAt = at;
}

/** Notes work that makes no item. One a minute is enough to tell work from a silence. */
export function addHeartbeat(loop: OutlineLoop | undefined, at: number | undefined): void {
  if (loop && at !== undefined && at - (loop.heartbeats?.at(-1) ?? 0) >= HEARTBEAT_MS)
    (loop.heartbeats ??= []).push(at);
}

/** The person refused or cancelled a call, which stops the loop. */
export function wasStopped({ state, byRule }: Pick<ToolFacts, "state" | "byRule">): boolean {
  return state === "cancelled" || (state === "refused" && !byRule);
}

export type Call = Pick<Body, "input" | "view"> & {
  callId: string;
  name: string;
  content: Content;
  at?: number;
};
export type CallEnd = Omit<ToolFacts, "callId" | "writes"> & { result?: Content };

/** A result whose call has not been seen, and the notice that shows it meanwhile. */
type EarlyResult = { end: CallEnd; notice: OutlineItem };

/**
 * Builds one session's outline: the bookkeeping that is the same for every format. A command's paths start from the
 * header's project, so that has to be set before the calls are added.
 */
export class Transcript {
  readonly outline: Outline;
  /** Where calls run now, for a log that says so before them. */
  folder: string | undefined;
  readonly #calls = new Map<unknown, OutlineItem>();
  readonly #earlyResults = new Map<string, EarlyResult>();
  readonly #earlyOutputs: { callId: unknown; output: () => string }[] = [];
  readonly #otherProjects = new Set<string>();
  readonly #effects: ShellEffects;

  constructor(id: string) {
    this.outline = {
      header: { id, title: null, agent: null, createdBy: null, project: null },
      preamble: [],
      loops: [],
      contextStart: null,
      otherTurns: [],
      faults: [],
      faultCount: 0,
      unknownTypes: {},
    };
    this.#effects = new ShellEffects(this.outline);
  }

  get lastLoop(): OutlineLoop | undefined {
    return this.outline.loops.at(-1);
  }

  /** `facts.prompt` is the whole prompt; only its start is kept. */
  openLoop(facts: LoopFacts): OutlineLoop {
    const loop = {
      endedAt: facts.startedAt,
      ...facts,
      prompt: excerpt(facts.prompt),
      ending: null,
      items: [],
      turns: [],
    };
    this.outline.loops.push(loop);
    return loop;
  }

  /** Adds to a loop, or to the preamble before there is one, and returns the item's position. */
  add(item: OutlineItem, loop = this.lastLoop): number {
    return (loop?.items ?? this.outline.preamble).push(item) - 1;
  }

  addCall(call: Call, loop = this.lastLoop): number {
    const { callId, name, input, content, at } = call;
    const view = viewOfCall(name, call);
    const workdir = workdirOf(name, input);
    const folder = workdir ? pathFrom(this.folder ?? ".", workdir) : this.folder;
    const isElsewhere = folder !== undefined && folder !== this.outline.header.project;
    const writes = filesWritten(view)?.map((path) =>
      isElsewhere && !win32.isAbsolute(path) ? pathFrom(folder, path) : path,
    );
    const tool: ToolFacts = { callId, state: "pending", writes };
    const item: OutlineItem = { kind: "tool", at, label: name, tool, content };
    this.#calls.set(callId, item);
    this.#effects.add(callId, item, view, input, folder);
    const early = this.#earlyResults.get(callId);
    if (early) {
      this.#earlyResults.delete(callId);
      withdraw(early.notice, loop);
      const printed = this.#earlyOutputs.findLast((one) => one.callId === callId);
      if (printed) this.notePrinted(callId, printed.output);
      this.endCall(callId, early.end);
    }
    return this.add(item, loop);
  }

  call(callId: string): OutlineItem | undefined {
    return this.#calls.get(callId);
  }

  /** Whether `notePrinted` may have a use for this call's output, as for one that comes before its call. */
  needsOutputOf(callId: unknown): boolean {
    return !this.#calls.has(callId) || this.#effects.needsOutputOf(callId);
  }

  /** Takes commits and pull requests from the output of a call that makes them. It may come in several pieces. */
  notePrinted(callId: unknown, output: () => string): void {
    if (!this.#calls.has(callId) && this.#earlyOutputs.push({ callId, output }) > MAX_EARLY_OUTPUTS)
      this.#earlyOutputs.shift();
    this.notePullRequest(this.#effects.notePrinted(callId, output));
  }

  notePullRequest(latest: PullRequest | undefined): void {
    const { header } = this.outline;
    const former = header.pullRequest;
    if (!latest) return;
    if (former && former.url !== latest.url)
      header.earlierPullRequests = [...(header.earlierPullRequests ?? []), former].filter(
        ({ url }) => url !== latest.url,
      );
    header.pullRequest = latest;
  }

  /** A folder that the agent itself ran in, as against one that a command changed to. */
  noteOtherProject(folder: string | null | undefined): void {
    const { header } = this.outline;
    if (!folder || folder === header.project || this.#otherProjects.has(folder)) return;
    this.#otherProjects.add(folder);
    (header.otherProjects ??= []).push(folder);
  }

  /** A command went on in the background, and later calls read its output by this id. */
  noteTask(callId: string, taskId: string): void {
    this.#effects.runsAsTask(callId, taskId);
  }

  /** Pairs a result with its call, whichever was written first. A result that has none is shown as a notice. */
  endCall(callId: string, end: CallEnd, loop = this.lastLoop): void {
    const { result, ...facts } = end;
    const item = this.#calls.get(callId);
    if (item?.tool) {
      Object.assign(item.tool, facts);
      item.result = result;
      if (result && !isLineRef(result)) this.notePrinted(callId, () => result.text);
      // A write or a question is never caught in mid-run.
      if (facts.maybeRefused && (item.tool.writes || isQuestionTool(item.label ?? "")))
        Object.assign(item.tool, { state: "refused", maybeRefused: undefined });
    } else if (result) {
      const label = "Result of a call that is not in the log";
      const notice: OutlineItem = { kind: "notice", label, at: facts.endedAt, content: result };
      this.add(notice, loop);
      if (callId !== "") this.#earlyResults.set(callId, { end, notice });
    }
  }

  /** Adds a compaction marker, where the working context now starts. */
  addCompaction(item: Omit<OutlineItem, "kind">, loop = this.lastLoop): ItemAddress {
    const position = this.add({ kind: "compaction", ...item }, loop);
    const address = { loop: loop ? this.outline.loops.lastIndexOf(loop) : PREAMBLE, item: position };
    this.outline.contextStart = address;
    return address;
  }

  /** Counts a type that we don't know, and shows it unless its line's value is only bookkeeping. */
  addUnknown(
    type: string,
    content: (ByteRange | Content) & { value?: JsonObject },
    at?: number,
    loop = this.lastLoop,
  ): void {
    const label = excerpt(type, 60);
    const counts = this.outline.unknownTypes;
    counts[label] = (Object.hasOwn(counts, label) ? (counts[label] ?? 0) : 0) + 1;
    const { value, ...place } = content;
    if (value && !carriesConversation(value)) return;
    const shown = "offsetBytes" in place ? refTo(place, RAW_LINE) : place;
    this.add({ kind: "unknown", label, at, content: shown }, loop);
  }

  addBadLine(line: BadLine, loop = this.lastLoop): void {
    const label = describeBadLine(line);
    this.addFault(label);
    this.add({ kind: "unreadable", label, content: refTo(line, RAW_LINE) }, loop);
  }

  addFault(sentence: string): void {
    if (this.outline.faultCount++ < MAX_LISTED_FAULTS) this.outline.faults.push(sentence);
  }
}

/** Takes back the notice of an early result. Behind a compaction it stays, since that marker's place is kept. */
function withdraw(notice: OutlineItem, loop: OutlineLoop | undefined): void {
  const position = loop?.items.findLastIndex((item) => item === notice || item.kind === "compaction") ?? -1;
  if (loop?.items[position] !== notice) {
    notice.label = "Result of a call further down";
    return;
  }
  loop.items.splice(position, 1);
  for (const turn of loop.turns.slice(loop.turns.findLastIndex(({ item }) => item <= position) + 1))
    turn.item--;
  if (loop.ending?.item !== undefined && loop.ending.item > position) loop.ending.item--;
}
