import { asCount } from "../../../files/as-count.ts";
import { asObject, asString, asText, isObject, type JsonObject } from "../../../files/json-value.ts";
import { asTime } from "../../../files/timestamp.ts";
import type { Call, CallEnd } from "../../transcript/transcript.ts";
import { viewOfCursorTool } from "../tool-views.ts";
import { viewOfEdit } from "./edits.ts";
import { unpacked } from "./saved-chat.ts";

/** A call and its result are one bubble. */
export function readCall(bubble: JsonObject): { call: Call; end: CallEnd } {
  const data = asObject(bubble.toolFormerData);
  const name = asString(data.name) ?? "tool";
  const input = inputOf(data);
  const view = viewOfEdit(viewOfCursorTool(name, input), bubble);
  const result = asObject(unpacked(data.result));
  const exitCode = asCount(result.exitCodeV2 ?? result.exitCode);
  const text = outputOf(data, view.kind === "shell");
  return {
    call: {
      callId: asString(data.toolCallId) ?? asText(bubble.bubbleId),
      name,
      input,
      view,
      content: { text: "", input, view, raw: bubble },
      at: asTime(bubble.createdAt),
    },
    end: {
      state: stateOf(data, result, exitCode),
      exitCode,
      endedAt: asTime(bubble.completedAtMs),
      childId: asString(result.agentId ?? asObject(data.additionalData).subagentComposerId),
      result: text === undefined ? undefined : { text },
    },
  };
}

/** `rawArgs` is what the model sent, and newer versions leave it empty. `params` is Cursor's own form of it. */
function inputOf({ rawArgs, params }: JsonObject): unknown {
  const sent = unpacked(rawArgs);
  const isFilled = isObject(sent)
    ? Object.keys(sent).length > 0
    : asString(sent)?.startsWith("*** Begin Patch");
  if (!isFilled) return unpacked(params) ?? sent;
  if (!isObject(sent)) return sent;
  const { toolCallId: _own, ...input } = sent;
  return input;
}

function outputOf({ result, error }: JsonObject, isShell: boolean): string | undefined {
  const value = unpacked(error ?? result);
  const { output, contents, modelVisibleErrorMessage, clientVisibleErrorMessage } = asObject(value);
  const words = asString(
    output ?? contents ?? modelVisibleErrorMessage ?? clientVisibleErrorMessage ?? value,
  );
  if (words !== undefined || value === undefined || value === null) return words;
  return isShell && !error ? "" : JSON.stringify(value);
}

function stateOf(data: JsonObject, result: JsonObject, exitCode?: number): CallEnd["state"] {
  if (data.userDecision === "rejected" || result.rejected === true) return "refused";
  switch (data.status) {
    case "cancelled":
      return "cancelled";
    case "error":
      return "error";
    case "loading":
      return "pending";
    case "completed":
      return exitCode || asObject(data.additionalData).status === "error" ? "error" : "ok";
    default:
      return data.result ? "returned" : "unrecorded";
  }
}
