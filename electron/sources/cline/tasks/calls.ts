import type { Image } from "../../../../shared/model/item.ts";
import { asCount } from "../../../files/as-count.ts";
import { asObject, asString, type JsonObject, parseJsonOrUndefined } from "../../../files/json-value.ts";
import { imageOf } from "../../transcript/blocks.ts";
import type { CallEnd, Transcript } from "../../transcript/transcript.ts";
import { viewOf } from "./views.ts";

/** A call of the latest reply. `hasRun` says that the log shows it to have finished, in whatever way. */
type OpenCall = {
  callId: string;
  output: string[];
  image?: Image;
  isPartial: boolean;
  hasRun: boolean;
  hasFailed?: boolean;
  endedAt?: number;
};

const RESULT =
  /^\[(?!attempt_completion|ask_followup_question|plan_mode_respond)\w+(?: [^]{0,2000}?)?\] Result:\s*/gm;
/** What the person typed with an approval comes before the call's result, under the same heading. */
const APPROVAL_NOTE = "The user approved this operation";
/** Roo's words for an edit that it could not make, and for a file that it could not read. */
const FAILURE =
  /^(The tool execution failed|Error:|No changes needed for |(.+\n\n)?<error_details>|<file><path>.*<\/path><error>)/;
/** What the tool adds to a request for the model's sake. */
const INJECTED = /^(<environment_details>|# (task_progress|TODO LIST) [A-Z]{4})/m;
/** The tools whose `content` is what they found, and not what they were given. */
const FINDS = /^(listFiles\w+|listCodeDefinitionNames|searchFiles)$/;

/** A task's calls have no ids and no results. What they returned is at the start of the next request, if that was kept. */
export class Calls {
  readonly #transcript: Transcript;
  #open: OpenCall[] = [];
  /** A call that finished just before a stop has its result in the first request after it. */
  #brokenOff: OpenCall[] = [];
  #count = 0;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  add(kind: string, message: JsonObject, at?: number): void {
    const { name, input, found } = describe(kind, asString(message.text) ?? "");
    // It hands a sub-task's answer to its parent, after the loop's end.
    if (name === "finishTask") return;
    const callId = `call-${++this.#count}`;
    const view = viewOf(name, input);
    this.#transcript.addCall({
      callId,
      name,
      input,
      view,
      at,
      content: { text: "", input, view, raw: message },
    });
    const [isPartial, hasRun] = [message.partial === true, message.commandCompleted === true];
    this.#open.push({ callId, output: found ? [found] : [], isPartial, hasRun });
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
    const answers = request.split(INJECTED, 1)[0] ?? "";
    const [, ...answered] = answers.split(RESULT);
    const results = answered.filter((result) => !result.startsWith(APPROVAL_NOTE));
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
    for (const call of this.#open)
      this.#end(call, call.hasRun ? { state: "returned", endedAt: call.endedAt } : { state });
    if (this.#open.length > 0) this.#brokenOff = this.#open;
    this.#open = [];
  }

  #end({ callId, output, image, hasFailed }: OpenCall, end: CallEnd, result?: string): void {
    // The request has only the start and end of a long output, so what was printed comes first.
    const text =
      output.length > 0 && end.state !== "refused"
        ? output.map((piece) => piece.replace(/\n$/, "")).join("\n")
        : result;
    const known = end.state === "returned" && !text ? "unrecorded" : end.state;
    const state = hasFailed && known !== "refused" ? "error" : known;
    const body = text ? { text, ...(image && { images: [image] }) } : undefined;
    this.#transcript.endCall(callId, { ...end, state, result: body });
  }
}

function describe(kind: string, text: string): { name: string; input: JsonObject; found?: string } {
  if (kind === "command")
    return { name: "execute_command", input: { command: text.replace(/REQ_APP$/, "") } };
  if (kind === "browser_action_launch")
    return { name: "browser_action", input: { action: "launch", url: text } };
  const input = asObject(parseJsonOrUndefined(text));
  if (kind === "use_mcp_server")
    return { name: [input.serverName, input.toolName ?? "resource"].map(asString).join("."), input };
  const { tool, ...fields } = input;
  const name = asString(tool) ?? kind;
  const { content, ...given } = fields;
  return FINDS.test(name) ? { name, input: given, found: asString(content) } : { name, input: fields };
}

function outcomeOf(result: string): Pick<CallEnd, "state" | "byRule" | "exitCode"> {
  if (/^(The user denied this|Skipping tool)/.test(result)) return { state: "refused" };
  if (/^Access to .{1,500} is blocked by/.test(result)) return { state: "refused", byRule: true };
  if (FAILURE.test(result)) return { state: "error" };
  if (!result.startsWith("Command ")) return { state: "ok" };
  const exitCode = asCount(
    /exit code:? (-?\d+)/i.exec(result.slice(0, 500).split("Output:", 1)[0] ?? "")?.[1],
  );
  return { state: exitCode === undefined ? "returned" : exitCode === 0 ? "ok" : "error", exitCode };
}
