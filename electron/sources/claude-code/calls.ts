import { join } from "node:path";
import type { ToolFacts } from "../../../shared/model/item.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { asCount } from "../../files/as-count.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import { type OutlineItem, refTo } from "../../stores/outline.ts";
import { addHeartbeat, type CallEnd, type Transcript, wasStopped } from "../transcript/transcript.ts";
import { changedByShell } from "./diffs.ts";
import { RelayedCalls } from "./relayed-calls.ts";
import { fullestOutput, savedFileName } from "./saved-output.ts";
import { namedTaskKey, taskKey } from "./teammates.ts";
import { INTERRUPT_MARKER, taskReport } from "./user-text.ts";

const TURNED_DOWN = "The user doesn't want to";
/** Only the permission prompt takes a reason. */
const WITH_REASON = /^[^\n]{0,400}(the user said|provided the following reason)/;
const DENIED_BY_RULE =
  /^(Permission (to use .* has been|for this action (was|has been)) denied|PreToolUse:\S+ hook |Hook PreToolUse:\S+ denied |<tool_use_error>Blocked: )/s;
/** With nobody to ask, as in print mode, a call that needs permission is refused. */
const NOT_GRANTED =
  /^(Claude requested permissions to |This command requires approval|This \w+ command contains multiple operations|.{1,1000} was blocked\. For security, Claude Code may only )/;
const BESIDE_A_FAILURE = /^<tool_use_error>(Sibling tool call errored|Cancelled: parallel tool call )/;
const PLAN_TOOL = "ExitPlanMode";
const APPROVED_PLAN = "Implement the following plan:";
const TASK_STATES = new Map<unknown, ToolFacts["state"]>([
  ["completed", "ok"],
  ["failed", "error"],
  ["killed", "cancelled"],
  ["stopped", "cancelled"],
]);

/** `made-up` is the result that resuming after a crash invents for a call that never returned. */
export type ResultKind = "returned" | "stopped" | "made-up";

export function resultText({ content }: JsonObject): string {
  return asString(content) ?? textsOf(blocksOf(content))[0] ?? "";
}

/** What becomes of one conversation's calls: their progress, their results, and their end in the background. */
export class Calls {
  readonly #transcript: Transcript;
  readonly #outputsFolder: string;
  readonly #callIdOfTask = new Map<unknown, string>();
  readonly #seenRunning = new Set<string>();
  readonly #spawnOfTask = new Map<string, OutlineItem>();
  #relayed: RelayedCalls | undefined;

  constructor(transcript: Transcript, outputsFolder: string) {
    this.#transcript = transcript;
    this.#outputsFolder = outputsFolder;
  }

  needsOutputOf(callId: unknown, { type }: JsonObject): boolean {
    return (type === "progress" ? this.#relayed : this.#transcript)?.needsOutputOf(callId) === true;
  }

  result(line: JsonLine, block: JsonObject, part: number, at?: number): ResultKind {
    const text = resultText(block);
    const end: CallEnd = block.is_error === true ? failureOf(text, line.value) : { state: "ok" };
    if (end.state === "error" && line.value.toolDenialKind === "interrupted") return "made-up";

    const callId = asString(block.tool_use_id) ?? "";
    if (this.#seenRunning.delete(callId)) end.maybeRefused = undefined;
    const isPlan = this.#transcript.call(callId)?.label === PLAN_TOOL;
    if (isPlan && wasStopped(end) && !WITH_REASON.test(text)) end.maybeApproved = true;
    const details = asObject(line.value.toolUseResult);
    this.#transcript.notePrinted(callId, () => fullestOutput(text, line.value.toolUseResult));
    // Some tools, such as SendMessage, say only here that they failed.
    if (end.state === "ok" && details.success === false) end.state = "error";
    const agentId = asString(details.agentId);
    const taskId =
      details.backgroundTaskId ?? (details.status === "async_launched" ? (details.taskId ?? agentId) : null);
    if (taskId) {
      end.state = "background";
      this.#callIdOfTask.set(taskId, callId);
      this.#transcript.noteTask(callId, asString(taskId) ?? "");
    }
    if (agentId) end.childId = this.#transcript.call(callId)?.tool?.childId ?? `agent-${agentId}`;
    else if (details.status === "teammate_spawned") this.#spawned(callId, details);
    const fileName = savedFileName(text);
    end.result = { ...refTo(line, part), file: fileName && join(this.#outputsFolder, fileName) };
    end.endedAt = at;
    this.#transcript.endCall(callId, end);
    // A staged write is held for review, and has not changed its file.
    const changed = details.staged === true ? [] : details.bashEditDiff ? changedByShell(details) : undefined;
    if (changed) Object.assign(this.#transcript.call(callId) ?? {}, { changed });
    this.#lookedAtTask(details, at);
    return wasStopped(end) ? "stopped" : "returned";
  }

  /** Claude Code compacts by itself only between turns, and then may not log the results that filled the context. */
  autoCompacted(): void {
    const { items = [], turns = [] } = this.#transcript.lastLoop ?? {};
    for (const { tool } of items.slice(turns.at(-1)?.item))
      if (tool?.state === "pending") tool.state = "returned";
  }

  /** Approving a plan for a fresh context is logged as its refusal, and then as this prompt. */
  prompted(text: string): void {
    const loop = text.startsWith(APPROVED_PLAN) ? this.#transcript.lastLoop : undefined;
    const tool = loop?.items.findLast((item) => item.tool)?.tool;
    if (!loop?.ending || !tool?.maybeApproved) return;
    Object.assign(tool, { state: "returned", maybeApproved: undefined });
    loop.ending.detail = "you approved the plan, and the work went on in a fresh context";
  }

  /** Takes any text that may be a background task's report. */
  report(text: string, at?: number): void {
    const report = this.#callIdOfTask.size > 0 ? taskReport(text) : undefined;
    if (report) this.#endTask(report.id, report.status, at);
  }

  /** A running command reports its age, which tells its work from the wait for permission before it. */
  progress({ parentToolUseID, data }: JsonObject, at: number | undefined, line: JsonLine): void {
    const call = this.#transcript.call(asString(parentToolUseID) ?? "");
    const tool = call?.tool;
    const { type, elapsedTimeSeconds } = asObject(data);
    if (call && type === "agent_progress")
      (this.#relayed ??= new RelayedCalls(this.#transcript.outline.header.project)).note(
        call,
        asObject(data),
        at,
        line,
      );
    if (tool?.state !== "pending" || at === undefined) return;
    if (type !== "hook_progress") this.#seenRunning.add(tool.callId);
    const elapsedSecs = asCount(elapsedTimeSeconds);
    if (elapsedSecs === undefined) this.heartbeat(at);
    else tool.startedAt ??= at - elapsedSecs * 1000;
  }

  heartbeat(at: number | undefined): void {
    addHeartbeat(this.#transcript.lastLoop, at);
  }

  /** What two calls have in common tells neither's teammate. */
  #spawned(callId: string, { name, prompt }: JsonObject): void {
    const call = this.#transcript.call(callId);
    if (!call || typeof prompt !== "string") return;
    const task = taskKey(prompt);
    for (const key of [task, namedTaskKey(name, task)]) {
      const earlier = this.#spawnOfTask.get(key);
      if (earlier) {
        earlier.childNames = earlier.childNames?.filter((one) => one !== key);
      } else {
        this.#spawnOfTask.set(key, call);
        (call.childNames ??= []).push(key);
      }
    }
  }

  /** The tools that read or stop a background task say how it stands. */
  #lookedAtTask(details: JsonObject, at?: number): void {
    const task = details.task ? asObject(details.task) : details;
    const id = task.task_id ?? task.shellId ?? task.shell_id;
    const wasKilled = /^Successfully (stopped|killed)/.test(asString(task.message) ?? "");
    if (id !== undefined) this.#endTask(id, wasKilled ? "killed" : task.status, at);
  }

  #endTask(id: unknown, status: unknown, at?: number): void {
    const tool = this.#transcript.call(this.#callIdOfTask.get(id) ?? "")?.tool;
    const state = TASK_STATES.get(status);
    if (tool?.state !== "background" || !state) return;
    this.#callIdOfTask.delete(id);
    Object.assign(tool, { state, ranUntil: at });
  }
}

function failureOf(text: string, line: JsonObject): CallEnd {
  const exit = /^Exit code (\d+)\n?/.exec(text);
  if (text.startsWith(INTERRUPT_MARKER, exit?.[0].length)) return { state: "cancelled" };
  if (text.startsWith(TURNED_DOWN)) {
    if (line.toolDenialBeforeRun === true || WITH_REASON.test(text)) return { state: "refused" };
    // Without these newer fields, a refusal and Esc read the same.
    const isKnown = line.toolCallEnded !== undefined || line.toolDenialBeforeRun === false;
    return { state: "cancelled", maybeRefused: isKnown ? undefined : true };
  }
  if (BESIDE_A_FAILURE.test(text)) return { state: "error", skipped: true };
  const { decision, source } = asObject(line.permissionDecision);
  const isMarked =
    line.toolDenialBeforeRun === true || line.toolDenialKind === "permission-rule" || decision === "reject";
  if (isMarked || DENIED_BY_RULE.test(text) || NOT_GRANTED.test(text)) {
    const isByPerson = line.toolDenialByPerson === true || source === "user_reject";
    return { state: "refused", byRule: isByPerson ? undefined : true };
  }
  return { state: "error", exitCode: exit ? Number(exit[1]) : undefined };
}
