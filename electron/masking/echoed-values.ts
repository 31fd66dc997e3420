// `echo "using $API_TOKEN for staging"` says where in its output the variable's value stands.
// So does any step under `set -x`, which the shell repeats with its variables filled in.
import { type Step, stepsOf } from "../sources/transcript/shell-steps.ts";

/** `isSure` is false where another step may have printed the line. */
export type EchoedValue = { variable: string; value: string; line: string; isSure: boolean };

/** Each value is looked for in each line, past each expansion beside it. */
const [MAX_LINES, MAX_PARTS] = [300, 41];
const PRINTER = /^(?:echo|printf|printenv|Write-(?:Output|Host))$/i;
const SILENT = /^(?:cd|source|\.|export|set|fi|done)$/;
/** Its one group makes `split` give texts and expansions by turns. */
const EXPANSION = /(\$\{[^{}]*\}|\$\([^()]*\)|\$(?:env:)?\w+|%\w+%)/;
/** One that gives a variable whole, if it is set. */
const WHOLE_VALUE = /^(?:\$\{(\w+)(?::?[-=?].*)?\}|\$(?:env:)?(\w+)|%(\w+)%)$/;
const ONE_WORD = /^[^\s"]+$/;
/** Codex says first how the command ran. */
const TOOL_HEADING = /^(?:.*\n){0,8}?Output:\s/;
/** With fewer letters of its own, a template fits any line. */
const TELLING = /(?:\p{L}\P{L}*){3}/u;
const TRACES = /\b(?:set|(?:ba|z|da|k)?sh)(?: -\w{1,9}){0,3} (?:-[a-z]{0,9}x|-o xtrace)/;
/** Zsh adds the script's name and line. */
const TRACE_MARK = /^\++(?:\S{1,200}:\d+>)? /;

/** The values of the variables that a command line printed, of those whose name is wanted. */
export function echoedValues(
  command: string,
  isWanted: (variable: string) => boolean,
  output: () => string,
): EchoedValue[] {
  const printed = stepsOf(command).flatMap(templatesOf);
  const templates = printed.map((template) => template?.split(EXPANSION, MAX_PARTS));
  const places = templates.flatMap((parts = [], position) =>
    variablesIn(parts, isWanted).map((place) => ({ ...place, parts, position })),
  );
  if (places.length === 0) return [];
  const lines = linesOf(output());
  const isForeseen = !printed.includes(undefined);
  const isInOrder = isForeseen && lines.length === printed.length;
  const varying = lines.filter((line) => !printed.includes(line));
  return places.flatMap(({ variable, parts, at, position }) => {
    const isSure = isForeseen || TELLING.test(textsOf(parts).join(""));
    return (isInOrder ? lines.slice(position, position + 1) : varying).flatMap((line) => {
      const value = valueIn(line, parts, at) ?? "";
      return ONE_WORD.test(value) ? { variable, value, line, isSure } : [];
    });
  });
}

/** The same for the values that the shell's trace shows. */
export function tracedValues(
  command: string,
  isWanted: (variable: string) => boolean,
  output: () => string,
): EchoedValue[] {
  if (!TRACES.test(command)) return [];
  const places = stepsOf(command).flatMap(({ words }) => {
    const parts = words.join(" ").split(EXPANSION, MAX_PARTS);
    return variablesIn(parts, isWanted).map((place) => ({ ...place, parts, wordCount: words.length }));
  });
  if (places.length === 0) return [];
  const traced = linesOf(output())
    .filter((line) => TRACE_MARK.test(line))
    .map((line) => ({ line, words: stepsOf(line.replace(TRACE_MARK, ""))[0]?.words ?? [] }));
  return places.flatMap(({ variable, parts, at, wordCount }) => {
    const found = traced.flatMap(({ line, words }) => {
      const value = valueIn(words.join(" "), parts, at) ?? "";
      return words.length === wordCount && ONE_WORD.test(value) ? { variable, value, line } : [];
    });
    return found.map((one) => ({ ...one, isSure: found.length === 1 }));
  });
}

function variablesIn(
  parts: string[],
  isWanted: (variable: string) => boolean,
): { variable: string; at: number }[] {
  return parts.flatMap((part, at) => {
    const [, braced, bare, ofCmd] = WHOLE_VALUE.exec(part) ?? [];
    const variable = braced ?? bare ?? ofCmd;
    return variable && isWanted(variable) ? { variable, at } : [];
  });
}

function linesOf(output: string): string[] {
  return output.replace(TOOL_HEADING, "").trim().split(/\r?\n/, MAX_LINES);
}

/** A template for each line that a step prints, or `undefined` for output that cannot be foreseen. */
function templatesOf({ words, redirects, joiner }: Step): (string | undefined)[] {
  const [program] = words;
  if (!program || SILENT.test(program) || redirects.some((file) => file !== "/dev/null")) return [];
  // The printer may run in a container, or on another machine.
  const at = words.findIndex((word) => PRINTER.test(word));
  const script = at === -1 ? words.slice(1).find((word) => /\b(?:echo|printf|printenv) /.test(word)) : "";
  if (script) return stepsOf(script).flatMap(templatesOf);
  if (at === -1 || redirects.length > 0 || /^\|(?!\|)/.test(joiner)) return [undefined];
  const values = words.slice(at + 1).filter((word) => !/^-[neE]+$/.test(word));
  if (words[at] === "printenv") return values.length > 0 ? values.map((name) => `$${name}`) : [undefined];
  const text =
    words[at] === "printf"
      ? values.shift()?.replace(/%-?\d*[sq]/g, () => values.shift() ?? "")
      : values.join(" ");
  return (text ?? "").replace(/\\n$/, "").split(/\\n|\n/);
}

function textsOf(parts: string[]): string[] {
  return parts.filter((_, at) => at % 2 === 0);
}

/** The longest value that the expansion at this place could have had, since a password may hold a separator. */
function valueIn(line: string, parts: string[], at: number): string | undefined {
  const [first = "", ...before] = textsOf(parts.slice(0, at));
  const [last = "", ...after] = textsOf(parts.slice(at + 1)).reverse();
  if (!line.startsWith(first) || !line.endsWith(last)) return undefined;
  let rest = line.slice(first.length, line.length - last.length);
  for (const text of before) {
    if (!rest.includes(text)) return undefined;
    rest = rest.slice(rest.indexOf(text) + text.length);
  }
  for (const text of after) {
    if (!rest.includes(text)) return undefined;
    rest = rest.slice(0, rest.lastIndexOf(text));
  }
  return rest;
}
