import type { Parents, Root, RootContent } from "mdast";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { SKIP, visit } from "unist-util-visit";
import { inert } from "./inert.ts";
import { MASK } from "./mask.ts";

const plainParser = unified().use(remarkParse).freeze();
const gfmParser = plainParser().use(remarkGfm).freeze();
/** GitHub's extensions double the time, and each needs one of these. */
const MAY_USE_GFM = /[|~[@&\\]|:-|-:|www|https?:/i;
const WEB_URL = /^https?:\/\//i;
const MAX_DEPTH = 40;
/** Codex links nearly every file that it names, so the addresses are set apart from its words. */
const AS_ADDRESS = { hName: "span", hProperties: { className: ["link-address"] } };

/**
 * Markdown from a session as a tree that can do nothing: HTML is text, no image loads, and links lead
 * only to the web. Some inputs take the parser quadratic time, so callers set a time limit.
 */
export function parseMarkdown(text: string): Root {
  const tree = (MAY_USE_GFM.test(text) ? gfmParser : plainParser).parse(text);
  if (nestsDeeperThan(tree, MAX_DEPTH))
    return { type: "root", children: [{ type: "code", value: inert(text) }] };
  visit(tree, (node, index, parent) => {
    if (!parent || index === undefined) return undefined;
    const standIns = disarm(node, parent, text);
    if (standIns) {
      (parent.children as RootContent[]).splice(index, 1, ...standIns);
      return [SKIP, index];
    }
    // Character references can spell the controls that the raw text was cleared of.
    if ("value" in node) node.value = inert(node.value);
    if (node.type === "code")
      Object.assign(node, { lang: /^[\w+#-]+/.exec(node.lang ?? "")?.[0], meta: null });
    if (node.type === "link") Object.assign(node, { url: inert(node.url), title: null });
    return undefined;
  });
  return tree;
}

function disarm(node: Root | RootContent, parent: Parents, source: string): RootContent[] | undefined {
  const value = source.slice(node.position?.start.offset, node.position?.end.offset);
  const isBlock = ["root", "blockquote", "listItem", "footnoteDefinition"].includes(parent.type);
  // Before a parenthesis, a masked secret only looks like the label of a link or an image.
  if ((node.type === "link" || node.type === "image") && value.replace(/^!/, "").startsWith(MASK))
    return [{ type: "text", value }];
  switch (node.type) {
    case "link":
      if (WEB_URL.test(node.url)) return undefined;
      // An address that was merely recognised in the text has nothing more to show.
      if (!node.position || !value.startsWith("[")) return node.children;
      return [...node.children, { type: "text", value: ` (${node.url})`, data: AS_ADDRESS }];
    case "image":
      return [{ type: "text", value: `[image: ${[node.alt, node.url].filter(Boolean).join(", ")}]` }];
    case "html":
      return [{ type: isBlock ? "code" : "text", value: node.value }];
    // References stay as written: what they resolve to would depend on the text around them.
    case "definition":
    case "footnoteDefinition":
      return [{ type: "paragraph", children: [{ type: "text", value }] }];
    case "imageReference":
    case "linkReference":
    case "footnoteReference":
      return [{ type: "text", value }];
    default:
      return undefined;
  }
}

function nestsDeeperThan(node: Root | RootContent, depth: number): boolean {
  return (
    depth < 0 || ("children" in node && node.children.some((child) => nestsDeeperThan(child, depth - 1)))
  );
}
