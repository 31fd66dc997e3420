import { stringsOf } from "./shell-steps.ts";
import { filesWritten, viewOfTool } from "./tool-view.ts";

const MAX_SCRIPT_CHARS = 20_000;
const CALL = /\btools\.(\w+)\(/;
/** The second group is there if the string is the whole value. */
const COMMAND =
  /^\s*\{[^}]*?\bcmd["']?\s*:\s*("(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|`(?:[^`\\]|\\[^])*`)\s*([,}])?/;

/** What a script that calls the tools asks of them, as current Codex sends one. Empty if that cannot be told. */
export function scriptHeadline(whole: string): string {
  const script = whole.slice(0, MAX_SCRIPT_CHARS);
  const [, ...namesAndRests] = script.split(CALL);
  const patch = namesAndRests.includes("apply_patch") ? patchIn(script) : "";
  const calls: string[] = [];
  for (let at = 0; at < namesAndRests.length; at += 2) {
    const [name = "", rest = ""] = namesAndRests.slice(at, at + 2);
    calls.push(name === "exec_command" ? commandIn(rest) : name === "apply_patch" ? patch : name);
  }
  // A command that the script computes is better shown by the script itself.
  return calls.includes("") ? "" : [...new Set(calls)].join(" · ");
}

function commandIn(text: string): string {
  const [, literal = "", end] = COMMAND.exec(text) ?? [];
  const [command] = stringsOf(literal);
  return command ? `${command}${end ? "" : " …"}` : "";
}

function patchIn(script: string): string {
  const paths = stringsOf(script).flatMap((text) => filesWritten(viewOfTool("apply_patch", text)) ?? []);
  return `apply_patch ${paths.join(", ")}`.trim();
}
