import type { Body } from "../../../shared/model/item.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { blocksOf, bodyOfBlocks, bodyOfTexts } from "../transcript/blocks.ts";
import { withBlob } from "./relatives/blobs.ts";
import { promptErrorOf } from "./relatives/entries.ts";
import { viewOfEdit } from "./relatives/oh-my-pi-entries.ts";
import { withoutChannelFacts } from "./relatives/openclaw-text.ts";
import { saidIn, typedIn } from "./shown.ts";

/** Some models sum up their reasoning in headings, with this in place of the text under each. */
const EMPTY_COMMENT = /\n\n<!-- -->$/gm;

/**
 * A reply has a body for each block, one for its error, and one for each thought within a text. A prompt that looks
 * wrapped by OpenClaw has a second without the wrapping, since a line does not tell who wrote it. Other entries have one.
 */
export function bodiesOf(entry: JsonObject, path?: string): Body[] {
  const message = entry.type === "message" ? asObject(entry.message) : entry;
  const blocks = blocksOf(message.content).map((block) => withBlob(block, path));
  if (message.role === "assistant") {
    const thoughts: Body[] = [];
    const bodies = blocks.map((block) => {
      if (block.type !== "text") return otherBody(block);
      const { thought, words } = saidIn(block);
      if (thought) thoughts.push({ text: thought });
      return { text: words };
    });
    return [...bodies, bodyOfTexts(message.errorMessage), ...thoughts];
  }
  if (message.role === "bashExecution") return [bodyOfTexts(message.command, message.output)];
  if (message.role === "user") {
    const body = bodyOfBlocks(blocks);
    const typed = typedIn(body.text);
    return [...new Set([typed, withoutChannelFacts(typed)])].map((text) => ({ ...body, text }));
  }
  if (message.content !== undefined) return [bodyOfBlocks(blocks)];
  return [
    bodyOfTexts(entry.summary ?? entry.modelId ?? entry.model ?? entry.thinkingLevel ?? promptErrorOf(entry)),
  ];
}

function otherBody(block: JsonObject): Body {
  if (block.type === "toolCall") return { text: "", input: block.arguments, view: viewOfEdit(block) };
  return block.type === "thinking"
    ? { text: asString(block.thinking)?.replace(EMPTY_COMMENT, "") ?? "" }
    : bodyOfBlocks([block]);
}
