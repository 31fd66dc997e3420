import { win32 } from "node:path";
import { LIST_SEPARATOR } from "./powershell-syntax.ts";
import type { Step } from "./shell-steps.ts";

// Each action, with its cmdlets and their aliases.
const FILE_ACTIONS = {
  write: "(?:set|add|clear)-content|out-file|tee-object|tee|sc|ac|clc",
  create: "new-item|ni",
  remove: "remove-item|rm|ri|del|erase",
  move: "move-item|mv|mi|move",
  copy: "copy-item|cp|cpi|copy",
  rename: "rename-item|rni|ren",
};
const FOLDER_ACTIONS = {
  cd: "set-location|sl|cd|chdir",
  pushd: "push-location|pushd",
  popd: "pop-location|popd",
};
const ACTIONS = Object.entries({ ...FILE_ACTIONS, ...FOLDER_ACTIONS }).map(([action, names]) => ({
  action,
  isNamed: new RegExp(`^(?:${names})$`, "i"),
}));
/** The parameters that take no value. */
const SWITCHES =
  "force recurse append nonewline noclobber passthru confirm whatif verbose asbytestream".split(" ");
/** An error starts with the command's name, in any language. */
const ERROR = /^[ \t]{0,20}([\w-]{2,20}) ?:\s/gm;
/** A script that does not parse runs no step, and cmd does not say which of its steps failed. */
const ERROR_OF_ANY =
  /ParserError|^(?:Could Not Find |The system cannot find |Access is denied)|: command not found/m;
/** Such as `Env:` and `HKCU:`, which hold no files, and cmd's variables. */
const NO_FILE = /^\w{2,}:|%\w+%/;

export const MAY_CHANGE_FILES = new RegExp(
  `(?<![\\w./-])(?:${Object.values(FILE_ACTIONS).join("|")})\\s`,
  "i",
);

export function actionOf(program = ""): string | undefined {
  return ACTIONS.find(({ isNamed }) => isNamed.test(program))?.action;
}

/** PowerShell goes on after most errors, and then exits as if all went well. */
export function failedActions(output: string): Set<string | undefined> {
  if (ERROR_OF_ANY.test(output)) return new Set(ACTIONS.map(({ action }) => action));
  const names = new Set(Array.from(output.matchAll(ERROR), ([, name]) => name));
  return new Set([...names].flatMap((name) => actionOf(name) ?? []));
}

/** Where a change of folder leads. */
export function locationOf({ words }: Step): string | undefined {
  const { valueOf, operands } = argumentsOf(words);
  return valueOf("path", "literalpath") ?? (operands.join(" ") || undefined);
}

/** The paths that a step changes, if it works. */
export function pathsChangedBy({ words, redirects }: Step): string[] {
  const action = actionOf(words[0]);
  const { valueOf, operands } = argumentsOf(words);
  const isSilenced =
    /^(silently|ignore|[04]$)/i.test(valueOf("erroraction", "ea") ?? "") ||
    (action === "remove" && redirects.length > 0);
  // What is done to a whole tree, or through a filter, names no file.
  const namesNone = valueOf("whatif", "recurse", "include", "exclude", "filter") !== undefined;
  if (isSilenced || namesNone) return [];
  const literal = valueOf("literalpath", "lp");
  const given = literal ?? valueOf("path", "filepath") ?? operands.shift();
  // Square brackets make a pattern even in quotes.
  const isPattern = (path: string): boolean => !literal && action !== "create" && path.includes("[");
  const paths = (given?.split(LIST_SEPARATOR) ?? []).filter((path) => !isPattern(path));
  const target = valueOf("destination", "newname") ?? operands[0] ?? "";
  const changed = (): string[] => {
    switch (action) {
      case "write":
        return paths;
      case "remove":
        return [...paths, ...operands];
      case "copy":
        return [target];
      case "move":
        return [...paths, target];
      case "rename":
        return paths.flatMap((path) => [path, /[\\/]|^$/.test(target) ? "" : win32.join(path, "..", target)]);
      case "create": {
        const name = valueOf("name");
        if (!/^f/i.test(valueOf("itemtype", "type") ?? "file")) return [];
        if (name === undefined) return paths;
        return given === undefined ? [name] : paths.map((folder) => folder && `${folder}/${name}`);
      }
      default:
        return [];
    }
  };
  return changed().filter((path) => !NO_FILE.test(path) && !path.includes(LIST_SEPARATOR));
}

/** A parameter goes by any start of its name. Its value is empty where it takes none, or where that is computed. */
function argumentsOf(words: string[]): {
  valueOf: (...names: string[]) => string | undefined;
  operands: string[];
} {
  const named: [name: string, value: string][] = [];
  const operands: string[] = [];
  for (let at = 1; at < words.length; at++) {
    const word = words[at] ?? "";
    const [, parameter, attached, ofCmd] = /^-([a-z]+)(?::(.*))?$|^\/([a-z])$/is.exec(word) ?? [];
    const name = parameter?.toLowerCase();
    if (ofCmd) named.push([ofCmd.toLowerCase() === "s" ? "recurse" : "force", ""]);
    else if (!name) operands.push(word);
    else {
      const whole = SWITCHES.find((one) => one.startsWith(name));
      named.push(whole ? [whole, ""] : [name, attached || (words[++at] ?? "")]);
    }
  }
  const valueOf = (...names: string[]): string | undefined =>
    named.find(([start]) => names.some((name) => name.startsWith(start)))?.[1];
  return { valueOf, operands };
}
