import type { Body } from "../../../../shared/model/item.ts";
import { asArray, asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { viewOfTool } from "../tool-view.ts";
import type { Call, CallEnd } from "../transcript.ts";
import { partsOf, textOfParts, withImages } from "./parts.ts";

const SHELL = "run_shell_command";
const UNTRUSTED = /^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/;
const BEFORE_OUTPUT = /^(Command: [^]*?\nDirectory: .*\n)?Output: /;
const AFTER_OUTPUT = /^((Error|Signal): \(none\)$|(Exit Code|Background PIDs|Process Group PGID): )/;
const EXIT_CODE = /\nExit Code: (-?\d+)(\n(Signal|Background PIDs|Process Group PGID): .*)*$/;
const KILLED = /\nSignal: ([1-9]\d*|SIG\w+)(\n(Background PIDs|Process Group PGID): .*)*$/;
const TRAILER_CHARS = 500;
const IN_BACKGROUND =
  /^(Command (moved to|is running in) (the )?background|Background (shell|command) started)/;
const TIMED_OUT = /^Command (timed out after|was automatically cancelled because it exceeded)/;
const INTERRUPTED = "Command was cancelled by user";
const CUT_FOR_MODEL = /^(Output too large\. Showing|Tool output was too large and has been truncated)/;
const SHOWN_AS_FAILED = /^(Error: |File not found\.$)/;
const BY_PERSON = /^\[Operation Cancelled\].{0,10}User (denied|did not allow)/;
const BY_RULE = /^Tool execution (for .{1,100} )?(denied by policy|blocked)/;

export function callBody(name: unknown, input: unknown): Body {
  const args = asObject(input);
  const body = { text: "", input: input ?? {} };
  if (name === "replace") return { ...body, view: viewOfTool("edit", args) };
  if (name === "read_file" && args.absolute_path)
    return { ...body, view: viewOfTool(name, { path: args.absolute_path }) };
  if (name !== "write_todos") return body;
  const todos = asArray(args.todos).map(asObject);
  const named = todos.map(({ description, status }) => ({ text: description, status }));
  return { ...body, view: viewOfTool(name, { todos: named }) };
}

export function callOf({ name, args }: JsonObject): Pick<Call, "name" | "input" | "view"> {
  return { name: asString(name) ?? "tool", input: asObject(args), view: callBody(name, args).view };
}

/** `parts` are one call's `functionResponse` and what came with it, and `shown` is what the person saw of it. */
export function resultBody(parts: JsonObject[], shown?: unknown): Body {
  const { name, text, attached } = answerIn(parts);
  const texts = [name === SHELL ? printedIn(text, shown) : text, textOfParts(attached)];
  return withImages(texts.filter(Boolean).join("\n\n"), attached);
}

/** Many calls that fail are logged as successes, and a refusal as a cancel or an error. */
export function endOfCall({ status, resultDisplay }: JsonObject, parts: JsonObject[]): CallEnd {
  const { name, text, isError } = answerIn(parts);
  // A sub-agent's results in Qwen Code have no status.
  if (status === "cancelled" || (isError && text.startsWith("[Operation Cancelled]")))
    return { state: BY_PERSON.test(text) ? "refused" : "cancelled" };
  if (isError && BY_RULE.test(text)) return { state: "refused", byRule: true };
  const end: CallEnd =
    name === SHELL
      ? endOfCommand(text)
      : { state: SHOWN_AS_FAILED.test(asString(resultDisplay) ?? "") ? "error" : "ok" };
  return status === "error" || isError ? { ...end, state: "error" } : end;
}

function endOfCommand(report: string): CallEnd {
  if (report.startsWith(INTERRUPTED)) return { state: "cancelled" };
  if (TIMED_OUT.test(report)) return { state: "error" };
  const trailer = report.slice(-TRAILER_CHARS);
  const code = EXIT_CODE.exec(trailer)?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  if (exitCode ?? KILLED.test(trailer)) return { state: "error", exitCode };
  return { state: IN_BACKGROUND.test(report) ? "background" : "ok", exitCode };
}

type Answer = { name: unknown; text: string; isError: boolean; attached: JsonObject[] };

function answerIn(parts: JsonObject[]): Answer {
  const answer = asObject(parts.find((part) => part.functionResponse)?.functionResponse);
  const { output, error } = asObject(answer.response);
  // A cancelled command has both: the cancel, and what it had printed by then.
  const text = (error && output ? [error, output] : [error ?? output ?? answer.response ?? ""])
    .map((said) => asString(said) ?? JSON.stringify(said))
    .join("\n\n");
  return {
    name: answer.name,
    text: UNTRUSTED.exec(text)?.[1] ?? text,
    isError: Boolean(error),
    attached: [...parts, ...partsOf(answer.parts)],
  };
}

/** What a command printed, without the report that the model gets around it. */
function printedIn(report: string, shown: unknown): string {
  if (CUT_FOR_MODEL.test(report)) return asString(shown) || report;
  const lead = BEFORE_OUTPUT.exec(report)?.[0];
  if (lead === undefined) return report;
  const lines = report.slice(lead.length).split("\n");
  while (lines.length > 1 && AFTER_OUTPUT.test(lines.at(-1) ?? "")) lines.pop();
  return lines.join("\n");
}
