import type { ItemFacts } from "../model/item.ts";
import { codeSpan } from "./code-span.ts";
import { Digits, isBranch, parseTree } from "./json-tree.ts";
import { relativePath } from "./relative-path.ts";

const MAX_PATH_CHARS = 1000;
const PROSE_KINDS = new Set<ItemFacts["kind"]>(["reply", "thinking", "compaction"]);
const REPORTERS = new Set<string | undefined>(["Background task", "Teammate", "Another agent"]);

/** What another agent or a task sent to this one. It can start a loop, as a prompt does. */
export function isReport({ kind, label }: ItemFacts): boolean {
  return (kind === "prompt" || kind === "notice") && REPORTERS.has(label);
}

/** The Markdown that the history draws for an item's text, or null if it draws the text another way. */
export function markdownOf(item: ItemFacts, text: string, project: string | null): string | null {
  if (isReport(item)) return withoutXmlEscapes(text);
  if (!PROSE_KINDS.has(item.kind)) return null;
  const tree = item.kind === "reply" ? parseTree(text) : null;
  return tree && Object.keys(tree).length > 0 ? reviewOf(tree, project) : text;
}

/** The plan that a call puts to the person, in Markdown. */
export function planIn(input: unknown): string | null {
  const { plan } = fieldsOf(input);
  return typeof plan === "string" ? plan : null;
}

/** Newer versions of Claude Code escape a report. Older ones do not, which a bare sign gives away. */
function withoutXmlEscapes(text: string): string {
  if (/[<>]|&(?!lt;|gt;|amp;)/.test(text)) return text;
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** Codex answers a review in JSON. No word is added, since a search looks only for those that the log has. */
function reviewOf(tree: object, project: string | null): string | null {
  const { findings, overall_correctness, overall_explanation, overall_confidence_score } = fieldsOf(tree);
  if (!Array.isArray(findings) || typeof overall_correctness !== "string") return null;
  const verdict = overall_correctness.charAt(0).toUpperCase() + overall_correctness.slice(1);
  const parts = findings.flatMap((finding) => {
    const { title, body, code_location, confidence_score } = fieldsOf(finding);
    return [
      `### ${textOf(title)}`,
      `${placeOf(code_location, project)} ${confidence(confidence_score)}`,
      textOf(body),
    ];
  });
  const summary = `${textOf(overall_explanation)} ${confidence(overall_confidence_score)}`;
  return [`## ${verdict}`, summary, ...parts].join("\n\n");
}

function placeOf(location: unknown, project: string | null): string {
  const { absolute_file_path, line_range } = fieldsOf(location);
  const { start, end } = fieldsOf(line_range);
  const lines = [...new Set([textOf(start), textOf(end)])].filter(Boolean).join("-");
  const path = relativePath(project, textOf(absolute_file_path));
  return path && codeSpan(lines ? `${path}:${lines}` : path, MAX_PATH_CHARS);
}

function confidence(score: unknown): string {
  return textOf(score) && `(confidence ${textOf(score)})`;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return isBranch(value) ? (value as Record<string, unknown>) : {};
}

function textOf(value: unknown): string {
  return typeof value === "string" || value instanceof Digits ? String(value) : "";
}
