// Reads a line of an env, YAML or INI file, where a value runs to the line's end whatever signs it holds.
import { matchAt } from "./finding.ts";
import { isSecret } from "./is-secret.ts";
import type { Value } from "./read-value.ts";
import type { SecretName } from "./secret-names.ts";
import {
  isCode,
  isMadeOfWords,
  isNumberedVariable,
  isPlainlyCode,
  isScrambled,
  isSentence,
  looksChosen,
} from "./secret-values.ts";

/** Only a line number, a diff's sign, an indent or `export` comes before. A JSON string starts a line too. */
const AT_LINE_START =
  /(?<=(?:^|(": ?"))(?: {0,8}\d{1,7}[→\t:|-]|[\w./-]{1,120}:(?:\d{1,7}:)?)?[+>-]?[ \t]{0,40}(?:- |# ?|export |set |ENV )?)/my;
const REST_OF_LINE = /(=|:[ \t]{1,40}| = )([^\s"'`]\S{3,159})(?=[ \t]{0,40}\r?$|[ \t]{1,40}#)/my;
/** Another pair or command, or the end of a string, a tag or an excerpt. */
const SOMETHING_ELSE =
  /(?:[;&,]|\\[nr])(?=([a-z_]{3,30}|(?:[A-Z][a-z]{2,20}){1,4}|[A-Z_]{3,30})=)|&&(?=([a-z]{3,20})$)|<\/(?=([a-z]{3,20})>)|\\*"[,}\]]{1,4}(?:\\*"|\{"|$)|(?:\\n)?["'`][,;)]{0,2}$|\\n$|…$/g;
const END_IN_JSON = /(?<!\\)(?:\\+[nr]|\\*")/;
const WRAPPED_LITERAL = /^(?:[\w.:[\]]{1,40}\(|[bru@$LN{[])?\\*["'`]/;
const FORM_BODY = /^[\w%.+!-]{6,}&\w+=/;
const APP_PASSWORD = /^[a-z]{4}(?: [a-z]{4}){3}$/;
const COMMAND =
  /^\w+ (?:np[mx]|pnpm|yarn|bunx?|deno|node|tsx|vite|jest|vitest|python|pytest|pipx?|uvx?|poetry|flask|\w*corn|alembic|celery|ruby|rails|rake|bundle|php|composer|java|mvn|gradle|dotnet|cargo|mix|make|just|task|docker|podman|\w+ctl|helm|terraform|ansible|aws|gcloud|git|ssh\w*|scp|rsync|curl|wget|\w*sql\w*|mongo\w*|(?:create|drop)(?:db|user)|restic|borg|sudo|env|exec|bash|zsh|echo)\b| (?:run|start|serve|server|test|build|dev|migrate|seed|deploy|install|upgrade|apply|init|login|sync|backup|restore|dump|status|list)\b/;

/** The secret that is all the rest of the line which this name starts. */
export function settingOnLine(text: string, nameStart: number, named: SecretName): Value | null {
  if (!named.sure || named.kind === "cookie" || /^pass$/i.test(named.name)) return null;
  const nameEnd = nameStart + named.name.length;
  const [, joint = "", rest = ""] = matchAt(REST_OF_LINE, text, nameEnd) ?? [];
  const lineStart = rest && matchAt(AT_LINE_START, text, nameStart);
  if (!lineStart || WRAPPED_LITERAL.test(rest)) return null;
  const [line = ""] = lineStart[1] ? rest.split(END_IN_JSON) : [rest];
  const end = line.matchAll(SOMETHING_ELSE).find((match) => isMadeOfWords(match.slice(1).join("")))?.index;
  const written = line.slice(0, end);
  const isVariable = joint === "=" && /^[A-Z\d_]+$/.test(named.name);
  if (!isVariable && !isData(named, joint, written)) return null;
  const value = { start: nameEnd + joint.length, text: written, quote: "" };
  return isSecret(named, value, "setting") ? value : null;
}

/** A program has such lines too: a field, an argument, an assignment. */
function isData({ kind }: SecretName, joint: string, rest: string): boolean {
  if (joint === "=" && FORM_BODY.test(rest)) return false;
  if (isScrambled(rest)) return true;
  if ((kind !== "password" && kind !== "secret") || isNumberedVariable(rest)) return false;
  if ((/[,;]$/.test(rest) && !/[!#$%&*@^~=+].*\W./.test(rest)) || isPlainlyCode(rest)) return false;
  return (
    looksChosen(rest) ||
    (joint !== " = " && (isCode(rest) || /^(?=.*[a-z])(?=.*[A-Z]).+[^\w\s./-]./.test(rest)))
  );
}

/** Whether the words after a name are one password. In `PGPASSWORD=postgres psql shop`, a command follows it. */
export function isPassphrase(text: string, nameStart: number, joint: string, words: string): boolean {
  if (isSentence(words)) return false;
  if (joint !== "=") return true;
  const isCommand = COMMAND.test(words);
  if (APP_PASSWORD.test(words) && !isCommand) return true;
  // A wallet's phrase is longer than a command, and may hold any word.
  return words.split(" ").length >= 12 || (!isCommand && matchAt(AT_LINE_START, text, nameStart) !== null);
}
