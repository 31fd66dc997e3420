import { sentTokens } from "../../../shared/model/sum-tokens.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { asTime } from "../../files/timestamp.ts";
import type { EventOf } from "../../phi-format/events.ts";
import { type ExactNumber, toNumber } from "../../phi-format/exact-json.ts";
import {
  type AgentMessage,
  type AssistantMessage,
  isModelMessage,
  lostItsText,
  textOf,
} from "../../phi-format/messages.ts";
import { touch, type Transcript } from "../transcript/transcript.ts";
import type { Locate, OutlineItem, OutlineLoop } from "../../stores/outline.ts";
import { limitOf, wasCancelled } from "./ending.ts";

type Streamed = { item: OutlineItem; body: { text: string } };

/** Adds a loop's messages, and the reply that is being streamed, to its items. */
export class MessageItems {
  /** How many messages have been added. */
  count = 0;
  readonly #transcript: Transcript;
  readonly #loop: OutlineLoop;
  #streamed: Streamed[] = [];
  #isAtWork = false;
  #isReplying = false;

  constructor(transcript: Transcript, loop: OutlineLoop) {
    this.#transcript = transcript;
    this.#loop = loop;
  }

  /** `turnStartedAt` is when the model was asked, if that is known. */
  add(message: AgentMessage, locate: Locate, turnStartedAt?: number): void {
    this.count++;
    if (!isModelMessage(message)) {
      this.#transcript.add({ kind: "notice", label: excerpt(message.kind, 60), content: locate(0) });
      return;
    }
    const at = timeOf(message.timestamp);
    touch(this.#loop, at);
    if (message.role === "assistant") return this.#addReply(message, locate, turnStartedAt);
    if (message.role === "toolResult") {
      const state = wasCancelled(message) ? "cancelled" : message.isError ? "error" : "ok";
      // phi-core asks no permission, so a call runs from the moment it is made.
      const startedAt = this.#transcript.call(message.toolCallId)?.at;
      this.#transcript.notePrinted(message.toolCallId, () => textOf(message.content));
      return this.#transcript.endCall(message.toolCallId, {
        state,
        startedAt,
        endedAt: at,
        result: locate(0),
      });
    }
    if (limitOf(message) !== undefined) {
      this.#transcript.add({ kind: "notice", label: "Limit reached", isError: true, at, content: locate(0) });
      return;
    }
    this.#loop.prompt ||= excerpt(textOf(message.content));
    this.#transcript.add({ kind: "prompt", at, steering: this.#isAtWork || undefined, content: locate(0) });
  }

  beginReply(): void {
    this.#isReplying = true;
  }

  /** phi-core keeps no text of a reply that broke off, but its start shows that there was one. */
  breakOffReply(): void {
    if (this.#isReplying && this.#streamed.length === 0)
      this.#transcript.add({
        kind: "reply",
        label: "Text not recorded",
        partial: true,
        content: { text: "" },
      });
  }

  stream({ delta, message }: EventOf<"MessageUpdate">): void {
    const kind = "Thinking" in delta ? "thinking" : "reply";
    const label = "ToolCallDelta" in delta ? "Unfinished tool call" : undefined;
    let last = this.#streamed.at(-1);
    if (last?.item.kind !== kind || last.item.label !== label) {
      const body = { text: "" };
      const at = isModelMessage(message) ? timeOf(message.timestamp) : undefined;
      last = { body, item: { kind, label, at, partial: true, content: body } };
      touch(this.#loop, at);
      this.#streamed.push(last);
      this.#transcript.add(last.item);
    }
    last.body.text += Object.values(delta)[0]?.delta ?? "";
  }

  #addReply(message: AssistantMessage, locate: Locate, turnStartedAt?: number): void {
    const { items } = this.#loop;
    const keepsStreamed = lostItsText(message);
    if (keepsStreamed && wasCancelled(message)) this.breakOffReply();
    this.#isReplying = false;
    const streamed = this.#streamed.splice(0);
    if (!keepsStreamed) for (const { item } of streamed) items.splice(items.lastIndexOf(item), 1);
    const firstItem = items.length - (keepsStreamed ? streamed.length : 0);
    const at = timeOf(message.timestamp);
    const failed = message.stopReason === "error" && !wasCancelled(message);
    const isBroken = failed || wasCancelled(message) || message.stopReason === "length";

    for (const [index, part] of message.content.entries()) {
      if (part.type === "toolCall") {
        this.#transcript.addCall({
          callId: part.id,
          name: part.name,
          input: part.arguments,
          content: locate(index),
          at,
        });
      } else if (part.type !== "text" || part.text !== "") {
        const partial = (isBroken && index === message.content.length - 1) || undefined;
        this.#transcript.add({
          kind: part.type === "thinking" ? "thinking" : "reply",
          at,
          partial,
          content: locate(index),
        });
      }
    }
    if (failed) {
      const content = { text: message.error_message ?? "" };
      this.#transcript.add({ kind: "notice", label: "The model call failed", isError: true, at, content });
    }
    this.#isAtWork = message.stopReason === "toolUse";
    const item = Math.min(firstItem, Math.max(0, items.length - 1));
    this.#loop.turns.push({
      item,
      at: turnStartedAt,
      endedAt: at,
      model: message.model,
      ...tokensOf(message),
    });
  }
}

/** A request that was refused or cancelled is stored with zeros, which are not a measurement. */
function tokensOf({
  usage,
}: AssistantMessage): Pick<OutlineLoop["turns"][number], "tokens" | "contextTokens"> {
  const tokens = {
    input: toNumber(usage.input),
    output: toNumber(usage.output),
    cacheRead: toNumber(usage.cache_read),
    cacheWrite: toNumber(usage.cache_write),
  };
  const contextTokens = sentTokens(tokens);
  return contextTokens + tokens.output === 0 ? {} : { tokens, contextTokens };
}

function timeOf(ms: number | ExactNumber): number | undefined {
  return ms === 0 ? undefined : asTime(toNumber(ms));
}
