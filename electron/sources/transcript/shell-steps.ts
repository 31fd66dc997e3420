/** One simple command of a command line. */
export type Step = {
  /** The program and its arguments, without their quotes. Git's options before its verb are left out. */
  words: string[];
  /** The files that its output is sent to. */
  redirects: string[];
  /** It runs only if the step before it worked. */
  isChained: boolean;
  /** The separators between it and the next step, such as `&&`, `|` or `);`. */
  joiner: string;
  /** The folder that `git -C` names. */
  folder?: string;
};

export const MAX_COMMAND_CHARS = 100_000;
const MAX_NESTED_SHELLS = 3;
const HERE_DOCUMENT = /(?<!<)<<-?[ \t]*\\?(['"]?)([A-Za-z_]\w{0,40})\1(.*)[^]*?(?:\n[ \t]*\2(?![^\s)"])|$)/g;
/** PowerShell's form of it. */
const HERE_STRING = /\s@(['"])\r?\n[^]*?(?:\n\1@|$)/g;
const TOKEN =
  /#.*|[\d&]?>>?&?|&&|\|\||[;&|()<\n]|(?:"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'|\\[^]|[^\s"'\\;&|()<>])+/g;
const QUOTED = /"([^"\\]*(?:\\[^][^"\\]*)*)"|'([^']*)'|\\([^\w])/g;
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
  const text = command
    .slice(0, MAX_COMMAND_CHARS)
    .replace(HERE_DOCUMENT, "$3")
    .replace(HERE_STRING, " ''")
    .replaceAll("\\\n", " ");
  let step: Step = { words: [], redirects: [], isChained: false, joiner: "" };
  const steps = [step];
  let operator = "";
  for (const [token] of text.matchAll(TOKEN)) {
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
      step.words.push(unquoted(token));
  }
  return steps.flatMap((one) => {
    const [path = "", flag = "", script = ""] = one.words;
    const program = path.replace(/^.*[\\/]|\.exe$/gs, "");
    if (/^(ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(flag) && depth < MAX_NESTED_SHELLS) {
      const inner = stepsOf(script, depth + 1);
      const last = inner.findLast(({ words }) => words.length > 0);
      if (last) last.joiner += one.joiner;
      return inner;
    }
    return program === "git" ? gitStep(one) : one;
  });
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

function unquoted(token: string): string {
  return token.replace(QUOTED, (_, double?: string, single?: string, escaped?: string) =>
    double === undefined ? (single ?? escaped ?? "") : double.replace(/\\(["\\$`])/g, "$1"),
  );
}

function gitStep(step: Step): Step {
  const { words } = step;
  let [at, folder] = [1, step.folder];
  for (; words[at]?.startsWith("-"); at++) {
    if (words[at] === "-C") folder = words[at + 1];
    if (/^(-[Cc]|--git-dir|--work-tree)$/.test(words[at] ?? "")) at++;
  }
  return { ...step, words: ["git", ...words.slice(at)], folder };
}
