import { asCount } from "../../files/as-count.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import { bodyOfBlocks } from "../transcript/blocks.ts";
import type { Call, CallEnd } from "../transcript/transcript.ts";
import { blockOfFile } from "./steps.ts";

const REFUSED = /^(Error: )?The user (rejected permission|declined this tool call|dismissed this question)/;
const WITH_FEEDBACK = /with the following feedback/;
const BY_RULE = /^(Error: )?(The user has specified a rule|Permission denied: )/;
const ABORTED = /^Tool execution (was )?(aborted|interrupted)/;

/** `stopsLoop` marks a refusal without feedback, after which OpenCode stops and may write nothing more. */
export type ReadCall = { call: Call; end: CallEnd; stopsLoop: boolean };

/** A call and its result are one record. */
export function readCall(block: JsonObject, replyAt: number | undefined): ReadCall {
  const state = asObject(block.state);
  const metadata = asObject(state.metadata);
  const time = asObject(block.time ?? state.time);
  const error = asString(asObject(state.error).message ?? state.error) ?? "";
  const content = asArray(state.content ?? state.attachments).map(asObject);
  const output = state.output ?? (state.content ? undefined : metadata.output);
  const blocks = [
    { text: asString(output) ?? "" },
    ...content.map((one) => (one.type === "file" ? blockOfFile(one) : one)),
    { text: error },
  ];
  const name = asString(block.tool ?? block.name) ?? "tool";
  const hasEnded = state.status === "completed" || state.status === "error";
  return {
    call: {
      callId: asString(block.callID ?? block.id) ?? "",
      name,
      input: state.input,
      content: { text: "", input: state.input, raw: block },
      at: asTime(time.created ?? time.start) ?? replyAt,
    },
    end: {
      ...outcomeOf(name, state, error),
      startedAt: asTime(time.ran),
      endedAt: asTime(time.completed ?? time.end),
      exitCode: asCount(metadata.exit),
      childId: asString(metadata.sessionId ?? metadata.sessionID),
      result: hasEnded || output ? bodyOfBlocks(blocks) : undefined,
    },
    stopsLoop: REFUSED.test(error) && !WITH_FEEDBACK.test(error),
  };
}

export function outputOf({ result }: CallEnd): string {
  return result && "text" in result ? result.text : "";
}

function outcomeOf(name: string, state: JsonObject, error: string): Pick<CallEnd, "state" | "byRule"> {
  const { exit, status, background } = asObject(state.metadata);
  if (state.status === "completed") {
    // OpenCode puts this tool in the place of a call with broken arguments, or of a tool that it does not have.
    if (name === "invalid") return { state: "error" };
    // It went on in the background, and this record never learns how it ended.
    if (status === "running" || background === true) return { state: "returned" };
    // A command that was cancelled or timed out has no exit code.
    if (
      exit === null &&
      /User aborted the command/.test(asString(state.output) ?? JSON.stringify(state.content))
    )
      return { state: "cancelled" };
    return { state: exit === undefined || asCount(exit) === 0 ? "ok" : "error" };
  }
  if (state.status !== "error") return { state: "pending" };
  const { type } = asObject(state.error);
  if (BY_RULE.test(error)) return { state: "refused", byRule: true };
  if (REFUSED.test(error) || type === "permission.rejected") return { state: "refused" };
  return { state: type === "aborted" || ABORTED.test(error) ? "cancelled" : "error" };
}
