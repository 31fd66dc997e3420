import type { Inspection, Latest } from "../../shared/model/inspection.ts";
import type { Item } from "../../shared/model/item.ts";
import { displayTitle } from "../../shared/model/session.ts";
import { codeBlock, codeSpan } from "../../shared/text/code-span.ts";
import { plainText } from "../../shared/text/terminal-text.ts";
import { TODO_BOXES } from "../../shared/text/tool-text.ts";
import { wholeItem } from "../catalog/session/items.ts";
import { itemsOf, type OpenSession } from "../catalog/session/open-session.ts";
import type { OutlineItem, OutlineLoop } from "../sources/outline.ts";
import { inspect } from "./inspect.ts";
import { PATH_CHARS } from "./leftovers.ts";

const MAX_QUOTED_CHARS = 6000;
const MAX_PROMPTS = 10;
const EARLIER_PROMPTS = 5;
const RECENT_CALLS = 10;

type Load = (item: OutlineItem) => Item;

/** A Markdown note from which an agent can pick up a loop's work. */
export function handoff(session: OpenSession, index: number): string {
  const inspection = inspect(session, index);
  const { loop, left, findings } = inspection;
  const { summary, outline } = session;
  using bodies = session.openBodies();
  const load: Load = (item) => wholeItem(session, bodies, item);
  const items = itemsOf(outline, index);
  const calls = items.filter((item) => item.tool).slice(-RECENT_CALLS);
  const lastReply = items.findLast((item) => item.kind === "reply");
  const lastError = calls.findLast((call) => call.tool?.state === "error");

  const blocks = [
    `# Handoff: ${codeSpan(displayTitle(summary))}`,
    [
      `- Loop ${index + 1} of ${summary.loopCount}: ${loop.status}${loop.cause ? `. ${loop.cause.message}` : ""}`,
      ...(summary.project ? [`- Working directory: ${codeSpan(summary.project, PATH_CHARS)}`] : []),
      `- Full log: ${codeSpan(summary.path, PATH_CHARS)}`,
    ].join("\n"),
    ...section("Asked before this", earlierPromptLines(outline.loops, index)),
    ...section("The task", taskPrompts(outline.loops, index).map(load).map(quote), "\n\n"),
    ...section("Unfinished", unfinishedLines(inspection)),
    ...section(
      "Files changed so far",
      bullets(left.files, (file) => codeSpan(file.path, PATH_CHARS) + (file.uncertain ? " (perhaps)" : "")),
    ),
    ...section("The plan as it stood", planLines(items, load)),
    ...section(
      "What led there",
      findings.map((finding) => `- ${finding.message}`),
    ),
    ...section("The last steps", calls.map(load).map(stepLine)),
    ...section("The last tool error", lastError ? [quote(load(lastError).result)] : []),
    ...section(
      left.partialReply ? "The reply that broke off" : "The last reply",
      lastReply ? [quote(load(lastReply))] : [],
    ),
    loop.status === "completed"
      ? "Check the present state of the files before building on this."
      : "Check what the unfinished steps really did, then carry on with the task.",
  ];
  return `${plainText(blocks.join("\n\n"))}\n`;
}

function section(heading: string, lines: string[], separator = "\n"): string[] {
  return lines.length > 0 ? [`## ${heading}`, lines.join(separator)] : [];
}

/** A task such as "now deploy it" means little without these. */
function earlierPromptLines(loops: OutlineLoop[], index: number): string[] {
  const earlier = loops.slice(0, index).filter(({ prompt, abandoned }) => prompt !== "" && !abandoned);
  return earlier.slice(-EARLIER_PROMPTS).map(({ prompt }) => `- ${codeSpan(prompt)}`);
}

/** A retry or continuation has no prompt of its own, so its task is that of an earlier loop. */
function taskPrompts(loops: OutlineLoop[], index: number): OutlineItem[] {
  for (let at = index; at >= 0; at = Math.min(at - 1, loops[at]?.from?.loop ?? at)) {
    const [first, ...later] = loops[at]?.items.filter((item) => item.kind === "prompt") ?? [];
    if (first) return [first, ...later.slice(1 - MAX_PROMPTS)];
  }
  return [];
}

function unfinishedLines({ left }: Inspection): string[] {
  return [
    ...bullets(
      left.calls,
      (call) => `${callText(call)} ${call.cancelled ? "was cancelled" : "did not return"}`,
    ),
    ...bullets(left.unanswered, (prompt) => `Not answered: ${codeSpan(prompt.text)}`),
  ];
}

function planLines(items: OutlineItem[], load: Load): string[] {
  const lastPlan = items.findLast((item) => item.tool && /todo|plan/i.test(item.label ?? ""));
  const view = lastPlan && load(lastPlan).view;
  if (view?.kind !== "todo") return [];
  return view.todos.map((todo) => `- ${TODO_BOXES[todo.state]} ${codeSpan(todo.text)}`);
}

function stepLine({ label = "tool", headline = "", tool }: Item): string {
  const outcome = tool?.state === "pending" ? "no result" : tool?.state;
  const exit = tool?.exitCode ? `, exit ${tool.exitCode}` : "";
  return `- ${callText({ name: label, headline })}: ${outcome}${exit}`;
}

function callText({ name, headline }: { name: string; headline: string }): string {
  return headline ? `${codeSpan(name)} ${codeSpan(headline)}` : codeSpan(name);
}

function bullets<T>({ entries, total }: Latest<T>, describe: (entry: T) => string): string[] {
  const earlier = total > entries.length ? [`- ${total - entries.length} earlier ones, then:`] : [];
  return [...earlier, ...entries.map((entry) => `- ${describe(entry)}`)];
}

/** Both ends of a long text: the start says what it is about, and the end how it turned out. */
function quote({ text }: { text: string } = { text: "" }): string {
  if (text.length <= MAX_QUOTED_CHARS) return codeBlock(text);
  const half = MAX_QUOTED_CHARS / 2;
  return codeBlock(`${text.slice(0, half)}\n[…]\n${text.slice(-half)}`.toWellFormed());
}
