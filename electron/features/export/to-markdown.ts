import type { Root } from "mdast";
import remarkGfm from "remark-gfm";
import remarkStringify from "remark-stringify";
import { unified } from "unified";
import type { Item } from "../../../shared/model/item.ts";
import { codeBlock, codeSpan, codeSpanParts } from "../../../shared/text/code-span.ts";
import { formatCount } from "../../../shared/text/format-count.ts";
import { callOutcome, itemHeading } from "../../../shared/text/item-heading.ts";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { type ExportDocument, loopFacts, sessionFacts } from "./document.ts";
import type { Replies } from "./format-replies.ts";
import { blocksOf } from "./item-blocks.ts";

const writer = unified().use(remarkStringify, { bullet: "-" }).use(remarkGfm).freeze();

export function replyMarkdown(tree: Root): string {
  return writer.stringify(tree).trimEnd();
}

export function toMarkdown(document: ExportDocument, replies: Replies): string {
  const itemBlocks = (item: Item, loopIsRunning: boolean): string[] => {
    const reply = item.kind === "reply" ? (replies.get(item.text) ?? null) : null;
    const imageCount = (item.images?.length ?? 0) + (item.result?.images?.length ?? 0);
    return [
      heading(item, loopIsRunning),
      ...(reply === null ? blocksOf(item).map(({ text, language }) => codeBlock(text, language)) : [reply]),
      ...(imageCount > 0 ? [`*${formatCount(imageCount, "image")} left out*`] : []),
    ];
  };
  const blocks = [
    `# ${literal(document.title)}`,
    literal(sessionFacts(document).join(" · ")),
    ...document.preamble.flatMap((item) => itemBlocks(item, false)),
    ...document.loops.flatMap((loop) => [
      `## ${[`Loop ${loop.index + 1}`, loop.status, ...loopFacts(loop)].join(" · ")}`,
      ...loop.items.flatMap((item) => itemBlocks(item, loop.status === "running")),
      ...(loop.cause ? [`> **Stopped:** ${sentence(loop.cause.message)}`] : []),
    ]),
  ];
  // Adding to the whole text afterwards would copy it once more.
  return blocks.with(-1, `${blocks.at(-1)}\n`).join("\n\n");
}

function heading(item: Item, loopIsRunning: boolean): string {
  const headline = item.headline && codeSpan(plainText(item.headline));
  const remark = item.partial ? "unfinished" : callOutcome(item, loopIsRunning);
  return [`**${literal(itemHeading(item))}**`, headline, remark && `(${remark})`].filter(Boolean).join(" ");
}

/** A verdict keeps its code spans, and nothing else in it is Markdown. */
function sentence(message: string): string {
  return codeSpanParts(message)
    .map(({ text, isCode }) => (isCode ? codeSpan(plainText(text)) : literal(text)))
    .join("");
}

/** One line of text that no Markdown reader takes for markup. */
function literal(text: string): string {
  return plainText(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>&~|#]/g, "\\$&");
}
