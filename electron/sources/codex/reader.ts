import { excerpt } from "../../../shared/text/excerpt.ts";
import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { asCount } from "../../files/as-count.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { Transcript } from "../transcript/transcript.ts";
import { type LineRef, type Outline, refTo } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { isInjected, promptOf, shellCommandIn, thoughtOf } from "./bodies.ts";
import { Calls } from "./calls.ts";
import { CopiedHistory } from "./copied-history.ts";
import { type Cue, cueIn, cueOfAgent, cueOfOutput, GOAL_LABEL } from "./cues.ts";
import { idOfFile } from "./layout.ts";
import {
  CALL_TYPES,
  HIDDEN_EVENTS,
  HIDDEN_ITEMS,
  HIDDEN_LINES,
  isTurnStart,
  OUTPUT_TYPES,
  unwrap,
} from "./line-types.ts";
import { Loops } from "./loops.ts";
import { applyMeta, projectIn } from "./meta.ts";
import { ModelCalls } from "./model-calls.ts";
import { withQuotas } from "./quotas.ts";

/** Codex writes nearly everything twice. Prompts are taken from events, and all else from response items. */
export class CodexReader implements LineReader {
  readonly #transcript: Transcript;
  readonly #loops: Loops;
  readonly #calls: Calls;
  readonly #modelCalls: ModelCalls;
  #copied: CopiedHistory | undefined;
  /** Only the response item of a prompt has its images, and it comes just before the event. */
  #withImages: LineRef | undefined;
  /** Some versions announce a prompt with both kinds of event, and a review's twice with one. */
  #lastPrompt: { start: string; eventType: unknown } | undefined;
  #hasWorked = false;

  constructor(path: string) {
    this.#transcript = new Transcript(idOfFile(path));
    this.#loops = new Loops(this.#transcript);
    this.#calls = new Calls(this.#transcript);
    this.#modelCalls = new ModelCalls(this.#transcript.outline);
  }

  line(line: JsonLine): void {
    const { type, payload, isBare } = unwrap(line.value);
    if (this.#copied?.holds(line.value, payload)) return this.#modelCalls.skip(asObject(payload.info));
    const at = asTime(line.value.timestamp);
    switch (type) {
      case "session_meta":
        if (this.#copied) return;
        applyMeta(this.#transcript.outline.header, payload);
        this.#copied = new CopiedHistory(payload, at);
        return;
      case "turn_context":
        this.#modelCalls.model = asString(payload.model) ?? this.#modelCalls.model;
        this.#transcript.folder = asString(payload.cwd) ?? this.#transcript.folder;
        return this.#transcript.noteOtherProject(this.#transcript.folder);
      case "response_item":
        return this.#item(line, payload, isBare, at);
      case "event_msg":
        return this.#event(line, payload, at);
      case "inter_agent_communication":
        return this.#message(line, cueOfAgent(payload), "notice", at);
      case "token_usage_record":
        return this.#modelCalls.record(payload, this.#loops.current, at);
      case "compacted":
        this.#modelCalls.closeLatest();
        return this.#loops.compact({
          at,
          label: payload.message ? undefined : "Encrypted summary",
          content: refTo(line),
        });
      default:
        if (!HIDDEN_LINES.has(type)) this.#transcript.addUnknown(asString(type) ?? "untyped", line, at);
    }
  }

  badLine(line: BadLine): void {
    this.#transcript.addBadLine(line);
  }

  outlines(): Outline[] {
    this.#loops.markCurrentPath();
    return [this.#transcript.outline];
  }

  #item(line: JsonLine, item: JsonObject, isBare: boolean, at?: number): void {
    const transcript = this.#transcript;
    const content = refTo(line);
    if (item.type === "message") {
      if (item.role === "user") return this.#userItem(line, item, isBare, at);
      if (item.role !== "assistant") return;
      if (asObject(line.value.metadata).compaction_output) return this.#modelCalls.compacting();
      this.#work(line, item, at);
      transcript.add({ kind: "reply", at, content });
    } else if (item.type === "reasoning") {
      this.#work(line, item, at);
      if (thoughtOf(item)) transcript.add({ kind: "thinking", at, content });
    } else if (CALL_TYPES.has(item.type)) {
      this.#work(line, item, at);
      this.#calls.add(line, item, at);
    } else if (OUTPUT_TYPES.has(item.type) || item.type === "tool_search_output") {
      this.#modelCalls.closeLatest();
      const cue = cueOfOutput(item);
      if (cue?.label === GOAL_LABEL)
        return this.#loops.cue(line, cue.text, { label: cue.label, at, content });
      if (cue) return this.#message(line, cue, "prompt", at);
      this.#loops.touch(at);
      this.#calls.output(line, item, at);
    } else if (item.type === "agent_message") {
      this.#message(line, cueOfAgent(item), "notice", at);
    } else if (!HIDDEN_ITEMS.has(item.type)) {
      transcript.addUnknown(asString(item.type) ?? "untyped", line, at);
    }
  }

  #userItem(line: JsonLine, item: JsonObject, isBare: boolean, at?: number): void {
    const { text = "", images } = promptOf(item) ?? {};
    const command = shellCommandIn(text);
    if (command) {
      const isError = command.hasFailed || undefined;
      this.#transcript.add({ kind: "notice", label: "Shell command", isError, at, content: refTo(line) });
      return;
    }
    const cue = cueIn(text);
    // No event announces a goal's turn, nor the first request to a reviewer of approvals.
    if (cue) this.#loops.cue(line, cue.text, { label: cue.label, at, content: refTo(line) });
    else if (isInjected(text)) this.#transcript.outline.header.project ??= projectIn(text);
    else if (isBare) this.#loops.prompt(line, text, { content: refTo(line) });
    else this.#withImages = images && refTo(line);
  }

  #message(line: JsonLine, { label, text }: Cue, kind: "prompt" | "notice", at?: number): void {
    this.#modelCalls.closeLatest();
    this.#loops.message(line, text, { kind, label, at, content: refTo(line) });
  }

  #work(line: JsonLine, item: JsonObject, at?: number): void {
    this.#modelCalls.produced(this.#loops.work(line, item, at), at);
    this.#withImages = this.#lastPrompt = undefined;
    this.#hasWorked = true;
  }

  #event(line: JsonLine, event: JsonObject, at?: number): void {
    const prompt = promptOf(event);
    if (prompt) return this.#prompt(line, event, prompt.text, at);
    if (isTurnStart(event)) {
      this.#lastPrompt = undefined;
      return this.#loops.start(event, at);
    }
    switch (event.type) {
      case "task_complete":
      case "turn_complete":
        return this.#loops.complete(line, event, at);
      case "turn_aborted":
        return this.#loops.abort(event, at);
      case "error":
        return this.#loops.error(line, event, at);
      case "token_count":
        return this.#tokenCount(event, at);
      case "item_completed":
        return this.#completedItem(line, asObject(event.item), at);
      case "entered_review_mode":
        return this.#loops.enterReview();
      case "exited_review_mode":
        return this.#loops.exitReview(event);
      case "thread_rolled_back":
        return this.#loops.rollBack(asCount(event.num_turns) ?? 0);
      case "thread_settings_applied":
        this.#modelCalls.serviceTier = asObject(event.thread_settings).service_tier;
        return;
      case "thread_name_updated":
        this.#transcript.outline.header.title = asString(event.thread_name)?.trim() || null;
        return;
      default: {
        const type = asString(event.type) ?? "untyped";
        if (!HIDDEN_EVENTS.test(type)) this.#transcript.addUnknown(type, line, at);
        else if (type.endsWith("_end") || type === "sub_agent_activity") this.#calls.event(event, at, line);
      }
    }
  }

  #completedItem(line: JsonLine, item: JsonObject, at?: number): void {
    if (item.type === "EnteredReviewMode") this.#loops.enterReview();
    else if (item.type === "ExitedReviewMode") this.#loops.exitReview(item);
    else this.#calls.event(item, at, line);
  }

  #prompt(line: JsonLine, event: JsonObject, text: string, at?: number): void {
    const { type: eventType, client_id: clientId = asObject(event.item).client_id } = event;
    const start = excerpt(text);
    const last = this.#lastPrompt;
    const isRepeat = last?.start === start && (last.eventType !== eventType || this.#loops.isReviewing);
    this.#lastPrompt = isRepeat ? undefined : { start, eventType };
    if (isRepeat) return;
    const content = this.#withImages ?? refTo(line);
    const heading = promptHeading(text, this.#withImages !== undefined);
    this.#withImages = undefined;
    this.#modelCalls.closeLatest();
    const cue = cueIn(text);
    // Only a program that the person types in gives a message an id of its own.
    const delegated = clientId && this.#transcript.outline.header.parent ? false : undefined;
    this.#loops.prompt(line, cue?.text ?? heading, { label: cue?.label, delegated, at, content });
  }

  #tokenCount(event: JsonObject, at?: number): void {
    const { header } = this.#transcript.outline;
    header.quotas = withQuotas(header.quotas, asObject(event.rate_limits), at);
    const info = asObject(event.info);
    const loop = this.#loops.current;
    if (loop) loop.contextWindowTokens = asCount(info.model_context_window) ?? loop.contextWindowTokens;
    // A fork starts from its parent's total.
    if (header.own?.inheritsHistory && !this.#hasWorked) this.#modelCalls.skip(info);
    else this.#modelCalls.count(info, loop, at);
  }
}
