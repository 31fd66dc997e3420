import { HERE_STRING, isPowerShell, LIST_SEPARATOR, quotedAsPosix } from "./powershell-syntax.ts";

/** One simple command of a command line. */
export type Step = {
  /** The program's name and its arguments, without their quotes. Git's options before its verb are left out. */
  words: string[];
  /** The files that its output is sent to. */
  redirects: string[];
  /** It runs only if the step before it worked. */
  isChained: boolean;
  /** The separators between it and the next step, such as `&&`, `|` or `);`. */
  joiner: string;
  /** The words and redirects whose square brackets are not quoted. */
  patterns?: string[];
  /** The folder that `git -C` names. */
  folder?: string;
  /** For a step of PowerShell: whether it is in braces, where it may never run. */
  powerShell?: { isInBlock: boolean };
};

export const MAX_COMMAND_CHARS = 100_000;
const MAX_NESTED_SHELLS = 3;
const HERE_DOCUMENT =
  /(?<!<)<<-?[ \t]*\\?(['"]?)((?<=['"])[^'"\n]{1,40}|[A-Za-z_][\w.-]{0,40})\1(.*)[^]*?(?:\n[ \t]*\2(?![^\s)"])|$)/;
const READS_SCRIPT = /(?<![\w-])python[\d.]*(?: -)? ?$/;
const MAY_HAVE_HERE_TEXT = /<<|@['"]/;
/** What opens or closes a level, and the escapes, strings, comments and sums in which nothing does. */
const MARK_IN_CODE = new RegExp(
  `${HERE_DOCUMENT.source}|${HERE_STRING.source}|${/\\[^]|'[^']*'|(?<!\S)#.*|\(\(.{0,200}?\)\)|["()]/.source}`,
  "g",
);
const MARK_IN_QUOTES = /\\[^]|"|\$\((?!\()/g;
const TOKEN =
  /#.*|[\d&]?>>?&?|&&|\|\||[;&|()<\n]|(?:"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'|\\[^]|[^\s"'\\;&|()<>])+/g;
/** Before a character that needs no escape, a backslash is part of a Windows path. */
const QUOTED = /"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^']*)'|\\([\s"'\\$`;&|()<>[\]{}*?!#~])/g;
/** Each shell's name, and its option that is followed by a command line. */
const SHELLS: [name: RegExp, option: RegExp][] = [
  [/^(ba|z|da|k|fi)?sh$/, /^-[a-z]*c$/],
  [/^(powershell|pwsh)$/i, /^-c(ommand)?$/i],
  // Git Bash needs the slash doubled.
  [/^cmd$/i, /^\/\/?c$/i],
];
const SEPARATOR = /^(&&|\|\||[;&|()\n])$/;
/** What may stand before a program's name. */
const LEAD_IN = /^(\w+=.*|[{!]|if|then|else|do|time|command|exec|env|sudo|nohup|timeout|rtk|[\d.]+[smh]?|)$/s;
const WRAPPER =
  /\b(?:rtk proxy|nice|(?:uv|poetry|pixi|op) run|(?:mise|pnpm|bundle) exec)(?: --)? (?=git |gh )/g;
const SUBSHELL = /\((?=[^()]{0,2000}\bcd )((?:[^()]|\([^()]{0,2000}\)){1,4000})\)/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const STRING_LITERAL = /(["'`])((?:\\(?:[^]|$)|(?!\1)[^\\])*)(?:\1|$)/g;

/** Enough of a shell's grammar to tell what a command line runs from what it only quotes. */
export function stepsOf(command: string, depth = 0): Step[] {
  const text = withoutHereTexts(command.slice(0, MAX_COMMAND_CHARS));
  const asPosix = split(text.replaceAll("\\\n", " "), false);
  const steps = asPosix.some(({ words }) => isPowerShell(words)) ? split(quotedAsPosix(text), true) : asPosix;
  return steps.flatMap((one) => {
    const script = scriptOf(one.words);
    if (script !== undefined && depth < MAX_NESTED_SHELLS) {
      const inner = stepsOf(script, depth + 1);
      const last = inner.findLast(({ words }) => words.length > 0);
      if (last) last.joiner += one.joiner;
      return inner;
    }
    return one.words[0] === "git" ? gitStep(one) : one;
  });
}

function split(text: string, hasBlocks: boolean): Step[] {
  let step: Step = { words: [], redirects: [], isChained: false, joiner: "" };
  const steps = [step];
  let operator = "";
  let openBlocks = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (hasBlocks && !SEPARATOR.test(token)) {
      openBlocks += Number(token === "{") - Number(token === "}");
      step.powerShell = { isInBlock: openBlocks > 0 || step.powerShell?.isInBlock === true };
    }
    if (token.includes("[") && token.replace(QUOTED, "").includes("["))
      (step.patterns ??= []).push(unquoted(token));
    if (SEPARATOR.test(token)) {
      if (step.words.length > 0)
        steps.push((step = { words: [], redirects: [], isChained: token === "&&", joiner: "" }));
      const before = steps.at(-2);
      if (before) before.joiner += token;
    } else if (/^([\d&]?>|<)/.test(token)) operator = token;
    else if (operator) {
      if (operator.endsWith(">")) step.redirects.push(unquoted(token));
      operator = "";
    } else if (!token.startsWith("#") && (step.words.length > 0 || !LEAD_IN.test(token)))
      step.words.push(step.words.length > 0 ? unquoted(token) : programOf(unquoted(token)));
  }
  return steps;
}

/** The command line that these words hand to another shell, if they do. */
export function scriptOf(words: string[]): string | undefined {
  const program = programOf(words[0] ?? "");
  const shell = SHELLS.find(([name]) => name.test(program));
  const at = shell ? words.findIndex((word) => shell[1].test(word)) : -1;
  // What follows a script's name is that script's own.
  if (at === -1 || words.slice(1, at).some((word) => /\.\w+$/.test(word))) return undefined;
  const rest = words.slice(at + 1);
  // Only the shells of Windows take all that follows for the command.
  if (shell === SHELLS[0] || rest.length === 1) return rest[0];
  return rest.map((word) => (/\s/.test(word) ? JSON.stringify(word) : word)).join(" ");
}

/** Drops the programs that only run git, and spells out that a subshell's change of folder ends with it. */
export function simplified(command: string): string {
  return command.slice(0, MAX_COMMAND_CHARS).replace(WRAPPER, "").replace(SUBSHELL, "(pushd .&&$1&&popd)");
}

/** The strings of a script that calls tools, some of which are command lines. */
export function stringsOf(script: string): string[] {
  return Array.from(script.slice(0, MAX_COMMAND_CHARS).matchAll(STRING_LITERAL), ([, , text = ""]) =>
    text.replace(/\\([^])/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped),
  );
}

/** A `<<` in quotes starts nothing, unless it is in a `$(…)` there. Python's script is kept, as if given with `-c`. */
function withoutHereTexts(command: string): string {
  if (!MAY_HAVE_HERE_TEXT.test(command)) return command;
  const open: string[] = [];
  let [kept, from] = ["", 0];
  for (;;) {
    const isQuoted = open.at(-1) === '"';
    const marks = isQuoted ? MARK_IN_QUOTES : MARK_IN_CODE;
    marks.lastIndex = from;
    const found = marks.exec(command);
    if (!found) return kept + command.slice(from);
    const [mark, , , restOfLine, hereQuote] = found;
    if (mark === (isQuoted ? '"' : ")")) open.pop();
    else if (mark === '"' || mark === "(" || mark === "$(") open.push(mark);
    const before = command.slice(from, found.index);
    const isScript = restOfLine !== undefined && READS_SCRIPT.test(before.slice(-20));
    const script = isScript ? ` -c "${mark.slice(mark.indexOf("\n") + 1).replace(/["\\]/g, "\\$&")}"` : "";
    kept += before + script + (restOfLine ?? (hereQuote ? " ''" : mark));
    from = marks.lastIndex;
  }
}

/** `./test` is the project's own program, whatever its name. */
function programOf(path: string): string {
  return path.replace(/^(?!\.).*[\\/]|\.exe$/gis, "");
}

function unquoted(token: string): string {
  return token.replace(QUOTED, (_, double?: string, single?: string, escaped?: string) =>
    double === undefined ? (single ?? escaped ?? "") : double.replace(/\\(["\\$`])/g, "$1"),
  );
}

function gitStep(step: Step): Step {
  const words = step.words.flatMap((word) => word.split(LIST_SEPARATOR));
  let [at, folder] = [1, step.folder];
  for (; words[at]?.startsWith("-"); at++) {
    if (words[at] === "-C") folder = words[at + 1];
    if (/^(-[Cc]|--git-dir|--work-tree)$/.test(words[at] ?? "")) at++;
  }
  return { ...step, words: ["git", ...words.slice(at)], folder };
}
