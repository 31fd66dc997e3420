import { hash } from "node:crypto";
import { basename, dirname } from "node:path";
import type { Body } from "../../../../shared/model/item.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { asArray, asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, Locate, OutlineLoop } from "../../../stores/outline.ts";
import { promptHeading } from "../prompt-heading.ts";
import { touch, Transcript } from "../transcript.ts";
import { isNamedLikeSession } from "./early-sub-agents.ts";
import {
  bodiesOfMessage,
  callsOf,
  endingOfNotice,
  kindOfUserMessage,
  PART,
  rawOfPart,
  textOf,
} from "./messages.ts";
import { imageIn, partsOf } from "./parts.ts";
import { Reply } from "./reply.ts";

const NOTICE_LABELS = new Map<unknown, string>([
  ["info", "Notice"],
  ["warning", "Warning"],
  ["error", "Error"],
]);
/** What is left of a compaction's notice. That of `/compress` has no words. */
const COMPACTED = /^($|Context compressed from|Chat history compressed)/;
const WORKSPACE_FOLDER = /(?<=^ +- ).+$/m;
const MAX_NUDGE_DELAY_MS = 15_000;
const MAX_PROJECT_GUESSES = 100;

/** Builds a session's history from its messages, in the order in which they were first written. */
export class Chat {
  readonly transcript: Transcript;
  readonly #path: string;
  /** Every message so far, with its reply if it is one. */
  readonly #seen = new Map<unknown, Reply | undefined>();
  /** The reply that decides the last loop's ending, unless a notice has since. */
  #deciding: Reply | undefined;
  /** How the last loop stood before a reply reopened it. */
  #latestEnding: Ending | null = null;
  #projectHash: unknown;
  #guessesLeft = MAX_PROJECT_GUESSES;
  #isSubagent = false;
  /** Versions that log their opening context also log each compaction's summary. */
  #logsSummaries = false;

  constructor(path: string) {
    this.#path = path;
    this.transcript = new Transcript(basename(path).replace(/\.jsonl?$/, ""));
  }

  /** The header, and the messages that it holds. */
  begin(head: JsonObject): void {
    const { header } = this.transcript.outline;
    const folder = basename(dirname(this.#path));
    this.#projectHash = head.projectHash;
    this.#isSubagent = head.kind === "subagent";
    header.id = asString(head.sessionId) || header.id;
    header.startedAt = asTime(head.startTime);
    if (this.#isSubagent && isNamedLikeSession(this.#path)) {
      header.parent = { id: header.id };
      header.id += `.agent-${header.startedAt ?? 0}`;
    } else if (this.#isSubagent && folder !== "chats") header.parent = { id: folder };
    this.#guessProject(asArray(head.directories)[0]);
    for (const message of asArray(head.messages).map(asObject)) {
      let bodies: Body[] | undefined;
      this.add(message, (part) => ({
        ...((bodies ??= bodiesOfMessage(message))[part] ?? { text: "" }),
        raw: rawOfPart(message, part),
      }));
    }
    this.setSummary(head.summary);
  }

  /** A sub-agent's summary is its result and no title. In early versions nothing else shows that it finished. */
  setSummary(summary: unknown): void {
    if (typeof summary !== "string") return;
    const { outline, lastLoop } = this.transcript;
    if (!this.#isSubagent) outline.header.title = summary.trim() || null;
    else if (lastLoop) lastLoop.ending ??= { kind: "completed" };
  }

  add(message: JsonObject, locate: Locate): void {
    const { id, type } = message;
    if (type === "gemini" || type === "qwen") return this.#reply(message, locate);
    if (id !== undefined && this.#seen.has(id)) return;
    this.#seen.set(id, undefined);
    const at = asTime(message.timestamp);
    if (type === "user") this.#user(message, locate, at);
    else if (NOTICE_LABELS.has(type)) this.#notice(message, locate, at);
    else
      this.transcript.addUnknown(asString(type) ?? "untyped", { ...locate(PART.text), value: message }, at);
  }

  #user(message: JsonObject, locate: Locate, at?: number): void {
    const { transcript } = this;
    const kind = kindOfUserMessage(message);
    if (kind === "hidden") return;
    if (kind === "context") {
      this.#logsSummaries = true;
      return this.#guessProject(WORKSPACE_FOLDER.exec(textOf(message))?.[0]);
    }
    const item = { at, content: locate(PART.text) };
    const loop = transcript.lastLoop;
    const isNudge = kind === "nudge" || (kind === "nudge or prompt" && goesOnByItself(loop, at));
    if (kind === "summary") transcript.addCompaction(item);
    else if (kind === "command") transcript.add({ kind: "notice", label: "Shell command", ...item });
    else if (loop && (isNudge || this.#isSubagent)) {
      transcript.add({ kind: "notice", label: "Reminder to the model", ...item });
      loop.ending = null;
      touch(loop, at);
    } else this.#openForPrompt(message).items.push({ kind: "prompt", ...item });
  }

  /** A skill's slash command logs a call before its prompt, as if the model had gone on with the loop before. */
  #openForPrompt(message: JsonObject): OutlineLoop {
    const prompt = promptHeading(textOf(message), partsOf(message.content).some(imageIn));
    const loop = this.transcript.lastLoop;
    if (loop && prompt.startsWith("/") && loop.items.at(-1)?.label === "activate_skill") {
      if (loop.prompt === "" && loop.turns.length === 1)
        return Object.assign(loop, { prompt: excerpt(prompt) });
      loop.ending ??= this.#latestEnding;
    }
    return this.#open(message, prompt);
  }

  #reply(message: JsonObject, locate: Locate): void {
    const calls = callsOf(message);
    let reply = message.id === undefined ? undefined : this.#seen.get(message.id);
    // The agent's own filler, or a copy.
    if (!reply && !message.model && !message.tokens && calls.length === 0) return;
    if (!reply) {
      reply = new Reply(this.transcript, this.transcript.lastLoop ?? this.#open(message), message);
      this.#seen.set(message.id, reply);
      this.#deciding = reply;
    }
    reply.update(message, locate);
    const loop = this.transcript.lastLoop;
    this.#latestEnding = loop?.ending ?? this.#latestEnding;
    if (loop && reply === this.#deciding) loop.ending = reply.ending(message);
    for (const args of calls.map((call) => asObject(call.args)))
      this.#guessProject(args.file_path ?? args.absolute_path ?? args.dir_path ?? args.path);
  }

  #notice(message: JsonObject, locate: Locate, at?: number): void {
    const { transcript } = this;
    const text = textOf(message);
    const content = locate(PART.text);
    if (message.type === "info" && COMPACTED.test(text)) {
      // With no summary in the log, a resumed session loads everything, so its context starts where it did.
      if (!this.#logsSummaries) transcript.add({ kind: "compaction", at, content });
      return;
    }
    const ending = endingOfNotice(text);
    // A prompt that is too large to send is not logged.
    if (
      ending?.kind === "context-overflow" &&
      message.type === "info" &&
      transcript.lastLoop?.ending !== null
    )
      this.#open(message);
    const label = NOTICE_LABELS.get(message.type);
    const isError = message.type === "error" || undefined;
    const item = transcript.add({ kind: "notice", label, isError, at, content });
    const loop = transcript.lastLoop;
    if (!ending || !loop || (loop.ending?.kind === "cancelled" && loop.ending.item !== undefined)) return;
    // After an answer, a hook's verdict is on something else.
    if (loop.ending?.kind === "completed" && text.startsWith("Agent execution")) return;
    loop.ending = { ...ending, item };
    this.#deciding = undefined;
    touch(loop, at);
  }

  #open({ id, timestamp }: JsonObject, prompt = ""): OutlineLoop {
    this.#deciding = undefined;
    this.#latestEnding = null;
    const loopId = asString(id) ?? `loop-${this.transcript.outline.loops.length + 1}`;
    return this.transcript.openLoop({ id: loopId, prompt, startedAt: asTime(timestamp) });
  }

  /** The log has only the hash of its project's path. That of a folder above a path that it names may match. */
  #guessProject(path: unknown): void {
    const { header } = this.transcript.outline;
    let folder = asString(path) ?? "";
    while (header.project === null && /^(\/|[a-z]:\\)/i.test(folder) && this.#guessesLeft-- > 0) {
      if (hash("sha256", folder) === this.#projectHash) header.project = folder;
      folder = folder.slice(0, Math.max(folder.lastIndexOf("/"), folder.lastIndexOf("\\")));
    }
  }
}

/** The agent asks the model to go on right after a reply. A person types the same words later, or after a stop. */
function goesOnByItself(loop: OutlineLoop | undefined, at = 0): boolean {
  return (
    (loop?.ending?.kind ?? "completed") === "completed" && at - (loop?.endedAt ?? at) < MAX_NUDGE_DELAY_MS
  );
}
