import type { Item, ItemFacts, ToolFacts } from "../model/item.ts";

/** Who speaks in an item, or what it is. */
export function itemHeading({ kind, label, steering, delegated }: ItemFacts): string {
  switch (kind) {
    case "prompt":
      return label ?? (delegated ? "Parent session" : steering ? "You, while it worked" : "You");
    case "reply":
      return label ?? "Agent";
    case "thinking":
      return "Thinking";
    case "tool":
      return label ?? "Tool";
    case "compaction":
      return label ?? "Context compacted";
    case "notice":
      return label ?? "Notice";
    case "unknown":
      return `Unknown entry${label ? `: ${label}` : ""}`;
    case "unreadable":
      return label ?? "Unreadable line";
  }
}

/** How a call ended, in a word or two. Empty when there is nothing to remark on. */
export function callOutcome({ tool }: Pick<Item, "tool">, loopIsRunning: boolean): string {
  if (tool?.state === "pending") return loopIsRunning ? "running" : "never returned";
  if (tool?.state === "background") return loopIsRunning ? "in the background" : "left running";
  if (tool?.state === "cancelled") return tool.maybeRefused ? "refused or cancelled" : "cancelled";
  if (tool?.maybeApproved) return "refused, or approved for a fresh context";
  if (tool?.state === "refused") return tool.byRule ? "refused by a rule" : "refused";
  if (tool?.state === "unrecorded") return "result not recorded";
  if (tool?.skipped) return "skipped";
  if (tool?.exitCode) return `exit ${tool.exitCode}`;
  return tool?.state === "error" ? "failed" : "";
}

/** The same for a call that its loop left behind, which may have finished since. */
export function leftCallOutcome({ tool }: { tool: ToolFacts }, loopIsRunning: boolean): string {
  return tool.ranUntil === undefined ? callOutcome({ tool }, loopIsRunning) : "ran on after the loop";
}
