import type { Image, ToolView } from "../../../../shared/model/item.ts";
import { asObject, asString, type JsonObject, parseJsonOrUndefined } from "../../../files/json-value.ts";
import { imageOf } from "../../transcript/blocks.ts";
import { pathFrom } from "../../transcript/shell-files.ts";
import type { CallEnd, Transcript } from "../../transcript/transcript.ts";
import type { Save } from "../saved.ts";
import { findUse } from "./find-use.ts";
import { outcomeOf } from "./outcome.ts";
import type { Reply, ToolUse } from "./replies.ts";
import { viewOf } from "./views.ts";

/** A call of the latest reply. `hasRun` says that the log shows it to have finished, in whatever way. */
type OpenCall = {
  callId: string;
  name: string;
  use?: ToolUse;
  isApproved: boolean;
  wasRefused?: boolean;
  /** Of a patch, after its first file. */
  isLaterFile?: boolean;
  output: string[];
  image?: Image;
  isPartial: boolean;
  hasRun: boolean;
  hasFailed?: boolean;
  endedAt?: number;
};

const RESULT =
  /^\[(?!attempt_completion|ask_followup_question|plan_mode_respond)\w+(?: [^]{0,2000}?)?\] Result:\s*/gm;
/** What the person typed with an approval comes before the call's result, in earlier versions under a heading of its own. */
const APPROVAL_NOTE = /^The user approved this operation(?![^]*<\/feedback>\s*\S)/;
/** What the tool adds to a request for the model's sake. */
const INJECTED = /^(<environment_details>|# (task_progress|TODO LIST) [A-Z]{4})/m;
const SUB_TASK = /^Subtask ([\w-]+) completed\./;
const SHOWN_AS_REPLY = /^(attempt_completion|ask_followup_question)$/;
/** The tools whose `content` is what they found, and not what they were given. */
const FINDS = /^(listFiles\w+|listCodeDefinitionNames|searchFiles)$/;

/** A task's calls have no ids and no results. What they returned is in the next request, or in the model's view. */
export class Calls {
  readonly #transcript: Transcript;
  readonly #saves: Save[] | undefined;
  #open: OpenCall[] = [];
  /** A call that finished just before a stop has its result in the first request after it. */
  #brokenOff: OpenCall[] = [];
  #reply: Reply | undefined;
  #count = 0;

  constructor(transcript: Transcript, saves?: Save[]) {
    this.#saves = saves;
    this.#transcript = transcript;
  }

  get areOpen(): boolean {
    return this.#open.length > 0;
  }

  /** Whether the model's view tells how each call of the latest reply went. */
  get hasAllResults(): boolean {
    return this.#reply?.uses.some(({ result }) => result !== undefined) === true;
  }

  /** The calls that follow belong to this reply. */
  begin(reply: Reply | undefined): void {
    this.#reply = reply;
  }

  add(kind: string, message: JsonObject, at?: number): void {
    const { name, input, found } = describe(kind, asString(message.text) ?? "");
    // It hands a sub-task's answer to its parent, after the loop's end.
    if (name === "finishTask") return;
    const taken = new Set(this.#open.flatMap(({ use }) => use ?? []));
    const use = findUse(this.#reply?.uses ?? [], taken, name, input);
    const cwd = asString(use?.input.cwd);
    const view = viewOf(name, input, asString(use?.input.patch));
    const callId = this.#addCall(name, cwd ? { ...input, cwd } : input, view, message, at);
    const isApproved = message.isAnswered === true;
    // A patch has the result of its first file only. Of the others, Roo notes which were approved.
    const first = use && this.#open.find((other) => other.use === use);
    this.#open.push({
      callId,
      name,
      output: found ? [found] : [],
      isPartial: message.partial === true,
      hasRun: message.commandCompleted === true,
      isApproved,
      ...(first ? { isLaterFile: true, wasRefused: first.isApproved && !isApproved } : { use }),
    });
  }

  /** Returns whether there was a call for it. A command prints in pieces, and may go on doing so. */
  addOutput(
    text: string,
    at: number | undefined,
    facts: Pick<OpenCall, "hasFailed"> & { isLast?: boolean },
  ): boolean {
    const call = this.#open.at(-1);
    if (!call) return false;
    if (text) call.output.push(text);
    call.endedAt = at;
    call.hasRun ||= facts.isLast === true;
    call.hasFailed ||= facts.hasFailed;
    return true;
  }

  /** A browser's result is JSON, with a screenshot in it. */
  addPage(result: string, at: number | undefined): void {
    const { currentUrl, logs, screenshot } = asObject(parseJsonOrUndefined(result));
    this.addOutput([currentUrl, logs].filter(asString).join("\n"), at, { isLast: true });
    const call = this.#open.at(-1);
    if (call && screenshot) call.image = imageOf({ image_url: screenshot });
  }

  /** The model is asked again, so the calls have returned. */
  finish(request: string, at?: number): void {
    this.#endByUses(at);
    const answers = (request || this.#takeAnswers()).split(INJECTED, 1)[0] ?? "";
    const [, ...answered] = answers.split(RESULT);
    const results = answered.filter((result) => !APPROVAL_NOTE.test(result));
    // Roo answers some calls twice, under the same heading.
    if (this.#open.length === 1 && new Set(answers.match(RESULT)).size === 1) results.splice(1);
    if (this.#open.length === 0 && results.length === this.#brokenOff.length)
      for (const [index, call] of this.#brokenOff.entries()) {
        const result = results[index]?.trim();
        if (result) this.#end(call, outcomeOf(result), result);
      }
    this.#brokenOff = [];
    const isPaired = results.length === this.#open.length;
    for (const [index, call] of this.#open.entries()) {
      const result = isPaired ? results[index]?.trim() : undefined;
      const outcome = result
        ? outcomeOf(result)
        : ({ state: call.isPartial ? "cancelled" : "returned" } as const);
      this.#end(call, { ...outcome, endedAt: at }, result);
    }
    this.#open = [];
  }

  /** The task was interrupted, or its loop ends here. */
  breakOff(state: "cancelled" | "pending" | "returned"): void {
    this.#endByUses();
    if (this.areOpen && this.#reply?.answers.join("\n").match(RESULT)) this.finish("");
    for (const call of this.#open)
      this.#end(call, call.hasRun ? { state: "returned", endedAt: call.endedAt } : { state });
    if (this.areOpen) this.#brokenOff = this.#open;
    this.#open = [];
  }

  #takeAnswers(): string {
    const answers = this.#reply?.answers.splice(0) ?? [];
    // A sub-task's answer has no heading.
    return answers.map((text) => (SUB_TASK.test(text) ? `[new_task] Result:\n${text}` : text)).join("\n\n");
  }

  /** Also lists the calls that the person was never shown, such as an edit that did not fit. */
  #endByUses(endedAt?: number): void {
    if (!this.hasAllResults) return;
    const unshown = new Set(this.#reply?.uses.splice(0));
    for (const call of this.#open.splice(0)) {
      const { use, isPartial, wasRefused } = call;
      if (use) unshown.delete(use);
      const outcome = use?.result === undefined ? undefined : outcomeOf(use.result, use.isError);
      const state = wasRefused ? "refused" : isPartial ? "cancelled" : "returned";
      this.#end(call, { state, ...outcome, endedAt: endedAt ?? call.endedAt }, use?.result);
    }
    for (const use of unshown) {
      const { name, input, result, isError } = use;
      if (result === undefined || SHOWN_AS_REPLY.test(name)) continue;
      const callId = this.#addCall(name, input, undefined, use, endedAt);
      this.#transcript.endCall(callId, { ...outcomeOf(result, isError), result: { text: result } });
    }
  }

  #addCall(name: string, input: JsonObject, view: ToolView | undefined, raw: unknown, at?: number): string {
    const callId = `call-${++this.#count}`;
    this.#transcript.addCall({ callId, name, input, view, at, content: { text: "", input, view, raw } });
    return callId;
  }

  #end(call: OpenCall, end: CallEnd, result?: string): void {
    const { callId, name, output, image, hasFailed } = call;
    // The request has only the start and end of a long output, so what was printed comes first.
    const text =
      output.length > 0 && end.state !== "refused"
        ? output.map((piece) => piece.replace(/\n$/, "")).join("\n")
        : result;
    const known = end.state === "returned" && !text ? "unrecorded" : end.state;
    const state = hasFailed && known !== "refused" ? "error" : known;
    const body = text ? { text, ...(image && { images: [image] }) } : undefined;
    const childId = name === "newTask" ? SUB_TASK.exec(result ?? "")?.[1] : undefined;
    this.#transcript.endCall(callId, { ...end, state, result: body, ...(childId && { childId }) });
    if (state === "unrecorded") this.#dropUnsavedWrites(call);
  }

  /** An edit without a result may have been refused. Kilo notes no approval, but it lists the files that it saved. */
  #dropUnsavedWrites({ callId, isApproved, isLaterFile }: OpenCall): void {
    const { tool, at = 0 } = this.#transcript.call(callId) ?? {};
    if (!tool?.writes || isApproved || !(this.#saves ?? isLaterFile)) return;
    const { writes, endedAt = Infinity } = tool;
    const project = this.#transcript.outline.header.project ?? ".";
    const paths = new Set(writes.map((path) => pathFrom(project, path)));
    const isIt = (save: Save): boolean =>
      save.at >= at && save.at <= endedAt && paths.has(pathFrom(project, save.path));
    if (!this.#saves?.some(isIt)) tool.writes = undefined;
  }
}

function describe(kind: string, text: string): { name: string; input: JsonObject; found?: string } {
  if (kind === "command")
    return { name: "execute_command", input: { command: text.replace(/REQ_APP$/, "") } };
  if (kind === "browser_action_launch")
    return { name: "browser_action", input: { action: "launch", url: text } };
  if (kind === "condense") return { name: kind, input: { summary: text } };
  const input = asObject(parseJsonOrUndefined(text));
  if (kind === "use_mcp_server")
    return { name: [input.serverName, input.toolName ?? "resource"].map(asString).join("."), input };
  const { tool, ...fields } = input;
  const name = asString(tool) ?? kind;
  const { content, ...given } = fields;
  return FINDS.test(name) ? { name, input: given, found: asString(content) } : { name, input: fields };
}
