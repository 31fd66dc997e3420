import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import type { ByteRange } from "../../files/log-bytes.ts";
import { type OutlineItem, refTo } from "../../stores/outline.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import { Transcript } from "../transcript/transcript.ts";

export function relayedBlocksOf({ message }: JsonObject): JsonObject[] {
  return blocksOf(asObject(asObject(message).message).content);
}

/** Some versions repeat a sub-agent's calls in its parent's progress lines, which may be all that is left of them. */
export class RelayedCalls {
  readonly #transcript = new Transcript("");

  constructor(project: string | null) {
    this.#transcript.outline.header.project = project;
  }

  needsOutputOf(callId: unknown): boolean {
    return this.#transcript.needsOutputOf(callId);
  }

  /** Gives the call that started the sub-agent each of that one's calls that changed something. */
  note(starter: OutlineItem, data: JsonObject, at: number | undefined, line: ByteRange): void {
    for (const [part, block] of relayedBlocksOf(data).entries()) {
      const callId = asString(block.id ?? block.tool_use_id) ?? "";
      const call = this.#transcript.call(callId);
      if (block.type === "tool_use" && !call) {
        const content = refTo(line, part);
        this.#transcript.addCall({
          callId,
          name: asString(block.name) ?? "",
          input: block.input,
          content,
          at,
        });
      } else if (block.type === "tool_result" && call?.tool?.state === "pending") {
        this.#transcript.endCall(callId, { state: block.is_error === true ? "error" : "ok" });
        this.#transcript.notePrinted(callId, () => textsOf(blocksOf(block.content)).join("\n"));
        if (call.tool.writes ?? call.shellWrites ?? call.commits ?? call.hashlessCommits ?? call.pullRequests)
          (starter.relayed ??= []).push({ ...call, agentId: `agent-${asString(data.agentId)}` });
      }
    }
  }
}
