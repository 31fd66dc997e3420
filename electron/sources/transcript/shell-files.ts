import { posix } from "node:path";
import { actionOf, failedActions, locationOf, MAY_CHANGE_FILES, pathsChangedBy } from "./powershell-files.ts";
import { filesWrittenInPython, MAY_WRITE_IN_PYTHON, PYTHON, TRACEBACK } from "./python-files.ts";
import type { Step } from "./shell-steps.ts";

/** A literal path with an extension, or a file's usual name. Any other word may be a folder, a pattern or a variable. */
const FILE =
  /^(?!-)[^$`*?{}~\n]*(?:[^$`*?{}~\n/\\.]\.[A-Za-z]\w{0,9}|(?<![^/\\])(?:\.(?:env|editorconfig|git(?:attributes|modules|keep)|\w{1,20}(?:ignore|rc|-versions?))|[A-Z][a-z]{1,12}file|LICENSE|CODEOWNERS))$/;
const ABSOLUTE = /^([\\/]|[A-Za-z]:)/;
const SCRATCH = /^(\/(dev|(private\/)?(tmp|var\/folders))|[A-Za-z]:\/Users\/[^/]+\/AppData\/Local\/Temp)\//;
const ON_A_DRIVE = /^[A-Za-z]:/;
/** Git Bash writes `D:\shop` as `/d/shop`. */
const GIT_BASH_DRIVE = /^\/([a-z])(?=\/)/;
const TEST = /^(\[\[?|test)$/;
const COMPLAINT =
  /^(?:\S{0,40}\/)?(?:rm|mv|cp|sed|tee|fatal|error|(?:ba|z)?sh|\(eval\)):.{0,1100}(?:no such file|permission denied|not permitted|did not match any).*/gim;
const WRITES = /\b(?:rm|mv|cp|tee|restore)\b|checkout [^\n]{0,200}-- |>(?!&| ?\/dev\/null)/;
const STREAM_EDITOR = /\b(?:sed|perl)\b/;
const IN_PLACE = /^-(?:[a-zE0]{0,3}i|-in-place)/;
const IN_PLACE_IN_LINE = new RegExp(`[\\s'"\\\\]${IN_PLACE.source.slice(1)}`);
const MAX_PATH_CHARS = 1000;
const MAX_COMPLAINTS = 100;

/** Folders are undefined after a change of folder that cannot be followed. */
export type NamedFiles = {
  /** Written, moved or removed, if the command works. */
  written: string[];
  /** Added for a commit. */
  staged: string[];
  /** Where git last commits. */
  gitFolder?: string;
  /** Where git last lists commits, if it does. */
  logFolder?: string;
  /** Where the shell is left. */
  endFolder?: string;
};

/** A quick test of the unparsed line, which passes all that `filesNamedBy` would find a written file in. */
export function mayWriteFiles(command: string): boolean {
  return (
    WRITES.test(command) ||
    MAY_CHANGE_FILES.test(command) ||
    (command.includes("python") && MAY_WRITE_IN_PYTHON.test(command)) ||
    (STREAM_EDITOR.test(command) && IN_PLACE_IN_LINE.test(command))
  );
}

/** The files that a command line names as ones that it changes, but for those that its output complains of. */
export function filesNamedBy(steps: Step[], start: string | undefined, output = ""): NamedFiles {
  const complaints = output.match(COMPLAINT)?.slice(0, MAX_COMPLAINTS).join("\n") ?? "";
  const missed = new Set(complaints.split(/[\s'"‘’`:]+/));
  const isMissed = (word: string): boolean =>
    word.includes(" ") ? complaints.includes(word) : missed.has(word);
  const named: NamedFiles = { written: [], staged: [], gitFolder: start, endFolder: start };
  const pushed: (string | undefined)[] = [];
  const isOnWindows = ON_A_DRIVE.test(start ?? "");
  const placeOf = (folder: string | undefined, word: string): string | undefined =>
    placeOfWord(
      folder,
      isOnWindows ? word.replace(GIT_BASH_DRIVE, (_, drive: string) => `${drive.toUpperCase()}:`) : word,
    );
  const failed = failedActions(steps.some(({ powerShell }) => powerShell) ? output : "");
  let isConditional = false;
  for (const step of steps) {
    const [name = "", ...rest] = step.words;
    const action = step.powerShell && actionOf(name);
    const program = action ?? name;
    const isInDoubt =
      step.powerShell?.isInBlock === true ||
      failed.has(action) ||
      (PYTHON.test(name) && output.includes(TRACEBACK));
    const folder = step.folder === undefined ? named.endFolder : placeOf(named.endFolder, step.folder);
    const files = (words: string[]): string[] =>
      words
        .filter((word) => word.length < MAX_PATH_CHARS && FILE.test(word) && !step.patterns?.includes(word))
        .filter((word) => !isMissed(word))
        .flatMap((word) => placeOf(folder, word) ?? []);
    isConditional = TEST.test(program) || (isConditional && step.isChained);
    if (!isConditional && !isInDoubt)
      named.written.push(
        ...files([...step.redirects, ...(action ? pathsChangedBy(step) : targetsOf(step.words, isMissed))]),
      );
    if (program === "pushd") pushed.push(named.endFolder);
    if (program === "popd") named.endFolder = pushed.pop();
    if (program === "cd" || program === "pushd") {
      const place = action ? locationOf(step) : folderIn(rest);
      named.endFolder = place && !isInDoubt ? placeOf(named.endFolder, place) : undefined;
    }
    if (program !== "git") continue;
    if (rest[0] === "add") named.staged.push(...files(rest));
    if (rest[0] === "commit") named.staged.push(...files(afterDashes(rest)));
    if (/^(commit|merge|cherry-pick|revert|rebase)$/.test(rest[0] ?? "")) named.gitFolder = folder;
    if (rest[0] === "log" || rest[0] === "show") named.logFolder = folder;
  }
  return named;
}

/**
 * Git names a commit's files from the top of the repository, which no log states. Below the project they tell it, by
 * starting as git's folder ends. Any other folder is taken for the top, unless they cast doubt on that.
 * A Python package has its repository's name, so a file at the top, or one written in that package, ends the doubt.
 */
export function committedFrom(
  folder: string | undefined,
  project: string,
  paths: string[],
  wroteIn: (folder: string) => boolean,
): string[] {
  if (folder === undefined) return [];
  const parts = folder.split("/");
  const at = parts.findIndex((_, from) => {
    const end = `${parts.slice(from).join("/")}/`;
    return paths.some((path) => path.startsWith(end));
  });
  const from = (top: string): string[] => paths.map((path) => posix.join(top, path));
  if (isBelow(project, folder)) return at === -1 ? [] : from(parts.slice(0, at).join("/"));
  const isTop =
    at === -1 || paths.some((path) => !path.includes("/")) || wroteIn(posix.join(folder, ...parts.slice(at)));
  return isTop ? from(folder) : [];
}

export function isScratch(path: string, project: string): boolean {
  return SCRATCH.test(path) && !isBelow(project, path);
}

/** With forward slashes, and none at the end. */
export function pathFrom(folder: string, path: string): string {
  return posix.join((ABSOLUTE.test(path) ? path : `${folder}/${path}`).replaceAll("\\", "/"), ".");
}

/** Undefined where only the shell knows. */
function placeOfWord(folder: string | undefined, word: string): string | undefined {
  if (/^[~-]|[$`]/.test(word)) return undefined;
  const isKnown = ABSOLUTE.test(word) || (folder !== undefined && folder.length < MAX_PATH_CHARS);
  return isKnown ? pathFrom(folder ?? "", word) : undefined;
}

function isBelow(project: string, path: string): boolean {
  return project === "." ? !/^(\.{0,2}(\/|$)|[A-Za-z]:)/.test(path) : path.startsWith(`${project}/`);
}

/** Where `cd` goes. Cmd needs no quotes around a name with spaces. */
function folderIn(words: string[]): string {
  const hasOption = words.length > 1 && /^(\/d$|-.)/i.test(words[0] ?? "");
  return words.slice(Number(hasOption)).join(" ") || "~";
}

function afterDashes(words: string[]): string[] {
  return words.includes("--") ? words.slice(words.indexOf("--") + 1) : [];
}

/** Where `cp` or `mv` puts those of its sources that it found. */
function destinationsOf(operands: string[], isMissed: (word: string) => boolean): string[] {
  const target = operands.at(-1) ?? "";
  const sources = operands.slice(0, -1).filter((source) => !isMissed(source));
  const isFolder = /\/$|^\.\.?$/.test(target);
  return sources.map((source) => (isFolder ? posix.join(target, posix.basename(source)) : target));
}

function targetsOf(words: string[], isMissed: (word: string) => boolean): string[] {
  const isGit = words[0] === "git";
  const [program, ...rest] = isGit ? words.slice(1) : words;
  const has = (option: RegExp): boolean => rest.some((word) => option.test(word));
  const operands = rest.filter((word) => word !== "" && !word.startsWith("-"));
  if (isGit && has(/^(--(cached|dry-run)|-[rf]*n[rf]*)$/)) return [];
  if (PYTHON.test(program ?? ""))
    return rest.includes("-c") ? filesWrittenInPython(rest[rest.indexOf("-c") + 1] ?? "") : [];
  switch (program) {
    case "rm":
    case "tee":
      return operands;
    case "mv":
      return has(/^-\w*t/) ? operands : [...operands.slice(0, -1), ...destinationsOf(operands, isMissed)];
    case "cp":
      return has(/^-\w*[rRat]/) ? [] : destinationsOf(operands, isMissed);
    case "checkout":
      return isGit ? afterDashes(rest) : [];
    case "restore":
      // Its source may be a tag, such as `v1.x`.
      return isGit && (has(/^(--worktree|-W)$/) || !has(/^(--staged|-S)$/))
        ? operands.slice(Number(has(/^(--source|-s)$/)))
        : [];
    case "sed":
    case "perl": {
      const scripts = rest.filter((word) => /^-\w*[ef]$/.test(word)).length;
      return has(IN_PLACE) ? operands.slice(scripts || 1) : [];
    }
    default:
      return [];
  }
}
