import type { ItemAddress } from "../../../shared/model/item.ts";
import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { type Content, type Outline, type OutlineLoop, refTo } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { Branches, type Position, ROOT } from "../transcript/branches.ts";
import { imageIn } from "../transcript/gemini/parts.ts";
import { asBranch } from "../transcript/git-facts.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { addHeartbeat, touch, Transcript } from "../transcript/transcript.ts";
import { idOfFile, subagentMeta } from "./layout.ts";
import { HIDDEN_SUBTYPES, isOffChain, partsIn, textOf } from "./records.ts";
import { eventOf, Telemetry } from "./telemetry.ts";
import { endingOfSubagent, pendingCallsOf, type Step, Turns } from "./turns.ts";

/** A prompt's id has this mark, or in early versions only hex digits. Summaries and other side work have their own. */
const OWN_PROMPT_ID = /^(?!compress-).*#{8}|^[\da-f]*$/;
/** Qwen's panel in VS Code starts a prompt with the open files, which would make every loop's heading the same. */
const OPEN_FILES = /^(?:(?:[a-z]:\\.*\S|\/[^\s/]+\/\S+|Untitled-\d+(?:#[\d-]+)?)\n){1,20}\n(?=\s*\S)/i;
/** A command that asks the model sends its text at once. Nobody types a prompt that soon after one. */
const MAX_COMMAND_DELAY_MS = 1000;

/** Lines form a tree. Each belongs to its parent's loop, and the file's last one is where Qwen is. */
export class QwenReader implements LineReader {
  readonly #path: string;
  readonly #transcript: Transcript;
  readonly #branches: Branches;
  readonly #turns: Turns;
  readonly #nodes = new Map<unknown, { position: Position; lengthBytes: number; at?: number }>();
  readonly #telemetry: Telemetry;
  /** What the telemetry file says of stops, by the id of the line that each follows, until that has been read. */
  readonly #stops = new Map<unknown, JsonObject[]>();
  #hasLookedAtTelemetry = false;
  #position = ROOT;
  #first: JsonObject | undefined;
  #leafId: string | null = null;
  #subagentModel: string | undefined;
  /** Qwen's own message after a finished loop. It opens the next one if the model is asked about it. */
  #trigger: { address: ItemAddress; text: string; at?: number } | undefined;
  /** The latest slash command, while it has printed nothing, and its last line. */
  #command: { address: ItemAddress; text: string; lineId?: unknown; at?: number } | undefined;

  constructor(path: string) {
    this.#path = path;
    this.#transcript = new Transcript(idOfFile(path));
    this.#branches = new Branches(this.#transcript);
    this.#turns = new Turns(this.#transcript);
    this.#telemetry = new Telemetry(path);
  }

  line(line: JsonLine): void {
    const { value: record, lengthBytes } = line;
    const [id, at] = [asString(record.uuid), asTime(record.timestamp)];
    if (id === undefined) return this.#transcript.addUnknown(asString(record.type) ?? "untyped", line, at);
    if (!this.#first) this.#begin(record, at);
    this.#transcript.noteOtherProject(asString(record.cwd));
    this.#takeStops();
    // Lines with one id are pieces of a record, unless the same line was written twice.
    const known = this.#nodes.get(id);
    if (isOffChain(record) || (known?.lengthBytes === lengthBytes && known.at === at)) return;
    const parent = known ?? this.#nodes.get(record.parentUuid);
    const position = parent?.position ?? (record.parentUuid === null ? ROOT : this.#position);
    if (position !== this.#position) this.#trigger = undefined;
    this.#position = position;
    if ("gitBranch" in record) this.#transcript.outline.header.branch = asBranch(record.gitBranch);
    this.#read(line, known !== undefined, at);
    this.#nodes.set(id, { position: this.#position, lengthBytes, at });
    this.#leafId = id;
  }

  badLine(line: BadLine): void {
    this.#transcript.addBadLine(line);
  }

  outlines(): Outline[] {
    this.#takeStops();
    this.#hasLookedAtTelemetry = false;
    const { outline, lastLoop } = this.#transcript;
    this.#branches.markPathTo(this.#position);
    outline.header.own = {
      leafId: this.#leafId,
      version: asString(this.#first?.version) ?? null,
      activeAt: lastLoop?.endedAt ?? null,
      isOpen: lastLoop?.ending === null,
      isInCall: lastLoop !== undefined && pendingCallsOf(lastLoop).length > 0,
    };
    const ending =
      outline.header.parent && lastLoop?.ending === null && endingOfSubagent(subagentMeta(this.#path));
    // On a copy, since a sub-agent can be told to go on.
    return [ending ? { ...outline, loops: outline.loops.with(-1, { ...lastLoop, ending }) } : outline];
  }

  #begin(record: JsonObject, at?: number): void {
    const { header } = this.#transcript.outline;
    const sessionId = asString(record.sessionId);
    this.#first = record;
    header.project = asString(record.cwd) ?? null;
    header.startedAt = at;
    header.forkedFromId = asString(asObject(record.forkedFrom).sessionId);
    if (record.isSidechain !== true || !sessionId) return void (header.id = sessionId || header.id);

    // A sub-agent's lines have its parent's session id, and no model. Its own id ends in that of its call.
    const meta = subagentMeta(this.#path);
    const [agentId, parentAgentId] = [asString(record.agentId), asString(meta.parentAgentId)];
    header.agent = asString(record.agentName) ?? null;
    header.parent = {
      id: parentAgentId ? `agent-${parentAgentId}` : sessionId,
      callId: asString(meta.toolUseId) ?? agentId?.replace(`${header.agent}-`, ""),
    };
    this.#subagentModel = asString(meta.model ?? asObject(meta.persistedCliFlags).model);
  }

  #read(line: JsonLine, isPiece: boolean, at?: number): void {
    const record = line.value;
    switch (record.type) {
      case "user":
        return this.#user(line, isPiece, at);
      case "assistant": {
        // A sub-agent logs each call on a line of its own, after the line with the tokens.
        const isCallOnly = !record.usageMetadata && partsIn(record).every((part) => part.functionCall);
        const goesOn = isPiece || (record.isSidechain === true && isCallOnly);
        return this.#turns.reply(this.#step(line, at), asString(record.model) ?? this.#subagentModel, goesOn);
      }
      case "tool_result":
        this.#trigger = undefined;
        return this.#turns.result(this.#step(line, at));
      case "system":
        return this.#system(line, asObject(record.systemPayload), at);
      default:
        this.#transcript.addUnknown(asString(record.type) ?? "untyped", line, at, this.#loop);
    }
  }

  #user(line: JsonLine, isPiece: boolean, at?: number): void {
    const { subtype } = line.value;
    const steering = subtype === "mid_turn_user_message";
    if (subtype && !steering) {
      if (this.#loop?.ending !== null)
        this.#trigger ??= { address: this.#nextAddress, text: textOf(line.value), at };
      return this.#notice(line, subtype === "cron" ? "Scheduled prompt" : "Notification", at);
    }
    const joined = steering || isPiece ? this.#loop : undefined;
    const command = joined ? undefined : this.#command;
    const isSoon = at !== undefined && at - (command?.at ?? 0) < MAX_COMMAND_DELAY_MS;
    if (command && isSoon && command.lineId === line.value.parentUuid) {
      // This is the command's template, and the command is what was typed.
      this.#trigger = command;
      delete this.#loopAtWork(line.value, at).items[0]?.label;
      return;
    }
    const heading = promptHeading(
      textOf(line.value).replace(OPEN_FILES, ""),
      partsIn(line.value).some(imageIn),
    );
    const loop = joined ?? this.#open(line.value, heading, at);
    loop.items.push({
      kind: "prompt",
      steering: (joined && steering) || undefined,
      at,
      content: refTo(line),
    });
    loop.ending = null;
    touch(loop, at);
    this.#trigger = undefined;
  }

  #system(line: JsonLine, payload: JsonObject, at?: number): void {
    const { subtype } = line.value;
    switch (subtype) {
      case "ui_telemetry":
        return this.#event(line.value, refTo(line), at);
      case "turn_result":
        return (
          this.#loop && this.#turns.end({ loop: this.#loop, record: line.value, content: refTo(line), at })
        );
      case "chat_compression":
        this.#position = this.#branches.compact({ at, content: refTo(line) }, this.#position);
        return;
      case "custom_title":
        this.#transcript.outline.header.title = asString(payload.customTitle)?.trim() || null;
        return;
      case "slash_command":
        return this.#slashCommand(line, payload, at);
      case "rewind":
        return this.#notice(line, "Rewound to here", at);
      default:
        if (!HIDDEN_SUBTYPES.has(subtype))
          this.#transcript.addUnknown(`system:${asString(subtype) ?? "untyped"}`, line, at, this.#loop);
    }
  }

  #slashCommand(line: JsonLine, { phase, hiddenInvocation, sentToModel }: JsonObject, at?: number): void {
    const text = hiddenInvocation ? "" : textOf(line.value);
    if (phase !== "result")
      this.#command = text && sentToModel !== false ? { address: this.#nextAddress, text } : undefined;
    else if (text) this.#command = undefined;
    if (this.#command) Object.assign(this.#command, { lineId: line.value.uuid, at });
    if (text) this.#notice(line, phase === "result" ? "Command output" : "Command", at);
  }

  #takeStops(): void {
    const due = this.#stops.get(this.#leafId) ?? [];
    if (due.length > 0) this.#stops.delete(this.#leafId);
    for (const stop of this.#hasLookedAtTelemetry ? [] : this.#telemetry.newStops()) {
      if (this.#nodes.has(stop.parentUuid)) due.push(stop);
      else this.#stops.set(stop.parentUuid, [...(this.#stops.get(stop.parentUuid) ?? []), stop]);
    }
    this.#hasLookedAtTelemetry = true;
    for (const record of due) {
      const [content, at] = [{ text: textOf(record), raw: record }, asTime(record.timestamp)];
      if (record.parentUuid === this.#leafId) this.#event(record, content, at);
      else {
        // It reached the disk after the log's next line, and counts unless its loop has gone on since.
        const loop = this.#branches.loopAt(this.#nodes.get(record.parentUuid)?.position ?? ROOT);
        if (loop && isOwnWork(record) && (at ?? 0) >= (loop.endedAt ?? 0))
          this.#turns.event({ loop, record, content, at });
      }
    }
  }

  #event(record: JsonObject, content: Content, at?: number): void {
    const loop = this.#loop;
    if (isOwnWork(record)) {
      if (loop || this.#trigger)
        this.#turns.event({ loop: this.#loopAtWork(record, at), record, content, at });
    } else if (loop?.ending === null && at !== undefined) {
      addHeartbeat(loop, at);
      touch(loop, at);
    }
  }

  get #nextAddress(): ItemAddress {
    return { loop: this.#position.loop, item: this.#branches.itemsAt(this.#position).length };
  }

  get #loop(): OutlineLoop | undefined {
    return this.#branches.loopAt(this.#position);
  }

  #step(line: JsonLine, at?: number): Step {
    return { loop: this.#loopAtWork(line.value, at), line, at };
  }

  #loopAtWork(record: JsonObject, at?: number): OutlineLoop {
    const trigger = this.#trigger;
    const loop = (!trigger && this.#loop) || this.#open(record, trigger?.text ?? "", trigger?.at ?? at);
    if (trigger) this.#branches.moveTail(trigger.address, this.#position);
    if (trigger && loop.items[0]) loop.items[0].kind = "prompt";
    this.#trigger = undefined;
    return loop;
  }

  #open({ uuid }: JsonObject, prompt: string, startedAt?: number): OutlineLoop {
    const before = this.#transcript.lastLoop;
    // Esc before any text, a content filter and a kill all leave just the prompt.
    if (before?.turns.length === 0) before.ending ??= { kind: "unknown" };
    const id = asString(uuid) ?? "";
    const { loop, inside } = this.#branches.open({ id, prompt, startedAt }, this.#position);
    this.#position = inside;
    return loop;
  }

  #notice(line: JsonLine, label: string, at?: number): void {
    this.#branches.itemsAt(this.#position).push({ kind: "notice", label, at, content: refTo(line) });
  }
}

function isOwnWork(record: JsonObject): boolean {
  const { subagent_name, subagentId, prompt_id, promptId } = eventOf(record);
  return !subagent_name && !subagentId && OWN_PROMPT_ID.test(asString(prompt_id ?? promptId) ?? "");
}
