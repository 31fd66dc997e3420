import { MASK } from "../../../../shared/text/mask.ts";
import type { Clues } from "./clues.ts";
import { phraseOf, sentencesOf } from "./phrases.ts";
import { phrasesIn, stemsOf, TASK, textsOf } from "./requests.ts";

const TRUNK = /^(?:main|master|trunk|dev|develop|HEAD)$/;
/** A member of a team of agents is given its task as JSON. */
const ASSIGNMENT = /^\{"type":"task_assignment".*?"subject":"([^"\\]+)"/;
/** Codex has a sub-agent judge each action that needs approval. */
const APPROVAL_REVIEW = "The following is the Codex agent history";
const COMMAND = /^(?:[/$]|use the (?=\S+ skill))(?:[\w-]+:)?([\w-]+)(?: skill(?: for| on)?)?(?:$|\s+(.*))/i;
const REVIEW =
  /^\/?(?:[\w-]+:|[\w-]+-(?=code))?(?:(?:do|run) a |we are |you are .*)?(?:code[ -])?review(?:er|ing)?\b/i;
/** A heading that names a part of a document, or a standing prompt, and not the work. */
const SECTION =
  /^(?:context|summary|overview|background|problem|goal|task|objective|plan)\W*$|\binstructions$/i;
/** Routine work, which people ask for by pasting what came up. */
const ROUTINES: [RegExp, string][] = [
  [
    /\b(?:got|some|this|the|review) feedback\b|\b(?:PR|review) comments?\b|^comment on line/im,
    "Address review feedback",
  ],
  [/\b(?:lint\w*|tests?(?!-)|CI|build|action)\b.{0,60}\b(?:fail|error|issue)/i, "Fix failing checks"],
];

export function routinesIn(prompt: string): string[] {
  return ROUTINES.filter(([sign]) => sign.test(prompt.slice(0, 200))).map(([, title]) => title);
}

/** Some prompts have a fixed form that names their work: a plan, an assignment, a review or a command. */
export function nameIn(prompt: string, branch: string | undefined): string | undefined {
  return [
    ...(/^(?:.*\bplan\b.*\n\s*)?# /i.test(prompt) ? headingOf(prompt) : []),
    ...(prompt.startsWith(APPROVAL_REVIEW) ? ["Review actions for approval"] : []),
    ...asTitle(ASSIGNMENT.exec(prompt)?.[1] ?? ""),
    ...commandInWords(prompt).filter((title) => title.includes(":")),
    ...reviewTitle(prompt, branch),
    ...commandInWords(prompt).filter((title) => /\b\d/.test(title)),
  ].find((title) => stemsOf(title).length > 0);
}

/** A slash command or a skill, with the name of the document or the few words that it was given. */
export function commandInWords(prompt: string): string[] {
  const [, name, given = ""] = COMMAND.exec(prompt) ?? [];
  if (!name) return [];
  const document = /^(?:\S+\/)?[\d-]*([a-z]\w*-[\w-]+)(?:\.md|\/(?:\w+\.md)?)?(?!\S)/i.exec(given)?.[1];
  const rest = document ? `: ${document}` : /^[\w.#]+(?: [\w.#]+){0,2}$/.test(given) ? ` ${given}` : "";
  return asTitle(`${name[0]?.toUpperCase()}${name.slice(1)}${rest}`.replaceAll(/[-_]/g, " "));
}

/** The branch, if its name says anything about the work. */
export function workBranch({ branch }: Clues): string | undefined {
  return branch === null || TRUNK.test(branch) || branch.includes(MASK) ? undefined : branch;
}

/** Without its owner, date or ticket. A name of one word, or one that a tool made up, says too little. */
export function branchInWords(branch = ""): string[] {
  const name = (branch.split("/").at(-1) ?? "").replace(/^(?:[a-z]+-)?\d+[-_]/i, "");
  const words = name.replace(/-(?=[a-z]*\d)[a-z\d]{5,}$/i, "").replaceAll(/[-_]+/g, " ");
  const isMadeUp = /^(?:worktree|agent) /.test(words);
  if (isMadeUp || !words.includes(" ") || stemsOf(words).length === 0) return [];
  return asTitle(branch.startsWith("fix/") && !TASK.test(words) ? `fix ${words}` : words);
}

/** The first sentence of something that was written to be a title. */
export function asTitle(text: string): string[] {
  return textsOf(
    sentencesOf(text)
      .slice(0, 1)
      .map((sentence) => phraseOf(sentence)),
  );
}

export function headingOf(markdown: string): string[] {
  const heading = /^#{1,2} +(.+)/m.exec(markdown)?.[1] ?? "";
  if (SECTION.test(heading)) return [];
  return asTitle(
    heading.replace(/^(?:implementation )?plan\s*[:—–-]\s*|(?:\s*[:—–-])? (?:implementation )?plan$/i, ""),
  );
}

/** An answer that is laid out as a report may have a title, unless it begins with one of its parts. */
export function reportHeadingOf(answer: string): string[] {
  return headingOf(answer.replaceAll(/```[^]*?(?:```|$)/g, ""))
    .map((heading) => heading.replace(/ complete$/i, ""))
    .filter(
      (heading) =>
        stemsOf(heading).length > 2 && !/^(?:\w+ [A-Z\d]\b|summary|changes|what|the |\P{L})/iu.test(heading),
    );
}

/** The message of a pasted error. */
export function errorsIn(prompt: string): string[] {
  return [...prompt.matchAll(/(?:error|exception|panic|fatal)(?:\[\w+\])?: +([^\n]+)/gi)]
    .flatMap(([, message = ""]) => phrasesIn(message).slice(0, 1))
    .filter(
      ({ text, cut }) =>
        cut !== "word" && stemsOf(text).length > 2 && !/exit code|command failed/i.test(text),
    )
    .map(({ text }) => `Fix error: ${text}`);
}

/** A request for a review is the same every time, so it is named after what is reviewed. */
function reviewTitle(prompt: string, branch: string | undefined): string[] {
  const [request = ""] = sentencesOf(
    prompt.replace(/^\/(?:[\w-]+:)?(?=review )/, "").replace(/^review #?(?=\d)/, "review PR "),
  );
  if (!REVIEW.test(request)) return [];
  const pullRequest = /^.{0,70}\bPR #?(\d+)/i.exec(request)?.[1];
  if (pullRequest) return [`Review PR #${pullRequest}`];
  const isGeneral = stemsOf(phraseOf(request).text).length < 2 || /\b(?:branch|changes)\b/.test(request);
  return branch && isGeneral ? [`Review ${branch}`] : [];
}
