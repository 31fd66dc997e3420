import type { Turn } from "../../../../shared/model/loop.ts";
import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, Locate, OutlineItem, OutlineLoop } from "../../../stores/outline.ts";
import { touch, type Transcript } from "../transcript.ts";
import { callOf, endOfCall, resultBody } from "./calls.ts";
import { callsOf, PART, textOf, thoughtsOf } from "./messages.ts";
import { partsOf, usageOf } from "./parts.ts";

const ENDED = new Set<unknown>(["success", "error", "cancelled"]);

/** One message of the model. It is written again whenever it gains tokens, calls or results. */
export class Reply {
  readonly #transcript: Transcript;
  readonly #loop: OutlineLoop;
  readonly #turn: Turn;
  /** The notice that it was cut short, which is written before it. */
  readonly #truncation: Ending | undefined;
  readonly #texts: OutlineItem[] = [];
  readonly #statuses = new Map<string, unknown>();

  constructor(transcript: Transcript, loop: OutlineLoop, { id, timestamp }: JsonObject) {
    this.#transcript = transcript;
    this.#loop = loop;
    this.#turn = { item: loop.items.length, id: asString(id), at: asTime(timestamp) };
    const isTruncated = loop.ending?.kind === "limit" && loop.ending.item === loop.items.length - 1;
    this.#truncation = isTruncated ? (loop.ending ?? undefined) : undefined;
    loop.turns.push(this.#turn);
    touch(loop, this.#turn.at);
  }

  update(message: JsonObject, locate: Locate): void {
    this.#turn.model = asString(message.model) ?? this.#turn.model;
    Object.assign(this.#turn, usageOf(asObject(message.tokens)));
    if (thoughtsOf(message)) this.#setText(PART.thoughts, "thinking", locate);
    if (textOf(message).trim()) this.#setText(PART.text, "reply", locate);
    this.#setCalls(callsOf(message), locate);
  }

  /** How its loop stands if nothing follows. */
  ending(message: JsonObject): Ending | null {
    const before = this.#loop.ending;
    const calls = callsOf(message);
    // Some versions log a call only when it ends, so a reply with no words is no answer.
    if (calls.length === 0)
      return this.#texts[PART.text] ? (this.#truncation ?? { kind: "completed" }) : before;
    // Those versions log the calls that a cancel ended after its notice, in a message that has no tokens.
    if (before?.kind === "cancelled" && !this.#turn.tokens) return before;
    if (calls.every(({ status }) => status === "cancelled")) return { kind: "cancelled" };
    const isDone = calls.some(({ name, status }) => name === "complete_task" && status === "success");
    return isDone ? { kind: "completed" } : null;
  }

  #setText(part: number, kind: "reply" | "thinking", locate: Locate): void {
    const content = locate(part);
    const known = this.#texts[part];
    if (known) return void (known.content = content);
    const item = { kind, at: this.#turn.at, partial: this.#truncation && true, content };
    this.#texts[part] = item;
    this.#transcript.add(item, this.#loop);
  }

  #setCalls(calls: JsonObject[], locate: Locate): void {
    let [at, lastEnd] = [this.#turn.at, this.#turn.at];
    for (const [index, call] of calls.entries()) {
      const callId = asString(call.id) ?? `${this.#turn.id}-${index}`;
      const part = PART.firstCall + 2 * index;
      const endedAt = ENDED.has(call.status) ? asTime(call.timestamp) : undefined;
      // Early versions add the calls of later replies to this one. Each batch began after the one before.
      if ((endedAt ?? 0) > (lastEnd ?? Infinity)) [at, lastEnd] = [lastEnd, endedAt];
      if (!this.#statuses.has(callId))
        this.#transcript.addCall({ ...callOf(call), callId, content: locate(part), at }, this.#loop);
      if (ENDED.has(call.status) && this.#statuses.get(callId) !== call.status) {
        const parts = partsOf(call.result);
        const end = { ...endOfCall(call, parts), endedAt, childId: asString(call.agentId) };
        this.#transcript.endCall(callId, { ...end, result: locate(part + 1) }, this.#loop);
        this.#transcript.notePrinted(callId, () => resultBody(parts, call.resultDisplay).text);
        touch(this.#loop, endedAt);
      }
      this.#statuses.set(callId, call.status);
    }
  }
}
