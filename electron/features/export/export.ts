import { setImmediate as breathe } from "node:timers/promises";
import sanitizeFilename from "sanitize-filename";
import type { Input, Output } from "../../../shared/ipc/contract.ts";
import { countMasked, type MaskedSecrets } from "../../../shared/model/masking.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { OpenSession } from "../../catalog/session/open-session.ts";
import { namingTexts } from "../../masking/naming-text.ts";
import { maskInContext } from "../../masking/mask.ts";
import { maskingContext, stepsOf } from "../../masking/masking-context.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import { allItems, type OutlineItem } from "../../stores/outline.ts";
import { ThreadPool } from "../../threads/thread-pool.ts";
import { workerFile } from "../../threads/worker-rpc.ts";
import { documentOf, type ExportDocument } from "./document.ts";
import type { formatReplies, Replies, ReplyFormat } from "./format-replies.ts";
import { isHarmlessMarkdown } from "./harmless-markdown.ts";
import { RememberedBodies } from "./remembered-bodies.ts";

type ExportRequest = Omit<Input<"export">, "key">;
type RepliesPool = ThreadPool<{ formatReplies: typeof formatReplies }>;

const MAX_NAME_CHARS = 60;
/** Less is formatted in the time that a thread takes to start. */
const WORTH_A_THREAD_CHARS = 100_000;

export async function exportSession(
  session: OpenSession,
  { loop, format, mask }: ExportRequest,
): Promise<Output<"export">> {
  using bodies = new RememberedBodies(session.listed);
  const { document, items, parts } = documentOf(session, bodies, loop);
  await using pool: RepliesPool = new ThreadPool(workerFile("replies-worker", import.meta.url));
  const early = format === "json" ? undefined : formatEarly(items, bodies, format, pool);
  // Lets the thread be given its work.
  await breathe();
  const masked = mask ? await maskParts(parts, session, bodies, loop) : [];
  // Otherwise masking has read them, and a part that it did not see must not be written.
  if (!mask) Array.from(parts);
  document.maskedCount = countMasked(masked);
  return {
    fileName: `${baseName(document.title)}${loop === undefined ? "" : `-loop-${loop + 1}`}.${format}`,
    text: await write(document, format, await early),
    masked,
    maskedCount: document.maskedCount,
  };
}

/** Formatting takes as long as masking, which changes few replies, so a thread formats them meanwhile. */
async function formatEarly(
  items: OutlineItem[],
  bodies: BodyLoader,
  format: ReplyFormat,
  pool: RepliesPool,
): Promise<Replies | undefined> {
  const replies = distinctReplies(items, ({ content }) => bodies.body(content));
  const texts = replies.filter((text) => format !== "md" || !isHarmlessMarkdown(text));
  if (texts.reduce((chars, text) => chars + text.length, 0) < WORTH_A_THREAD_CHARS) return undefined;
  // What the thread fails to do is done here afterwards.
  return pool.run((tasks) => tasks.formatReplies(texts, format)).catch(() => undefined);
}

// The Markdown libraries are large, so they load at the first export that needs them.
async function write(
  document: ExportDocument,
  format: ExportRequest["format"],
  early?: Replies,
): Promise<string> {
  if (format === "json") return (await import("./to-json.ts")).toJson(document);
  const items = document.preamble.concat(document.loops.flatMap((loop) => loop.items));
  const left = distinctReplies(items, (item) => item).filter((text) => !early?.has(text));
  const late = await (await import("./format-replies.ts")).formatReplies(left, format);
  const replies = new Map([...(early ?? []), ...late]);
  return format === "md"
    ? (await import("./to-markdown.ts")).toMarkdown(document, replies)
    : (await import("./to-html.ts")).toHtml(document, replies);
}

function distinctReplies<One extends Pick<OutlineItem, "kind">>(
  items: One[],
  bodyOf: (item: One) => { text: string },
): string[] {
  return [...new Set(items.filter(({ kind }) => kind === "reply").map((item) => bodyOf(item).text))];
}

/** What an export of the session, or of one loop, would mask. */
export async function secretsToMask(
  session: OpenSession,
  loop: number | undefined,
): Promise<MaskedSecrets[]> {
  using bodies = new RememberedBodies(session.listed);
  return await maskParts(documentOf(session, bodies, loop).parts, session, bodies, loop);
}

async function maskParts(
  parts: Iterable<object>,
  session: OpenSession,
  bodies: BodyLoader,
  loop: number | undefined,
): Promise<MaskedSecrets[]> {
  if (loop !== undefined) return maskInContext(parts, await maskingContext(session));
  const { outline } = session;
  const naming = allItems(outline)
    .values()
    .map(namingTexts(outline, bodies))
    .map((text) => [text]);
  return maskInContext(parts, naming, stepsOf(await session.openFamily()));
}

function baseName(title: string): string {
  const words = excerpt(title, MAX_NAME_CHARS).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return sanitizeFilename(words.join("-").toLowerCase()) || "session";
}
