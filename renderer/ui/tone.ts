import { hasFailed, type ItemFacts } from "../../shared/model/item.ts";
import type { ShownStatus } from "./StatusBadge.tsx";

/** The status whose colour a step is drawn in. */
export function toneOf({ tool, isError, kind }: Partial<ItemFacts>, loopIsRunning: boolean): ShownStatus {
  if (hasFailed({ tool }) || isError || kind === "unreadable") return "failed";
  if (tool?.state === "cancelled" || tool?.state === "refused" || tool?.skipped) return "aborted";
  if (tool?.state === "pending") return loopIsRunning ? "running" : "aborted";
  return tool?.state === "background" && loopIsRunning ? "running" : "empty";
}
