import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import { blocksOf, textsOf } from "../../transcript/blocks.ts";

/** A call as the model made it, through its provider's own tool calling. */
export type ToolUse = { name: string; input: JsonObject; result?: string; isError?: boolean };

/** What the model's view adds to one model call. `answers` has the results of calls that were written as XML. */
export type Reply = { model?: string; uses: ToolUse[]; answers: string[] };

const NO_RESULT = /^\s*(<environment_details>|New instructions for task continuation)/;

/**
 * Since October 2025 Roo and Kilo keep no request's text among a task's messages, so only the model's view has the
 * results and the model. Nothing but time ties the two files together: a reply is saved before the next request.
 */
export function repliesTo(requests: JsonObject[], context: unknown[]): Map<JsonObject, Reply> {
  const replies = requests.map((): Reply => ({ uses: [], answers: [] }));
  const usesById = new Map<unknown, ToolUse>();
  let position = 0;
  let answered: Reply | undefined;
  let model: string | undefined;
  for (const { role, content, ts, isSummary } of context.map(asObject)) {
    const at = asTime(ts);
    // A summary is dated back, and may repeat a call.
    if (at === undefined || isSummary) continue;
    const isLater = (start = Infinity): boolean => at > start || (at === start && role === "user");
    while (isLater(asTime(requests[position + 1]?.ts))) position++;
    const reply = replies[position];
    if (!reply) break;
    const blocks = blocksOf(content);
    if (role === "assistant") {
      answered = reply;
      // A retry sends the same request again.
      reply.model = model;
      for (const { type, id, name, input } of blocks) {
        if (type !== "tool_use") continue;
        const use = { name: asString(name) ?? "", input: asObject(input) };
        usesById.set(id, use);
        reply.uses.push(use);
      }
      continue;
    }
    const texts = textsOf(blocks);
    for (const text of texts) if (!NO_RESULT.test(text)) answered?.answers.push(text);
    for (const block of blocks) {
      const use = block.type === "tool_result" && usesById.get(block.tool_use_id);
      if (!use) continue;
      // Kilo puts its notes for the model into the last result.
      const parts = textsOf(blocksOf(block.content));
      texts.push(...parts);
      use.result ??= parts.filter((text) => !NO_RESULT.test(text)).join("\n");
      use.isError ??= block.is_error === true;
    }
    model = modelIn(texts.findLast((text) => NO_RESULT.test(text)) ?? "") ?? model;
    if (reply !== answered) reply.model = model;
  }
  return new Map(requests.map((request, at) => [request, replies[at] ?? { uses: [], answers: [] }]));
}

/** A request that is sent again keeps its first notes, and gets new ones after them. */
export function modelIn(request: string): string | undefined {
  return [...request.matchAll(/^<model>([^<\n]+)<\/model>$/gm)].at(-1)?.[1];
}
