import type { Finding } from "../../../shared/model/inspection.ts";
import { hasFailed } from "../../../shared/model/item.ts";
import { formatTokens } from "../../../shared/text/format-count.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import type { OutlineLoop } from "../../stores/outline.ts";
import { isSignOfWork } from "./idle-spans.ts";
import { repeatedCall } from "./repeated-call.ts";

const MIN_ERRORS_IN_A_ROW = 3;
const NEAR_LIMIT_SHARE = 0.85;
const LONG_SILENCE_MS = 5 * 60_000;

/** What led to a loop's end. docs/inspector.md states each rule. */
export function findingsOf(loop: OutlineLoop, bodies: BodyLoader): Finding[] {
  return [repeatedCall(loop, bodies), toolErrors(loop), contextNearLimit(loop), longSilence(loop)].filter(
    (finding) => finding !== null,
  );
}

/** The last run of failed calls. A call that may have worked ends a run. */
function toolErrors({ items }: OutlineLoop): Finding | null {
  let found: { item: number; count: number } | undefined;
  let run: typeof found;
  items.forEach(({ tool }, item) => {
    if (tool?.state === "ok" || tool?.state === "returned" || tool?.state === "unrecorded") run = undefined;
    if (!hasFailed({ tool })) return;
    run ??= { item, count: 0 };
    if (++run.count >= MIN_ERRORS_IN_A_ROW) found = run;
  });
  if (!found) return null;
  return { rule: "tool-errors", item: found.item, message: `${found.count} tool calls failed in a row` };
}

/** The last measured context, against a window that the log itself states. */
function contextNearLimit({ items, turns, contextWindowTokens }: OutlineLoop): Finding | null {
  const turn = turns.findLast(({ contextTokens }) => contextTokens);
  if (!turn?.contextTokens || !contextWindowTokens) return null;
  const share = turn.contextTokens / contextWindowTokens;
  if (share < NEAR_LIMIT_SHARE || items.findLastIndex(({ kind }) => kind === "compaction") >= turn.item)
    return null;
  const sizes = `${formatTokens(turn.contextTokens)} of ${formatTokens(contextWindowTokens)} tokens`;
  return {
    rule: "context-near-limit",
    item: turn.item,
    message: `The context was ${Math.round(share * 100)}% full (${sizes})`,
  };
}

/** The longest gap in which no call was out, and which did not end with the person speaking. */
function longSilence({ items }: OutlineLoop): Finding | null {
  let longest = { item: 0, gapMs: 0 };
  let busyUntil: number | undefined;
  items.forEach(({ kind, at, tool, isError }, item) => {
    if (at === undefined || !isSignOfWork({ kind, isError })) return;
    const gapMs = at - (busyUntil ?? at);
    if (gapMs > longest.gapMs && kind !== "prompt" && kind !== "compaction") longest = { item, gapMs };
    // A call without a known end may have filled the time up to the next item.
    busyUntil =
      tool && tool.endedAt === undefined ? undefined : Math.max(busyUntil ?? at, tool?.endedAt ?? at);
  });
  if (longest.gapMs < LONG_SILENCE_MS) return null;
  return {
    rule: "long-silence",
    item: longest.item,
    message: `Nothing was logged for ${formatDuration(longest.gapMs)}, with no tool running`,
  };
}
