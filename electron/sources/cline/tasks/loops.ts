import type { Body } from "../../../../shared/model/item.ts";
import type { Tokens, Turn } from "../../../../shared/model/loop.ts";
import { asCount } from "../../../files/as-count.ts";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, OutlineItem, OutlineLoop } from "../../../stores/outline.ts";
import { imageOf } from "../../transcript/blocks.ts";
import { errorDetail } from "../../transcript/error-detail.ts";
import { errorKind } from "../../transcript/error-kind.ts";
import { promptHeading } from "../../transcript/prompt-heading.ts";
import { tokensApart, totalOf } from "../../transcript/tokens-apart.ts";
import { touch, type Transcript } from "../../transcript/transcript.ts";
import type { Save } from "../saved.ts";
import { Calls } from "./calls.ts";
import { modelIn, type Reply } from "./replies.ts";

type Message = { kind: string; text: string; at?: number; raw: JsonObject };

const CALL = /^(tool|command|use_mcp_server|browser_action(_launch)?|use_subagents|condense|report_bug)$/;
const ANSWER = /^(completion_result|followup|plan_mode_respond)$/;
const OUTPUT = /^(command_output|mcp_server_response|subtask_result|codebase_search_result)$/;
const CALL_ERROR = /^(diff_error|(cline|roo|kilocode)ignore_error)$/;
/** Roo notes a call's failure as an error, with what it was doing on the first line. */
const ERROR_OF_CALL = /^Error [\w ]{1,60}:\n/;
/** Roo notes a failed model call only in the countdown to its retry. A wait for its own rate limit has no error. */
const RETRIED_ERROR = /^(?!Rate limiting for)([^]+?)(?:\n\nRetry attempt \d|\n<retry_timer>|\n$)/;
const HIDDEN =
  /^(checkpoint_\w+|task_progress|api_req_(finished|rate_limit\w+)|mcp_server_request_started|load_mcp_documentation|browser_session_status|resume_completed_task|hook\w*|user_edit_todos|too_many_tools_warning)$/;
/** Each adds up model calls that the task paid for and does not list. */
const SUMS = new Map([
  ["deleted_api_reqs", "Checkpoint restored"],
  ["api_req_deleted", "Checkpoint restored"],
  ["subagent_usage", null],
]);
/** Kilo notes these refusals without the provider's words. */
const SIGN_IN = { message: "Kilo Code asked you to sign in." };
const NOTICES = new Map([
  ["user_feedback_diff", "Your edit"],
  ["shell_integration_warning", "Warning"],
  ["condense_context_error", "Compaction failed"],
  ["sliding_window_truncation", "Earlier messages dropped"],
  ["mcp_notification", "Notification"],
  ["info", "Note"],
]);

/** Builds a task's loops. The last message that tells of an ending decides. */
export class Loops {
  readonly #transcript: Transcript;
  readonly #calls: Calls;
  readonly #isRoo: boolean;
  readonly #replies: Map<JsonObject, Reply>;
  /** The failure of the latest model call, which stands unless a retry works. */
  #failure: Ending | undefined;
  /** The same for a call that is being retried, until the model says anything. */
  #retried: Ending | undefined;
  /** The latest model call was cancelled or broke off, which is noted above what it cut short. */
  #wasCut = false;

  constructor(transcript: Transcript, isRoo: boolean, replies: Map<JsonObject, Reply>, saves?: Save[]) {
    this.#transcript = transcript;
    this.#calls = new Calls(transcript, saves);
    this.#isRoo = isRoo;
    this.#replies = replies;
  }

  add(raw: JsonObject): void {
    const kind = kindOf(raw);
    const message = { kind, text: asString(raw.text) ?? "", at: asTime(raw.ts), raw };
    if (HIDDEN.test(kind)) return;
    const last = this.#transcript.lastLoop;
    if (kind === "user_feedback" || (!last && /^(task|text)$/.test(kind))) return this.#prompt(message);
    const loop = last ?? this.#open(message, "");
    const label = NOTICES.get(kind);
    if (label) this.#add(message, { kind: "notice", label }, noticeOf(message));
    else if (SUMS.has(kind)) this.#sum(message);
    else if (kind === "resume_task") this.#resume(loop);
    else if (kind === "condense_context") this.#compaction(message);
    else if (this.#work(message, loop)) touch(loop, message.at);
  }

  end(): void {
    const kind = this.#transcript.lastLoop?.ending?.kind;
    // An answer can offer a command that shows the result, and nothing reports on that one.
    this.#calls.breakOff(kind === "cancelled" ? kind : kind === "completed" ? "returned" : "pending");
  }

  /** Returns whether the message shows the agent at work. */
  #work(message: Message, loop: OutlineLoop): boolean {
    const { kind, text, at, raw } = message;
    const partial = raw.partial === true || undefined;
    if (kind === "browser_action_result") {
      this.#calls.addPage(text, at);
      return loop.ending === null;
    }
    const isErrorOfCall = kind === "error" && ERROR_OF_CALL.test(text);
    // It may be that of a call that was not shown, and would count against the one before.
    if ((isErrorOfCall || CALL_ERROR.test(kind)) && this.#calls.hasAllResults) return true;
    if (isErrorOfCall && this.#calls.addOutput(text, at, { hasFailed: true, isLast: true })) return true;
    if (OUTPUT.test(kind) || CALL_ERROR.test(kind)) {
      const facts = { hasFailed: CALL_ERROR.test(kind), isLast: kind !== "command_output" };
      if (!this.#calls.addOutput(text, at, facts) && text)
        this.#add(message, { kind: "notice", label: "Output" });
      return loop.ending === null;
    }
    if (CALL.test(kind)) {
      this.#recover(loop);
      this.#calls.add(kind, raw, at);
      if (text.includes('"fastApplyResult"'))
        this.#addPaidCall(message, asObject(asObject(parseJsonOrUndefined(text)).fastApplyResult));
      return true;
    }
    if (ANSWER.test(kind)) {
      const isCut = partial ?? (this.#wasCut || undefined);
      if (!this.#wasCut) this.#failure = this.#retried = undefined;
      const answer = answerOf(message);
      if (answer) this.#add(message, { kind: "reply", partial: isCut }, answer);
      if (!isCut) loop.ending = { kind: "completed" };
      return answer !== "";
    }
    switch (kind) {
      case "api_req_started":
        this.#request(message, loop);
        return true;
      case "text":
      case "image":
      case "reasoning":
        if (text.trim() || kind === "image") {
          this.#retried = undefined;
          const isCut = partial ?? ((kind === "text" && this.#wasCut) || undefined);
          this.#add(message, { kind: kind === "reasoning" ? "thinking" : "reply", partial: isCut });
        }
        return true;
      case "api_req_failed":
      case "payment_required_prompt":
        this.#fail(message, loop, text);
        return true;
      case "invalid_model":
      case "unauthorized_prompt":
      case "promotion_model_sign_up_required_prompt":
        this.#fail(message, loop, JSON.stringify(asObject(parseJsonOrUndefined(text)).error ?? SIGN_IN));
        return true;
      case "api_req_retry_delayed":
        this.#countdown(message, loop);
        return true;
      case "error_retry":
      case "api_req_retried":
        // After the last attempt comes one more note, that they all failed.
        if (asObject(parseJsonOrUndefined(text)).failed) return true;
        if (kind !== "api_req_retried") this.#add(message, { kind: "notice", label: "Retry" }, retryOf(text));
        if (loop.ending === this.#failure) loop.ending = null;
        return true;
      case "mistake_limit_reached":
      case "auto_approval_max_req_reached":
      case "error": {
        const item = this.#add(message, { kind: "notice", label: "Error", isError: true });
        if (kind !== "error" || /too many consecutive mistakes/i.test(text))
          loop.ending = { kind: "limit", detail: errorDetail(text), item };
        return true;
      }
      default:
        this.#transcript.addUnknown(kind, { text: text || JSON.stringify(raw), raw }, at);
        return false;
    }
  }

  #prompt(message: Message): void {
    const last = this.#transcript.lastLoop;
    const steering = last?.ending === null || undefined;
    if (!steering) this.end();
    const heading = promptHeading(message.text, asArray(message.raw.images).length > 0);
    const loop = last && steering ? last : this.#open(message, heading);
    // A parent cannot write to its sub-task once that has begun.
    this.#add(message, { kind: "prompt", steering, delegated: last && false });
    touch(loop, message.at);
  }

  #open({ at }: Message, prompt: string): OutlineLoop {
    this.#failure = this.#retried = undefined;
    this.#wasCut = false;
    return this.#transcript.openLoop({
      id: String(at ?? this.#transcript.outline.loops.length),
      prompt,
      startedAt: at,
    });
  }

  /** The tool asks this whenever a task is reopened, and its CLI also when it leaves one. */
  #resume(loop: OutlineLoop): void {
    loop.ending ??= this.#retried ?? this.#failure ?? { kind: "unknown" };
    this.#calls.breakOff("cancelled");
  }

  /** A retry has no message of its own for its model call, so a tool call is the sign that it worked. */
  #recover(loop: OutlineLoop): void {
    if (this.#wasCut) return;
    if (loop.ending === this.#failure) loop.ending = null;
    this.#failure = this.#retried = undefined;
  }

  #countdown(message: Message, loop: OutlineLoop): void {
    const error = RETRIED_ERROR.exec(message.text)?.[1];
    const item = this.#add(message, { kind: "notice", label: "Retry" });
    if (error) this.#retried = { kind: errorKind(error), detail: errorDetail(error), item };
    // A resume deletes the model call that was being retried, and with it the results of the calls before.
    if (!this.#wasCut && this.#calls.areOpen) this.#calls.finish("");
    if (loop.ending === this.#failure) loop.ending = null;
  }

  #request(message: Message, loop: OutlineLoop): void {
    const { at, raw } = message;
    const info = asObject(parseJsonOrUndefined(message.text));
    const request = asString(info.request) ?? "";
    const reply = this.#replies.get(raw);
    this.#calls.finish(request, at);
    this.#calls.begin(reply);
    const call = this.#modelCall(message, info);
    loop.turns.push({
      ...call,
      item: loop.items.length,
      model: call.model ?? modelIn(request) ?? reply?.model,
      contextTokens: totalOf(call.tokens),
    });
    this.#failure = this.#retried = undefined;
    // Cline's retry goes on under the call that failed, and Roo's under a new one.
    this.#wasCut = this.#isRoo ? Boolean(info.cancelReason) : info.cancelReason === "user_cancelled";
    loop.ending = info.cancelReason === "user_cancelled" ? { kind: "cancelled" } : null;
    if (info.cancelReason && !loop.ending)
      this.#fail(
        { ...message, raw: { ...raw, text: undefined } },
        loop,
        asString(info.streamingFailedMessage) ?? "The reply broke off.",
      );
  }

  #sum(message: Message): void {
    const label = SUMS.get(message.kind);
    if (label) this.#add(message, { kind: "notice", label }, "");
    this.#addPaidCall(message, asObject(parseJsonOrUndefined(message.text)));
  }

  /** One that belongs to no loop. */
  #addPaidCall(message: Message, info: JsonObject): void {
    const call = this.#modelCall(message, info);
    if (call.tokens ?? call.costUsd) this.#transcript.outline.otherTurns.push({ ...call, item: 0 });
  }

  #modelCall({ at, raw }: Message, info: JsonObject): Omit<Turn, "item"> {
    const { modelId, providerId } = asObject(raw.modelInfo);
    return {
      // A copied task has a new folder, but the same times.
      id: at === undefined ? undefined : `${this.#transcript.outline.loops[0]?.id}:${at}`,
      at,
      model: asString(modelId),
      tokens: tokensOf(info, this.#isRoo || providerId === "openai"),
      costUsd: asCount(info.cost) || undefined,
    };
  }

  #fail(message: Message, loop: OutlineLoop, error: string): void {
    const { message: words, status } = asObject(parseJsonOrUndefined(error));
    const [text, httpStatus] = [asString(words) ?? error, asCount(status)];
    const item = this.#add(message, { kind: "notice", label: "Error", isError: true }, text);
    const kind = errorKind(text, httpStatus);
    loop.ending = this.#failure = { kind, detail: errorDetail(text), httpStatus, item };
  }

  #compaction({ at, raw }: Message): void {
    const { summary, cost } = asObject(raw.contextCondense);
    if (typeof summary !== "string") return;
    this.#transcript.addCompaction({ at, content: { text: summary, raw } });
    const [costUsd, { loops, otherTurns }] = [asCount(cost), this.#transcript.outline];
    if (costUsd) otherTurns.push({ item: 0, id: `${loops[0]?.id}:${at}`, at, costUsd });
  }

  #add({ at, raw, text: own }: Message, facts: Omit<OutlineItem, "content">, text = own): number {
    const images: Body["images"] = asArray(raw.images).flatMap((url) => imageOf({ image_url: url }) ?? []);
    return this.#transcript.add({
      ...facts,
      at,
      content: { text, raw, ...(images.length > 0 && { images }) },
    });
  }
}

function kindOf({ type, ask, say }: JsonObject): string {
  return asString(type === "ask" ? ask : say) ?? "untyped";
}

export function isCallOrAnswer(message: JsonObject): boolean {
  return CALL.test(kindOf(message)) || ANSWER.test(kindOf(message));
}

/** Roo counts the cache into the input. Cline does so only for an OpenAI-compatible provider. */
function tokensOf(
  { tokensIn, tokensOut, cacheReads, cacheWrites }: JsonObject,
  includesCache: boolean,
): Tokens | undefined {
  const tokens = tokensApart({
    input: tokensIn,
    output: tokensOut,
    cacheRead: cacheReads,
    cacheWrite: cacheWrites,
  });
  return tokens && !includesCache ? { ...tokens, input: asCount(tokensIn) ?? 0 } : tokens;
}

/** A question or a plan is JSON, with the answers that it offers. */
function answerOf({ kind, text, raw }: Message): string {
  // After the answer, Kilo offers a review of the work.
  if (raw.ask === "completion_result" && text.startsWith('{"suggest":')) return "";
  const { question, response, options, suggest } = asObject(
    kind === "completion_result" || parseJsonOrUndefined(text),
  );
  const offered = asArray(options ?? suggest).map(
    (one) => `- ${asString(asObject(one).answer ?? one) ?? ""}`,
  );
  return [asString(question ?? response) ?? text, offered.join("\n")].filter(Boolean).join("\n\n");
}

/** The person's edit is JSON, with its diff. */
function noticeOf({ kind, text }: Message): string {
  const { path, diff } = asObject(kind === "user_feedback_diff" && parseJsonOrUndefined(text));
  return [path, diff].filter(asString).join("\n") || text;
}

function retryOf(text: string): string {
  const { attempt, maxAttempts } = asObject(parseJsonOrUndefined(text));
  const [number, limit] = [asCount(attempt), asCount(maxAttempts)];
  if (number === undefined) return text;
  return limit === undefined ? `Attempt ${number}` : `Attempt ${number} of ${limit}`;
}
