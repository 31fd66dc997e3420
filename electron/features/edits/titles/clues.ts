import type { SessionSummary } from "../../../../shared/model/session.ts";
import type { OpenSession } from "../../../catalog/session/open-session.ts";
import { asObject, asString } from "../../../files/json-value.ts";
import { maskFields, maskInContext } from "../../../masking/mask.ts";
import { maskingContext } from "../../../masking/masking-context.ts";
import { commitMessagesOf } from "../../../sources/transcript/commits.ts";
import { isShellTool, viewOfCall } from "../../../sources/transcript/tool-view.ts";
import { isLineRef, type OutlineItem, type OutlineLoop } from "../../../stores/outline.ts";
import { openingIndex } from "./requests.ts";

const MAX_PROMPTS = 8;
const MAX_COMMANDS = 400;
const MAX_LINE_BYTES = 50_000;
const MAX_WRITES = 10;
const MAX_SUBJECTS = 6;
const READ_CHARS = 4000;
/** Masked with the rest, so that a secret is not cut in two before it is found. */
const MARGIN_CHARS = 1000;
/** A document that is written about the work at hand. */
const WORKING_PAPER =
  /[\\/](?:plans?|specs?|research|brainstorms?|debug)[\\/](?:[^\\/]+[\\/])?[^\\/]+\.md$|\b(?:plan|design|prd)\.md$/i;
const PULL_REQUEST =
  /\bgh pr create\b[^]{0,300}?\s(?:--title|-t)[ =](?:"(?!\$)((?:[^"\\\n]|\\.)+)|'([^'\n]+))/;
const ISSUE_TITLE = /^title:\t(.+)|"title": ?"((?:[^"\\\n]|\\.)+)/m;

/** Something that the agent wrote to name its work, and how many prompts came before it. */
export type Outcome = { text: string; promptsBefore: number };

/**
 * What a session says about itself, earliest first, with its secrets masked. The prompts begin at the first
 * that has a subject. The answers and thoughts are those for that prompt.
 */
export type Clues = Record<"prompts" | "recaps" | "answers" | "thoughts" | "files", string[]> &
  Record<"plans" | "commits" | "pullRequests" | "issues", Outcome[]> & { branch: string | null };

/** Reads a bounded number of lines, however long the session is. */
export function cluesOf(session: OpenSession): Clues {
  const { clues, nearby } = unmaskedCluesOf(session);
  return quicklyMasked(clues, nearby);
}

/** For a reader other than the person, or a title in doubt. Every step is searched for secrets, which takes longer. */
export async function cluesToSend(session: OpenSession): Promise<Clues> {
  const { clues } = unmaskedCluesOf(session);
  await maskInContext([clues], await maskingContext(session));
  return clipped(clues, READ_CHARS);
}

function unmaskedCluesOf(session: OpenSession): { clues: Clues; nearby: string[] } {
  using bodies = session.openBodies();
  const items = session.outline.loops.flatMap((loop) => loop.items);
  const first = (count: number, isWanted: (item: OutlineItem) => unknown): OutlineItem[] =>
    items.values().filter(isWanted).take(count).toArray();
  const textOf = (item: OutlineItem): string => bodies.body(item.content).text;
  const asked = first(MAX_PROMPTS, isAsked);
  const prompts = asked.map(textOf);
  const start = openingIndex(prompts);
  const response = responseTo(asked[start], session.outline.loops);
  const outcome = (item: OutlineItem, text: string): Outcome => ({
    text,
    promptsBefore: items.slice(0, items.indexOf(item)).filter(isAsked).length - start,
  });
  const commands = first(MAX_COMMANDS, isShortCommand).flatMap((item) => {
    const view = viewOfCall(item.label ?? "", bodies.body(item.content));
    return view.kind === "shell" ? [{ item, command: view.command }] : [];
  });
  const inCommands = (subjectOf: (command: string, item: OutlineItem) => string | undefined): Outcome[] =>
    commands
      .values()
      .flatMap(({ item, command }) => {
        const subject = subjectOf(command, item);
        return subject ? [outcome(item, subject)] : [];
      })
      .take(MAX_SUBJECTS)
      .toArray();
  const written = first(MAX_WRITES, (item) => item.tool?.writes && !isPlan(item)).flatMap(
    ({ tool }) => tool?.writes ?? [],
  );
  const commits = first(MAX_SUBJECTS, (item) => item.commits?.[0]?.subject).map((item) =>
    outcome(item, withoutCutWord(item.commits?.[0]?.subject ?? "")),
  );
  const replies = response.filter(({ kind }) => kind === "reply");
  const planIn = (item: OutlineItem): string => {
    const body = bodies.body(item.content);
    const view = viewOfCall(item.label ?? "", body);
    return view.kind === "write" ? view.text : (asString(asObject(body.input).plan) ?? "");
  };
  const texts = {
    prompts: prompts.slice(start),
    plans: first(MAX_WRITES, isPlan)
      .values()
      .map((item) => outcome(item, planIn(item)))
      .filter(({ text }) => text)
      .take(1)
      .toArray(),
    thoughts: response
      .filter(({ kind }) => kind === "thinking")
      .slice(0, 1)
      .map(textOf),
    recaps: first(2, ({ kind, label }) => kind === "notice" && label === "Recap").map(textOf),
    answers: [...new Set([...replies.slice(0, 3), ...replies.slice(-1)])].map(textOf),
    files: [...new Set(written.map((path) => path.replace(/.*[\\/]/, "")))].slice(0, 2),
    // A commit whose hash was not printed, as after a long hook or a failed one, still names the work.
    commits: commits.length > 0 ? commits : inCommands((command) => commitMessagesOf(command)[0]),
    pullRequests: inCommands((command) => quotedIn(command, PULL_REQUEST)),
    issues: inCommands((command, { result }) =>
      result && isShort(result) && viewsIssueIn(prompts[start] ?? "", command)
        ? quotedIn(bodies.body(result).text, ISSUE_TITLE)
        : undefined,
    ),
  };
  // A command or a passed-over prompt may be all that gives away a secret which a prompt repeats.
  const nearby = [...commands.map(({ command }) => command), ...prompts];
  return { clues: { ...texts, branch: session.summary.branch }, nearby };
}

/** The little that is known without opening the log. */
export function cluesInSummary({ firstPrompt, branch }: SessionSummary): Clues {
  const prompts = firstPrompt === null ? [] : [withoutCutWord(firstPrompt)];
  return quicklyMasked(
    {
      prompts,
      plans: [],
      recaps: [],
      answers: [],
      thoughts: [],
      commits: [],
      pullRequests: [],
      issues: [],
      files: [],
      branch,
    },
    [],
  );
}

/** An excerpt's last word may be the start of a secret. */
function withoutCutWord(text: string): string {
  return text.replace(/\S*…$/, "");
}

function isAsked({ kind, unsent, label }: OutlineItem): boolean {
  return kind === "prompt" && !unsent && label !== "Background task";
}

/** The items of a prompt's loop, or of the next with a reply: a prompt that is interrupted is asked again. */
function responseTo(prompt: OutlineItem | undefined, loops: OutlineLoop[]): OutlineItem[] {
  const own = prompt ? loops.findIndex(({ items }) => items.includes(prompt)) : 0;
  return loops.slice(own).find(({ items }) => items.some(({ kind }) => kind === "reply"))?.items ?? [];
}

function isPlan({ tool, label }: OutlineItem): boolean {
  return tool !== undefined && (label === "ExitPlanMode" || WORKING_PAPER.test(tool.writes?.[0] ?? ""));
}

function isShortCommand({ tool, label, content }: OutlineItem): boolean {
  if (!tool || tool.state === "refused" || !isShellTool(label ?? "")) return false;
  return isShort(content);
}

function isShort(content: OutlineItem["content"]): boolean {
  return !isLineRef(content) || content.lengthBytes <= MAX_LINE_BYTES;
}

/** An issue that the prompt does not mention may be one of many that the agent looked through. */
function viewsIssueIn(prompt: string, command: string): boolean {
  const number = /\bgh issue view (?:\S+\/)?(\d+)/.exec(command)?.[1];
  return number !== undefined && new RegExp(String.raw`\b${number}\b`).test(prompt);
}

function quotedIn(text: string, pattern: RegExp): string | undefined {
  const [, oneWay, otherWay] = pattern.exec(text) ?? [];
  return (oneWay ?? otherWay)?.replaceAll(/\\(?=["`$])/g, "");
}

function quicklyMasked(clues: Clues, nearby: string[]): Clues {
  const starts = clipped(clues, READ_CHARS + MARGIN_CHARS);
  maskFields([starts, nearby.map((text) => text.slice(0, MARGIN_CHARS))]);
  return clipped(starts, READ_CHARS);
}

function clipped(clues: Clues, maxChars: number): Clues {
  const { prompts, recaps, answers, thoughts, files, plans, commits, pullRequests, issues } = clues;
  for (const texts of [prompts, recaps, answers, thoughts, files])
    texts.forEach((text, index) => (texts[index] = text.slice(0, maxChars)));
  for (const outcome of [...plans, ...commits, ...pullRequests, ...issues])
    outcome.text = outcome.text.slice(0, maxChars);
  return clues;
}
