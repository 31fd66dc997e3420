import { excerpt } from "../../../../shared/text/excerpt.ts";
import { MASK } from "../../../../shared/text/mask.ts";

/** A sentence that is cut often says something else, so a whole one may be longer. */
export const MAX_PHRASE_CHARS = 100;
const MAX_CUT_CHARS = 90;
const MIN_CLAUSE_CHARS = 24;
const NOT_PROSE =
  /```[^]*?(?:```|$)|<\/?[a-z][^<>\n]*>|\[(?:Image|Pasted)[^\]\n]*\]|^[ \t]*(?:#+|[->*]|\d+\.)\s+|(?<!\/)\*\*(?!\/)|:?`(?= )|`/gim;
/** Codex puts this before the title of a pull request. */
const TOOL_TAG = /^\[codex\] /;
/** A long line that runs on in lower case was wrapped, not ended. */
const WRAPPED_LINE = /(?<=[^\n]{60}[\p{L},]) *\n *(?=\p{Ll}+[ ,.?])/gu;
const PLEASANTRY =
  /^(?:(?:(?:hi|hello|hey)(?: claude| codex)?|ok(?:ay)?|so|right now|now|currently|also|and|just|hmm+|alright|here(?=,)|completely|yes|yeah|question|q|gah|oh|wait(?! (?:for|until) )|well|actually|great|sure|done|please|thanks|(?:can|could|would|will) (?:you|we)|i(?:'d| would) like (?:you )?to|(?:i |we |you )?(?:want|need) (?:you )?to|(?:your )?(?:task|job|goal)(?: is to|(?=:))|i think|i(?:'ve| just)? noticed(?: that)?|(?:it )?(?:seems|looks) (?:like|that)|we should(?! not)|(?:we have|there is|there's) an?(?= (?:bug|issue|problem))|help(?: me)?(?: to)?(?= )|i wonder(?= if)|go ahead and|try to|let'?s)(?:[\s,!.:]+|$))+/i;
/** A request often follows its background in the same sentence. */
const BEFORE_REQUEST =
  /(?:[,;:]|\s-)\s+(?=(?:(?:can|could) (?:you|we)|let'?s|please|i(?:'d| would) like to|i want (?:you )?to|want to|(?:why|how|what) (?:do|does|did|is|are|can)|does|is there) \S+ \S+ \S)/gi;
/** In a run-on sentence not even a comma comes before it. */
const RUN_ON_REQUEST =
  /(?<=[^\n.]{40})(?<!\b(?:if|whether|how|why|what|where|when|which|that|or|do|maybe)) (?=(?:(?:can|could) (?:you|we)|we should|we need to) \S+ \S+ \S)/gi;
export const TASK_VERB =
  "add|address|adjust|align|allow|analy[sz]e|apply|assess|audit|avoid|benchmark|brainstorm|build|bump|cache|change|check|clean|cleanup|combine|compare|configure|consolidate|convert|correct|create|debug|define|delete|deploy|deprecate|design|diagnose|disable|display|document|double[ -]check|draft|drop|embed|enable|enforce|enhance|ensure|evaluate|expand|explain|expose|extend|extract|figure|find|fix|generate|get|handle|harden|hide|identify|implement|improve|include|increase|install|integrate|introduce|invert|investigate|make|merge|migrate|modify|move|optimi[sz]e|plan|polish|port|prepare|prevent|print|propose|publish|rebase|redesign|reduce|refactor|refine|remove|rename|reorder|reorgani[sz]e|replace|research|resolve|restore|restructure|revert|review|rework|rewrite|run|scaffold|set|setup|show|simplify|speed|split|suggest|summari[sz]e|support|switch|test|trace|translate|turn|understand|unify|update|upgrade|validate|verify|wire|write";
/** An agent that briefs another says "You fix the…". */
const ROLE = new RegExp(String.raw`^You (?=(?:${TASK_VERB}) )`);
/** Neither an "and" between two nouns nor a comma in a list of them is a break. */
const CLAUSE_BREAK = new RegExp(
  String.raw`[;:](?=\s)|,(?=\s)(?!(?: (?!(?:${TASK_VERB}|and|then|but|so|since)\b)[^\s,]+){1,3}(?:,| and | or |$))|\s(?=[(—–]|--?\s|(?:but|so|because|(?<!and )then|which|while|instead|without|rather|(?:can|could) you|I|(?:and|&) (?:then|also|if|i|we|it|tell|let|see|give|${TASK_VERB}))\s)`,
  "gi",
);
const PHRASE_BREAK =
  /\s(?=(?:when|where|if|that|after|before|by|with|using|via|for|from|in|into|on|of|to|under|against|across|about|regarding|during)\s)/g;
/** A phrase that ends in one of these waits for more. */
export const DANGLING =
  /\b(?:a|an|the|and|or|but|to|of|in|on|at|by|as|for|with|from|that|then|so|if|is|are|was|be|not|i|we|you|my|our|like|want|need|have|has|sure|how|what|why|when|where|which|whether|instead|rather|until|unless|since|after|before|than|about|between|both|e\.g|i\.e)$/i;
/** Cut before its verb, a clause such as "make sure the link between…" says nothing. */
const OPEN_CLAUSE =
  /\b(?:if|whether|why|how|when|where|that|make sure)\b(?! (?:I|we|you|it|they) )(?!.*(?:\b(?:is|are|was|can|do|does|has|have|will|would|should|to)|n't|ed)\b)/i;
/** Nor does a verb that is cut from its object, as in "the author used | for…". */
const OPEN_VERB = new RegExp(String.raw`(?:\w{2}ed|\bto (?:${TASK_VERB})|(?:[,-]|\bby|'m|'re) \w+ing)$`);

/** A title, and whether it is all of the sentence that it came from. */
export type Phrase = { text: string; cut: "whole" | "clause" | "phrase" | "word" };

export function sentencesOf(text: string): string[] {
  return text
    .replace(NOT_PROSE, "")
    .replace(TOOL_TAG, "")
    .replace(WRAPPED_LINE, " ")
    .replaceAll("’", "'")
    .replace(BEFORE_REQUEST, "\n")
    .replace(RUN_ON_REQUEST, "\n")
    .replaceAll(/\[([^\]\n]{1,200})\]\([^)\s]*\)/g, "$1")
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|(?<=[。！？])|(?<=\p{L})\.\.+(?![./"'`])|\n/u)
    .map(essenceOf)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

/** Without its "can you", a request is no longer a question. */
function essenceOf(sentence: string): string {
  const whole = withShortNames(excerpt(sentence, 400));
  const plain = whole.replace(PLEASANTRY, "").replace(ROLE, "");
  const wasRequest = /\b(?:you|we)\b/i.test(whole.slice(0, whole.length - plain.length));
  return (wasRequest ? plain.replace(/\s*\?+$/, "") : plain)
    .replace(/(?:, (?:can|could)(?: \w+){1,5}| can you help(?: me)?)\??$/i, "")
    .replace(/^(generate|explain|write|make|create) me\b/i, "$1")
    .replace(/ with the following\b.*/i, "")
    .replace(/(?:,[^,]*\b(?:is|are)|(?:(?: -|,) \w+ing)?\s(?:for|with|like|to|of|about)):$/i, "")
    .replace(/^(?:take|have) a (?:\w+ )?look\b/i, "look")
    .replace(/(?:,? please| for me)?[\s.,:。!！]*$/i, "");
}

/** Addresses and long paths become what a person would call them. */
function withShortNames(sentence: string): string {
  return sentence
    .replaceAll(
      /(?:\b(?:(?:this|the following|the) )?PR:? )?https?:\/\/\S+\/(?:pull|merge_requests)\/(\d+)[^\s,]*/gi,
      "PR #$1",
    )
    .replaceAll(
      /(?:\b(?:(?:this|the following|the) )?issue:? )?https?:\/\/\S+\/issues\/(\d+)[^\s,]*/gi,
      "issue #$1",
    )
    .replaceAll(/https?:\/\/\S+\/discussions\/(\d+)[^\s,]*/g, "discussion #$1")
    .replaceAll(/https?:\/\/\S+\/(?:issue|browse)\/([A-Z]+-\d+)[^\s,]*/g, "$1")
    .replaceAll(/https?:\/\/(?:\S*@)?([^\s/?#]+)[^\s,]*/g, "$1")
    .replaceAll(/(?<=\s)@?(?:~\/|(?:[\w.-]*\/){2})(?:[\w.-]*\/)+([\w.-]+)/g, "$1")
    .replaceAll(/(?<=^|\s)(?:\S+\/)?\d{4}-\d\d-\d\d-(?=\S+\.md\b)/g, "")
    .replaceAll(/(?<=^|\s)@(?=\S*[./])/g, "")
    .replaceAll(/(?<=\w\.[a-z]{1,4}):\d+-\d+/g, "")
    .replaceAll(/@"([^"(]+?)(?: \(\w+\))?"/g, "$1");
}

/** As much of a sentence as makes a title, up to a place where it can end. It stops short of any secret. */
export function phraseOf(sentence: string): Phrase {
  if (sentence.length <= MAX_PHRASE_CHARS && !sentence.includes(MASK))
    return { text: capitalised(sentence), cut: "whole" };
  const startsBefore = (breaks: RegExp): string[] =>
    Array.from(sentence.matchAll(breaks), ({ index }) => sentence.slice(0, index).replace(/[\s,;:]+$/, ""))
      .filter((start) => start.length <= MAX_CUT_CHARS && !start.includes(MASK))
      .filter((start) => canEnd(start, sentence.slice(start.length)));
  const clause = startsBefore(CLAUSE_BREAK).at(-1) ?? "";
  if (clause.length >= MIN_CLAUSE_CHARS) return { text: capitalised(clause), cut: "clause" };
  const phrase =
    startsBefore(PHRASE_BREAK).findLast((start) => !OPEN_CLAUSE.test(start) && !OPEN_VERB.test(start)) ?? "";
  if (phrase || clause)
    return { text: capitalised(phrase.length > clause.length ? phrase : clause), cut: "phrase" };
  const unspaced = excerpt(sentence.split(MASK)[0] ?? "", MAX_CUT_CHARS);
  return { text: capitalised(startsBefore(/\s/g).at(-1) ?? unspaced), cut: "word" };
}

function canEnd(start: string, rest: string): boolean {
  if (/\bfrom \S+$/.test(start) && rest.startsWith(" to ")) return false;
  if (/\bbetween (?!.*\band\b)/.test(start) && /\band\b/.test(rest)) return false;
  const count = (mark: string): number => start.split(mark).length - 1;
  return (
    start !== "" &&
    !DANGLING.test(start) &&
    count("(") <= count(")") &&
    count('"') % 2 === 0 &&
    !/^: ["{[]/.test(rest)
  );
}

/** Only a plain first word is capitalised, not an identifier, a path or a commit's scope. */
function capitalised(text: string): string {
  if (/^[^:]{1,20}: /.test(text)) return text;
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[\s,]|$))/u, (letter) => letter.toUpperCase());
}
