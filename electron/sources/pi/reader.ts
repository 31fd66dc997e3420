import { type ItemAddress, PREAMBLE } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { asCount } from "../../files/as-count.ts";
import { blocksOf, imageOf, textsOf } from "../transcript/blocks.ts";
import { Branches, type Position, ROOT } from "../transcript/branches.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { touch, Transcript } from "../transcript/transcript.ts";
import {
  type Ending,
  type Outline,
  type OutlineItem,
  type OutlineLoop,
  refTo,
} from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { idOfFile } from "./layout.ts";
import { addReply, addResult, outputOf, usageOf } from "./messages.ts";
import { blobHashOf } from "./relatives/blobs.ts";
import {
  endingOfPromptError,
  HIDDEN_OF_RELATIVES,
  isFromGateway,
  isReset,
  promptErrorOf,
  writerOf,
} from "./relatives/entries.ts";
import { endingOfExit, endingOfYield } from "./relatives/oh-my-pi-entries.ts";
import { BackgroundCommands, yieldsTurn } from "./relatives/openclaw-calls.ts";
import { isOpenClawPath } from "./relatives/openclaw-paths.ts";
import { senderOf, withoutChannelFacts } from "./relatives/openclaw-text.ts";
import { typedIn } from "./shown.ts";
import { isForkedTask } from "./sub-agents.ts";

/** What an entry hands down to its children. */
type Node = {
  position: Position;
  offsetBytes: number;
  /** When the message that the model has yet to answer was written. A prompt typed before that is steering. */
  owedSince?: number;
  /** The first item that the entry shows. */
  item?: OutlineItem;
};

/** `hidden` is a message that pi does not display. It is shown only as the reason for a loop. */
type Trigger = { address: ItemAddress; text: string; at?: number; hidden?: OutlineItem };

const TOP: Node = { position: ROOT, offsetBytes: 0 };
const SETTING_LABELS = new Map<unknown, string>([
  ["model_change", "Model"],
  ["thinking_level_change", "Thinking level"],
]);
const HIDDEN = new Set<unknown>(["context_edit", "usage", "message:system", ...HIDDEN_OF_RELATIVES]);

/** Entries form a tree. Each belongs to its parent's loop, and the file's last one is where pi is. */
export class PiReader implements LineReader {
  #transcript: Transcript;
  #branches: Branches;
  #commands: BackgroundCommands;
  readonly #nodes = new Map<unknown, Node>();
  /** The first format has no ids, and names an entry by its number. */
  readonly #numbered: Node[] = [];
  #last = TOP;
  /** The last entry that pi can read, under which a new one has to go. */
  #leafId: string | null = null;
  /** Where the history ends, which may be on a line that pi skips. */
  #tipId: string | null = null;
  #hasHeader = false;
  /** Null while there is no header that pi itself can read. */
  #version: number | null = null;
  #model: string | undefined;
  #writer: string | undefined;
  readonly #hasOpenClawPath: boolean;
  readonly #blobHashes = new Set<string>();
  #isForkedTask = false;
  /** An ending that a relative stated apart from a reply. The aborted reply that may follow only comes of it. */
  #stated: Ending | undefined;
  /** An extension's message after a finished loop. It opens the next one if the model answers it. */
  #trigger: Trigger | undefined;

  constructor(path: string) {
    this.#hasOpenClawPath = isOpenClawPath(path);
    this.#transcript = new Transcript(idOfFile(path));
    this.#branches = new Branches(this.#transcript);
    this.#commands = new BackgroundCommands(this.#transcript);
  }

  line(line: JsonLine): void {
    const entry = line.value;
    this.#writer ??= writerOf(entry);
    // oh-my-pi's first line has the title, and its header an earlier one.
    if (entry.type === "title" || entry.type === "session")
      this.#transcript.outline.header.title ??= asString(entry.title)?.trim() || null;
    if (entry.type === "title") return;
    if (entry.type === "session") return this.#header(line);
    const id = asString(entry.id);
    const isOnlyTitle = entry.type === "session_info" && entry.parentId === this.#leafId;
    if (id !== undefined && !isOnlyTitle) this.#tipId = id;
    if (id !== undefined && !line.sharesLine) this.#leafId = id;
    if (this.#nodes.has(id)) return;

    const message = asObject(entry.message);
    for (const hash of blocksOf(message.content).map(blobHashOf)) if (hash) this.#blobHashes.add(hash);
    if (message.role === "user" && isForkedTask(textOf(message))) this.#startForkedTask();
    const parent = entry.parentId === null ? TOP : (this.#nodes.get(entry.parentId) ?? this.#last);
    if (parent !== this.#last) this.#trigger = undefined;
    this.#last = { position: parent.position, offsetBytes: line.offsetBytes, owedSince: parent.owedSince };
    this.#read(line, this.#last, asTime(entry.timestamp));
    if (id !== undefined) this.#nodes.set(id, this.#last);
    else this.#numbered.push(this.#last);
  }

  badLine(line: BadLine): void {
    this.#transcript.addBadLine(line);
  }

  outlines(): Outline[] {
    const { outline } = this.#transcript;
    this.#branches.markPathTo((this.#nodes.get(this.#tipId) ?? this.#last).position);
    outline.header.own = {
      version: this.#version,
      leafId: this.#leafId,
      ...(this.#writer && { writer: this.#writer }),
      ...(this.#blobHashes.size > 0 && { blobHashes: [...this.#blobHashes].join(" ") }),
      ...(this.#isForkedTask && { isForkedTask: true }),
    };
    return [outline];
  }

  #header({ value: entry, sharesLine }: JsonLine): void {
    if (this.#hasHeader) return;
    this.#hasHeader = true;
    const { header } = this.#transcript.outline;
    const origin = asString(entry.parentSession ?? entry.branchedFrom);
    if (!sharesLine) this.#version = asCount(entry.version) ?? 1;
    header.id = asString(entry.id) || header.id;
    header.project = asString(entry.cwd) ?? null;
    header.startedAt = asTime(entry.timestamp);
    header.forkedFromId = origin && idOfFile(origin);
  }

  /** The loops before a forked run's task are its parent's, and the last was copied while it still ran. */
  #startForkedTask(): void {
    this.#isForkedTask = true;
    const { outline, lastLoop } = this.#transcript;
    const isInherited = (lastLoop?.startedAt ?? Infinity) < (outline.header.startedAt ?? 0);
    if (!isInherited) return;
    this.#transcript = new Transcript(outline.header.id);
    // Its first loop is now another, so only its id can tell that this is the session that was marked.
    Object.assign(this.#transcript.outline.header, outline.header, {
      pullRequest: undefined,
      earlierPullRequests: undefined,
      isIdUnique: true,
    });
    this.#branches = new Branches(this.#transcript);
    this.#commands = new BackgroundCommands(this.#transcript);
    this.#nodes.clear();
    this.#last = TOP;
    this.#trigger = undefined;
  }

  #read(line: JsonLine, node: Node, at?: number): void {
    const entry = line.value;
    const message = entry.type === "message" ? asObject(entry.message) : entry;
    const kind =
      entry.type === "message" ? `message:${asString(message.role)}` : (asString(entry.type) ?? "untyped");
    if (isFromGateway(message)) return this.#notice(line, node, { label: "Sent by OpenClaw", at });
    if (kind === "message:assistant") return this.#reply(line, node, at);
    if (message.usage) this.#countAside(message, at);

    switch (kind) {
      case "message:user":
        return this.#prompt(line, message, node, at);
      case "message:toolResult":
        node.owedSince = at;
        this.#trigger = undefined;
        addResult(this.#transcript, this.#branches.loopAt(node.position), line, at);
        this.#commands.result(message, () => outputOf(message), at);
        return this.#end(node, yieldsTurn(message) ? { kind: "completed" } : endingOfYield(message));
      case "message:bashExecution":
        return this.#notice(line, node, { label: "Shell command", at });
      case "custom_message":
      case "message:custom":
      case "message:hookMessage":
        return this.#extensionMessage(line, message, node, at);
      case "custom":
        this.#end(node, endingOfExit(entry));
        return this.#promptError(line, node, at);
      case "reset":
      case "reset_boundary":
      case "compaction": {
        const kept =
          this.#nodes.get(entry.firstKeptEntryId) ??
          this.#numbered[(asCount(entry.firstKeptEntryIndex) ?? 0) - 1];
        node.position = this.#branches.compact(
          { at, content: refTo(line), ...(isReset(entry) && { label: "Context cleared" }) },
          node.position,
          kept?.offsetBytes,
        );
        return;
      }
      case "branch_summary":
        return this.#notice(line, node, { label: "Summary of the branch that was left", at });
      case "session_info":
        this.#transcript.outline.header.title = asString(entry.name)?.trim() || null;
        return;
      case "label": {
        const target = this.#nodes.get(entry.targetId)?.item;
        if (target) target.bookmark = excerpt(asString(entry.label) ?? "") || undefined;
        return;
      }
      default: {
        const label = SETTING_LABELS.get(kind);
        if (label && node.position.loop !== PREAMBLE) this.#notice(line, node, { label, at });
        if (!label && !HIDDEN.has(kind))
          this.#transcript.addUnknown(kind, line, at, this.#branches.loopAt(node.position));
      }
    }
  }

  #prompt(line: JsonLine, message: JsonObject, node: Node, at?: number): void {
    const sentAt = asTime(message.timestamp);
    const steering = sentAt !== undefined && node.owedSince !== undefined && sentAt <= node.owedSince;
    const joined = steering ? this.#branches.loopAt(node.position) : undefined;
    const whole = textOf(message);
    const isOpenClaw = this.#hasOpenClawPath || this.#writer === "openclaw";
    const typed = typedIn(whole);
    const words = isOpenClaw ? withoutChannelFacts(typed) : typed;
    const sender = isOpenClaw ? senderOf(message, words) : undefined;
    const content = refTo(line, words === typed ? 0 : 1);
    const heading =
      sender === "OpenClaw" ? "" : promptHeading(words, blocksOf(message.content).some(imageOf));
    const loop = joined ?? this.#open(line, node, heading, at);
    node.item = sender
      ? { kind: "notice", label: `From ${sender}`, at, content }
      : { kind: "prompt", steering: joined && true, at, content };
    this.#commands.prompt(whole);
    node.owedSince = at;
    loop.items.push(node.item);
    loop.ending = null;
    touch(loop, at);
    this.#trigger = undefined;
  }

  #reply(line: JsonLine, node: Node, at?: number): void {
    const trigger = this.#trigger;
    const own = trigger ? undefined : this.#branches.loopAt(node.position);
    const loop = own ?? this.#open(line, node, trigger?.text ?? "", trigger?.at ?? at);
    if (trigger?.hidden) loop.items.push(trigger.hidden);
    if (trigger) this.#branches.moveTail(trigger.address, node.position);
    if (trigger?.text && !trigger.hidden && loop.items[0]) loop.items[0].kind = "prompt";
    const first = loop.items.length;
    const stoppedBy = loop.ending === this.#stated ? this.#stated : undefined;
    addReply(this.#transcript, loop, line, at);
    if (stoppedBy && loop.ending?.kind === "cancelled") loop.ending = stoppedBy;
    node.item = loop.items[first];
    node.owedSince = this.#trigger = undefined;
    this.#model = loop.turns.at(-1)?.model ?? this.#model;
  }

  #end(node: Node, ending: Ending | undefined): void {
    const loop = this.#branches.loopAt(node.position);
    if (ending && loop?.ending === null) loop.ending = this.#stated = ending;
  }

  #promptError(line: JsonLine, node: Node, at?: number): void {
    const error = promptErrorOf(line.value);
    const loop = this.#branches.loopAt(node.position);
    if (error === undefined || !loop || loop.ending?.kind === "completed") return;
    loop.ending = endingOfPromptError(error);
    touch(loop, at);
    if (loop.ending.kind === "cancelled") return;
    if (loop.ending.kind === "limit") this.#stated = loop.ending;
    loop.ending.item = loop.items.length;
    this.#notice(line, node, { label: "Error", isError: true, at });
  }

  #extensionMessage(line: JsonLine, message: JsonObject, node: Node, at?: number): void {
    const label = excerpt(asString(message.customType) ?? "Extension", 60);
    if (this.#branches.loopAt(node.position)?.ending !== null) {
      const hidden = message.display
        ? undefined
        : { kind: "notice" as const, label, at, content: refTo(line) };
      const address = { loop: node.position.loop, item: this.#branches.itemsAt(node.position).length };
      this.#trigger ??= { address, text: excerpt(textOf(message)), at, hidden };
    }
    if (message.display) this.#notice(line, node, { label, at });
  }

  #open(line: JsonLine, node: Node, prompt: string, startedAt?: number): OutlineLoop {
    const id = asString(line.value.id) ?? `line-${line.number}`;
    const { loop, inside } = this.#branches.open({ id, prompt, startedAt }, node.position);
    node.position = inside;
    return loop;
  }

  #notice(line: JsonLine, node: Node, facts: Pick<OutlineItem, "label" | "isError" | "at">): void {
    node.item = { kind: "notice", ...facts, content: refTo(line) };
    this.#branches.itemsAt(node.position).push(node.item);
  }

  /** Summaries and some tools call the model too. */
  #countAside(holder: JsonObject, at?: number): void {
    const usage = usageOf(holder);
    const isSummary = typeof holder.summary === "string";
    this.#transcript.outline.otherTurns.push({
      item: 0,
      at,
      ...usage,
      model: usage.model ?? (isSummary ? this.#model : undefined),
    });
  }
}

function textOf(message: JsonObject): string {
  return textsOf(blocksOf(message.content)).join(" ");
}
