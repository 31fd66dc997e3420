import { type Body, type ItemAddress, PREAMBLE } from "../../../shared/model/item.ts";
import { type Content, isLineRef, type Outline, type OutlineItem, RAW_LINE } from "../../sources/outline.ts";

/** One searchable text: an item's own, or a tool call's result. */
export type Passage = { session: number; address: ItemAddress; item: OutlineItem; content: Content };

export function* passagesOf(outlines: Outline[]): Generator<Passage> {
  for (const [session, outline] of outlines.entries()) {
    for (let loop = PREAMBLE; loop < outline.loops.length; loop++) {
      const items = outline.loops[loop]?.items ?? outline.preamble;
      for (const [position, item] of items.entries()) {
        const address = { loop, item: position };
        if (isSearchable(item, item.content)) yield { session, address, item, content: item.content };
        if (item.result) yield { session, address, item, content: item.result };
      }
    }
  }
}

export function hasInlineText(outline: Outline): boolean {
  const isInline = (item: OutlineItem): boolean =>
    (!isLineRef(item.content) && isSearchable(item, item.content)) ||
    (item.result !== undefined && !isLineRef(item.result));
  return outline.preamble.some(isInline) || outline.loops.some((loop) => loop.items.some(isInline));
}

/** Raw lines are not the session's words, and neither is a notice that a source phrased itself. */
function isSearchable(item: OutlineItem, content: Content): boolean {
  if (isLineRef(content)) return content.part !== RAW_LINE;
  if (item.kind === "notice" || item.kind === "unknown" || item.kind === "unreadable") return false;
  return content.text !== "" || content.input !== undefined;
}

/** A tool's input counts by its values, so that quotes and line breaks in them are as they were typed. */
export function searchableText(body: Body): string {
  if (body.input === undefined) return body.text;
  const texts = body.text === "" ? [] : [body.text];
  const pending: unknown[] = [body.input];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string" || typeof value === "number") texts.push(String(value));
    else if (typeof value === "object" && value !== null)
      for (const member of Object.values(value).toReversed()) pending.push(member);
  }
  return texts.join("\n");
}
