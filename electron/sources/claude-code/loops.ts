import type { ItemAddress } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { Branches, type Position, ROOT } from "../transcript/branches.ts";
import { touch, type Transcript } from "../transcript/transcript.ts";
import type { Ending, OutlineItem, OutlineLoop } from "../../stores/outline.ts";
import type { Trigger } from "./user-text.ts";

/** Claude Code starts timing a loop a moment before it logs the prompt, so that time may overlap the loop before. */
const OVERLAP_MS = 5000;

/** A line that may open a loop. */
export type Opener = { id: string; parentId: unknown; under: Position; text: string; at?: number };

/** Decides where Claude Code's loops begin and how they stand. Only the last loop ever changes. */
export class Loops {
  /** Where the agent is. */
  tip: Position = ROOT;
  readonly #transcript: Transcript;
  readonly #branches: Branches;
  /** The latest prompt, until anything answers it. */
  #unanswered: Opener | null = null;
  /** A command or notification, shown as a notice unless a reply follows. */
  #trigger: { opener: Opener; item: OutlineItem; address: ItemAddress; said: Trigger } | null = null;
  #hasReply = false;
  /** The log has said outright that the loop is over, so that a stray interrupt changes nothing. */
  #isSettled = false;
  /** The ending that the results of the last turn's other calls leave as it is. */
  #halt: Ending | null = null;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
    this.#branches = new Branches(transcript);
  }

  /** A typed prompt opens a loop, or joins one that nothing has answered yet. */
  prompt(opener: Opener, item?: OutlineItem): OutlineLoop {
    const loop = this.#loopFor(opener);
    if (item) loop.items.push(item);
    this.#unanswered = opener;
    return loop;
  }

  /** A prompt that a hook has blocked is a loop by itself. */
  blockedPrompt(opener: Opener, item?: OutlineItem): void {
    this.#unanswered = null;
    this.prompt(opener, item);
  }

  trigger(opener: Opener, item: OutlineItem, said: Trigger): void {
    // After a rewind the last loop, which takes the notice, is not the tip's.
    const address = { loop: this.#transcript.outline.loops.length - 1, item: this.#transcript.add(item) };
    this.#trigger = { opener: { ...opener, text: excerpt(opener.text) }, item, address, said };
  }

  /** The loop that an answer belongs to. */
  answer(id: string, at?: number): OutlineLoop {
    const trigger = this.#trigger;
    // A second process may log a local command while the agent works, as Conductor does with `/context`.
    if (trigger && !trigger.said.isLocal) {
      // A prompt's label names its speaker, which is needed only where that is not the person.
      Object.assign(trigger.item, {
        kind: "prompt",
        label: trigger.said.isTyped ? undefined : trigger.item.label,
      });
      this.#loopFor(trigger.opener);
      if (this.tip.loop !== trigger.address.loop) this.#branches.moveTail(trigger.address, this.tip);
    }
    const loop =
      this.#transcript.lastLoop ?? this.prompt({ id, parentId: undefined, under: this.tip, text: "", at });
    this.#unanswered = this.#halt = null;
    this.#hasReply = true;
    touch(loop, at);
    return loop;
  }

  /** Sets how the last loop stands; null is open. */
  decide(ending: Ending | null, at?: number, isSettled = false): void {
    const loop = this.#transcript.lastLoop;
    if (!loop) return;
    loop.ending = ending;
    touch(loop, at);
    this.#isSettled = isSettled;
    this.#unanswered = this.#trigger = null;
  }

  /** A call or its hook has ended the loop, with no reply to follow. */
  halt(ending: Ending, at?: number): void {
    this.#halt = ending;
    this.decide(ending, at, true);
  }

  result(isCancelled: boolean, at?: number): void {
    const staysCancelled = isCancelled || this.#transcript.lastLoop?.ending?.kind === "cancelled";
    this.decide(staysCancelled ? { kind: "cancelled" } : this.#halt, at);
  }

  interrupt(at?: number): void {
    const isOver = this.#isSettled || (this.#trigger && this.#transcript.lastLoop?.ending);
    if (!isOver) this.decide({ kind: "cancelled" }, at);
  }

  /** `workedMs` is the time at work since the last such figure. A loop that an error broke can have two. */
  endMarker(at?: number, workedMs?: number): void {
    const loop = this.#transcript.lastLoop;
    if (!loop || !this.#hasReply || this.#trigger) return;
    if (at !== undefined && workedMs !== undefined && workedMs >= 0) {
      // While agents work in the background, the figure runs on from an earlier loop, which has that time already.
      const before = loop.statedWork?.until ?? this.#transcript.outline.loops.at(-2)?.endedAt ?? -Infinity;
      const ownMs = before <= at - workedMs + OVERLAP_MS || before > at ? workedMs : at - before;
      loop.statedWork = { ms: (loop.statedWork?.ms ?? 0) + ownMs, until: at };
    }
    const ending = loop.ending ?? { kind: "completed" };
    this.decide(ending, at, ending.kind === "completed");
  }

  /** The session was reopened, so a prompt still unanswered belongs to the run that died. */
  resumed(): void {
    this.#unanswered = null;
  }

  rewind(to: Position): void {
    this.tip = to;
    this.#unanswered = this.#trigger = null;
  }

  compact(marker: Omit<OutlineItem, "kind">, keptFromBytes?: number): OutlineItem | undefined {
    this.tip = this.#branches.compact(marker, this.tip, keptFromBytes);
    if (this.#trigger) this.#trigger.opener.under = this.tip;
    return this.#branches.itemsAt(this.tip).at(-1);
  }

  markCurrentPath(): void {
    this.#branches.markPathTo(this.tip);
  }

  #loopFor(opener: Opener): OutlineLoop {
    const last = this.#transcript.lastLoop;
    this.#trigger = null;
    if (last && this.#unanswered) {
      const isSibling = opener.parentId !== undefined && opener.parentId === this.#unanswered.parentId;
      if (!isSibling && opener.under.loop === this.tip.loop) {
        touch(last, opener.at);
        return last;
      }
      last.ending = { kind: "unknown", detail: "the prompt was withdrawn" };
    }
    const facts = { id: opener.id, prompt: opener.text, startedAt: opener.at };
    const { loop, inside } = this.#branches.open(facts, opener.under);
    this.tip = inside;
    this.#halt = null;
    this.#hasReply = this.#isSettled = false;
    return loop;
  }
}
