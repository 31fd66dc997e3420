import { asCount } from "../../../files/as-count.ts";
import type { CallEnd } from "../../transcript/transcript.ts";

export type Outcome = Pick<CallEnd, "state" | "byRule" | "exitCode">;

/** The note that the person typed with an approval. */
const APPROVAL = /^(\{"status":"approved".*|The user approved this operation[^]*?<\/feedback>)\s*/;
/** A read of one file tells how it went after the file's name. */
const READ_OF_ONE =
  /^(?:File: .*\n(?![^]*\nFile: )(?=Error: |Status: Denied)|(?:<files>\n)?<file><path>.*<\/path>(?![^]*<file><path>))/;

/** A result is only words for the model, and the first that fit decide. */
const OUTCOMES: [RegExp, Outcome][] = [
  [
    /^(The user denied this|Skipping tool|\{"status":"denied","(message|feedback)"|(Changes were|Delete operation was) rejected by|User declined to|(Status: |<status>)Denied by user|Changes to .* were not approved by user\s*$|Tool \[.*\] was interrupted and not executed)/,
    { state: "refused" },
  ],
  [
    /^((Error: |<error>)?(Access to .{1,500} is blocked by|\{"status":"error","type":"access_denied")|Tool \[.*\] was not executed because)/,
    { state: "refused", byRule: true },
  ],
  [/^(Task|Tool execution) was interrupted before/, { state: "cancelled" }],
  [
    /^(The tool execution failed|Error:|<error>|No changes needed for |(.+\n\n)?<error_details>|\{"status":"error","(message|type)"|Working directory '.*' does not exist|The command was terminated|Command failed to execute|Command executed .*\. Process terminated by signal)/,
    { state: "error" },
  ],
];

export function outcomeOf(result: string, isError = false): Outcome {
  const words = result.replace(APPROVAL, "").replace(READ_OF_ONE, "");
  const known = OUTCOMES.find(([start]) => start.test(words));
  if (known) return known[1];
  if (isError) return { state: "error" };
  if (!words.startsWith("Command ")) return { state: "ok" };
  const exitCode = asCount(
    /exit code:? (-?\d+)/i.exec(words.slice(0, 500).split("Output:", 1)[0] ?? "")?.[1],
  );
  return { state: exitCode === undefined ? "returned" : exitCode === 0 ? "ok" : "error", exitCode };
}
