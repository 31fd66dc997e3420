import { excerpt } from "../../../shared/text/excerpt.ts";
import { MAX_QUESTION_CHARS } from "../../sources/transcript/question-call.ts";

const END_CHARS = 4000;
/** More than this after a question, and it was the writer's own way into an explanation. */
const MAX_FOLLOWING_CHARS = 320;
const MAX_CLOSING_CHARS = 260;
const MAX_AFTER_LISTED_CHARS = 80;

const FENCED_CODE = /^[ \t]*(```|~~~)[^]*?(?:^[ \t]*\1.*$|(?![^]))/gm;
const LIST_ITEM = /^\s*(?:[-*+•]|\*{0,2}(?:\d+|[a-z])[.)]|\(\w\)|\*{0,2}Option \w[:.)]?)\*{0,2}[\s:]/i;
/** A quote, a table, a list of questions and answers, or a link whose title is a question. */
const NOT_ADDRESSED = /^\s*(?:[>|]|\*{0,2}Q\d*[:.])|\?\]\(\S+\)$/;
const MARKS = /^\s*#+ |\*\*|(?<!\S)[*_](?=\w)|(?<=[?.])[*_](?!\S)/g;
const LINK = /(?<![\w`])\[([^[\]]+)\]\([^()\s]+\)/g;
const PERSONAL =
  /\b(?:you|your|me|we|should|shall|want|prefer|or|ok)\b|(?<!^(?:how|where|why) (?:do|can) )\bI\b/i;
const EXPLAINS = /^(?:so,? |but )?(?:why|how|what)\b(?! about)|^the \w+\?|^为什么/i;
/** After a question, it shows that the writer has answered it. */
const OWN_ANSWER = /^(?:(?:yes|no)[,.](?! or\b)|not any|because\b)/i;
/** Not inside a code span, from where an odd number of backticks would be left. */
const SENTENCE_END =
  /(?<=[.!?][)"”]?)(?<!\b(?:e\.g|i\.e|vs|etc)\.)\s+(?=[^`]*(?:`[^`]*`[^`]*)*$)|(?<=[。？！])(?![」』”])/;
const ASKS =
  /^\P{L}*\p{L}.*[?？][)]?$|(?:ます|です|しょう)か。$|^(?:would you|do you|should I|shall I)\b.*(?:\?["”]|:)$/iu;
/** A statement that ends with a question in brackets, which speaks to nobody. */
const ASIDE = /\S \((?![^()]*\b(?:you|your|me|we|I|should|shall|want|ok|okay|right)\b)[^()]*\?\)$/i;
/** Asks without a question mark. An offer that starts "let me know if" needs no answer. */
const REQUESTS =
  /^(?:please )?(?:(?:let me know|tell me) (?:which|whether|how you|what you(?! think)|when you)|confirm (?:whether|which|and I|that .{1,100}, and I)|(?:pick|choose) one(?:[.:]| and I)|reply (?:with )?["“`]?(?:yes|\w or \w)\b|send (?:it|them) over)|^please (?:confirm|choose|pick|provide|attach|describe|clarify|approve|advise|reply|(?:run and )?paste|review\b.*\bbefore (?:I|we))\b|^please .{1,200}\b(?:then|and|or) tell me\b(?! if\b)|^then reply\b|\bI need .{1,40} from you:$|^请(?:告诉我|确认|选择)|^(?:I['’]m )?waiting for you to\b|\buntil you (?:tell me|confirm|decide)\b|\b(?:I need|waiting for|awaiting) your (?:decision|confirmation|approval|answer|go-ahead|input)/i;
/** Such as an emoji. */
const BEFORE_WORDS = /^\P{L}+/u;
const PLEASANTRY =
  /\bwhat['’]s on your mind(?: today)?\?|^what (?:are|shall) we (?:working|work) on|^(?:is there )?(?:anything|something) else\b(?!.*\bbefore I\b)|^(?:how|what) (?:else )?(?:can|may) I (?:help|assist|do for)|^what (?:would you like|do you want) (?:to (?:work on|do(?= ))|me to (?:work on|help with))(?: today| next)?\?|^(?:do you have )?any (?:other |more )?questions/i;
/** It ends a greeting, but after a longer reply it asks for a choice. */
const OPEN_QUESTION = /what (?:would you like|do you want) to do\?\W*$/i;
const MAX_GREETING_CHARS = 400;

/** The prose with which a reply ends. */
function paragraphsAtEnd(reply: string): string[] {
  return reply
    .replace(FENCED_CODE, "")
    .slice(-END_CHARS)
    .split(/\n\s*\n/)
    .filter((text) => text.trim());
}

function withoutMarks(line: string): string {
  return line.replace(LIST_ITEM, "").replace(MARKS, "").replace(LINK, "$1").trim();
}

export function lastWordsOf(reply: string): string | null {
  const lines = paragraphsAtEnd(reply).at(-1)?.split("\n");
  return lines ? excerpt(lines.map(withoutMarks).join(" "), MAX_QUESTION_CHARS) : null;
}

/** The question with which a reply ends, if it ends by asking the person something. */
export function questionOf(reply: string): string | null {
  if (reply.length <= MAX_GREETING_CHARS && OPEN_QUESTION.test(reply)) return null;
  let closingChars = 0;
  const seen: string[] = [];
  for (const paragraph of paragraphsAtEnd(reply).toReversed()) {
    const lines = paragraph.split("\n").filter((line) => line.trim());
    const question = questionIn(lines, closingChars > 0);
    seen.unshift(...lines);
    if (question) return excerpt(withChoices(question, seen), MAX_QUESTION_CHARS);
    // The choices, or a short last word, may follow the question.
    if (!LIST_ITEM.test(lines[0] ?? "")) closingChars += paragraph.length;
    if (closingChars > MAX_CLOSING_CHARS) break;
  }
  return null;
}

/** "Would you like me to:" says nothing without the list that it leads to. */
function withChoices(question: string, lines: string[]): string {
  if (!question.endsWith(":")) return question;
  const following = lines.slice(lines.findLastIndex((line) => withoutMarks(line).endsWith(question)) + 1);
  return `${question} ${following
    .filter((line) => LIST_ITEM.test(line))
    .map(withoutMarks)
    .join(" / ")}`;
}

function questionIn(lines: string[], isFollowed: boolean): string | undefined {
  let followingChars = 0;
  let next = "";
  for (const line of lines.toReversed()) {
    const isItem = LIST_ITEM.test(line);
    const sentences = withoutMarks(line).split(SENTENCE_END);
    let followingInLine = 0;
    for (const [index, sentence] of [...sentences.entries()].toReversed()) {
      const following = followingChars + followingInLine;
      if (following > (isItem ? MAX_AFTER_LISTED_CHARS : MAX_FOLLOWING_CHARS) || NOT_ADDRESSED.test(line))
        break;
      // One that speaks of nobody is rhetorical, or a point that was checked, unless it has the last word.
      const isRhetorical =
        EXPLAINS.test(sentence) ||
        line.startsWith("#") ||
        (isItem && /^(does|is) (it|this)\b/i.test(sentence));
      const hasLastWord = following === 0 && !isFollowed && !isItem;
      const isMeant = PERSONAL.test(sentence) || hasLastWord || !(isRhetorical || OWN_ANSWER.test(next));
      if (
        ((ASKS.test(sentence) && !ASIDE.test(sentence) && isMeant) || REQUESTS.test(sentence)) &&
        !PLEASANTRY.test(sentence.replace(BEFORE_WORDS, ""))
      )
        return /^Or\b/.test(sentence) || sentence.length < 20
          ? sentences.slice(Math.max(0, index - 1), index + 1).join(" ")
          : sentence;
      followingInLine += sentence.length;
      // A choice may begin with "Yes" too.
      next = isItem && index === 0 ? "" : sentence;
    }
    if (!isItem) followingChars += line.length;
  }
  return undefined;
}
