import type { Root } from "mdast";
import { parseMarkdown } from "../../../shared/text/parse-markdown.ts";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { eachWithinTime } from "../../threads/time-limit.ts";
import { isHarmlessMarkdown } from "./harmless-markdown.ts";

const LIMITS = { eachMs: 2000, totalMs: 20_000 };

/** By their text. One that takes too long is null, and is written as literal text. */
export type Replies = Map<string, string | null>;

const WRITERS = {
  md: async () => (await import("./to-markdown.ts")).replyMarkdown,
  html: async () => (await import("./to-html.ts")).replyHtml,
} satisfies Record<string, () => Promise<(tree: Root) => string>>;

export type ReplyFormat = keyof typeof WRITERS;

export async function formatReplies(texts: string[], format: ReplyFormat): Promise<Replies> {
  const write = await WRITERS[format]();
  const written = eachWithinTime(texts.map(plainText), LIMITS, (text) =>
    format === "md" && isHarmlessMarkdown(text) ? text.trimEnd() : write(parseMarkdown(text)),
  );
  return new Map(texts.map((text, index) => [text, written[index] ?? null]));
}
