// "What is the password?" has the name, and its answer the bare value. So has a terminal's prompt.
import { searchableText } from "../catalog/search/passages.ts";
import { isQuestionTool } from "../sources/transcript/tool-view.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import type { OutlineItem } from "../stores/outline.ts";
import { isTyped } from "./place.ts";
import { isShort, settings, shortOutputOf } from "./printed-secrets.ts";
import { type SecretName, secretName } from "./secret-names.ts";
import { looksRandom } from "./secret-values.ts";

/** A reply asks at its end. */
const ASKING_CHARS = 500;
const MAX_ANSWER_CHARS = 300;
const ASKS = /\?|\b(?:paste|provide|send|enter|give|share|need|tell)\b/i;
const SECRET_WORD =
  /\b(?:(?:api|access|secret|license) key|\w{0,60}(?:pass(?:word|phrase)|secret|token|_key))\b/gi;
/** One word that is a whole answer or ends it, in any of the ways in which tools quote one. */
const ANSWER = /(?:^|[:=[] ?|\b(?:is|[Ii]t's|[Uu]se) )["`]?([^\s"`]{8,400})(?=["`]|[ \r]?$)/gm;
const COMMIT = /^(?:[\da-f]{7,12}|[\da-f]{40})$/;
/** The tools that type into a terminal. Codex's `exec` may do so in its script. */
const TYPING_TOOL = /^(?:write_(?:stdin|bash|powershell)|exec)$/;
const TYPED = /\b(?:chars|input)"?: ?["'`]([^\s"'`]{6,400}?)(?:\\[nr]|\{enter\}){0,2}["'`]/g;
const TERMINAL_PROMPT = /^.{0,200}:[ \r]{0,2}$/gm;

/**
 * The bare values that were given when a secret was asked for, each as a setting with that name. `earlier` has
 * the items before this one, the nearest first.
 */
export function askedSecretsOf(item: OutlineItem, earlier: OutlineItem[], bodies: BodyLoader): string[] {
  const { kind, label = "", content } = item;
  if (!isShort(content)) return [];
  if (kind === "prompt") {
    const reply = earlier.find((one) => one.kind === "reply");
    const { text } = bodies.body(content);
    const values = text.length > MAX_ANSWER_CHARS ? [] : answersIn(text);
    const question = reply && values.length > 0 ? bodies.body(reply.content).text.slice(-ASKING_CHARS) : "";
    return ASKS.test(question) ? given(question, values) : [];
  }
  if (isQuestionTool(label))
    return given(searchableText(bodies.body(content)), answersIn(shortOutputOf(item, bodies)));
  if (!TYPING_TOOL.test(label)) return [];
  const { input = "" } = bodies.body(content);
  const typed = groupsOf(TYPED, typeof input === "string" ? input : JSON.stringify(input));
  if (typed.length === 0) return [];
  const prompts = earlier.flatMap((one) => shortOutputOf(one, bodies).match(TERMINAL_PROMPT) ?? []);
  return given(prompts.join("\n"), typed);
}

function answersIn(text: string): string[] {
  return groupsOf(ANSWER, text).filter(
    (value) => (isTyped(value) || looksRandom(value)) && !COMMIT.test(value),
  );
}

/** An option that the question itself offered is no secret. */
function given(question: string, values: string[]): string[] {
  const names = (question.match(SECRET_WORD) ?? []).flatMap(
    (word): SecretName | [] => secretName(word) ?? [],
  );
  const named = names.find(({ kind }) => kind === "password") ?? names.find(({ sure }) => sure);
  const own = values.filter((value) => !question.includes(value));
  return named ? settings(named, own) : [];
}

function groupsOf(pattern: RegExp, text: string): string[] {
  return Array.from(text.matchAll(pattern), ([, group = ""]) => group);
}
