import { isDeepStrictEqual } from "node:util";
import { ProblemError } from "../../../shared/problem.ts";
import { openLog } from "../../files/log-bytes.ts";
import { SOURCES, sourceNamed } from "../../sources/registry.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import { readerOf } from "../../stores/open-store.ts";
import { allItems, type Content, isLineRef, type Outline, type OutlineItem } from "../../stores/outline.ts";
import type { Reading, Unit } from "../../stores/store.ts";

const CHUNK_BYTES = 1024 * 1024;

/** These have no fixed place in a loop: an edit can put one in, and a torn line can be completed. */
const ASIDES = new Set<OutlineItem["kind"]>(["notice", "compaction", "unreadable"]);

/** What our own edits have taken out of a session, and its copy may therefore lose too. */
export type OwnRemovals = {
  undoneSummaries: string[];
  /** We wrote the file last, and it held all of the copy before. In a document, a summary replaces the one before. */
  isOurWrite: boolean;
};

/** Whether the shorter of two files is the start of the other. */
export function startAlike(one: string, other: string): boolean {
  using first = openLog(one);
  using second = openLog(other);
  const sizeBytes = Math.min(first.sizeBytes, second.sizeBytes);
  const buffers = [first, second].map(() => Buffer.allocUnsafe(Math.min(CHUNK_BYTES, sizeBytes)));
  for (let offsetBytes = 0; offsetBytes < sizeBytes; offsetBytes += CHUNK_BYTES) {
    const range = { offsetBytes, lengthBytes: Math.min(CHUNK_BYTES, sizeBytes - offsetBytes) };
    if (!first.read(range, buffers[0]).equals(second.read(range, buffers[1]))) return false;
  }
  return true;
}

/** Whether a file starts with all the bytes of another, once both are unpacked. */
export function startsWithAllOf(one: string, other: string): boolean {
  using first = openLog(one);
  using second = openLog(other);
  return first.sizeBytes >= second.sizeBytes && startAlike(one, other);
}

/** Whether an original that was written anew still has all that its copy has. */
export async function holdsAllOf(
  original: Pick<Unit, "path" | "sessionId">,
  copy: string,
  own?: OwnRemovals,
): Promise<boolean> {
  const [now, kept] = [await readOrNothing(original), await readOrNothing({ path: copy })];
  const source = now?.sourceName && sourceNamed(now.sourceName);
  if (!now || !source) return false;
  if (!kept) return true;
  using nowBodies = new LogBodies(now.path, source);
  using keptBodies = new LogBodies(copy, source);

  function holds(content: Content | undefined, keptContent: Content | undefined): boolean {
    if (!content || !keptContent) return !keptContent;
    const [body, keptBody] = [nowBodies.body(inLog(content)), keptBodies.body(inLog(keptContent))];
    // A database holds a reply while it is still being written.
    return (
      body.text.startsWith(keptBody.text) &&
      isDeepStrictEqual([body.input, body.images], [keptBody.input, keptBody.images])
    );
  }

  const isOwnRemoval = (summary: string): boolean =>
    (own?.isOurWrite === true && !kept.isLog) ||
    (own?.undoneSummaries.some((undone) => summary.trim().endsWith(undone.trim())) ?? false);

  function holdsAsides(outline: Outline, keptOutline: Outline): boolean {
    const asides = asidesOf(outline);
    let next = 0;
    return asidesOf(keptOutline).every(({ kind, content }) => {
      if (kind === "unreadable") return true;
      const { text } = keptBodies.body(inLog(content));
      if (text === "") return true;
      let found = next;
      while (found < asides.length && !holds(asides[found]?.content, content)) found++;
      if (found === asides.length) return kind === "compaction" && isOwnRemoval(text);
      next = found + 1;
      return true;
    });
  }

  if (kept.isLog && !holdsUnreadableLines(now.path, kept)) return false;
  const byId = new Map(now.outlines.map((outline) => [outline.header.id, outline]));
  return kept.outlines.every((keptOutline, index) => {
    const outline = byId.get(keptOutline.header.id) ?? (index === 0 ? now.outlines[0] : undefined);
    if (!outline || outline.faultCount > keptOutline.faultCount) return false;
    if (!holdsAsides(outline, keptOutline)) return false;
    const loops = conversationOf(outline);
    return conversationOf(keptOutline).every((keptItems, loop) =>
      keptItems.every((keptItem, position) => {
        const item = loops[loop]?.[position];
        if (item && keptItem.tool?.state === "pending") return true;
        return holds(item?.content, keptItem.content) && holds(item?.result, keptItem.result);
      }),
    );
  });
}

async function readOrNothing(unit: Pick<Unit, "path" | "sessionId">): Promise<Reading | undefined> {
  try {
    return await readerOf(unit, SOURCES).read();
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

function conversationOf({ preamble, loops }: Outline): OutlineItem[][] {
  return [preamble, ...loops.map(({ items }) => items)].map((items) =>
    items.filter(({ kind }) => !ASIDES.has(kind)),
  );
}

function asidesOf(outline: Outline): OutlineItem[] {
  return allItems(outline).filter(({ kind }) => ASIDES.has(kind));
}

/** A damaged line can still hold a person's words. It may have been completed since, and so is sought as bytes. */
function holdsUnreadableLines(original: string, kept: Reading): boolean {
  const lines = kept.outlines
    .flatMap(asidesOf)
    .flatMap(({ kind, content }) => (kind === "unreadable" && isLineRef(content) ? content : []));
  if (lines.length === 0) return true;
  using now = openLog(original);
  using before = openLog(kept.path);
  const bytes = now.read({ offsetBytes: 0, lengthBytes: now.sizeBytes });
  let fromBytes = 0;
  return lines
    .toSorted((a, b) => a.offsetBytes - b.offsetBytes)
    .flatMap((line) => before.read(line).toString("latin1").split(/\0+/))
    .every((piece) => (fromBytes = bytes.indexOf(piece.replace(/\r$/, ""), fromBytes, "latin1")) >= 0);
}

/** An output that has a file of its own is compared as a file. */
function inLog(content: Content): Content {
  return isLineRef(content) ? { ...content, file: undefined } : content;
}
