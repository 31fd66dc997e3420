import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Input } from "../../shared/ipc/contract.ts";
import { MAX_NEIGHBOURS } from "../../shared/ipc/methods/changes.ts";
import { ProblemError } from "../../shared/problem.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { Checkouts } from "../catalog/session/checkouts.ts";
import { ifPossible } from "../files/file-errors.ts";
import { expandHome, type Host } from "../files/host.ts";

const MAX_FILE_BYTES = 100_000_000;
const MAX_TEXT_BYTES = 1_000_000;

/** Looks at the file that a command line names. Only a door may: the service never opens a caller's path. */
export function blameTarget(name: string, host: Host): Input<"blameFile"> {
  const [file, number] = sizeOf(name) === undefined ? fileAndLine(name) : [name];
  const path = expandHome(file, host.homeDir);
  assertOneFile(path);
  return blameTargetAt(path, resolve(path), number, host);
}

/** No log names a folder or a range of lines, which would read as if nothing there had changed. */
function assertOneFile(path: string): void {
  if (sizeOf(path) !== undefined) return;
  if (ifPossible(() => statSync(path).isDirectory()))
    throw new ProblemError(
      "invalid-input",
      `${path} is a folder.`,
      "Name a file in it, or search for it with file:.",
    );
  const [, file, lines] = /^(.+):([^\\/]*)$/s.exec(path) ?? [];
  if (file !== undefined && (sizeOf(file) !== undefined || /^\d+[-,]\d+$/.test(lines ?? "")))
    throw new ProblemError(
      "invalid-input",
      `“${lines}” is not the number of a line.`,
      `Name one line, as in ${file}:1.`,
    );
}

/** Splits `PATH:LINE`, with or without a column. */
export function fileAndLine(name: string): [file: string, line?: string] {
  const [, file = name, number] = /^(.+?):(\d+)(?::\d+)?$/s.exec(name) ?? [];
  return [file, number];
}

/** `path` is as it was typed. */
export function blameTargetAt(
  path: string,
  absolute: string,
  number: string | undefined,
  host: Host,
): Input<"blameFile"> {
  const size = sizeOf(absolute);
  const real = size === undefined ? absolute : realpathSync(absolute);
  const checkouts = new Checkouts(host);
  const root = checkouts.rootOf(dirname(real));
  const inCheckout = root === undefined ? undefined : relative(root, real);
  const inMain = inCheckout === undefined ? real : join(checkouts.of(dirname(real)).folder, inCheckout);
  const paths = [absolute, real, inMain];
  // A file that is here is told from others of its name by its text.
  const found = size === undefined ? { paths } : { paths, inCheckout, text: textOf(real, size) };
  if (number === undefined) return { path, found };

  if (size === undefined)
    throw new ProblemError(
      "not-found",
      `There is no file ${path} here, so its line ${number} cannot be read.`,
      "Run this where the file is, or leave out the line.",
    );
  if (size > MAX_FILE_BYTES)
    throw new ProblemError("too-large", `${path} is over 100 MB, which is the limit for a line.`);
  const lines = new TextDecoder()
    .decode(readFileSync(real))
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  const at = Number(number) - 1;
  const text = lines[at];
  if (text === undefined)
    throw new ProblemError(
      "not-found",
      `${path} has ${formatCount(lines.length, "line")}, and no line ${number}.`,
    );
  const [above, below] = [
    lines.slice(Math.max(0, at - MAX_NEIGHBOURS), at),
    lines.slice(at + 1, at + 1 + MAX_NEIGHBOURS),
  ];
  return { path, found, line: { text, above, below } };
}

function textOf(path: string, size: number): string {
  // A file that may not be read still has a history.
  return ifPossible(() => (size <= MAX_TEXT_BYTES ? readFileSync(path, "utf8") : "")) ?? "";
}

/** Undefined for anything but a file. */
export function sizeOf(path: string): number | undefined {
  return ifPossible(() => {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  });
}
