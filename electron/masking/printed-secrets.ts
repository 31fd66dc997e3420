// `echo $DB_PASSWORD` has the name in its command and the bare value in its output. Neither gives it away alone.
import type { ToolView } from "../../shared/model/item.ts";
import { asObject, asString, parseJsonOrUndefined } from "../files/json-value.ts";
import { stringsOf } from "../sources/transcript/shell-steps.ts";
import { isShellTool, viewOfCall } from "../sources/transcript/tool-view.ts";
import type { BodyLoader } from "../stores/body-loader.ts";
import { type Content, isLineRef, type OutlineItem } from "../stores/outline.ts";
import { echoedValues, tracedValues } from "./echoed-values.ts";
import { PRINTED_IN } from "./plain-words.ts";
import { type SecretName, secretName } from "./secret-names.ts";
import { looksChosen, looksRandom } from "./secret-values.ts";

const MAX_RESULT_BYTES = 10_000;
const MAX_COMMAND_CHARS = 2000;
const MAX_SCRIPT_CHARS = 20_000;
/** Room for a few values, and what a tool prints around them. */
const MAX_LINES = 16;
const PRINTS_NAME =
  /\b(?:echo|printf|printenv|Write-(?:Output|Host)|(?:config|env)[ :]get|configure get|output -raw|jq -r|grep(?=[^\n]{0,200}\| ?(?:cut|awk|sed)))\s[^\n|;&>]{1,200}/g;
/** In a one-line program. */
const PRINTS_EXPRESSION = /\b(?:print(?:ln)?\(|console\.log\(|puts |node -p )[^\n|;&]{1,200}/g;
/** In `echo "checking the token"` the word is none, and `${#API_KEY}` gives only a length. */
const VARIABLE = /(?<=\$\{?|\$env:|\.)\w+|(?<![#\w])\w*_\w+/g;
const PRINTS_FILE = /\b(?:cat|head|tail|sed -n|nl|Get-Content) [^\n|;&<>]{1,300}/g;
const PRINTS_STORED =
  /\b(?:auth token|print-(?:access|identity)-token|get secrets? |secrets versions access|get-secret-value|secret show|op read|pass show|find-(?:generic|internet)-password|kv get|get-login-password|keys list|--with-decryption)/;
const PRINTS_NEW =
  /^(?:openssl rand|(?:bin\/)?rails secret|pwgen)\b|\b(?:print|console\.log)\(.{0,60}(?:secrets\.token_\w+|randomBytes)\(/;
const HEREDOC_FILE = /^(?=.*<<).*?(?:>|\btee )\s?["']?([^\s"'<>]+)/m;
const PATCHED_FILE = /^\*\*\* (?:Add|Update) File: (.+)\n((?:[-+ @].*\n){0,100})/gm;
const STORED: SecretName = { name: "secret", kind: "secret", sure: true };
/** A word that has a line to itself, but for the line's number, a heading, or a field's name that says nothing. */
const BARE_VALUE =
  /^(?: {0,8}\d{1,7}(?:[→\t]|: | \| )|Output: | *"[Vv]alue": )?["']?([^\s"']{6,})(?:["'],?)?\s*$/;
/** What the command's other steps print: a path, a tag, or a setting with its name. */
const SOMETHING_ELSE = /^[~.]{0,2}\/[\w.-]+\/|^<|^[\w.-]+(?:[=:][^=]|:$)|\.[a-z]{1,4}$/;
/** Its one line of output is the password, even if that is a plain word. */
const READS_ONLY_PASSWORD =
  /^(?:cat|op read|pass show|kubectl get secrets?) [^;&|\n]{0,300}password[\w.}"']{0,10}(?: ?\| ?base64 -[\w-]+)?$/i;
const COMMIT = /^[\da-f]{7,40}$/;

/** The bare values that a call read or wrote under a secret's name, each as a setting with that name. */
export function printedSecretsOf(item: OutlineItem, bodies: BodyLoader): string[] {
  const { tool, label = "", content, result } = item;
  if (!tool || !(isShort(result ?? content) || tool.writes?.some(nameOfFile))) return [];
  const body = bodies.body(content);
  const output = (): string => shortOutputOf(item, bodies);
  if (!isShellTool(label) || typeof body.input !== "string") return shownBy(viewOfCall(label, body), output);
  // Codex's scripts have their commands and patches in strings.
  const strings = stringsOf(body.input.slice(0, MAX_SCRIPT_CHARS)).join("\n");
  return [...printedBy(strings, output), ...patchedBy(strings)];
}

/** The same for a command and its output, whoever ran it. */
export function printedBy(command: string, output: () => string): string[] {
  const start = command.slice(0, MAX_COMMAND_CHARS);
  const heredocFile = start.includes("<<") && HEREDOC_FILE.exec(start)?.[1];
  const named = namePrintedBy(start);
  const isSecret = (variable: string): boolean => sureName(variable).length > 0;
  const echoed = [
    ...(named ? echoedValues(start, isSecret, output) : []),
    ...tracedValues(start, isSecret, output),
  ];
  return [
    ...bareSettings(named, output, command),
    ...echoed.flatMap(({ variable, value, line, isSure }) =>
      sureName(variable)
        .flatMap((name) => settings(name, [value], isSure))
        .map((setting) => setting + PRINTED_IN + line.trim()),
    ),
    ...(heredocFile ? bareSettings(nameOfFile(heredocFile), () => start) : []),
  ];
}

export function isShort(content: Content | undefined): content is Content {
  return content !== undefined && (!isLineRef(content) || content.lengthBytes <= MAX_RESULT_BYTES);
}

/** What a call printed, out of any JSON in which a script passed it on. Empty if it is long. */
export function shortOutputOf({ result }: OutlineItem, bodies: BodyLoader): string {
  const text = isShort(result) ? bodies.body(result).text : "";
  return text.replace(/^\{.*\}$/gm, (line) => asString(asObject(parseJsonOrUndefined(line)).output) ?? line);
}

/** Those of the values that could be a secret of this kind, as settings. If they are `sure`, a plain word will do. */
export function settings({ name, kind }: SecretName, values: string[], sure = false): string[] {
  return values
    .filter((value) => !SOMETHING_ELSE.test(value))
    .filter((value) => sure || looksRandom(value) || (kind !== "token" && looksChosen(value)))
    .map((value) => `${name}="${value}"`);
}

function shownBy(view: ToolView, output: () => string): string[] {
  switch (view.kind) {
    case "write":
      return bareSettings(nameOfFile(view.path), () => view.text);
    case "edit":
      return bareSettings(nameOfFile(view.path), () =>
        view.edits.flatMap(({ before, after }) => [before, after]).join("\n"),
      );
    case "patch":
      return patchedBy(view.patch);
    case "read":
      return bareSettings(nameOfFile(view.path), output);
    case "shell":
      return printedBy(view.command, output);
    default:
      return [];
  }
}

function patchedBy(patch: string): string[] {
  return Array.from(patch.matchAll(PATCHED_FILE)).flatMap(([, path = "", lines = ""]) =>
    bareSettings(nameOfFile(path), () => lines.replace(/^./gm, "")),
  );
}

function bareSettings(named: SecretName | undefined, text: () => string, command = ""): string[] {
  if (!named) return [];
  const lines = text()
    .trim()
    .split("\n", MAX_LINES + 1);
  if (lines.length > MAX_LINES) return [];
  const values = lines.flatMap((line) => BARE_VALUE.exec(line)?.[1] ?? []);
  const own = /\bgit /.test(command) ? values.filter((value) => !COMMIT.test(value)) : values;
  return settings(named, own, lines.length === 1 && READS_ONLY_PASSWORD.test(command));
}

function namePrintedBy(command: string): SecretName | undefined {
  const wordsAfter = (printer: RegExp, word: RegExp): string[] =>
    (command.match(printer) ?? []).flatMap((step) => step.match(word) ?? []);
  const [expression = "", another] = command.match(PRINTS_EXPRESSION) ?? [];
  const [named] = [
    ...wordsAfter(PRINTS_NAME, VARIABLE).flatMap(sureName),
    // Of several, no one can tell which printed a line.
    ...(another ? [] : (expression.match(VARIABLE) ?? [])).flatMap(sureName),
    ...wordsAfter(PRINTS_FILE, /[^\s"']+/g).flatMap((path) => nameOfFile(path) ?? []),
  ];
  return named ?? (PRINTS_STORED.test(command) || PRINTS_NEW.test(command) ? STORED : undefined);
}

function nameOfFile(path: string): SecretName | undefined {
  const name = (path.split(/[\\/]/).at(-1) ?? "").replace(/^\.|\.txt$/g, "");
  return (
    sureName(name)[0] ?? (name.endsWith(".key") || /[\\/]secrets[\\/][\w-]+$/.test(path) ? STORED : undefined)
  );
}

function sureName(name: string): SecretName[] {
  const named = secretName(name);
  return named?.sure ? [named] : [];
}
