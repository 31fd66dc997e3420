import { asCount } from "../../../files/as-count.ts";
import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Ending, OutlineLoop } from "../../../stores/outline.ts";
import { blocksOf, bodyOfBlocks } from "../../transcript/blocks.ts";
import { errorDetail } from "../../transcript/error-detail.ts";
import { errorKind } from "../../transcript/error-kind.ts";
import { promptHeading } from "../../transcript/prompt-heading.ts";
import { tokensApart, totalOf } from "../../transcript/tokens-apart.ts";
import { touch, type Transcript } from "../../transcript/transcript.ts";
import type { SavedSession } from "../saved.ts";
import { endOf, viewOf } from "./calls.ts";

const WRAPPING = /<\/?user_(input|command)\b[^<>]*>|<mode_notice>[^<]*<\/mode_notice>/g;
const FINAL_CALL = "submit_and_exit";

/** Builds a session's loops. Those that no message ends are left open. */
export class Loops {
  /** Whole, unlike a loop's own. */
  firstPrompt: string | undefined;
  readonly #transcript: Transcript;
  readonly #subAgents: Map<string, SavedSession["subAgents"]>;
  readonly #summaries = new Map<string, string>();

  constructor(transcript: Transcript, { subAgents }: SavedSession) {
    this.#transcript = transcript;
    this.#subAgents = Map.groupBy(subAgents, ({ task }) => task);
  }

  add(message: JsonObject): void {
    const at = asTime(message.ts);
    const blocks = blocksOf(message.content);
    const { displayRole, userRunSpan } = asObject(message.metadata);
    const results = blocks.filter(({ type }) => type === "tool_result");
    if (displayRole === "error") this.#error(message, bodyOfBlocks(blocks).text, at);
    else if (results.length > 0) for (const block of results) this.#result(block, at);
    else if (displayRole === "system" || asCount(userRunSpan) === 0) return;
    else if (message.role === "assistant") this.#reply(message, blocks, at);
    else if (message.role === "user") this.#prompt(message, blocks, at);
    else this.#transcript.addUnknown(`${asString(message.role) ?? "untyped"} message`, rawOf(message), at);
  }

  #prompt(message: JsonObject, blocks: JsonObject[], at?: number): void {
    const body = bodyOfBlocks(blocks);
    const text = body.text.replace(WRAPPING, "").trim();
    if (text.startsWith("<hook_context")) return;
    const isTyped = !text.startsWith("[TASK RESUMPTION]");
    this.firstPrompt ??= text;
    const content = { ...body, text, raw: message };
    const loop = this.#open(message, isTyped ? promptHeading(text, body.images !== undefined) : "", at);
    loop.items.push(
      isTyped ? { kind: "prompt", at, content } : { kind: "notice", label: "Resumed", at, content },
    );
  }

  #open({ id }: JsonObject, prompt: string, startedAt?: number): OutlineLoop {
    const number = this.#transcript.outline.loops.length + 1;
    return this.#transcript.openLoop({ id: asString(id) ?? `loop-${number}`, prompt, startedAt });
  }

  #reply(message: JsonObject, blocks: JsonObject[], at?: number): void {
    const loop = this.#transcript.lastLoop ?? this.#open(message, "", at);
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, cost } = asObject(message.metrics);
    const tokens = tokensApart({
      input: inputTokens,
      output: outputTokens,
      cacheRead: cacheReadTokens,
      cacheWrite: cacheWriteTokens,
    });
    loop.turns.push({
      item: loop.items.length,
      // The id alone is too short to be unique among all sessions.
      id: typeof message.id === "string" ? `${message.id}:${at}` : undefined,
      at,
      model: asString(asObject(message.modelInfo).id),
      tokens,
      contextTokens: totalOf(tokens),
      costUsd: asCount(cost) || undefined,
    });
    for (const block of blocks) {
      if (block.type === "tool_use") this.#call(block, at);
      else if (block.type !== "redacted_thinking") {
        const isThought = block.type === "thinking";
        const body = bodyOfBlocks([isThought ? { text: block.thinking ?? "" } : block]);
        if (body.text.trim() || body.images)
          loop.items.push({ kind: isThought ? "thinking" : "reply", at, content: { ...body, raw: message } });
      }
    }
    loop.ending = blocks.some(({ type }) => type === "tool_use") ? null : { kind: "completed" };
    touch(loop, at);
  }

  #call(block: JsonObject, at?: number): void {
    const { input } = block;
    const [callId, name] = [asString(block.id) ?? "", asString(block.name) ?? "tool"];
    const view = viewOf(name, input);
    this.#transcript.addCall({
      callId,
      name,
      input,
      view,
      at,
      content: { text: "", input, view, raw: block },
    });
    const { summary, task } = asObject(input);
    if (name === FINAL_CALL) this.#summaries.set(callId, asString(summary) ?? "");
    // A sub-agent's first message repeats its task, and nothing else links the two.
    const tool = name === "spawn_agent" && this.#transcript.call(callId)?.tool;
    if (tool) tool.childId = this.#subAgents.get(asString(task)?.trim() ?? "")?.shift()?.id;
  }

  #result(block: JsonObject, at?: number): void {
    const callId = asString(block.tool_use_id) ?? "";
    const end = endOf(block);
    this.#transcript.endCall(callId, { ...end, endedAt: at });
    const loop = this.#transcript.lastLoop;
    if (!loop) return;
    touch(loop, at);
    const summary = this.#summaries.get(callId);
    if (end.state === "cancelled") loop.ending = { kind: "cancelled" };
    else if (summary !== undefined && end.state === "ok") {
      if (summary) loop.items.push({ kind: "reply", at, content: { text: summary } });
      loop.ending = { kind: "completed" };
    }
  }

  #error(message: JsonObject, text: string, at?: number): void {
    const loop = this.#transcript.lastLoop ?? this.#open(message, "", at);
    const item = this.#transcript.add({
      kind: "notice",
      label: "Error",
      isError: true,
      at,
      content: { text, raw: message },
    });
    const kind: Ending["kind"] = /output token limit/i.test(text) ? "limit" : errorKind(text);
    loop.ending = { kind, detail: errorDetail(text), item };
    touch(loop, at);
  }
}

function rawOf(message: JsonObject): { text: string; raw: JsonObject } {
  return { text: JSON.stringify(message), raw: message };
}
