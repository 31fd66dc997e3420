import type { Body } from "../../../../shared/model/item.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import { Transcript } from "../../transcript/transcript.ts";
import { noteEffects } from "./effects.ts";
import { type Content, type Ending, type Outline, RAW_LINE } from "../../../stores/outline.ts";
import { isMarker, messageOf } from "../line-shapes.ts";
import { type Meta, toMeta } from "../meta.ts";
import { copiedIdOf, idOf } from "../names.ts";
import { partsOf } from "./message-parts.ts";
import { Run } from "./run.ts";

/** How the outline refers to one body of the current line or step. Without `body`, the line's only one. */
export type Locate = (part: number, body?: Body) => Content;

const COMPLETED: Ending = { kind: "completed" };
const UNEXPLAINED: Ending = { kind: "unknown" };

/** Folds the lines of a file, or the steps of a folder, into an outline. */
export class Conversation {
  readonly transcript: Transcript;
  readonly #path: string;
  #meta: Meta | undefined;
  #run: Run;

  constructor(path: string) {
    this.#path = path;
    this.transcript = new Transcript(idOf(path, undefined));
    this.transcript.outline.header.statusNote = "last saved run";
    this.#run = new Run(this.transcript);
  }

  get outline(): Outline {
    return this.transcript.outline;
  }

  add(line: JsonObject, locate: Locate): void {
    if (isMarker(line)) return this.#addMarker(line, locate);
    if (typeof line.event === "string") return this.#addEvent(line.event, line, locate);
    const message = messageOf(line);
    if (message) return this.#addMessage(message, asString(line.agent), locate);
    const meta = this.#meta ? undefined : toMeta(line);
    if (meta) this.#setMeta(meta);
    else this.transcript.addUnknown(Object.keys(line)[0] ?? "{}", locate(RAW_LINE));
  }

  #setMeta(meta: Meta): void {
    this.#meta = meta;
    Object.assign(this.outline.header, {
      id: idOf(this.#path, meta),
      copyOfId: copiedIdOf(this.#path, meta),
      title: meta.title.trim() ? meta.title : null,
      agent: meta.agent,
      createdBy: meta.created_by,
      uptimeSecs: meta.uptime_secs,
    });
    // Before 0.0.22 every run resets `created_at`, so it is just one more moment of the session.
    this.#cover(asTime(meta.created_at));
    this.#cover(asTime(meta.updated_at));
  }

  #cover(at: number | undefined): void {
    if (at === undefined) return;
    const { header } = this.outline;
    header.startedAt = Math.min(header.startedAt ?? at, at);
    header.updatedAt = Math.max(header.updatedAt ?? at, at);
  }

  #addMarker(line: JsonObject, locate: Locate): void {
    const at = asTime(line.archived_at);
    const archive = asString(line.archive_name);
    const stored =
      archive === undefined
        ? undefined
        : { text: `The summary is in crabtalk's memory store, as ${archive}.` };
    this.#cover(at);
    this.transcript.addCompaction({ at, content: locate(0, stored) });
    this.#run = new Run(this.transcript);
  }

  #addEvent(type: string, event: JsonObject, locate: Locate): void {
    this.#cover(asTime(event.ts));
    switch (type) {
      case "tool_start":
        return this.#run.toolsStarted(event);
      case "tool_result":
        return this.#run.toolEnded(event);
      case "user_steered":
        return this.#run.steered(event, locate(0));
      case "done":
        this.#run.end(event, locate(0));
        this.#run = new Run(this.transcript);
        return;
      default:
        return this.transcript.addUnknown(type, locate(RAW_LINE), asTime(event.ts));
    }
  }

  #addMessage(message: JsonObject, guest: string | undefined, locate: Locate): void {
    const { transcript } = this;
    const parts = partsOf(message);
    const role = parts.some((part) => part.kind === "result") ? "tool" : (asString(message.role) ?? "");
    if (role === "user") this.#run.openLoop(parts.find((part) => part.kind === "text")?.body.text ?? "");
    if (role === "tool") this.#run.loop.ending = UNEXPLAINED;
    if (role === "assistant") {
      const answers = parts.every((part) => part.kind !== "call");
      this.#run.loop.ending = answers ? COMPLETED : UNEXPLAINED;
    }

    for (const [index, part] of parts.entries()) {
      const content = locate(index, part.body);
      if (part.kind === "call") {
        transcript.addCall({ callId: part.callId, name: part.name, input: part.body.input, content });
        this.#run.expectEvents(part.callId);
      } else if (part.kind === "result") {
        transcript.endCall(part.callId, { state: "returned", result: content });
        noteEffects(transcript, part.callId, part.body.text);
      } else if (part.kind === "unknown") {
        transcript.addUnknown(part.type, content);
      } else if (part.kind === "thinking") {
        transcript.add({ kind: "thinking", content });
      } else if (role === "assistant") {
        transcript.add({ kind: "reply", label: guest || undefined, content });
      } else if (message.role === "user") {
        transcript.add({ kind: "prompt", content });
      } else {
        transcript.add({ kind: "notice", label: `Message from ${excerpt(role, 40)}`, content });
      }
    }
  }
}
