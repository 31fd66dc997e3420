import type { ToolFacts } from "../../../shared/model/item.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asCount } from "../kit/as-count.ts";
import { refTo, type Transcript } from "../kit/transcript.ts";
import { inputOf, outputOf } from "./bodies.ts";

const HEAD_CHARS = 400;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m;

type Verdict = Partial<Pick<ToolFacts, "state" | "exitCode">>;

export function addCall(transcript: Transcript, line: JsonLine, call: JsonObject, at?: number): void {
  const callId = asString(call.call_id ?? call.id) ?? `line-${line.number}`;
  const name = asString(call.name) ?? String(call.type).replace(/_call$/, "");
  transcript.addCall({ callId, name, input: inputOf(call), content: refTo(line), at });
  // These run at the provider, and no output line follows.
  if (call.type !== "web_search_call" && call.type !== "image_generation_call") return;
  const result = typeof call.result === "string" && call.result ? refTo(line, 1) : undefined;
  transcript.endCall(callId, { state: stateOfStatus(call.status) ?? "returned", result });
}

export function addOutput(transcript: Transcript, line: JsonLine, item: JsonObject, at?: number): void {
  const callId = asString(item.call_id) ?? "";
  const call = transcript.call(callId);
  const { body, wrapper } = outputOf(item);
  const told = verdictOfOutput(body.text, wrapper);
  const known = call?.tool?.state === "pending" ? undefined : call?.tool?.state;
  transcript.endCall(callId, {
    state: told.state ?? known ?? "returned",
    exitCode: told.exitCode ?? call?.tool?.exitCode,
    endedAt: at,
    childId: (call?.label === "spawn_agent" ? asString(wrapper.agent_id) : undefined) ?? call?.tool?.childId,
    result: item.type === "tool_search_output" ? undefined : refTo(line),
  });
}

/** An event can say how a call went, before or after the call's output. */
export function noteCallEvent(transcript: Transcript, event: JsonObject, at?: number): void {
  const tool = transcript.call(asString(event.call_id ?? event.id) ?? "")?.tool;
  if (!tool || tool.state === "cancelled") return;
  const spawned = event.tool === "spawn_agent" ? asArray(event.receiver_thread_ids)[0] : event.new_thread_id;
  tool.childId ??= asString(spawned);
  const result = asObject(event.result);
  const success =
    event.success ?? ("Err" in result ? false : "Ok" in result ? !asObject(result.Ok).isError : null);
  const byCode = verdictOfCode(asCount(event.exit_code));
  const state =
    stateOfStatus(event.status) ?? byCode.state ?? (success === null ? undefined : success ? "ok" : "error");
  if (!state) return;
  tool.state = state === "ok" ? (byCode.state ?? state) : state;
  if (state !== "cancelled") tool.exitCode = byCode.exitCode ?? tool.exitCode;
  tool.endedAt ??= at;
}

function verdictOfOutput(text: string, wrapper: JsonObject): Verdict {
  // Only the lines above `Output:` are Codex's own; what the command printed could say anything.
  const [head = ""] = text.slice(0, HEAD_CHARS).split(/^Output:/m);
  const code = asCount(asObject(wrapper.metadata).exit_code) ?? EXIT_CODE.exec(head)?.[1];
  if (code !== undefined) return verdictOfCode(Number(code));
  if (/^aborted( by user.*)?$|rejected by user/m.test(head)) return { state: "cancelled" };
  return wrapper.success === false || /^\w+ (verification )?failed/.test(head) ? { state: "error" } : {};
}

function verdictOfCode(exitCode: number | undefined): Verdict {
  return exitCode === undefined ? {} : { state: exitCode === 0 ? "ok" : "error", exitCode };
}

function stateOfStatus(status: unknown): ToolFacts["state"] | undefined {
  if (status === "completed") return "ok";
  if (status === "failed") return "error";
  return status === "declined" ? "cancelled" : undefined;
}
