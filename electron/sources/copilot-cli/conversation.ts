import type { Turn } from "../../../shared/model/loop.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { asCount } from "../../files/as-count.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import {
  type Ending,
  type LineRef,
  type OutlineItem,
  type OutlineLoop,
  refTo,
} from "../../stores/outline.ts";
import { stoppedByFilter } from "../transcript/cut-replies.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { totalOf } from "../transcript/tokens-apart.ts";
import { touch, Transcript } from "../transcript/transcript.ts";
import { attachedImages, FIRST_CALL, notificationOf, REPLY, THINKING, typedIn } from "./bodies.ts";
import { Calls } from "./calls.ts";
import { type ShutdownTotals, usageOf } from "./model-calls.ts";

export type Event = { type: string; data: JsonObject; id?: string; at?: number; line: JsonLine };

/** Where Copilot adds text for the model alone, the message is a reminder, or empty with one as its transformed content. */
const REMINDER = /^\s*(?:<system_reminder>|$)/;
const NOTICES = new Map([
  ["session.info", "Note"],
  ["session.warning", "Warning"],
  ["session.context_cleared", "Context cleared"],
  ["tool.user_requested", "Shell command"],
]);
const ERROR_KINDS = new Map<unknown, Ending["kind"]>([
  ["rate_limit", "rate-limit"],
  ["quota", "rate-limit"],
  ["context_limit", "context-overflow"],
]);

/** One agent's loops. Nothing marks a good ending, so each reply without a call ends its loop until more comes. */
export class Conversation {
  readonly transcript: Transcript;
  readonly calls: Calls;
  model: string | undefined;
  /** The start of a sub-agent's prompt, which old versions log only in the call that started it. */
  task = "";
  readonly #totals: ShutdownTotals;
  /** Newer versions log an attachment's bytes in an event of their own, once for the whole session. */
  readonly #assets: Map<unknown, LineRef>;
  /** The model call under way. */
  #call: { at?: number; turn?: Turn; isRecorded?: boolean; wasFiltered?: boolean } = {};
  #followsResult = false;
  /** This is a sub-agent whose log marks its parent's messages, so the others are the person's. */
  #marksTasks = false;
  /** A notice after a finished loop. It opens the next one if the model answers it. */
  #trigger: { notice: OutlineItem; text: string } | undefined;

  constructor(id: string, totals: ShutdownTotals, assets: Map<unknown, LineRef>) {
    this.transcript = new Transcript(id);
    this.calls = new Calls(this.transcript);
    this.#totals = totals;
    this.#assets = assets;
  }

  get openLoop(): OutlineLoop | undefined {
    const loop = this.transcript.lastLoop;
    return loop?.ending === null ? loop : undefined;
  }

  add(event: Event): void {
    const { type, data, at, line } = event;
    switch (type) {
      case "user.message":
        return this.#userMessage(event);
      case "assistant.turn_start":
        this.#call = { at };
        return void this.#goOn(event);
      case "session.usage_record":
        return this.#record(event);
      case "assistant.reasoning":
        if (data.content) this.transcript.add({ kind: "thinking", at, content: refTo(line) });
        return;
      case "assistant.message":
        return this.#reply(event);
      case "tool.execution_start":
        if (this.transcript.call(asString(data.toolCallId) ?? "")) return;
        this.#goOn(event);
        return this.calls.add(data, refTo(line), at);
      case "tool.execution_complete":
        return this.#result(event);
      case "abort":
        return data.reason === "autopilot_credit_limit"
          ? this.stop({ kind: "limit", detail: "autopilot used up its credits" }, at)
          : this.stop({ kind: "cancelled" }, at);
      case "session.error":
        return this.#error(event);
      case "subagent.failed":
        this.#goOn(event);
        return this.#error(event);
      case "subagent.completed":
        return this.stop({ kind: data.cancelled ? "cancelled" : "completed" }, at);
      case "session.task_complete":
        return this.#taskComplete(event);
      case "session.compaction_complete":
        return this.#compaction(event);
      case "system.notification": {
        const { shellId, exitCode } = asObject(data.kind);
        this.calls.endInBackground(shellId, exitCode, at);
        return this.#wake(event, "Notification", notificationOf(data));
      }
      case "session.model_change":
        if (this.transcript.lastLoop && data.newModel !== this.model) this.#notice(event, "Model");
        this.model = asString(data.newModel) ?? this.model;
        return;
      default: {
        const label = NOTICES.get(type);
        if (label) this.#notice(event, label);
        else this.transcript.addUnknown(type, { ...line, value: data }, at);
      }
    }
  }

  /** Ends the loop if it is open. An error of an MCP server, or an Esc at work in the background, changes no finished one. */
  stop(ending: Ending, at?: number): void {
    const loop = this.openLoop;
    if (!loop) return;
    if (ending.kind !== "completed") this.calls.cancel(at);
    loop.ending = ending;
    touch(loop, at);
  }

  endProcess(): void {
    this.calls.abandon();
    this.stop({ kind: "cut-off" });
    this.#trigger = undefined;
  }

  #userMessage(event: Event): void {
    const { data, at, line } = event;
    const text = typedIn(data);
    const source = asString(data.source) ?? "user";
    if (source.startsWith("skill-") || (source === "system" && REMINDER.test(text))) return;
    // Earlier versions have no flag for it, and log a message with nothing in it.
    const isEmpty = text === "" && asArray(data.attachments).length === 0;
    if (data.isAutopilotContinuation || (data.agentMode === "autopilot" && isEmpty))
      return void this.#notice(event, "Autopilot");
    const isTask = source.startsWith("agent-") && this.transcript.outline.header.parent;
    if (source !== "user" && !isTask) return this.#wake(event, "From Copilot", text);
    if (isTask) this.#marksTasks = true;
    const delegated = this.#marksTasks && !isTask ? false : undefined;

    const open = this.openLoop;
    const isBetweenCalls = open?.items.some(({ tool }) => tool) && this.calls.haveAllReturned;
    const steers = data.delivery === undefined ? isBetweenCalls : data.delivery === "steering";
    const joined = steers ? this.transcript.lastLoop : undefined;
    const images = attachedImages(data);
    const loop = joined ?? this.#open(event, promptHeading(text, images.length > 0), at);
    loop.items.push({ kind: "prompt", steering: joined && true, delegated, at, content: refTo(line) });
    for (const content of images.flatMap(({ assetId }) => this.#assets.get(assetId) ?? []))
      loop.items.push({ kind: "notice", label: "Attached image", at, content });
    loop.ending = null;
    touch(loop, at);
    this.#trigger = undefined;
  }

  #open({ id, line }: Event, prompt: string, startedAt?: number): OutlineLoop {
    this.calls.forgetPending();
    return this.transcript.openLoop({ id: id ?? `line-${line.number}`, prompt, startedAt });
  }

  /** The loop that the model is at work on. */
  #goOn(event: Event): OutlineLoop {
    const [last, trigger] = [this.transcript.lastLoop, this.#trigger];
    const loop =
      last && !trigger ? last : this.#open(event, trigger?.text ?? this.task, trigger?.notice.at ?? event.at);
    // Earlier versions log a sub-agent's prompt only in the call that started it.
    if (!last && this.task) loop.items.push({ kind: "prompt", at: event.at, content: { text: this.task } });
    if (trigger && last?.items.at(-1) === trigger.notice) loop.items.push(...last.items.splice(-1));
    this.#trigger = undefined;
    loop.ending = null;
    touch(loop, event.at);
    return loop;
  }

  #record({ data, id, at }: Event): void {
    const usage = asObject(data.usage);
    const { model = this.model, tokens, costUsd } = usageOf(usage);
    const loop = this.openLoop;
    const call = this.#call;
    const turn: Turn = {
      item: loop?.items.length ?? 0,
      id,
      at: call.at ?? at,
      endedAt: at,
      model,
      tokens,
      costUsd,
    };
    this.#totals.noteRecord(turn);
    if (call.turn && !call.isRecorded)
      Object.assign(call.turn, { model, tokens, costUsd, lacksInput: turn.lacksInput });
    else (loop?.turns ?? this.transcript.outline.otherTurns).push((call.turn = turn));
    Object.assign(call, { isRecorded: true, wasFiltered: usage.finishReason === "content_filter" });
    call.turn.contextTokens = totalOf(tokens);
    if (loop) loop.contextWindowTokens = asCount(usage.maxPromptTokens);
  }

  #reply(event: Event): void {
    const { data, id, at, line } = event;
    const loop = this.#goOn(event);
    // The model is asked again only when every call has ended, even one whose result was never logged.
    if (this.#followsResult) this.calls.forgetPending();
    this.#followsResult = false;
    const { model = this.model, tokens } = usageOf(data);
    if (!this.#call.isRecorded) {
      const turn = { item: loop.items.length, id, at: this.#call.at ?? at, endedAt: at, model, tokens };
      this.#totals.note(turn);
      loop.turns.push((this.#call.turn = turn));
    }
    if (data.reasoningText) loop.items.push({ kind: "thinking", at, content: refTo(line, THINKING) });
    const requests = asArray(data.toolRequests).map(asObject);
    const content = refTo(line, REPLY);
    if (this.#call.wasFiltered && requests.length === 0) {
      // Copilot makes this reply up.
      const item = this.transcript.add({ kind: "notice", label: "Error", isError: true, at, content });
      loop.ending = { ...stoppedByFilter(), item };
      return;
    }
    if (asString(data.content)?.trim()) loop.items.push({ kind: "reply", at, content });
    for (const [index, request] of requests.entries())
      this.calls.add(request, refTo(line, FIRST_CALL + index), at);
    // A reply can come in several messages, of which one has the calls.
    if (requests.length === 0 && this.calls.haveAllReturned) loop.ending = { kind: "completed" };
  }

  #result(event: Event): void {
    const { data, at, line } = event;
    if (data.isUserRequested) return void this.#notice(event, "Shell output");
    // A resume makes up a failure for each call that a kill left open.
    if (data.interactionId === "resume") return;
    this.calls.end(data, refTo(line), at);
    this.#followsResult = true;
    // Earlier versions name a default model, or a sub-agent's, only here.
    const { turn, isRecorded } = this.#call;
    if (turn && !isRecorded && typeof data.model === "string") turn.model = this.model = data.model;
    const loop = this.openLoop;
    if (loop) touch(loop, at);
  }

  #error(event: Event): void {
    const { data, at } = event;
    const text = asString(data.message ?? data.error) ?? "";
    const httpStatus = asCount(data.statusCode);
    const kind = ERROR_KINDS.get(data.errorType) ?? errorKind(text, httpStatus);
    const item = this.#notice(event, "Error", true);
    this.stop({ kind, detail: errorDetail(text), httpStatus, item }, at);
  }

  #taskComplete({ data, at, line }: Event): void {
    if (data.success === false) return;
    if (data.summary) this.transcript.add({ kind: "reply", at, content: refTo(line) });
    this.stop({ kind: "completed" }, at);
  }

  #compaction(event: Event): void {
    const { data, id, at, line } = event;
    if (data.success) this.transcript.addCompaction({ at, content: refTo(line) });
    else this.#notice(event, "Compaction failed");
    const { model = this.model, tokens, costUsd } = usageOf(data.compactionTokensUsed);
    if (!tokens) return;
    // Copilot's totals leave out this call, with its tokens and its credits.
    this.transcript.outline.otherTurns.push({ item: 0, id, at, model, tokens, costUsd });
  }

  #wake({ at, line }: Event, label: string, text: string): void {
    const notice: OutlineItem = { kind: "notice", label, at, content: refTo(line) };
    this.transcript.add(notice);
    if (!this.openLoop) this.#trigger = { notice, text: excerpt(text) };
  }

  #notice({ at, line }: Event, label: string, isError?: true): number {
    return this.transcript.add({ kind: "notice", label, isError, at, content: refTo(line) });
  }
}
