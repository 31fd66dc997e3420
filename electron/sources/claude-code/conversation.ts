import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { asCount } from "../../files/as-count.ts";
import { blocksOf, imageOf, textsOf } from "../transcript/blocks.ts";
import { type Position, ROOT } from "../transcript/branches.ts";
import { shortDetail } from "../transcript/error-detail.ts";
import { asBranch } from "../transcript/git-facts.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { Transcript, wasStopped } from "../transcript/transcript.ts";
import { type Ending, type Outline, type OutlineItem, refTo } from "../../stores/outline.ts";
import { blockedPrompt } from "./bodies.ts";
import { Budget } from "./budget.ts";
import { Calls } from "./calls.ts";
import { preservedIds } from "./line-types.ts";
import { Loops, type Opener } from "./loops.ts";
import { ModelCalls } from "./model-calls.ts";
import { noticeOfSystemLine } from "./notices.ts";
import { addReplyBlocks, endingOfError, endingOfReply, SYNTHETIC } from "./replies.ts";
import { isBackground, isByPerson, SCHEDULED_TASK, senderOf } from "./senders.ts";
import {
  afterCaveat,
  classifyUserBlocks,
  gistOfReport,
  isCommandCaveat,
  isRelayed,
  sentBy,
  type Trigger,
} from "./user-text.ts";

const HOOK_FEEDBACK = /^\w+ hook feedback:/;
const TOOL_HOOK = /^(Pre|Post)Tool/;

/** One agent's conversation lines, in file order. */
export class Conversation {
  readonly transcript: Transcript;
  readonly calls: Calls;
  readonly #loops: Loops;
  readonly #lines = new Map<unknown, { position: Position; offsetBytes: number }>();
  readonly #modelCalls: ModelCalls;
  readonly #budget = new Budget();
  /** Claude Code passes over a boundary that nothing follows, as when a crash tore its summary. */
  #heldBoundary: JsonLine | undefined;
  /** A compaction marker whose summary is still to come. */
  #boundary: OutlineItem | undefined;
  #leafId: string | null = null;
  /** The line that says a schedule fired. Older versions mark its prompt in no other way. */
  #firedId: string | undefined;
  #caveatId: string | undefined;
  #folder: string | undefined;

  constructor(id: string, outputsFolder: string) {
    this.transcript = new Transcript(id);
    this.calls = new Calls(this.transcript, outputsFolder);
    this.#modelCalls = new ModelCalls(this.transcript.outline);
    this.#loops = new Loops(this.transcript);
  }

  has(uuid: unknown): boolean {
    return this.#lines.has(uuid);
  }

  outline(): Outline {
    const { outline } = this.transcript;
    this.#loops.markCurrentPath();
    outline.header.own = {
      ...outline.header.own,
      leafId: this.#leafId,
      activeAt: outline.loops.at(-1)?.endedAt ?? null,
    };
    return outline;
  }

  line(line: JsonLine): void {
    const { subtype, parentUuid, isCompactSummary } = line.value;
    const held = this.#heldBoundary;
    if (held && (parentUuid !== null || isCompactSummary === true)) {
      this.#heldBoundary = undefined;
      if (isCompactSummary === true || !this.has(parentUuid)) this.#add(held);
    }
    if (subtype === "compact_boundary") this.#heldBoundary = line;
    else this.#add(line);
  }

  #add(line: JsonLine): void {
    const { value } = line;
    const at = asTime(value.timestamp);
    const { header } = this.transcript.outline;
    header.project ??= asString(value.cwd) ?? null;
    if (value.gitBranch !== undefined) header.branch = asBranch(value.gitBranch);
    header.startedAt ??= at;

    const before = this.#loops.tip;
    const isWork = this.#read(line, at);
    // During work, it is a command's `cd` that changes the folder. Before a prompt, the session was resumed there.
    const folder = asString(value.cwd) ?? this.#folder;
    if (folder !== this.#folder && (!isWork || isWrittenOnResume(value)))
      this.transcript.noteOtherProject(folder);
    this.#folder = folder;
    if (typeof value.uuid !== "string") return;
    // Parallel calls and progress lines fork the chain without leaving their loop.
    const followsTip = isWork || this.#loops.tip !== before;
    const position = followsTip ? this.#loops.tip : this.#under(value);
    this.#lines.set(value.uuid, { position, offsetBytes: line.offsetBytes });
    if (value.type !== "progress" && !line.salvaged) this.#leafId = value.uuid;
  }

  /** The agent went back to this line, or with null to before the first. No prompt need follow. */
  rewind(leafId: unknown): void {
    const position = leafId === null ? ROOT : this.#lines.get(leafId)?.position;
    if (!position) return;
    this.#loops.rewind(position);
    this.#leafId = asString(leafId) ?? null;
  }

  /** Takes the session's running total, which Claude Code logs as it exits. */
  costSoFar(costUsd: number): void {
    const ending = this.#budget.spend(costUsd, this.#modelCalls.count);
    if (ending && this.transcript.lastLoop?.ending === null) this.#loops.decide(ending);
  }

  /** Returns whether the line is a step of the running loop, whatever its parent. */
  #read(line: JsonLine, at?: number): boolean {
    const { type } = line.value;
    if (type === "user") return this.#user(line, at);
    if (type === "assistant") this.#assistant(line, at);
    else if (type === "system") this.#system(line, at);
    else if (type === "attachment") this.#attachment(line, at);
    else if (type === "progress") this.#progress(line, at);
    return type === "assistant" || type === "progress";
  }

  #progress(line: JsonLine, at?: number): void {
    this.calls.progress(line.value, at, line);
    this.#modelCalls.progress(line.value, at);
  }

  #user(line: JsonLine, at?: number): boolean {
    const blocks = blocksOf(asObject(line.value.message).content);
    let hasResult = false;
    for (const [index, block] of blocks.entries()) {
      if (block.type !== "tool_result") continue;
      hasResult = true;
      const kind = this.calls.result(line, block, index + 1, at);
      if (kind !== "made-up") this.#loops.result(kind === "stopped", at);
      if (line.value.toolEndsTurn === true && kind === "returned")
        this.#loops.halt({ kind: "completed" }, at);
    }
    if (!hasResult || blocks.length > 1) this.#userText(line, blocks, hasResult, at);
    return hasResult;
  }

  #userText(line: JsonLine, blocks: JsonObject[], hasResult: boolean, at?: number): void {
    const { value } = line;
    const content = refTo(line);
    const wasFired = this.#firedId !== undefined && value.parentUuid === this.#firedId;
    const sender = hasResult ? undefined : wasFired ? SCHEDULED_TASK : senderOf(value);
    const said = classifyUserBlocks(blocks);
    const followsCaveat = this.#caveatId !== undefined && value.parentUuid === this.#caveatId;
    const classified = sentBy(sender, followsCaveat ? afterCaveat(said) : said);
    const { kind, text } = classified;
    if (kind === "trigger") for (const whole of textsOf(blocks)) this.calls.report(whole, at);
    if (kind === "interrupt") {
      this.transcript.add({ kind: "notice", label: "Interrupted", at, content });
      this.#loops.interrupt(at);
    } else if (
      value.isCompactSummary === true ||
      (this.#boundary && value.isVisibleInTranscriptOnly === true)
    ) {
      // Early 2.0 versions leave the first flag off an automatic summary.
      if (this.#boundary) this.#boundary.content = content;
      else this.#loops.compact({ at, content });
      this.#boundary = undefined;
    } else if (
      value.isMeta === true &&
      !(sender && kind === "trigger") &&
      !(isByPerson(value) && isRelayed(blocks))
    ) {
      if (isCommandCaveat(blocks)) this.#caveatId = idOf(line);
      else if (HOOK_FEEDBACK.test(text)) this.transcript.add({ kind: "notice", label: "Hook", at, content });
    } else if (kind === "output" || hasResult) {
      const label = hasResult ? "Sent with the result" : "Output";
      if (text) this.transcript.add({ kind: "notice", label, at, content });
    } else if (kind === "hook-refusal") {
      this.#loops.answer(idOf(line), at);
      this.#refuse(line, text, at);
    } else if (classified.kind === "trigger") {
      this.#trigger(line, classified, value.isMeta === true && !value.promptSource && !wasFired, at);
    } else {
      this.calls.prompted(text);
      const heading = promptHeading(text, blocks.some(imageOf));
      this.#loops.prompt(this.#opener(line, heading, at), this.#promptItem(line, value, at));
    }
  }

  #promptItem(line: JsonLine, message: JsonObject, at?: number): OutlineItem {
    const isTypedToAgent = line.value.isSidechain === true && isByPerson(message);
    return { kind: "prompt", at, content: refTo(line), ...(isTypedToAgent && { delegated: false }) };
  }

  /** An injected line that is not marked as a prompt may be an aside to an agent in the middle of its work. */
  #trigger(line: JsonLine, trigger: Trigger, mayBeAside: boolean, at?: number): void {
    const { label, text, isTyped } = trigger;
    const notice: OutlineItem = { kind: "notice", label, at, content: refTo(line) };
    const opener = this.#opener(line, isTyped ? text : gistOfReport(label, text), at);
    if (mayBeAside && this.transcript.lastLoop?.ending === null) this.transcript.add(notice);
    else this.#loops.trigger(opener, notice, trigger);
  }

  #assistant(line: JsonLine, at?: number): void {
    const { value } = line;
    const message = asObject(value.message);
    const blocks = blocksOf(message.content);
    const isError = value.isApiErrorMessage === true;
    if (message.model === SYNTHETIC && !isError) return this.#loops.resumed();

    const loop = this.#loops.answer(idOf(line), at);
    if (isError) {
      const notice: OutlineItem = { kind: "notice", label: "Error", isError, at, content: refTo(line) };
      return this.#loops.decide({ ...endingOfError(value, blocks), item: this.transcript.add(notice) });
    }
    this.#modelCalls.reply(value, idOf(line), loop, at);
    addReplyBlocks(this.transcript, line, blocks, at);
    const ending = endingOfReply(value, blocks);
    this.#loops.decide(ending, at, ending?.kind === "completed" && message.stop_reason === "end_turn");
    // Its result may have been written first.
    const call = loop.items.at(-1)?.tool;
    if (blocks.at(-1)?.type === "tool_use" && call && wasStopped(call)) this.#loops.result(true, at);
  }

  #system(line: JsonLine, at?: number): void {
    const { value } = line;
    const [reason, prompt] = blockedPrompt(value) ?? [];
    if (reason !== undefined) {
      const item: OutlineItem | undefined = prompt
        ? { kind: "prompt", unsent: true, at, content: refTo(line, 1) }
        : undefined;
      this.#loops.blockedPrompt(this.#opener(line, prompt ?? "", at), item);
      this.#refuse(line, reason.slice(reason.lastIndexOf("]: ") + 1).replace(/^: /, ""), at);
    } else if (value.subtype === "turn_duration" || value.subtype === "stop_hook_summary") {
      this.#loops.endMarker(at, value.subtype === "turn_duration" ? asCount(value.durationMs) : undefined);
    } else if (value.subtype === "scheduled_task_fire") {
      this.#firedId = idOf(line);
    } else if (value.subtype === "compact_boundary") {
      if (asObject(value.compactMetadata).trigger === "auto") this.calls.autoCompacted();
      const kept = preservedIds(value).flatMap((uuid) => this.#lines.get(uuid) ?? []);
      const [first] = kept.toSorted((a, b) => a.offsetBytes - b.offsetBytes);
      this.#boundary = this.#loops.compact({ at, content: refTo(line) }, first?.offsetBytes);
      for (const one of kept) one.position = this.#loops.tip;
    } else {
      const notice = noticeOfSystemLine(value);
      if (notice) this.transcript.add({ kind: "notice", ...notice, at, content: refTo(line) });
    }
  }

  #attachment(line: JsonLine, at?: number): void {
    const attachment = asObject(line.value.attachment);
    if (attachment.type === "max_turns_reached") {
      const detail = `the most turns allowed (${asCount(attachment.maxTurns) ?? "unknown"})`;
      this.#loops.decide({ kind: "limit", detail }, at);
    } else if (attachment.type === "queued_command" && !isBackground(attachment)) {
      const blocks = blocksOf(attachment.prompt);
      const classified = sentBy(senderOf(attachment), classifyUserBlocks(blocks));
      for (const whole of textsOf(blocks)) this.calls.report(whole, at);
      const content = refTo(line);
      if (classified.kind === "trigger")
        this.transcript.add({ kind: "notice", label: classified.label, at, content });
      else if (classified.kind === "prompt")
        this.transcript.add({ ...this.#promptItem(line, attachment, at), steering: true });
    } else if (
      attachment.type === "hook_stopped_continuation" &&
      TOOL_HOOK.test(asText(attachment.hookEvent))
    ) {
      const detail = ["A hook ended the run", asString(attachment.message)].filter(Boolean).join(": ");
      this.#loops.halt(this.#stopByHook(line, detail, at), at);
    } else if (attachment.type === "hook_deferred_tool") {
      this.#loops.decide(
        this.#stopByHook(line, "A hook put off a call until the session is resumed", at),
        at,
      );
    } else {
      if (attachment.type === "budget_usd") this.#budget.state(attachment, this.#modelCalls.count);
      (this.transcript.outline.unshownLines ??= []).push(refTo(line));
    }
  }

  /** Not `cancelled`: the person may not know that the agent has stopped. */
  #stopByHook(line: JsonLine, detail: string, at?: number): Ending {
    const item = this.transcript.add({
      kind: "notice",
      label: "Stopped by a hook",
      at,
      content: refTo(line),
    });
    return { kind: "unknown", detail: shortDetail(detail), item };
  }

  #refuse(line: JsonLine, reason: string, at?: number): void {
    const content = refTo(line);
    const item = this.transcript.add({
      kind: "notice",
      label: "Blocked by a hook",
      isError: true,
      at,
      content,
    });
    this.#loops.decide({ kind: "input-rejected", detail: shortDetail(reason), item }, at);
  }

  #opener(line: JsonLine, text: string, at?: number): Opener {
    return { id: idOf(line), parentId: line.value.parentUuid, under: this.#under(line.value), text, at };
  }

  #under({ type, parentUuid }: JsonObject): Position {
    // Only a prompt starts over from nothing: hooks write parentless lines whenever a session is reopened.
    if (parentUuid === null && type === "user") return ROOT;
    return this.#lines.get(parentUuid)?.position ?? this.#loops.tip;
  }
}

/** These look like steps of a loop: the result and reply that are made up after a crash, and a start hook's progress. */
function isWrittenOnResume({ toolDenialKind, message, data }: JsonObject): boolean {
  return (
    toolDenialKind === "interrupted" ||
    asObject(message).model === SYNTHETIC ||
    asObject(data).hookEvent === "SessionStart"
  );
}

function idOf(line: JsonLine): string {
  return asString(line.value.uuid) ?? `line-${line.number}`;
}
