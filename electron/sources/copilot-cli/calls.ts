import type { ToolFacts } from "../../../shared/model/item.ts";
import { asCount } from "../../files/as-count.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import type { LineRef } from "../../stores/outline.ts";
import { isShellTool } from "../transcript/tool-view.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { callBody, outputOf } from "./bodies.ts";

// Copilot ends a command's output with a remark in angle brackets.
const REMARK_CHARS = 600;
const EXITED = /<(?:shellId: (\S+) completed|exited) with exit code (-?\d+)>\s*$/;
const STOPPED = /^<command with id: (\S+) stopped>$/;
const GOES_ON =
  /<command (?=[^<>]*(?:background|still running))[^<>]*?(?:shell|session)Id: ([\w-]+)[^<>]*>\s*$/;

/** One agent's calls, from request to result. */
export class Calls {
  readonly #transcript: Transcript;
  readonly #pending = new Set<ToolFacts>();
  readonly #inBackground = new Map<unknown, ToolFacts>();

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  get haveAllReturned(): boolean {
    return this.#pending.size === 0;
  }

  add(request: JsonObject, content: LineRef, at?: number): void {
    const callId = asString(request.toolCallId) ?? "";
    const name = asString(request.name ?? request.toolName) ?? "tool";
    this.#transcript.addCall({ ...callBody(request), callId, name, content, at });
    const tool = this.#transcript.call(callId)?.tool;
    if (tool?.state === "pending") this.#pending.add(tool);
  }

  /** The answer to a request for permission. */
  decide(callId: string, answer: string, at?: number): void {
    const tool = this.#transcript.call(callId)?.tool;
    if (tool?.state !== "pending") return;
    if (!/^(denied|cancelled)/.test(answer)) tool.startedAt = at;
    else {
      const byRule = /^denied(?!-interactively)/.test(answer) || undefined;
      Object.assign(tool, { state: "refused", byRule, endedAt: at });
      this.#pending.delete(tool);
    }
  }

  end(data: JsonObject, result: LineRef, at?: number): void {
    const callId = asString(data.toolCallId) ?? "";
    const { tool, label = "" } = this.#transcript.call(callId) ?? {};
    const output = outputOf(data);
    const remark = output.slice(-REMARK_CHARS);
    const [, endedShell, printedCode] = EXITED.exec(remark) ?? [];
    const isShell = isShellTool(label);
    const exitCode = isShell ? asCount(asObject(data.shellExecution).exitCode ?? printedCode) : undefined;
    const shell = isShell && exitCode === undefined ? GOES_ON.exec(remark)?.[1] : undefined;
    const outcome = tool?.state === "refused" ? tool : outcomeOf(data, exitCode, shell !== undefined);
    const { state, byRule } = outcome;
    this.#transcript.endCall(callId, { state, byRule, exitCode, endedAt: at, result });
    // A later call reads the output of a command that went on in the background.
    this.#transcript.notePrinted(this.#inBackground.get(endedShell)?.callId ?? callId, () => output);
    this.endInBackground(endedShell, printedCode, at);
    if (label.startsWith("stop_"))
      this.#leaveBackground(STOPPED.exec(remark)?.[1], { state: "cancelled" }, at);
    if (!tool) return;
    this.#pending.delete(tool);
    if (state === "background") this.#inBackground.set(shell, tool);
  }

  endInBackground(shell: unknown, statedCode: unknown, at?: number): void {
    const exitCode = asCount(statedCode);
    const state = exitCode === undefined ? "returned" : exitCode === 0 ? "ok" : "error";
    this.#leaveBackground(shell, { state, exitCode }, at);
  }

  #leaveBackground(shell: unknown, outcome: Pick<ToolFacts, "state" | "exitCode">, at?: number): void {
    const tool = this.#inBackground.get(shell);
    if (tool) Object.assign(tool, outcome, { ranUntil: at });
    this.#inBackground.delete(shell);
  }

  /** A cancelled call gets no result. */
  cancel(at?: number): void {
    for (const tool of this.#pending) Object.assign(tool, { state: "cancelled", endedAt: at });
    this.#pending.clear();
  }

  /** What follows does not wait for them. */
  forgetPending(): void {
    this.#pending.clear();
  }

  /** The process is gone, so nothing will tell how its calls ended. */
  abandon(): void {
    this.forgetPending();
    for (const shell of this.#inBackground.keys()) this.endInBackground(shell, undefined);
  }
}

/** A command that fails is logged as a success. */
function outcomeOf(
  { success, error }: JsonObject,
  exitCode: number | undefined,
  goesOn: boolean,
): Pick<ToolFacts, "state" | "byRule"> {
  const { code } = asObject(error);
  if (code === "denied" || code === "rejected")
    return { state: "refused", byRule: code === "denied" || undefined };
  if (success === false || exitCode) return { state: "error" };
  return { state: goesOn ? "background" : "ok" };
}
