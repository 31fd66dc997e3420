import { homedir } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { expandHome } from "../files/host.ts";

/** What a launch of the window asks for. Paths are absolute. */
export type Launch = { dirs: string[] | null; demo: boolean; paths: string[] };

const OPTIONS = { dir: { type: "string", multiple: true }, demo: { type: "boolean" } } as const;
const QUESTIONS = ["help", "h", "version", "V"];

// Not strict, because any other option is one of Chromium's switches.
const parse = (args: string[]) => parseArgs({ args, options: OPTIONS, strict: false, tokens: true });

export function launchOf(args: string[]): Launch {
  const { values, positionals } = parse(args);
  return {
    dirs:
      values.dir
        ?.filter((dir) => typeof dir === "string")
        .map((dir) => resolve(expandHome(dir, homedir()))) ?? null,
    demo: values.demo === true,
    paths: positionals.map((path) => resolve(path)),
  };
}

/** The same launch, spelled so that no path can be taken for a subcommand. */
export function explicitArguments(args: string[]): string[] {
  return parse(args).tokens.flatMap((token) => {
    if (token.kind === "option-terminator") return [];
    if (token.kind === "positional") return resolve(token.value);
    return token.value === undefined ? token.rawName : `${token.rawName}=${token.value}`;
  });
}

/** Whether these are for the command line rather than the window. `flags` are those that only a command takes. */
export function isForCommandLine(
  args: string[],
  isCommand: (plainWord: string, isFirst: boolean) => boolean,
  flags: string[] = [],
): boolean {
  const { values, positionals } = parse(args);
  const lacksFolder = values.dir?.includes(true) === true;
  return (
    lacksFolder ||
    [...QUESTIONS, ...flags].some((name) => name in values) ||
    positionals.some((word, index) => /^[a-z]+(-[a-z]+)?$/i.test(word) && isCommand(word, index === 0))
  );
}
