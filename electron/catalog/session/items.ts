import { MAX_NESTING } from "../../../shared/limits.ts";
import type { Body, Image, Item, ToolView } from "../../../shared/model/item.ts";
import type { Page, PageRows } from "../../../shared/model/session.ts";
import { commandLine } from "../../../shared/text/code-span.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { planIn } from "../../../shared/text/shown-markdown.ts";
import { asObject } from "../../files/json-value.ts";
import { followUpHeadline } from "../../sources/transcript/follow-up-headline.ts";
import { ASKS_WITHOUT_WAITING, questionsOfCall } from "../../sources/transcript/question-call.ts";
import { scriptHeadline } from "../../sources/transcript/script-headline.ts";
import { isQuestionTool, viewOfCall } from "../../sources/transcript/tool-view.ts";
import { type Content, isLineRef, type OutlineItem } from "../../stores/outline.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import { searchableText } from "../search/passages.ts";
import { itemsOf, type OpenSession } from "./open-session.ts";

const PAGE_TEXT_CHARS = 20_000;
const PAGE_TOOL_CHARS = 6000;
const PAGE_IMAGE_CHARS = 1_500_000;

export function wholeItem(session: OpenSession, bodies: BodyLoader, item: OutlineItem): Item {
  const { content, result, kind, at, label, partial, steering, isError, bookmark, tool } = item;
  const facts = { kind, at, label, partial, steering, isError, bookmark, tool };
  const body = bodies.body(content);
  if (!item.tool) {
    const delegated = (item.delegated ?? isDelegatedTask(session, item)) || undefined;
    return { ...facts, delegated, text: body.text, images: body.images };
  }
  const input = body.input ?? body.text;
  const view = viewOfCall(item.label ?? "", body);
  const [childKey, ...more] = session.childKeysOf(item);
  const output = result && bodies.body(result);
  const followUp = followUpHeadline(item, asObject(body.input), session.outline.loops, bodies);
  return {
    ...facts,
    text: typeof input === "string" ? input : indented(input),
    headline: excerpt(followUp || headlineOf(label ?? "", view, body), 200),
    view,
    result: output && { text: output.text, images: output.images },
    childKey,
    moreChildKeys: more.length > 0 ? more : undefined,
  };
}

/** A sub-agent's log has its tasks in the person's place, unless it names the sender of each, as it did of the first. */
function isDelegatedTask({ listed, outline }: OpenSession, item: OutlineItem): boolean {
  const first = outline.loops[0]?.items[0];
  return listed.header.parent !== undefined && item.kind === "prompt" && (item === first || !first?.label);
}

export function pageOf(session: OpenSession, { loops, items }: PageRows): Page {
  using bodies = session.openBodies();
  return {
    loops: loops.map((index) => session.loop(index) ?? null),
    items: items.map((address) => {
      const item = itemsOf(session.outline, address.loop)[address.item];
      return item ? clipped(wholeItem(session, bodies, item)) : null;
    }),
  };
}

/** An item cut down to what a page may carry. Images that do not fit keep their place, without their data. */
function clipped(item: Item): Item {
  let wasClipped = false;
  const clip = (text: string, maxChars: number): string => {
    wasClipped ||= text.length > maxChars;
    return text.slice(0, maxChars);
  };
  const fit = (images: Image[] | undefined): Image[] | undefined => {
    const fits = (images ?? []).reduce((chars, image) => chars + image.base64.length, 0) <= PAGE_IMAGE_CHARS;
    wasClipped ||= !fits;
    return fits ? images : images?.map((image) => ({ ...image, base64: "" }));
  };
  const text = clip(item.text, item.tool ? PAGE_TOOL_CHARS : PAGE_TEXT_CHARS);
  const view = item.view && wasClipped ? clippedView(item.view) : item.view;
  const result = item.result && {
    text: clip(item.result.text, PAGE_TOOL_CHARS),
    images: fit(item.result.images),
  };
  return { ...item, text, view, result, images: fit(item.images), clipped: wasClipped || undefined };
}

export function rawLinesOf(bodies: BodyLoader, item: OutlineItem): string[] {
  const rawOf = (content: Content): string[] => {
    if (isLineRef(content)) return [bodies.lineText(content).trimEnd()];
    return content.raw === undefined ? [] : [indented(bodies.raw(content))];
  };
  return [...new Set([...rawOf(item.content), ...(item.result ? rawOf(item.result) : [])])];
}

function clippedView(view: ToolView): ToolView {
  const clip = (text: string): string => text.slice(0, PAGE_TOOL_CHARS);
  switch (view.kind) {
    case "shell":
      return { ...view, command: clip(view.command) };
    case "write":
      return { ...view, text: clip(view.text) };
    case "patch":
      return { ...view, patch: clip(view.patch) };
    case "edit":
      return {
        ...view,
        edits: view.edits
          .slice(0, 20)
          .map(({ before, after }) => ({ before: clip(before), after: clip(after) })),
      };
    case "todo":
      return {
        ...view,
        todos: view.todos.slice(0, 200).map((todo) => ({ ...todo, text: excerpt(todo.text, 500) })),
      };
    default:
      return view;
  }
}

function headlineOf(name: string, view: ToolView, body: Body): string {
  switch (view.kind) {
    case "shell":
      return commandLine(view.command);
    case "patch":
      return view.paths.join(", ");
    case "todo":
      return `${view.todos.filter((todo) => todo.state === "done").length} of ${view.todos.length} done`;
    case "other": {
      const ofScript = name === "exec" && typeof body.input === "string" && scriptHeadline(body.input);
      const asked = (isQuestionTool(name) || name === ASKS_WITHOUT_WAITING) && questionsOfCall(body.input);
      return ofScript || asked || (planIn(body.input)?.replace(/^#+ /, "") ?? searchableText(body));
    }
    default:
      return view.path;
  }
}

/** Indenting costs the square of the depth, so absurd nesting is refused first. */
function indented(value: unknown): string {
  for (let level = [value], depth = 0; level.length > 0; depth++) {
    if (depth > MAX_NESTING)
      return `Nested more than ${MAX_NESTING} levels deep, which is over the limit. The raw line has it.`;
    level = level.flatMap((member): unknown[] =>
      typeof member === "object" && member !== null ? Object.values(member) : [],
    );
  }
  return JSON.stringify(value, null, 2);
}
