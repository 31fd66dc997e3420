import { codeBlock, codeSpan } from "../../shared/text/code-span.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { leftCallOutcome } from "../../shared/text/item-heading.ts";
import { relativePath } from "../../shared/text/relative-path.ts";
import { plainText } from "../../shared/text/terminal-text.ts";
import { TODO_BOXES } from "../../shared/text/tool-text.ts";
import type { Exchange, Message } from "./exchanges.ts";
import type { Call, SessionState } from "./gather.ts";
import { instructionsIn } from "./instructions.ts";
import { bothEnds, bytesOf, shortener } from "./shorten.ts";

/** A part of the account, written with so many bytes for each unit of its weight. */
export type Part = (unitBytes: number) => string;

const MESSAGE_WEIGHTS: Record<Message["by"], number> = { user: 2, report: 0.4, agent: 1.5, recap: 1.5 };
const LINE_BYTES = 400;
/** A summary for Claude Code is wrapped in notes, and its own in an order to carry on that is no longer the user's. */
const SUMMARY_WRAPPING = [
  /^(?:This session is being continued[^]*?\nSummary|The earlier part of this conversation was compacted.*):/,
  /\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from where)[^\n]*/g,
];

export function section(heading: string, text: string): string {
  return text && `## ${heading}\n${text}`;
}

/** The session's own lines are indented, so that none can pass for a heading or a message of the account. */
const bullet = (text: string): string => `- ${text.replace(/[\r\n]+/g, "\n  ")}`;

export function unwrapped(summary: string): string {
  return SUMMARY_WRAPPING.reduce((rest, part) => rest.replace(part, ""), summary);
}

export function earlierSummary({ earlier, exchanges }: SessionState): Part {
  return quotation(
    "Earlier summary",
    earlier.map(unwrapped).join("\n\n"),
    12 + Math.min(exchanges.length, 30),
  );
}

export function usersNotes({ notes = "" }: SessionState): Part {
  return quotation("The user’s notes", notes, 20);
}

function quotation(heading: string, text: string, weight: number): Part {
  const shorten = shortener(text);
  return (unit) => section(heading, shorten(unit * weight).replace(/^(?=.)/gm, "> "));
}

export function exchangePart(exchange: Exchange, weight: number): Part {
  const messages = exchange.messages.map(({ by, heading, text }) => {
    const shorten = shortener(text);
    return (unit: number) => bullet(`${excerpt(heading)}: ${shorten(unit * weight * MESSAGE_WEIGHTS[by])}`);
  });
  return (unit) =>
    [`Loop ${exchange.loop + 1}`, ...messages.map((write) => write(unit)), ...endingOf(exchange)].join("\n");
}

/** Word for word. Only messages over `maxBytes` lose their middle. */
export function lastExchange(exchange: Exchange | undefined, maxBytes: number): string {
  if (!exchange) return "";
  const messages = exchange.messages.map(
    ({ heading, text }) => `${excerpt(heading)}:\n${codeBlock(bothEnds(plainText(text), maxBytes))}`,
  );
  return section(
    `The last exchange (loop ${exchange.loop + 1})`,
    [...messages, ...endingOf(exchange)].join("\n"),
  );
}

function endingOf({ cause }: Exchange): string[] {
  if (!cause) return [];
  const verdict =
    cause.kind === "cancelled" ? "The user stopped this. Do not resume it unasked" : "Not finished";
  return [bullet(`${verdict}: ${cause.message}`)];
}

export function instructions({ instructing }: SessionState): Part {
  const loops = new Map(instructing.flatMap((said) => instructionsIn(said).map((text) => [text, said.loop])));
  const lines = Array.from(loops, ([text, loop]) => `Loop ${loop + 1}: ${bothEnds(text, LINE_BYTES)}`);
  return list("The user’s instructions and corrections", lines, 8);
}

/** Where the work stands, apart from what was said. */
export function standing(state: SessionState): Part[] {
  const { project, branch, commitBranch, pullRequests, commits, files, todos, stopped, unfinished } = state;
  const callLine = ({ loop, label = "tool", headline, tool, error }: Call): string => {
    const outcome = tool && leftCallOutcome({ tool }, state.isRunning);
    const said = error ? `: ${bothEnds(error.trim(), LINE_BYTES)}` : "";
    return `Loop ${loop + 1}: ${codeSpan(label)}${headline ? ` ${codeSpan(headline, 120)}` : ""}: ${outcome}${said}`;
  };
  const branchText =
    branch && commitBranch && branch !== commitBranch
      ? `${commitBranch} at the latest commit (the session is listed under ${branch})`
      : (branch ?? commitBranch);
  const place = [
    project ? `Folder: ${excerpt(project, 300)}` : [],
    branchText ? `Branch: ${excerpt(branchText, 300)}` : [],
  ];
  return [
    list("Repository", place.flat(), 20),
    list("Pull requests", pullRequests, 12),
    list("Commits", commits, 6),
    list(
      "Files changed",
      files.map((path) => relativePath(project, path)),
      4,
    ),
    list(
      state.planWasStopped
        ? "The plan when the user stopped the work (ask before going on)"
        : "The open plan",
      todos.map(({ state, text }) => `${TODO_BOXES[state]} ${excerpt(text, LINE_BYTES)}`),
      8,
    ),
    list("Refused or cancelled (do not repeat unasked)", stopped.map(callLine), 4),
    list("Failed or unfinished in the last loop", unfinished.map(callLine), 6),
  ];
}

/** As many of the latest entries as fit. */
function list(heading: string, entries: string[], weight: number): Part {
  const lines = entries.map((entry) => bullet(bothEnds(entry, LINE_BYTES * 2)));
  return (unit) => {
    let room = unit * weight;
    const leftOut = lines.findLastIndex((line) => (room -= bytesOf(line)) < 0) + 1;
    if (leftOut === lines.length) return "";
    const note = leftOut > 0 ? [`- (${leftOut} earlier left out)`] : [];
    return section(heading, [...note, ...lines.slice(leftOut)].join("\n"));
  };
}
