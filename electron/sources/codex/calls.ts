import type { ToolFacts } from "../../../shared/model/item.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asArray, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asCount } from "../../files/as-count.ts";
import { refTo } from "../../stores/outline.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { inputOf, outputOf } from "./bodies.ts";
import { pathsOf } from "./diffs.ts";
import { Scripts } from "./scripts.ts";

/** Some versions repeat the command above the lines that say how it went. */
const HEAD_CHARS = 8000;
const PATCHING_MS = 1000;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;
const WALL_TIME = /^Wall time: ([\d.]+) seconds$/m;
/** Codex's answers to a call that it could not carry out. They have no other mark of an error. */
const NOT_CARRIED_OUT =
  /^(unsupported (custom tool )?call: |execution error: |failed in sandbox|failed to parse function arguments|(questions|question titles) must not be empty|options must contain at least one |unable to locate image at |(collab spawn|resources\/list) failed: |Full-history forked agents inherit |\w+ is unavailable in \w+ mode)/;
const AGAINST_POLICY = /^(patch rejected|approval policy is \w+; reject command)/;

type Verdict = Partial<Pick<ToolFacts, "state" | "exitCode" | "byRule">>;

/** Codex's calls, their outputs, and the commands that outlast the call that started them. */
export class Calls {
  readonly #transcript: Transcript;
  /** The commands that still run, by the number that Codex gives their terminal. */
  readonly #running = new Map<number, ToolFacts>();
  /** For a call that looks in on such a command, that number. */
  readonly #polled = new Map<string, number>();
  readonly #scripts: Scripts;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
    this.#scripts = new Scripts(transcript);
  }

  add(line: JsonLine, call: JsonObject, at?: number): void {
    const callId = asString(call.call_id ?? call.id) ?? `line-${line.number}`;
    const name = asString(call.name) ?? String(call.type).replace(/_call$/, "");
    const input = inputOf(call);
    this.#transcript.addCall({ callId, name, input, content: refTo(line), at });
    const added = this.#transcript.call(callId);
    if (added) this.#scripts.add(callId, added, input);
    if (name === "write_stdin") this.#polled.set(callId, asCount(asObject(input).session_id) ?? NaN);
    // These run at the provider, and no output line follows.
    if (call.type !== "web_search_call" && call.type !== "image_generation_call") return;
    const result = typeof call.result === "string" && call.result ? refTo(line, 1) : undefined;
    this.#transcript.endCall(callId, { state: stateOfStatus(call.status) ?? "returned", result });
  }

  output(line: JsonLine, item: JsonObject, at?: number): void {
    const callId = asString(item.call_id) ?? "";
    const call = this.#transcript.call(callId);
    const tool = call?.tool;
    const { body, wrapper } = outputOf(item);
    // Only the lines above `Output:` are Codex's own; what the command printed could say anything.
    const [head = ""] = body.text.slice(0, HEAD_CHARS).split(/^Output:/m);
    const told = verdictOfOutput(head, wrapper);
    const known = tool?.state === "pending" ? undefined : tool?.state;
    // A refusal that also ends the turn is answered like any other interrupt.
    // A patch is applied at once, so one that was open for long was waiting for approval.
    const wasAsking =
      told.state === "cancelled" && tool?.writes && (at ?? 0) - (call?.at ?? Infinity) >= PATCHING_MS;
    const state = known === "refused" || wasAsking ? "refused" : (told.state ?? known);
    const polled = this.#polled.get(callId);
    const terminal = state || polled !== undefined ? undefined : STILL_RUNNING.exec(head)?.[1];
    const wallSecs = asCount(asObject(wrapper.metadata).duration_seconds ?? WALL_TIME.exec(head)?.[1]);
    const hasRun = wallSecs !== undefined && at !== undefined && state !== "refused";

    this.#transcript.endCall(callId, {
      state: state ?? (terminal ? "background" : "returned"),
      byRule: told.byRule,
      exitCode: told.exitCode ?? tool?.exitCode,
      startedAt: hasRun ? Math.max(call?.at ?? 0, Math.round(at - wallSecs * 1000)) : undefined,
      endedAt: at,
      childId: (call?.label === "spawn_agent" ? asString(wrapper.agent_id) : undefined) ?? tool?.childId,
      result: item.type === "tool_search_output" ? undefined : refTo(line),
    });
    this.#scripts.output(callId, item.output, at);
    if (polled !== undefined) this.#scripts.polled(polled, body.text, told.exitCode, at);
    if (terminal && tool) this.#running.set(Number(terminal), tool);
    const command = polled === undefined ? undefined : this.#running.get(polled);
    this.#transcript.notePrinted(command?.callId ?? callId, () => body.text);
    if (command?.state === "background" && told.exitCode !== undefined)
      Object.assign(command, told, { ranUntil: at });
  }

  /** An event can say how a call went, before or after the call's output. */
  event(event: JsonObject, at: number | undefined, line: JsonLine): void {
    const id = asString(event.call_id ?? event.event_id ?? event.id) ?? "";
    const call = this.#transcript.call(id);
    const tool = call?.tool;
    if (!tool && id.startsWith("exec-")) return this.#scripts.event(event, at, line);
    this.#transcript.notePrinted(id, () => asString(event.aggregated_output) ?? "");
    if (!tool || tool.state === "cancelled" || tool.state === "refused") return;
    if (event.changes) call.diffLines = [refTo(line)];
    tool.childId ??= asString(spawnedBy(event));
    const result = asObject(event.result);
    const success =
      event.success ?? ("Err" in result ? false : "Ok" in result ? !asObject(result.Ok).isError : null);
    const byCode = verdictOfCode(asCount(event.exit_code));
    const state =
      stateOfStatus(event.status) ??
      byCode.state ??
      (success === null ? undefined : success ? "ok" : "error");
    if (!state) return;
    // A patch can also be given to the shell.
    if (state === "ok" && event.changes && !tool.writes) call.changed = pathsOf(event.changes);
    if (tool.state === "background") tool.ranUntil = at;
    tool.state = state === "ok" ? (byCode.state ?? state) : state;
    if (state !== "refused") tool.exitCode = byCode.exitCode ?? tool.exitCode;
    tool.endedAt ??= at;
  }
}

function spawnedBy(event: JsonObject): unknown {
  if (event.kind === "started") return event.agent_thread_id;
  return event.tool === "spawn_agent" ? asArray(event.receiver_thread_ids)[0] : event.new_thread_id;
}

function verdictOfOutput(head: string, wrapper: JsonObject): Verdict {
  const code = asCount(asObject(wrapper.metadata).exit_code) ?? EXIT_CODE.exec(head)?.[1];
  if (code !== undefined) return verdictOfCode(Number(code));
  if (STILL_RUNNING.test(head)) return {};
  if (/^(Wall time: .*\n)?aborted( by user.*)?\s*$/.test(head)) return { state: "cancelled" };
  const hasFailed = /^\w+ (verification )?failed/.test(head);
  if (/^[\w ]{0,40}rejected by user/.test(head) || (hasFailed && head.includes("rejected by user")))
    return { state: "refused" };
  if (AGAINST_POLICY.test(head) || (hasFailed && head.includes("Rejected(")))
    return { state: "refused", byRule: true };
  return hasFailed || NOT_CARRIED_OUT.test(head) || wrapper.success === false ? { state: "error" } : {};
}

function verdictOfCode(exitCode: number | undefined): Verdict {
  return exitCode === undefined ? {} : { state: exitCode === 0 ? "ok" : "error", exitCode };
}

function stateOfStatus(status: unknown): ToolFacts["state"] | undefined {
  if (status === "completed") return "ok";
  if (status === "failed") return "error";
  return status === "declined" ? "refused" : undefined;
}
