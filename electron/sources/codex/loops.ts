import { excerpt } from "../../../shared/text/excerpt.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import { asCount } from "../../files/as-count.ts";
import { Branches, type Position, ROOT } from "../transcript/branches.ts";
import { touch, type Transcript } from "../transcript/transcript.ts";
import { type Ending, type OutlineItem, type OutlineLoop, refTo } from "../../stores/outline.ts";
import { endingOfAbort, endingOfError } from "./errors.ts";

/** What Codex calls a turn. Early versions record none, and then each prompt makes one. */
type Task = {
  id: string | undefined;
  isRecorded: boolean;
  startedAt?: number;
  windowTokens?: number;
  /** Only once there is a prompt or work: a manual compaction is a task too. */
  loop?: OutlineLoop;
  /** What stands for the prompt, if none comes. */
  cue?: { lineNumber: number; text: string; item: OutlineItem };
  endsWithReply?: boolean;
  isOver?: boolean;
  /** It starts under the reviewer's turn id, and ends under the thread's own. */
  isReview?: boolean;
  /** A review without a result still closes with a reply, which Codex makes up. */
  failure?: Ending;
};

/** Decides where Codex's loops begin and how they end. */
export class Loops {
  readonly #transcript: Transcript;
  readonly #branches: Branches;
  readonly #tasks = new Map<string, Task>();
  /** Where each loop of the current path began. */
  readonly #origins: Position[] = [];
  #task: Task | undefined;
  #tip = ROOT;
  #awaitsReviewer = false;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
    this.#branches = new Branches(transcript);
  }

  get current(): OutlineLoop | undefined {
    return this.#task?.loop;
  }

  get isReviewing(): boolean {
    return this.#task?.isReview === true && !this.#task.isOver;
  }

  start(event: JsonObject, at?: number): void {
    this.#leaveTask();
    const id = asString(event.turn_id);
    this.#task = { id, isRecorded: true, startedAt: at, windowTokens: asCount(event.model_context_window) };
    this.#task.isReview = this.#awaitsReviewer;
    this.#awaitsReviewer = false;
    if (id !== undefined) this.#tasks.set(id, this.#task);
  }

  enterReview(): void {
    this.#awaitsReviewer = true;
  }

  exitReview(event: JsonObject): void {
    this.#awaitsReviewer = false;
    const task = this.#task;
    if (task?.isReview && !event.review_output) task.failure = task.loop?.ending ?? { kind: "unknown" };
  }

  prompt(line: JsonLine, text: string, item: Omit<OutlineItem, "kind">): void {
    let task = this.#task;
    if (!task?.isRecorded || task.isOver) {
      this.#leaveTask();
      task = this.#task = { id: undefined, isRecorded: false };
    }
    const steering = task.loop ? true : undefined;
    const loop = task.loop ?? this.#open(task, line, text, item.at);
    loop.items.push({ kind: "prompt", steering, ...item });
    loop.ending = null;
    task.endsWithReply = false;
    touch(loop, item.at);
  }

  /** Codex can start a turn by itself. It also repeats such a cue in turns that the person starts. */
  cue(line: JsonLine, text: string, item: Omit<OutlineItem, "kind">): void {
    const task = this.#task;
    if (!task || task.loop || task.isOver) return;
    task.cue ??= { lineNumber: line.number, text: excerpt(text), item: { kind: "prompt", ...item } };
  }

  /** A message from another agent, a thread or a schedule can be all that starts a turn. In any other it is a notice. */
  message(line: JsonLine, text: string, item: OutlineItem): void {
    const task = this.#task;
    this.#openCued();
    if (task && !task.loop && !task.isOver) this.#open(task, line, text, item.at).items.push(item);
    else this.#transcript.add({ ...item, kind: "notice" });
  }

  /** The loop that a piece of the model's work belongs to. */
  work(line: JsonLine, item: JsonObject, at?: number): OutlineLoop {
    const task = (this.#task ??= { id: undefined, isRecorded: false });
    this.#openCued();
    const loop = task.loop ?? this.#open(task, line, "", at);
    if (task.isOver) return loop;
    task.endsWithReply = item.type === "message";
    const isFinal = task.endsWithReply && (item.phase === "final_answer" || !task.isRecorded);
    loop.ending = isFinal ? { kind: "completed" } : null;
    touch(loop, at);
    return loop;
  }

  touch(at?: number): void {
    if (this.#task?.loop && !this.#task.isOver) touch(this.#task.loop, at);
  }

  error(line: JsonLine, event: JsonObject, at?: number): void {
    this.#openCued();
    const ending = this.#reportError(line, event, this.current, at);
    if (this.#task?.loop && !this.#task.isOver) this.#task.loop.ending = ending;
    this.touch(at);
  }

  complete(line: JsonLine, event: JsonObject, at?: number): void {
    if (event.error) this.#openCued();
    const task = this.#taskOf(event);
    const before = task?.failure ?? task?.loop?.ending;
    if (task?.isOver) return;
    if (isObject(event.error)) {
      // An `error` event just before has shown the same message.
      const failure =
        before?.item === undefined ? this.#reportError(line, event.error, task?.loop, at) : undefined;
      return this.#end(task, failure ?? endingOfError(asObject(event.error), before?.item), at);
    }
    const isAnswered = event.last_agent_message || task?.endsWithReply;
    this.#end(task, before ?? { kind: isAnswered ? "completed" : "unknown" }, at);
  }

  abort(event: JsonObject, at?: number): void {
    this.#openCued();
    const task = this.#taskOf(event);
    if (!task?.isOver) this.#end(task, endingOfAbort(event.reason), at);
  }

  compact(marker: Omit<OutlineItem, "kind">): void {
    this.#tip = this.#branches.compact(marker, this.#tip);
  }

  rollBack(count: number): void {
    if (count > 0) this.#tip = this.#origins.splice(-Math.ceil(count))[0] ?? this.#tip;
  }

  markCurrentPath(): void {
    this.#branches.markPathTo(this.#tip);
  }

  #openCued(): void {
    const task = this.#task;
    if (!task?.cue || task.loop || task.isOver) return;
    const { lineNumber, text, item } = task.cue;
    this.#open(task, { number: lineNumber }, text, item.at).items.push(item);
  }

  #open(task: Task, line: Pick<JsonLine, "number">, prompt: string, at?: number): OutlineLoop {
    const id = task.id ?? `line-${line.number}`;
    const facts = { id, prompt, startedAt: task.startedAt ?? at, contextWindowTokens: task.windowTokens };
    const { loop, inside } = this.#branches.open(facts, this.#tip);
    this.#origins.push(this.#tip);
    this.#tip = inside;
    return (task.loop = loop);
  }

  /** Early versions left no trace of an error, so a loop that they never ended was not necessarily cut off. */
  #leaveTask(): void {
    if (this.#task?.loop && !this.#task.isRecorded) this.#task.loop.ending ??= { kind: "unknown" };
  }

  #taskOf(event: JsonObject): Task | undefined {
    const id = asString(event.turn_id);
    if (id === undefined || this.#task?.id === undefined || this.isReviewing) return this.#task;
    return this.#tasks.get(id);
  }

  #end(task: Task | undefined, ending: Ending, at?: number): void {
    if (!task) return;
    task.isOver = true;
    if (!task.loop) return;
    task.loop.ending = ending;
    touch(task.loop, at);
  }

  #reportError(line: JsonLine, error: JsonObject, loop: OutlineLoop | undefined, at?: number): Ending {
    const notice: OutlineItem = { kind: "notice", label: "Error", isError: true, at, content: refTo(line) };
    return endingOfError(error, this.#transcript.add(notice, loop));
  }
}
