import { hash } from "node:crypto";
import type { Finding } from "../../../shared/model/inspection.ts";
import { filesTouched, isUnfinished } from "../../../shared/model/item.ts";
import { codeSpan } from "../../../shared/text/code-span.ts";
import { asObject } from "../../files/json-value.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import { type Content, isLineRef, type OutlineItem, type OutlineLoop } from "../../stores/outline.ts";

const MIN_REPEATS = 3;
const CALLS_EXAMINED = 60;
const MAX_COMPARED_BYTES = 200_000;

const MIN_FAILURES_DESPITE_EDITS = 5;
/** After this many other calls, the agent has turned to something else. */
const CALLS_TO_MOVE_ON = 6;

const OUTPUT_SHAPING = / 2>&1| ?\| ?(?:tail|head)(?: -n)? -?\d+$/g;

type Failures = { checksum: string; count: number; last: OutlineItem };
type Streak = { item: number; name: string; count: number; last: OutlineItem };

// A live loop is inspected on every append, and its earlier calls do not change.
const checksums = new WeakMap<Content, string>();

/** One call made again and again with the same outcome, while no other call changed a file. */
export function repeatedCall({ items }: OutlineLoop, bodies: BodyLoader): Finding | null {
  const streaks = new Map<string, Streak>();
  let longest: Streak | undefined;
  for (const [item, call] of lastCalls(items)) {
    const name = call.label ?? "a tool";
    const key = sameCallKey(call, bodies);
    const before = streaks.get(key);
    const streak =
      before && sameOutcome(before.last, call, bodies)
        ? { ...before, count: before.count + 1, last: call }
        : { item, name, count: 1, last: call };
    if (filesTouched(call).length > 0) streaks.clear();
    streaks.set(key, streak);
    if (streak.count >= (longest?.count ?? MIN_REPEATS)) longest = streak;
  }
  if (!longest) return null;
  const times = longest.count === CALLS_EXAMINED ? `at least ${longest.count}` : longest.count;
  return {
    rule: "repeated-call",
    item: longest.item,
    message: `${codeSpan(longest.name)} was called ${times} times with the same input, to no new effect`,
  };
}

/**
 * The call that a loop keeps making though it keeps failing. Edits between the tries are ordinary work at
 * first, so it then takes more failures.
 */
export function failingCall({ items }: OutlineLoop, bodies: BodyLoader): Failures | undefined {
  const streaks = new Map<string, Failures & { sinceEdit: number; position: number }>();
  const calls = lastCalls(items);
  if (calls.filter(([, call]) => call.tool?.state === "error").length < MIN_REPEATS) return undefined;
  for (const [position, [, call]] of calls.entries()) {
    const key = sameCallKey(call, bodies);
    const before = streaks.get(key) ?? { count: 0, sinceEdit: 0 };
    if (call.tool?.state === "error")
      streaks.set(key, {
        checksum: checksumOf(call.content, bodies),
        count: before.count + 1,
        sinceEdit: before.sinceEdit + 1,
        last: call,
        position,
      });
    else if (!isUnfinished(call)) streaks.delete(key);
    if (filesTouched(call).length > 0) for (const streak of streaks.values()) streak.sinceEdit = 0;
  }
  return streaks
    .values()
    .find(
      ({ count, sinceEdit, position }) =>
        (sinceEdit >= MIN_REPEATS || count >= MIN_FAILURES_DESPITE_EDITS) &&
        calls.length - position <= CALLS_TO_MOVE_ON,
    );
}

function sameCallKey(call: OutlineItem, bodies: BodyLoader): string {
  return `${call.label}\n${checksumOf(call.content, bodies)}`;
}

function lastCalls(items: OutlineItem[]): [number, OutlineItem][] {
  const calls: [number, OutlineItem][] = [];
  for (let position = items.length - 1; position >= 0 && calls.length < CALLS_EXAMINED; position--) {
    const item = items[position];
    if (item?.tool && !item.tool.skipped) calls.unshift([position, item]);
  }
  return calls;
}

function sameOutcome(earlier: OutlineItem, later: OutlineItem, bodies: BodyLoader): boolean {
  if (isUnfinished(earlier)) return false;
  if (isUnfinished(later)) return true;
  if (earlier.tool?.state !== later.tool?.state) return false;
  // Error texts carry times and ids, so two failures count as the same.
  if (later.tool?.state === "error") return true;
  return (
    !!earlier.result &&
    !!later.result &&
    checksumOf(earlier.result, bodies) === checksumOf(later.result, bodies)
  );
}

/** Equal for equal contents. A huge one is left unread, and equals only itself. */
function checksumOf(content: Content, bodies: BodyLoader): string {
  if (isLineRef(content) && content.lengthBytes > MAX_COMPARED_BYTES)
    return `${content.offsetBytes}:${content.part}`;
  let checksum = checksums.get(content);
  if (checksum === undefined) {
    const { text, input, images } = bodies.body(content);
    // A model words a command's description, its patience and how much output it wants anew each time.
    const { command = asObject(input).cmd, workdir } = asObject(input);
    const essence = typeof command === "string" ? [command.replace(OUTPUT_SHAPING, ""), workdir] : input;
    checksum = hash("sha1", JSON.stringify([text, essence, images]));
    checksums.set(content, checksum);
  }
  return checksum;
}
