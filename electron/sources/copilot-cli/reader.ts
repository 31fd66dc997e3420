import type { BadLine, JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { type LineRef, type Outline, refTo } from "../../stores/outline.ts";
import type { LineReader } from "../../stores/store.ts";
import { asBranch, asRemote } from "../transcript/git-facts.ts";
import { COMPARED_CHARS } from "../transcript/repeats-prompt.ts";
import { addHeartbeat, touch } from "../transcript/transcript.ts";
import { Conversation, type Event } from "./conversation.ts";
import { agentOf, isHidden } from "./event-types.ts";
import { idOfFile } from "./layout.ts";
import { ShutdownTotals } from "./model-calls.ts";

/** The only link to a fork's origin is a sentence that names both sessions, each with its id in brackets. */
const IDS = /(?<=\()[\da-f]{8}-[\da-f-]{27}(?=\))/g;

/** Hands each event to the agent that it belongs to. Sub-agents write into their parent's file. */
export class CopilotReader implements LineReader {
  readonly #totals = new ShutdownTotals();
  readonly #main: Conversation;
  readonly #agents: Conversation[] = [];
  /** By an agent's own id, and by the call that started it. */
  readonly #agentsByKey = new Map<unknown, Conversation>();
  readonly #inForeground = new Set<Conversation>();
  readonly #startedCalls = new Map<unknown, { caller: Conversation; task: string }>();
  /** The calls that wait for permission, by request. */
  readonly #waiting = new Map<unknown, unknown>();
  readonly #seen = new Set<string>();
  readonly #assets = new Map<unknown, LineRef>();
  #hasStarted = false;
  #version: string | null = null;
  #firstPrompt: string | undefined;

  constructor(path: string) {
    this.#main = new Conversation(idOfFile(path), this.#totals, this.#assets);
  }

  line(line: JsonLine): void {
    const { value } = line;
    const [type, id] = [asString(value.type) ?? "untyped", asString(value.id)];
    if (isHidden(type) || (id !== undefined && this.#seen.has(id))) return;
    if (id !== undefined) this.#seen.add(id);
    const event = { type, id, data: asObject(value.data), at: asTime(value.timestamp), line };
    const key = agentOf(value) ?? (type.startsWith("subagent.") ? event.data.toolCallId : undefined);
    if (type === "session.binary_asset") return void this.#assets.set(event.data.assetId, refTo(line));
    if (type.startsWith("permission.")) return this.#permission(event);
    if (key === undefined && this.#readSessionEvent(event)) return;

    const owner =
      key === undefined ? this.#main : (this.#agentsByKey.get(key) ?? this.#startAgent(key, event));
    if (type === "tool.execution_start") {
      const task = asString(asObject(event.data.arguments).prompt) ?? "";
      this.#startedCalls.set(event.data.toolCallId, { caller: owner, task });
    }
    if (type !== "subagent.started") owner.add(event);
    if (owner !== this.#main && event.at !== undefined) this.#noteProgress(event.at);
  }

  badLine(line: BadLine): void {
    this.#main.transcript.addBadLine(line);
  }

  outlines(): Outline[] {
    const { outline } = this.#main.transcript;
    const version = this.#version;
    outline.header.own = { version, firstPrompt: this.#firstPrompt ?? "", waits: this.#waiting.size > 0 };
    for (const { transcript } of this.#agents) transcript.outline.header.own = { version };
    return [outline, ...this.#agents.map(({ transcript }) => transcript.outline)];
  }

  /** Returns whether the event is of the session alone, and no part of its conversation. */
  #readSessionEvent({ type, data, id, at }: Event): boolean {
    const { header, otherTurns } = this.#main.transcript.outline;
    switch (type) {
      case "session.start":
        if (this.#hasStarted) return true;
        this.#hasStarted = true;
        header.id = asString(data.sessionId) || header.id;
        header.startedAt = asTime(data.startTime) ?? at;
        this.#version = asString(data.copilotVersion) ?? null;
        this.#startProcess(data);
        return true;
      case "session.resume":
        // A second client may join a session that is at work. `alreadyInUse` is also set after a kill.
        if (!data.sessionWasActive) this.#endProcess();
        this.#startProcess(data);
        return true;
      case "session.shutdown":
        otherTurns.push(...this.#totals.remainder(data, id, at));
        this.#endProcess();
        return true;
      case "session.usage_checkpoint":
        otherTurns.push(...this.#totals.checkpoint(data, id, at));
        return true;
      case "session.context_changed":
        this.#notePlace(data);
        return true;
      case "session.info": {
        const message = asString(data.message) ?? "";
        if (data.infoType === "fork" && message.startsWith("Forked from")) {
          header.forkedFromId = message.match(IDS)?.findLast((one) => one !== header.id);
          this.#totals.noteFork();
        }
        return false;
      }
      case "user.message":
        this.#firstPrompt ??= asString(data.content)?.trim().slice(0, COMPARED_CHARS);
        return false;
      case "abort":
        // The answer to a request for permission may be logged only after this.
        for (const callId of this.#waiting.values()) this.#decide(asString(callId) ?? "", "cancelled", at);
        this.#waiting.clear();
        for (const agent of this.#inForeground) agent.stop({ kind: "cancelled" }, at);
        this.#inForeground.clear();
        return false;
      default:
        return false;
    }
  }

  #startProcess({ selectedModel, context }: JsonObject): void {
    this.#main.model = asString(selectedModel) ?? this.#main.model;
    this.#notePlace(asObject(context));
  }

  #endProcess(): void {
    for (const conversation of [this.#main, ...this.#agents]) conversation.endProcess();
    this.#waiting.clear();
    this.#totals.startProcess();
  }

  #notePlace({ cwd, branch, repository, repositoryHost }: JsonObject): void {
    const { header } = this.#main.transcript.outline;
    header.project ??= asString(cwd) ?? null;
    this.#main.transcript.noteOtherProject(asString(cwd));
    if (branch !== undefined) header.branch = asBranch(branch);
    if (typeof repository === "string" && typeof repositoryHost === "string")
      header.remote ??= asRemote(`https://${repositoryHost}/${repository}`);
  }

  /** A sub-agent's call is asked about in its parent's name. */
  #permission({ type, data, at }: Event): void {
    if (type === "permission.requested") {
      if (!data.resolvedByHook)
        this.#waiting.set(data.requestId, asObject(data.permissionRequest).toolCallId);
      return;
    }
    const callId = asString(data.toolCallId ?? this.#waiting.get(data.requestId)) ?? "";
    this.#waiting.delete(data.requestId);
    this.#decide(callId, asString(asObject(data.result).kind) ?? "", at);
  }

  #decide(callId: string, answer: string, at?: number): void {
    this.#startedCalls.get(callId)?.caller.calls.decide(callId, answer, at);
  }

  #startAgent(key: unknown, { type, data, at }: Event): Conversation {
    const callId = asString(type === "subagent.started" ? data.toolCallId : data.parentToolCallId);
    const { caller = this.#main, task = "" } = this.#startedCalls.get(callId) ?? {};
    const { id: sessionId, project, branch, remote } = this.#main.transcript.outline.header;
    const id = `${sessionId}.agent-${this.#agents.length + 1}`;
    const agent = new Conversation(id, this.#totals, this.#assets);
    agent.task = task;
    agent.model = asString(data.model) ?? caller.model;
    const parent = { id: caller.transcript.outline.header.id, callId };
    const facts = { agent: asString(data.agentName) ?? null, project, branch, remote, startedAt: at, parent };
    Object.assign(agent.transcript.outline.header, facts);
    const tool = caller.transcript.call(callId ?? "")?.tool;
    if (tool) tool.childId = id;
    if (tool?.state === "pending" && data.executionMode !== "background") this.#inForeground.add(agent);
    this.#agents.push(agent);
    this.#agentsByKey.set(key, agent).set(callId ?? key, agent);
    return agent;
  }

  /** A parent that waits for a sub-agent writes nothing itself. */
  #noteProgress(at: number): void {
    const loop = this.#main.openLoop;
    if (!loop) return;
    addHeartbeat(loop, at);
    touch(loop, at);
  }
}
