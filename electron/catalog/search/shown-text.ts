import type { Body } from "../../../shared/model/item.ts";
import type { Snippet } from "../../../shared/model/search.ts";
import { finderOf, matcherOf, testerOf, wordsOf } from "../../../shared/search/matcher.ts";
import { parseTree, treeText } from "../../../shared/text/json-tree.ts";
import { LINE_NUMBER, withBlankLineNumbers } from "../../../shared/text/line-numbers.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import { markdownOf, planIn } from "../../../shared/text/shown-markdown.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { inputText } from "../../../shared/text/tool-text.ts";
import { viewOfCall } from "../../sources/transcript/tool-view.ts";
import type { OutlineItem } from "../../stores/outline.ts";
import { markdownGuesserOf, withLinksAndEntitiesShown, withReferencesAsText } from "./markdown-guess.ts";
import { searchableText } from "./passages.ts";

/** A body with what decides how the history draws it. */
export type ShownBody = { body: Body; item: OutlineItem; heading: string; project: string | null };

/** Matches a passage both as it is written and as the history shows it. */
export class PassageMatcher {
  /** Whether a heading holds any word of the terms. */
  readonly isInHeading: (heading: string) => boolean;
  readonly #match: (text: string) => Snippet | null;
  readonly #find: ReturnType<typeof finderOf>;
  readonly #mayShowAsMarkdown: (text: string) => boolean;

  constructor(terms: string[]) {
    const testers = wordsOf(terms).map((word) => testerOf([word]));
    const known = new Map<string, boolean>();
    this.isInHeading = (heading) => {
      if (!known.has(heading))
        known.set(
          heading,
          testers.some((holds) => holds(heading)),
        );
      return known.get(heading) === true;
    };
    this.#match = matcherOf(terms);
    this.#find = finderOf(terms);
    this.#mayShowAsMarkdown = markdownGuesserOf(terms);
  }

  async match({ body, item, heading, project }: ShownBody): Promise<Snippet | null> {
    const headed = (text: string): string => `${heading} ${text}`;
    const matchText = (text: string): Snippet | null =>
      this.#match(text) ?? (this.isInHeading(heading) ? this.#match(headed(text)) : null);
    for (const text of formsOf(body, item, project).flatMap(withAndWithoutEscapes)) {
      const snippet = matchText(text);
      if (snippet) return snippet;
    }
    const markdown = planIn(body.input) ?? markdownOf(item, body.text, project);
    if (markdown === null) return null;
    for (const text of new Set([markdown, withReferencesAsText(markdown)])) {
      if (!this.#mayShowAsMarkdown(`${heading}\n\n${withoutEscapes(text)}`)) continue;
      // Few searches need the parser, which is slow to load.
      const { markdownText } = await import("./markdown-text.ts");
      const snippet = matchText(markdownText(text));
      if (snippet) return snippet;
    }
    return null;
  }

  /** How often the history shows the terms in a body. Markdown is guessed at, and headings are left out. */
  async count({ body, item, project }: ShownBody): Promise<number> {
    const countIn = (text: string): number =>
      this.#find(withoutEscapes(text)).reduce((count) => count + 1, 0);
    const markdown = planIn(body.input) ?? markdownOf(item, body.text, project);
    if (markdown !== null) return countIn(withLinksAndEntitiesShown(markdown));
    const view = body.input === undefined ? undefined : viewOfCall(item.label ?? "", body);
    if (view?.kind === "read") return countIn(view.path);
    if (view?.kind === "edit") {
      const { editDiff } = await import("../../../shared/text/edit-diff.ts");
      const inEdits = view.edits.map(({ before, after }) => {
        const [removed, added] = [countIn(before), countIn(after)];
        const diff = removed > 0 && added > 0 ? editDiff(before, after) : undefined;
        return diff === undefined ? removed + added : countIn(diff);
      });
      return inEdits.reduce((sum, count) => sum + count, countIn(view.path));
    }
    if (view && view.kind !== "other") return countIn(inputText({ kind: "tool", text: "", view }).text);
    const text = view ? treeText(body.input) : body.text;
    return countIn(treeForm(text)[0] ?? withBlankLineNumbers(text));
  }
}

/** The ways that the history lays out a body, Markdown aside. */
function* formsOf(body: Body, item: OutlineItem, project: string | null): Generator<string> {
  // This is first because a snippet reads better without the numbers.
  if (item.tool && LINE_NUMBER.test(body.text)) yield withBlankLineNumbers(body.text);
  yield searchableText(body);
  if (body.input === undefined || typeof body.input === "string")
    return yield* treeForm(searchableText(body));
  const view = viewOfCall(item.label ?? "", body);
  if (view.kind === "other") return yield treeText(body.input);
  if ("path" in view) yield relativePath(project, view.path);
  if (view.kind !== "todo") yield inputText({ kind: "tool", text: "", view }).text;
}

function treeForm(text: string): string[] {
  const tree = parseTree(text);
  return tree ? [treeText(tree)] : [];
}

function withAndWithoutEscapes(text: string): string[] {
  return text.includes("\x1b") ? [withoutEscapes(text), text] : [text];
}

/** A tool's output as it is written and as it is shown. */
export function textsOfOutput(text: string): string[] {
  // Only an escape makes a word in a tree differ from its JSON.
  return [text, ...(text.includes("\\") ? treeForm(text) : [])].flatMap(withAndWithoutEscapes);
}

/**
 * Texts that between them hold every word that a body can show, whatever kind of item it belongs to.
 * Markdown's marks may still lie inside those words.
 */
export function wordSourcesOf(body: Body): string[] {
  const texts = textsOfOutput(body.input === undefined ? body.text : treeText(body.input));
  return [...new Set([...texts, withLinksAndEntitiesShown(texts[0] ?? "")])];
}
