import { formatCount, formatTokens } from "../../../shared/text/format-count.ts";
import type { AgentEvent, EventOf } from "../../phi-format/events.ts";
import { toNumber } from "../../phi-format/exact-json.ts";
import { type AgentMessage, isAssistant, textOf } from "../../phi-format/messages.ts";
import { hasEnded, type LoopHead, sessionIdOf } from "../../phi-format/session.ts";
import { shortDetail } from "../transcript/error-detail.ts";
import { touch, Transcript } from "../transcript/transcript.ts";
import type { Locate, OutlineLoop } from "../../stores/outline.ts";
import { bodiesOfMessage, plain } from "./bodies.ts";
import { trueEnding } from "./ending.ts";
import { MessageItems } from "./message-items.ts";
import { Progress } from "./progress.ts";

export type Located = { message: AgentMessage; locate: Locate };

/** A loop's record and what it looks like. */
export type ReadLoop = { head: LoopHead; loop: OutlineLoop };

/** Turns one loop into items, event by event, whether they come from a session file or from a stream. */
export class LoopReader implements ReadLoop {
  readonly head: LoopHead;
  readonly loop: OutlineLoop;
  // One of its own, because parallel loops may give their calls the same ids.
  readonly #transcript = new Transcript("");
  readonly #progress = new Map<string, Progress>();
  #messages: MessageItems;
  #turn: { startedAt: number; hasReply: boolean } | undefined;
  #refusal: string | undefined;
  #sawEnd = false;
  /** The loop's last activity by its events' own times. */
  #loggedEndAt: number | undefined;

  constructor(head: LoopHead) {
    this.head = head;
    this.loop = this.#transcript.openLoop({
      id: head.loop_id,
      prompt: "",
      startedAt: Date.parse(head.started_at),
      contextWindowTokens: head.config?.context_window,
    });
    this.#messages = new MessageItems(this.#transcript, this.loop);
    this.#loggedEndAt = this.loop.endedAt;
  }

  /** `arrivedAt` stands in for the time of an event that has none, until a later event states one. */
  event(event: AgentEvent, locate: Locate, arrivedAt?: number): void {
    this.loop.endedAt = this.#loggedEndAt;
    this.#read(event, locate);
    this.#loggedEndAt = this.loop.endedAt;
    touch(this.loop, arrivedAt);
  }

  #read(event: AgentEvent, locate: Locate): void {
    const at = "timestamp" in event ? Date.parse(event.timestamp) : undefined;
    touch(this.loop, at);
    switch (event.type) {
      case "TurnStart":
        this.#turn = { startedAt: Date.parse(event.timestamp), hasReply: false };
        return;
      case "MessageStart":
        if (isAssistant(event.message)) this.#messages.beginReply();
        return;
      case "MessageUpdate":
        return this.#messages.stream(event);
      case "MessageEnd":
        return this.#addMessage({ message: event.message, locate });
      case "TurnEnd":
        return this.#endTurn(event, locate);
      case "ToolExecutionUpdate":
      case "ProgressMessage":
        return this.#addProgress(event, locate);
      case "ToolExecutionEnd":
        return this.#endCall(event, locate);
      case "InputRejected":
        this.#refusal = event.reason;
        return this.#addRefusal(event.reason);
      case "CompactionEnded":
        this.#transcript.add({
          kind: "compaction",
          at,
          content: { text: describeCompaction(event), raw: plain(event) },
        });
        return;
      case "PrunApplied": {
        const label = `Pruned ${formatCount(toNumber(event.messages_removed), "message")}`;
        this.#transcript.add({
          kind: "notice",
          label,
          at,
          content: { text: event.memo ?? "", raw: plain(event) },
        });
        return;
      }
      case "AgentEnd":
        this.#sawEnd = true;
        return this.#complete(eachLocated(event.messages, locate));
      default:
    }
  }

  /** Takes the verdict from the record, once all its events have been read. */
  close(messages: Located[]): void {
    const { head, loop } = this;
    // After compacting, an agent stores its whole context as the loop's messages; `AgentEnd` has the true ones.
    if (!this.#sawEnd) this.#complete(messages);
    loop.recordedStatus = head.status;
    if (head.ended_at !== null) touch(loop, Date.parse(head.ended_at));
    if (head.status === "Aborted") {
      this.#messages.breakOffReply();
      loop.ending = { kind: "cut-off" };
    }
    if (!hasEnded(head)) return;

    const rejection = head.status === "Rejected" ? (head.rejection ?? "") : undefined;
    if (rejection !== undefined && this.#refusal === undefined) this.#addRefusal(rejection);
    const { kind, detail } =
      rejection === undefined
        ? trueEnding(
            messages.map(({ message }) => message),
            this.#refusal,
          )
        : { kind: "input-rejected" as const, detail: rejection };
    const isReported = kind !== "completed" && kind !== "cancelled" && kind !== "unknown";
    const item = isReported && loop.items.at(-1)?.isError ? loop.items.length - 1 : undefined;
    loop.ending = { kind, detail: detail && shortDetail(detail), item };
  }

  #addMessage({ message, locate }: Located): void {
    this.#messages.add(message, locate, this.#turn?.startedAt);
    if (this.#turn && isAssistant(message)) this.#turn.hasReply = true;
  }

  #endTurn({ message, tool_results }: EventOf<"TurnEnd">, locate: Locate): void {
    const [reply, ...results] = eachLocated([message, ...tool_results], locate);
    // A request that was refused or cancelled has no `MessageEnd`.
    if (reply && this.#turn?.hasReply === false) this.#addMessage(reply);
    for (const result of results) {
      const call =
        "toolCallId" in result.message ? this.#transcript.call(result.message.toolCallId) : undefined;
      if (call?.tool?.state === "pending") this.#addMessage(result);
    }
    this.#turn = undefined;
  }

  #addProgress(event: EventOf<"ToolExecutionUpdate" | "ProgressMessage">, locate: Locate): void {
    const call = this.#transcript.call(event.tool_call_id);
    if (call?.tool?.state !== "pending") return;
    const progress = this.#progress.get(event.tool_call_id) ?? new Progress();
    this.#progress.set(event.tool_call_id, progress);
    call.result = progress.add(event, locate);
  }

  #endCall({ tool_call_id, result, is_error }: EventOf<"ToolExecutionEnd">, locate: Locate): void {
    this.#progress.delete(tool_call_id);
    if (!this.#transcript.call(tool_call_id)) return;
    const childId = result.child_loop_id === undefined ? undefined : sessionIdOf(result.child_loop_id);
    this.#transcript.notePrinted(tool_call_id, () => textOf(result.content));
    this.#transcript.endCall(tool_call_id, { state: is_error ? "error" : "ok", childId, result: locate(0) });
  }

  #addRefusal(reason: string): void {
    this.#transcript.add({
      kind: "notice",
      label: "Input refused",
      isError: true,
      content: { text: reason },
    });
  }

  /** A host may keep fewer events than messages, or none. Then the messages tell the story. */
  #complete(messages: Located[]): void {
    if (messages.length <= this.#messages.count) return;
    const { items, turns } = this.loop;
    const markers = items
      .splice(0)
      .filter(({ kind }) => ["compaction", "unknown", "unreadable"].includes(kind));
    turns.length = 0;
    this.#messages = new MessageItems(this.#transcript, this.loop);
    for (const { message, locate } of messages) this.#messages.add(message, locate);
    for (const marker of markers) items.push(marker);
    if (this.#refusal !== undefined) this.#addRefusal(this.#refusal);
    for (const { tool_call_id, child_session_id } of this.head.child_loop_refs) {
      const tool = this.#transcript.call(tool_call_id)?.tool;
      if (tool) tool.childId = child_session_id;
    }
  }
}

/** The messages of one event, whose bodies are numbered straight through. */
export function eachLocated(messages: AgentMessage[], locate: Locate): Located[] {
  let next = 0;
  return messages.map((message) => {
    const first = next;
    next += bodiesOfMessage(message).length;
    return { message, locate: (part) => locate(first + part) };
  });
}

function describeCompaction(event: EventOf<"CompactionEnded">): string {
  const size = (messages: typeof event.messages_before, tokens: typeof messages): string =>
    `${formatCount(toNumber(messages), "message")} (about ${formatTokens(toNumber(tokens))} tokens)`;
  return `From ${size(event.messages_before, event.estimated_tokens_before)} to ${size(event.messages_after, event.estimated_tokens_after)}.`;
}
