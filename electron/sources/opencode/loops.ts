import type { Body, ItemAddress } from "../../../shared/model/item.ts";
import { asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { Ending, OutlineLoop } from "../../stores/outline.ts";
import { totalOf } from "../transcript/tokens-apart.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { touch, type Transcript } from "../transcript/transcript.ts";
import { outputOf, readCall } from "./calls.ts";
import { endingOfError, endingOfFinish, errorText } from "./endings.ts";
import { UNREADABLE } from "./saved-session.ts";
import type { Compaction, Prompt, Reply, Step } from "./steps.ts";

const HIDDEN_BLOCK = /^(step-start|step-finish|snapshot|patch|agent|retry)$/;
const SHELL_COMMAND = "The following tool was executed by the user";
/** Version 2 writes a steering prompt as it hands it to the model, which is at once after the calls. */
const STEERING_WITHIN_MS = 60_000;

/** The loop that the next reply belongs to. */
type Current = { loop: OutlineLoop; promptText: string; reply?: Reply };

/** Sorts a session's steps into loops, and says how each ended. */
export class Loops {
  readonly #transcript: Transcript;
  readonly #layout: 1 | 2;
  readonly #firstItems = new Map<unknown, ItemAddress>();
  #current: Current | undefined;
  #previous: Step | undefined;
  /** A loop whose reply was unfinished when the next prompt came, which may only be queued behind it. */
  #overtaken: OutlineLoop[] = [];
  #isReverted = false;

  constructor(transcript: Transcript, layout: 1 | 2) {
    this.#transcript = transcript;
    this.#layout = layout;
  }

  revertFromHere(): void {
    this.#isReverted = true;
  }

  add(step: Step): void {
    const { at, raw } = step;
    const previous = this.#previous;
    if (step.kind === "prompt") this.#prompt(step);
    else if (step.kind === "compaction") this.#compaction(step);
    else if (step.kind === "idle") this.#idle(step.outcome, step.error, step);
    else if (step.kind === "other") this.#other(step.type, raw, at);
    else if (step.kind === "notice")
      this.#transcript.add({ kind: "notice", label: step.label, at, content: { text: step.text, raw } });
    else if (step.kind === "injected") {
      // Version 1 marks no end, so text for a model that has finished starts it afresh.
      if (this.#layout === 1 && previous?.kind !== "compaction" && this.#current?.loop.ending)
        this.#current = undefined;
    } else if (previous?.kind === "injected" && previous.text === SHELL_COMMAND) this.#shellCommand(step);
    else this.#reply(step);
    this.#previous = step;
  }

  #prompt({ id, at, body }: Prompt): void {
    const current = this.#current;
    if (current && this.#isReplay(current, body.text)) return;
    const steering = current && this.#awaitsReply(current) && this.#isSoonAfter(current, at);
    if (current && !steering) {
      const { loop, reply } = current;
      if (!reply) loop.ending ??= { kind: "unknown" };
      else if (this.#layout === 1 && !loop.ending && reply.endedAt === undefined) {
        loop.concurrent = true;
        this.#overtaken.push(loop);
      }
    }
    const { loop } = current && steering ? current : this.#open(id, body, at);
    this.#noteStart(id, loop);
    loop.items.push({ kind: "prompt", steering: steering || undefined, at, content: body });
    touch(loop, at);
  }

  #isReplay({ reply, promptText }: Current, text: string): boolean {
    const previous = this.#previous;
    if (previous?.kind !== "compaction" || !previous.isAutomatic || !previous.isDone) return false;
    // A copy in version 2 shows the overflow only by its unfinished reply.
    return previous.replaysPrompt === true || (reply !== undefined && !reply.finish && text === promptText);
  }

  #awaitsReply({ loop, reply }: Current): boolean {
    return reply?.finish === "tool-calls" && loop.ending === null;
  }

  #isSoonAfter({ loop, reply }: Current, at = 0): boolean {
    return this.#layout === 1 ? at <= (reply?.endedAt ?? 0) : at <= (loop.endedAt ?? 0) + STEERING_WITHIN_MS;
  }

  #open(id: string, { text: promptText, images }: Body, startedAt?: number): Current {
    const abandoned = this.#isReverted || undefined;
    const prompt = promptHeading(promptText, images !== undefined);
    const loop = this.#transcript.openLoop({ id, prompt, startedAt, abandoned });
    return (this.#current = { loop, promptText });
  }

  #noteStart(id: string, loop: OutlineLoop): void {
    this.#firstItems.set(id, { loop: this.#transcript.outline.loops.length - 1, item: loop.items.length });
  }

  #reply(reply: Reply): void {
    const { id, at, endedAt, usage, error, finish } = reply;
    const current = this.#current ?? this.#open(id, { text: "" }, at);
    const { loop } = current;
    current.reply = reply;
    for (const earlier of this.#overtaken.splice(0)) earlier.concurrent = undefined;
    this.#noteStart(id, loop);
    const contextTokens = totalOf(usage.tokens);
    const item = loop.items.length;
    touch(loop, at);
    touch(loop, endedAt);

    let wasRefused = false;
    for (const block of reply.blocks) {
      if (block.type === "tool") wasRefused = this.#call(block, reply, loop) || wasRefused;
      else this.#text(block, reply, loop);
    }
    // A reply counts as completed only when its calls are, and the model was done before that.
    const lastCall = loop.items.slice(item).findLast(({ tool }) => tool);
    const modelDoneAt = asTime(asObject(reply.raw.time).streamed) ?? lastCall?.at ?? endedAt;
    loop.turns.push({ item, id: callIdOf(reply), at, endedAt: modelDoneAt, ...usage, contextTokens });
    const retry = asObject(reply.raw.retry);
    if (retry.error && !finish) this.#errorNotice("Retrying", asObject(retry.error), reply);
    if (error) loop.ending = this.#failure(error, reply);
    else loop.ending = wasRefused && finish === "tool-calls" ? { kind: "cancelled" } : endingOfFinish(reply);
  }

  /** Returns whether it was refused in the way that stops a loop. */
  #call(block: JsonObject, reply: Reply, loop: OutlineLoop): boolean {
    const { call, end, stopsLoop } = readCall(block, reply.at);
    // After a kill, the next prompt marks the call as aborted, with the time of that prompt.
    const wasKilled = end.state === "cancelled" && !reply.finish && !reply.error && !reply.endedAt;
    this.#transcript.addCall(call);
    if (wasKilled) this.#transcript.notePrinted(call.callId, () => outputOf(end));
    else this.#transcript.endCall(call.callId, end);
    touch(loop, call.at);
    if (!wasKilled) touch(loop, end.endedAt);
    return stopsLoop;
  }

  #text(block: JsonObject, reply: Reply, loop: OutlineLoop): void {
    const type = asString(block.type) ?? "untyped";
    const time = asObject(block.time);
    const at = asTime(time.start ?? time.created) ?? reply.at;
    if (type !== "text" && type !== "reasoning")
      return HIDDEN_BLOCK.test(type) ? undefined : this.#other(type, block, at);
    const text = asString(block.text);
    touch(loop, asTime(time.end ?? time.completed) ?? at);
    if (!text?.trim() || block.synthetic || block.ignored) return;
    const brokeOff = reply.error !== undefined || !reply.finish || reply.finish === "length";
    const isLast = block === reply.blocks.findLast((other) => !HIDDEN_BLOCK.test(asText(other.type)));
    const partial = (brokeOff && isLast) || undefined;
    loop.items.push({
      kind: type === "text" ? "reply" : "thinking",
      at,
      partial,
      content: { text, raw: block },
    });
  }

  #shellCommand({ blocks, at }: Reply): void {
    for (const raw of blocks.filter(({ type }) => type === "tool")) {
      const { call, end } = readCall(raw, at);
      const text = [asObject(call.input).command, outputOf(end)].filter(asString).join("\n\n");
      this.#transcript.add({ kind: "notice", label: "Shell command", at, content: { text, raw } });
    }
  }

  #compaction(step: Compaction): void {
    const { at, endedAt, usage, error, raw } = step;
    const { outline } = this.#transcript;
    if (!step.isAutomatic && this.#current && !this.#awaitsReply(this.#current)) this.#current = undefined;
    const loop = step.isAutomatic ? this.#current?.loop : undefined;
    if (usage.tokens)
      (loop?.turns ?? outline.otherTurns).push({
        item: loop?.items.length ?? 0,
        id: callIdOf(step),
        at,
        endedAt,
        ...usage,
      });
    if (loop) touch(loop, endedAt ?? at);
    // A loop that had its answer before the compaction keeps it.
    if (error && loop && loop.ending?.kind !== "completed") loop.ending = this.#failure(error, step);
    else if (error) this.#errorNotice("Compaction failed", error, step);
    if (!step.isDone) return;
    const before = outline.contextStart;
    const marker = this.#transcript.addCompaction({ at, content: { text: step.summary, raw } });
    outline.contextStart = this.#isReverted ? before : (this.#firstItems.get(step.firstKeptId) ?? marker);
  }

  #idle(outcome: unknown, error: JsonObject | undefined, step: Step): void {
    const { loop, reply } = this.#current ?? {};
    this.#current = undefined;
    if (!loop) return;
    touch(loop, step.at);
    if (outcome === "interrupted") loop.ending = { kind: "cancelled" };
    else if (outcome === "succeeded") loop.ending = (reply && endingOfFinish(reply)) ?? { kind: "completed" };
    else if (error && (!reply?.error || errorText(error) !== errorText(reply.error)))
      loop.ending = this.#failure(error, step);
    else loop.ending ??= { kind: outcome === "failed" ? "provider-error" : "unknown" };
  }

  #failure(error: JsonObject, step: Step): Ending {
    const ending = endingOfError(error);
    const label = step.kind === "compaction" ? "Compaction failed" : "Error";
    return ending.kind === "cancelled" ? ending : { ...ending, item: this.#errorNotice(label, error, step) };
  }

  #errorNotice(label: string, error: JsonObject, step: Step): number {
    const at = ("endedAt" in step ? step.endedAt : undefined) ?? step.at;
    const content = { text: errorText(error), raw: step.raw };
    return this.#transcript.add({ kind: "notice", label, isError: true, at, content });
  }

  #other(type: string, raw: JsonObject, at?: number): void {
    if (type !== UNREADABLE)
      return this.#transcript.addUnknown(type, { text: JSON.stringify(raw), raw, value: raw }, at);
    const label = `The record ${asText(raw.id)} is unreadable: it is not valid JSON.`;
    this.#transcript.addFault(label);
    this.#transcript.add({ kind: "unreadable", label, content: { text: "" } });
  }
}

/** A fork gives the messages that it copies new ids, and keeps their times and counts. */
function callIdOf({ at, endedAt, usage }: Reply | Compaction): string | undefined {
  return at === undefined || !usage.tokens ? undefined : `${at}:${endedAt}:${JSON.stringify(usage.tokens)}`;
}
