// Agents often edit with a few lines of Python: read a file, replace some of it, and write it back.

export const PYTHON = /^python[\d.]*$/;
export const TRACEBACK = "Traceback (most recent call last)";
export const MAY_WRITE_IN_PYTHON = /write_(?:text|bytes)\(|, ?(?:mode=)?\\?["'][wa]b?\\?["']/;

const LONG_STRING = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/g;
/** A loop's list may go on over several lines. What follows a semicolon has no indent of its own. */
const STATEMENT = /^([ \t]*)(for \w+ in [[(][^\])]{0,2000}[\])]:|[^\s;][^\n;]*)|; *([^\n;]+)/gm;
const LITERAL = /^\s*(["'])([^"'\\\n]+)\1\s*$/;
const AS_PATH = /(?:pathlib\.)?Path\(([^()]*)\)/g;
const BINDS = /^(\w+) *(?:= *(.*)|[+/]=)|^for ([\w, ]{1,100}) in (?:[[(](.*)[\])]:$)?/s;
/** No quote stands before it, so it is not in a string. */
const WRITES =
  /^(?!if )[\w .,(={}]{0,60}?\bopen\(([^,()]+), ?(?:mode=)?["'][wa]b?["']|^([^\s(]+)\.write_(?:text|bytes)\(/;

/** The files that a script writes whatever happens: at its top level, or in a loop over names that it spells out. */
export function filesWrittenInPython(script: string): string[] {
  if (script.includes("chdir(")) return [];
  const variables = new Map<string, string[]>();
  const written = new Set<string[]>();
  for (const { text, isSure } of statementsOf(script)) {
    const [, opened, path] = (isSure && WRITES.exec(text)) || [];
    const target = opened ?? path;
    if (target) written.add(variables.get(target) ?? literalIn(target));
    const [, assigned, value = "", looped, list = ""] = BINDS.exec(text) ?? [];
    const names = (assigned ?? looped)?.split(/, ?/) ?? [];
    const values = isSure && names.length === 1 ? (assigned ? [value] : list.split(",")) : [];
    for (const name of names) variables.set(name, values.flatMap(literalIn));
  }
  return [...written].flat();
}

function* statementsOf(script: string): Generator<{ text: string; isSure: boolean }> {
  let [indent, isInLoop] = ["", false];
  let blockIndent: string | undefined;
  for (const [, lead, first, further = ""] of script.replace(LONG_STRING, '""').matchAll(STATEMENT)) {
    const text = (first ?? further).replace(AS_PATH, "$1");
    indent = lead ?? indent;
    if (indent === "") isInLoop = text.startsWith("for ");
    else if (/\b(?:continue|break)$/.test(text)) isInLoop = false;
    blockIndent = indent === "" ? undefined : (blockIndent ?? indent);
    yield { text, isSure: indent === "" || (isInLoop && indent === blockIndent) };
  }
}

function literalIn(expression: string): string[] {
  return LITERAL.exec(expression)?.slice(2) ?? [];
}
