import { win32 } from "node:path";
import { asString, type JsonObject } from "../../../files/json-value.ts";
import { outcomeOf } from "./outcome.ts";
import type { ToolUse } from "./replies.ts";
import { WRITES } from "./views.ts";

const EDITING_TOOL = /^(?!.*mcp).*(write|edit|diff|patch|replace|insert|new_rule)/;

/**
 * The model's call behind one that the person was shown. They share no id, the names differ, and one that failed
 * early is not shown at all. A patch is shown once for each of its files, so it stays among the candidates.
 */
export function findUse(
  uses: ToolUse[],
  taken: Set<ToolUse>,
  name: string,
  input: JsonObject,
): ToolUse | undefined {
  const subject = asString(input.command) ?? win32.basename(asString(input.path) ?? "");
  const ofKind = uses.filter((use) => isOfKind(use.name, name, input));
  const isAbout = (use: ToolUse): boolean =>
    JSON.stringify(use.input).includes(JSON.stringify(subject).slice(1, -1));
  const free = ofKind.filter((use) => !taken.has(use));
  const named = free.filter(isAbout);
  // An edit has its counts of lines only once it is known to fit.
  const fitting = input.diffStats
    ? named.find((use) => outcomeOf(use.result ?? "").state !== "error")
    : undefined;
  return (
    fitting ?? named[0] ?? ofKind.findLast((use) => use.name === "apply_patch" && isAbout(use)) ?? free[0]
  );
}

function isOfKind(tool: string, shownAs: string, { serverName }: JsonObject): boolean {
  if (serverName !== undefined) return tool.includes("mcp");
  if (WRITES.test(shownAs)) return EDITING_TOOL.test(tool);
  const plain = (name: string): string => name.replaceAll("_", "").toLowerCase();
  return plain(shownAs).startsWith(plain(tool));
}
