import { crc32 } from "node:zlib";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import type { Outline } from "../../stores/outline.ts";
import { Conversation } from "./conversation.ts";

/** The sub-agents that early versions wrote into their parent's file, each a chain from a null parent. */
export class InlineAgents {
  readonly #parent: Conversation;
  readonly #outputsFolder: string;
  readonly #agents: Conversation[] = [];
  readonly #agentOfLine = new Map<unknown, Conversation>();
  /** A sub-agent's first line repeats the prompt of its call, and nothing else links the two. */
  readonly #callsByPrompt = new Map<number, string[]>();

  constructor(parent: Conversation, outputsFolder: string) {
    this.#outputsFolder = outputsFolder;
    this.#parent = parent;
  }

  noteCalls(reply: JsonObject): void {
    for (const block of blocksOf(asObject(reply.message).content)) {
      if (block.name !== "Task" && block.name !== "Agent") continue;
      const key = crc32(asString(asObject(block.input).prompt) ?? "");
      const calls = this.#callsByPrompt.get(key) ?? [];
      calls.push(asString(block.id) ?? "");
      this.#callsByPrompt.set(key, calls);
    }
  }

  /** Undefined for the line that starts one. */
  agentOf({ parentUuid }: JsonObject): Conversation | undefined {
    return parentUuid === null ? undefined : (this.#agentOfLine.get(parentUuid) ?? this.#agents.at(-1));
  }

  line(line: JsonLine): void {
    const { uuid } = line.value;
    if (this.#agentOfLine.has(uuid)) return;
    const agent = this.agentOf(line.value) ?? this.#start(line);
    if (typeof uuid === "string") this.#agentOfLine.set(uuid, agent);
    agent.line(line);
    this.#parent.calls.heartbeat(asTime(line.value.timestamp));
  }

  outlines(): Outline[] {
    return this.#agents.map((agent) => agent.outline());
  }

  #start({ value }: JsonLine): Conversation {
    const { transcript } = this.#parent;
    const parentId = transcript.outline.header.id;
    const id = `${parentId}.agent-${this.#agents.length + 1}`;
    const prompt = value.type === "user" ? textsOf(blocksOf(asObject(value.message).content)).join("") : "";
    const calls = this.#callsByPrompt.get(crc32(prompt));
    let tool;
    // A call that has already failed, such as on its input, started nothing.
    while (calls?.length && tool?.state !== "pending") tool = transcript.call(calls.shift() ?? "")?.tool;
    if (tool) tool.childId = id;

    const agent = new Conversation(id, this.#outputsFolder);
    Object.assign(agent.transcript.outline.header, {
      parent: { id: parentId, callId: tool?.callId },
      own: { isInline: true },
    });
    this.#agents.push(agent);
    return agent;
  }
}
