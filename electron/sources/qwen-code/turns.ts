import { asCount } from "../../files/as-count.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import {
  type Content,
  type Ending,
  type OutlineItem,
  type OutlineLoop,
  refTo,
} from "../../stores/outline.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import { callOf, endOfCall, resultBody } from "../transcript/gemini/calls.ts";
import { usageOf } from "../transcript/gemini/parts.ts";
import { touch, type Transcript, wasStopped } from "../transcript/transcript.ts";
import { partsIn, resultsIn, textOf } from "./records.ts";
import { eventOf } from "./telemetry.ts";

const WAS_ABORTED = /^(The operation|This operation|Request) was aborted/;
const WAS_REFUSED = /^Tool ".*" was canceled by the user/;

/** A line of a loop's work. */
export type Step = { loop: OutlineLoop; line: JsonLine; at?: number };
/** A record that may tell of a stop. It need not be in the log. */
export type Report = { loop: OutlineLoop; record: JsonObject; content: Content; at?: number };

/** Adds replies, results and errors to their loops. No line has a stop reason, so the last of these decides. */
export class Turns {
  readonly #transcript: Transcript;
  /** The models that have reported tokens. From one of these, a reply with none was cut short. */
  readonly #reporting = new Set<unknown>();
  /** Replies without tokens, by a model that has yet to report any. */
  readonly #doubtful = new Map<unknown, { ending: Ending; item?: OutlineItem }[]>();
  /** When the call began whose reply comes next. */
  #calledAt: number | undefined;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  /** `goesOn` is for a further line of the reply before. */
  reply({ loop, line, at }: Step, model: string | undefined, goesOn: boolean): void {
    const record = line.value;
    const id = asString(record.uuid);
    if (!goesOn || loop.turns.length === 0)
      loop.turns.push({ item: loop.items.length, id, model, at: this.#calledAt ?? at, endedAt: at });
    this.#calledAt = undefined;
    const turn = Object.assign(loop.turns.at(-1) ?? { item: 0 }, usageIn(asObject(record.usageMetadata)));
    loop.contextWindowTokens = asCount(record.contextWindowSize) ?? loop.contextWindowTokens;
    for (const [index, part] of partsIn(record).entries()) {
      const content = refTo(line, index);
      const call = asObject(part.functionCall);
      if (part.functionCall)
        this.#transcript.addCall({ ...callOf(call), callId: asString(call.id) ?? "", content, at }, loop);
      else if (asString(part.text)?.trim() || part.inlineData)
        loop.items.push({ kind: part.thought ? "thinking" : "reply", at, content });
    }
    touch(loop, at);

    const items = loop.items.slice(turn.item);
    const ending: Ending = { kind: "completed" };
    loop.ending = items.length === 0 || items.some((item) => item.tool) ? null : ending;
    if (record.usageMetadata) this.#reporting.add(model);
    else if (loop.ending && !turn.tokens) {
      const doubt = { ending, item: items.at(-1) };
      if (!this.#doubtful.get(model)?.push(doubt)) this.#doubtful.set(model, [doubt]);
    }
    if (this.#reporting.has(model)) this.#cancelDoubtful(model);
  }

  result({ loop, line, at }: Step): void {
    const facts = asObject(line.value.toolCallResult);
    for (const [index, parts] of resultsIn(line.value).entries()) {
      const callId = asString(asObject(parts[0]?.functionResponse).id ?? facts.callId) ?? "";
      const isDenied = facts.errorType === "execution_denied" && facts.status !== "cancelled";
      const end = isDenied ? { state: "refused" as const, byRule: true } : endOfCall(facts, parts);
      this.#transcript.endCall(callId, { ...end, endedAt: at, result: refTo(line, index) }, loop);
      this.#transcript.notePrinted(callId, () => resultBody(parts, facts.resultDisplay).text);
      loop.ending = wasStopped(end) || loop.ending?.kind === "cancelled" ? { kind: "cancelled" } : null;
    }
    touch(loop, at);
  }

  /** A telemetry event of the loop's own work. Only these record a failed model call. */
  event(report: Report): void {
    const { loop, record, at } = report;
    const event = eventOf(record);
    const name = event["event.name"];
    if (name === "qwen-code.api_error") return this.#fail(report, asCount(event.status_code));
    if (name === "qwen-code.tool_call") this.#stopCall(report, event);
    if (name === "request_lifecycle" && event.outcome === "cancelled") {
      if (loop.ending?.kind !== "completed") loop.ending = { kind: "cancelled" };
      touch(loop, at);
    }
    const tookMs = name === "qwen-code.api_response" ? asCount(event.duration_ms) : undefined;
    if (at !== undefined && tookMs !== undefined) this.#calledAt = Math.max(at - tookMs, loop.endedAt ?? 0);
    if (loop.ending === null) touch(loop, at);
  }

  /** The editor and server modes say how a loop ended. */
  end(report: Report): void {
    const { loop, record, at } = report;
    const { state, stopReason } = asObject(record.systemPayload);
    if (state === "error") return this.#fail(report);
    if (state === "cancelled") loop.ending = { kind: "cancelled" };
    else if (stopReason === "max_tokens" || stopReason === "max_turn_requests")
      loop.ending = { kind: "limit", detail: stopReason };
    else if (state === "completed") loop.ending = { kind: "completed" };
    touch(loop, at);
  }

  #fail({ loop, record, content, at }: Report, httpStatus?: number): void {
    const text = textOf(record);
    const notice = { kind: "notice", at, content } as const;
    if (WAS_ABORTED.test(text))
      loop.ending = {
        kind: "cancelled",
        item: this.#transcript.add({ ...notice, label: "Cancelled" }, loop),
      };
    else {
      const item = this.#transcript.add({ ...notice, label: "Error", isError: true }, loop);
      const kind = errorKind(text, httpStatus);
      loop.ending = { kind, detail: errorDetail(text), httpStatus, item };
    }
    touch(loop, at);
  }

  /** Earlier versions log no result for some calls that were stopped, and their event names only the tool. */
  #stopCall({ loop, at }: Report, { status, decision, error, call_id, function_name }: JsonObject): void {
    if (call_id !== undefined || status === "success") return;
    const call = pendingCallsOf(loop).find(({ label }) => label === function_name)?.tool;
    if (!call) return;
    const wasRefused = decision === "reject" || WAS_REFUSED.test(asString(error) ?? "");
    const state = wasRefused ? "refused" : status === "cancelled" ? "cancelled" : "error";
    this.#transcript.endCall(call.callId, { state, endedAt: at });
    touch(loop, at);
    if (state !== "error") loop.ending = { kind: "cancelled" };
  }

  #cancelDoubtful(model: unknown): void {
    for (const { ending, item } of this.#doubtful.get(model) ?? []) {
      ending.kind = "cancelled";
      if (item) item.partial = true;
    }
    this.#doubtful.delete(model);
  }
}

/** A sub-agent's log has no errors. Its meta file has the outcome, and for one in the background the error too. */
export function endingOfSubagent({ status, lastError }: JsonObject): Ending | undefined {
  if (status === "cancelled") return { kind: "cancelled" };
  if (status !== "failed") return undefined;
  const text =
    asString(lastError) ?? "Qwen Code noted only that the sub-agent failed, which a limit causes too";
  return {
    kind: /\b(MAX_TURNS|TIMEOUT)\b/.test(text) ? "limit" : errorKind(text),
    detail: errorDetail(text),
  };
}

export function pendingCallsOf({ items, turns }: OutlineLoop): OutlineItem[] {
  return items.slice(turns.at(-1)?.item).filter(({ tool }) => tool?.state === "pending");
}

function usageIn(usage: JsonObject): ReturnType<typeof usageOf> {
  return usageOf({
    input: usage.promptTokenCount,
    cached: usage.cachedContentTokenCount,
    tool: usage.toolUsePromptTokenCount,
    output: usage.candidatesTokenCount,
    thoughts: usage.thoughtsTokenCount,
    total: usage.totalTokenCount,
  });
}
