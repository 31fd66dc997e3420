import Anser from "anser";
import type { Element, ElementContent, Nodes, Root } from "hast";
import { common, createLowlight } from "lowlight";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { SKIP, visit } from "unist-util-visit";
import { editDiff } from "../../../shared/text/edit-diff.ts";
import { parseMarkdown } from "../../../shared/text/parse-markdown.ts";
import { plainText, withOnlyColours } from "../../../shared/text/terminal-text.ts";
import type { Job } from "./job.ts";

/** More elements than this would take the window too long to draw. */
const MAX_ELEMENTS = 3000;
const MAX_MARKDOWN_CHARS = 60_000;

const lowlight = createLowlight(common);
const toHtmlTree = unified().use(remarkRehype).freeze();

export function format(job: Job): Root | null {
  const children = contentOf(job);
  if (!children) return null;
  const tree: Root = { type: "root", children };
  // Positions would double what crosses to the window.
  visit(tree, (node) => {
    delete node.position;
  });
  return elementsIn(tree) > MAX_ELEMENTS ? null : tree;
}

function elementsIn(tree: Nodes): number {
  let count = 0;
  visit(tree, "element", () => {
    count++;
  });
  return count;
}

function contentOf(job: Job): Root["children"] | null {
  switch (job.kind) {
    case "markdown":
      return markdown(plainText(job.text));
    case "code":
      return highlighted(plainText(job.text), job.language);
    case "terminal":
      return Anser.ansiToJson(withOnlyColours(job.text), { use_classes: true, remove_empty: true }).map(
        coloured,
      );
    case "diff":
      return unifiedDiff(job.before, job.text);
  }
}

/** Only what lies past a limit is left plain, so a reply that grows past one does not change under its reader. */
function markdown(text: string): Root["children"] {
  const lineEnd = text.indexOf("\n", MAX_MARKDOWN_CHARS);
  let end = lineEnd < 0 ? text.length : lineEnd;
  let blocks = markdownBlocks(text.slice(0, end));
  let elements = 0;
  const tooMany = blocks.findIndex((block) => (elements += elementsIn(block)) >= MAX_ELEMENTS);
  if (tooMany >= 0) {
    const lastKept = blocks.slice(0, tooMany).findLastIndex(({ position }) => position);
    end = blocks[lastKept]?.position?.end.offset ?? 0;
    blocks = blocks.slice(0, lastKept + 1);
  }
  const value = text.slice(end).replace(/^\n+/, "").trimEnd();
  if (value === "") return blocks;
  const properties = { className: ["markdown-plain"] };
  return [...blocks, { type: "element", tagName: "p", properties, children: [{ type: "text", value }] }];
}

function markdownBlocks(text: string): Root["children"] {
  const tree = toHtmlTree.runSync(parseMarkdown(text));
  // Code loses its colours before any text loses its layout.
  let spare = MAX_ELEMENTS - elementsIn(tree);
  visit(tree, "element", (node, _index, parent) => {
    const [content] = node.children;
    if (parent?.type !== "element" || parent.tagName !== "pre" || content?.type !== "text") return undefined;
    const language = String(node.properties.className ?? "").replace("language-", "");
    const children = (spare > 0 && highlighted(content.value, language)) || node.children;
    spare -= elementsIn({ type: "root", children });
    if (spare > 0) node.children = children;
    return SKIP;
  });
  return tree.children;
}

function highlighted(code: string, language: string): ElementContent[] | null {
  return lowlight.registered(language)
    ? (lowlight.highlight(language, code).children as ElementContent[])
    : null;
}

/** Named colours only, which the theme keeps readable; a background or "hidden" could conceal text. */
function coloured({ content, fg, decorations }: Anser.AnserJsonEntry): Element {
  const colour = /red|green|yellow|blue|magenta|cyan/.exec(fg ?? "")?.[0];
  const className = [colour, ...decorations].filter(Boolean).map((name) => `ansi-${name}`);
  const children: ElementContent[] = [{ type: "text", value: plainText(content) }];
  return { type: "element", tagName: "span", properties: { className }, children };
}

function unifiedDiff(before: string, after: string): ElementContent[] | null {
  const value = editDiff(before, after);
  return value === undefined ? null : [{ type: "text", value }];
}
