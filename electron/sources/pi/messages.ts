import type { Turn } from "../../../shared/model/loop.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { asCount } from "../../files/as-count.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import { reachedMaxLength } from "../transcript/cut-replies.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import { filesWritten, viewOfTool } from "../transcript/tool-view.ts";
import { touch, type Transcript } from "../transcript/transcript.ts";
import { type Ending, type OutlineLoop, refTo } from "../../stores/outline.ts";
import { exitCodeIn } from "./exit-code.ts";
import { childNamesOf, viewOfEdit } from "./relatives/oh-my-pi-entries.ts";
import { isMadeUpResult, outcomeInDetails } from "./relatives/openclaw-calls.ts";
import { saidIn } from "./shown.ts";
import { runsOf } from "./sub-agents.ts";

const WAS_ABORTED = /\b(operation|request)( was)? aborted/i;

/** `at` is when the entry was written, which is when the reply ended. */
export function addReply(transcript: Transcript, loop: OutlineLoop, line: JsonLine, at?: number): void {
  const message = asObject(line.value.message);
  const blocks = blocksOf(message.content);
  const ending = endingOf(message);
  const isBroken = message.stopReason === "error" || message.stopReason === "aborted";
  const partial = isBroken || message.stopReason === "length" ? true : undefined;
  loop.turns.push({
    item: loop.items.length,
    at: asTime(message.timestamp) ?? at,
    endedAt: at,
    id: callIdOf(line),
    ...usageOf(message),
    contextTokens: (!isBroken && asCount(asObject(message.usage).totalTokens)) || undefined,
  });

  let thoughtPart = blocks.length;
  for (const [part, block] of blocks.entries()) {
    const content = refTo(line, part);
    if (block.type === "toolCall") {
      const callId = asString(block.id) ?? "";
      transcript.addCall(
        {
          callId,
          name: asString(block.name) ?? "tool",
          input: block.name === "codemode" ? asObject(block.arguments).code : block.arguments,
          view: viewOfEdit(block),
          content,
          at,
        },
        loop,
      );
      // The calls of a broken reply are never run.
      if (isBroken) transcript.endCall(callId, { state: "cancelled", endedAt: at });
    } else if (block.type === "text") {
      const { thought, words } = saidIn(block);
      if (thought) loop.items.push({ kind: "thinking", at, content: refTo(line, ++thoughtPart) });
      if (words) loop.items.push({ kind: "reply", at, partial, content });
    } else if (block.type === "thinking") {
      if (block.thinking) loop.items.push({ kind: "thinking", at, partial, content });
    } else {
      transcript.addUnknown(`${asString(block.type) ?? "untyped"} block`, line, at, loop);
    }
  }
  if (ending && message.stopReason === "error" && ending.kind !== "cancelled") {
    const content = refTo(line, blocks.length);
    ending.item = transcript.add({ kind: "notice", label: "Error", isError: true, at, content }, loop);
  }
  loop.ending = ending;
  touch(loop, at);
}

export function addResult(
  transcript: Transcript,
  loop: OutlineLoop | undefined,
  line: JsonLine,
  at?: number,
): void {
  const message = asObject(line.value.message);
  const callId = asString(message.toolCallId) ?? "";
  const failed = message.isError === true;
  const error = failed ? (textsOf(blocksOf(message.content)).at(-1) ?? "") : "";
  if (isMadeUpResult(error))
    return transcript.endCall(callId, { state: "unrecorded", result: refTo(line) }, loop);
  const lastWords = error.slice(-60).trimEnd();
  const wasAborted = /(Command|Operation|operation was) aborted$/.test(lastWords);
  const told = wasAborted ? undefined : outcomeInDetails(message);
  transcript.endCall(
    callId,
    {
      state: wasAborted ? "cancelled" : failed ? "error" : "ok",
      exitCode: exitCodeIn(lastWords),
      ...told,
      endedAt: at,
      result: refTo(line),
    },
    loop,
  );
  const childNames = childNamesOf(message) ?? runsOf(message);
  const call = transcript.call(callId);
  if (call && childNames) call.childNames = childNames;
  if (call && message.nestedCalls) call.changed = filesChangedBy(asObject(message.nestedCalls));
  transcript.notePrinted(message.toolCallId, () => outputOf(message));
  if (loop) touch(loop, at);
}

/** The calls that a script or an extension's tool made. Their results are not logged, so neither are their diffs. */
function filesChangedBy({ calls }: JsonObject): string[] | undefined {
  const paths = asArray(calls)
    .map(asObject)
    .filter(({ status }) => status === "ok")
    .flatMap((call) => filesWritten(viewOfTool(asString(call.name) ?? "", call.arguments)) ?? []);
  return paths.length > 0 ? paths : undefined;
}

export function outputOf(result: JsonObject): string {
  return textsOf(blocksOf(result.content)).join("\n");
}

/** A fork copies entries with their times. An id is too short to be unique in a library, and the first format has none. */
function callIdOf({ value: { id, timestamp, message } }: JsonLine): string | undefined {
  const mark = asTime(asObject(message).timestamp) ?? asString(id);
  return mark === undefined ? undefined : `${mark}:${asTime(timestamp)}`;
}

/** Zeros stand for "not known": in a failed call's counts, and in the cost of a model that has no price. */
export function usageOf(holder: JsonObject): Pick<Turn, "model" | "tokens" | "hourCacheTokens" | "costUsd"> {
  const usage = asObject(holder.usage);
  const tokens = {
    input: asCount(usage.input) ?? 0,
    output: asCount(usage.output) ?? 0,
    cacheRead: asCount(usage.cacheRead) ?? 0,
    cacheWrite: asCount(usage.cacheWrite) ?? 0,
  };
  return {
    model: asString(holder.model),
    tokens: Object.values(tokens).some((count) => count > 0) ? tokens : undefined,
    hourCacheTokens: asCount(usage.cacheWrite1h) || undefined,
    costUsd: asCount(asObject(usage.cost).total) || undefined,
  };
}

function endingOf(message: JsonObject): Ending | null {
  const error = asString(message.errorMessage) ?? "";
  switch (message.stopReason) {
    case "stop":
      return { kind: "completed" };
    case "aborted":
      return { kind: "cancelled" };
    case "error":
      return WAS_ABORTED.test(error)
        ? { kind: "cancelled" }
        : { kind: errorKind(error), detail: errorDetail(error) };
    case "length":
      return reachedMaxLength();
    default:
      return null;
  }
}
