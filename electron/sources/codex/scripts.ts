import type { ToolFacts } from "../../../shared/model/item.ts";
import { asCount } from "../../files/as-count.ts";
import type { JsonLine } from "../../files/json-lines.ts";
import { asObject, asString, type JsonObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { type OutlineItem, refTo } from "../../stores/outline.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { pathsOf } from "./diffs.ts";

const HEADING = /^Script (completed|failed|terminated|running with cell ID (\S+))\n/;
const LOOKED_AT = /\bwrite_stdin\([^)]*?session_id["']?\s*:\s*(\d+)/g;

type Script = {
  call: OutlineItem;
  /** The terminals of the earlier commands that it looks in on. */
  looksAt: number[];
  /** The terminals of the commands that it left running. */
  running: Set<number>;
  hasFailed?: boolean;
  end?: "completed" | "failed" | "terminated";
};

/**
 * Current models send `exec` a script that calls the tools. What those do is told by events with ids of their
 * own, and by whatever results the script prints.
 */
export class Scripts {
  /** Those that have not answered, by call id. */
  readonly #unanswered = new Map<string, Script>();
  /** Those that answered before they ended, by cell id. A `wait` call brings the rest of their output. */
  readonly #cells = new Map<unknown, Script>();
  readonly #waits = new Map<string, Script>();
  readonly #terminals = new Map<number, Script>();
  readonly #transcript: Transcript;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  add(callId: string, call: OutlineItem, input: unknown): void {
    const awaited = call.label === "wait" && this.#cells.get(asObject(input).cell_id);
    if (awaited) this.#waits.set(callId, awaited);
    if (call.label !== "exec" || typeof input !== "string") return;
    this.#unanswered.set(callId, {
      call,
      looksAt: Array.from(input.matchAll(LOOKED_AT), ([, terminal]) => Number(terminal)),
      running: new Set(),
    });
  }

  /** A command or a file change of a script has ended. */
  event(event: JsonObject, at: number | undefined, line: JsonLine): void {
    const exitCode = asCount(event.exit_code);
    const terminal = Number(event.process_id);
    // A script that an interrupt left unanswered is not the one at work.
    const script =
      this.#terminals.get(terminal) ??
      [...this.#unanswered.values()].at(-1) ??
      [...this.#cells.values()].at(-1);
    if (!script) return;
    this.#notePrinted(script, asString(event.aggregated_output) ?? "");
    if (this.#terminals.has(terminal)) return this.#commandEnded(terminal, exitCode, at);
    note(script, exitCode);
    if (event.status === "failed" || event.status === "declined" || event.success === false)
      script.hasFailed = true;
    else if (event.changes) {
      script.call.changed = [...(script.call.changed ?? []), ...pathsOf(event.changes)];
      (script.call.diffLines ??= []).push(refTo(line));
    }
  }

  /** Revises the state of the script that this output is from, if any. */
  output(callId: string, output: unknown, at?: number): void {
    const script = this.#unanswered.get(callId) ?? this.#waits.get(callId);
    this.#unanswered.delete(callId);
    this.#waits.delete(callId);
    if (!script) return;
    const [head = "", ...printed] = textsOf(blocksOf(output));
    const [, end, cellId] = HEADING.exec(head) ?? [];
    if (end === undefined) return;
    const { looksAt } = script;
    const only = new Set(looksAt).size === 1 ? looksAt[0] : undefined;
    this.#notePrinted(this.#terminals.get(only ?? NaN) ?? script, printed.join("\n"));
    // A script may print any JSON, such as a file that it read.
    const results = printed
      .map((text) => asObject(text.startsWith("{") ? parseJsonOrUndefined(text) : undefined))
      .filter(({ output }) => typeof output === "string");
    // The result of a command that has ended does not name its terminal, so only their order tells several apart.
    for (const [position, result] of results.entries())
      this.#result(
        script,
        result,
        only ?? (results.length === looksAt.length ? looksAt[position] : undefined),
        at,
      );
    if (cellId !== undefined) this.#cells.set(cellId, script);
    else script.end = end as Script["end"];
    for (const [id, { end }] of this.#cells) if (end) this.#cells.delete(id);
    settle(script, at);
  }

  /** The model may also look in on a script's command by a call of its own. */
  polled(terminal: number, text: string, exitCode: number | undefined, at?: number): void {
    const script = this.#terminals.get(terminal);
    if (script) this.#notePrinted(script, text);
    if (exitCode !== undefined) this.#commandEnded(terminal, exitCode, at);
  }

  #notePrinted({ call }: Script, text: string): void {
    this.#transcript.notePrinted(call.tool?.callId, () => text);
  }

  #result(script: Script, result: JsonObject, lookedAt: number | undefined, at?: number): void {
    const [exitCode, terminal] = [asCount(result.exit_code), asCount(result.session_id)];
    note(script, exitCode);
    if (exitCode !== undefined) {
      if (lookedAt !== undefined) this.#commandEnded(lookedAt, exitCode, at);
    } else if (terminal !== undefined && !this.#terminals.has(terminal)) {
      this.#terminals.set(terminal, script);
      script.running.add(terminal);
    }
  }

  #commandEnded(terminal: number, exitCode: number | undefined, at?: number): void {
    const script = this.#terminals.get(terminal);
    if (!script) return;
    this.#terminals.delete(terminal);
    script.running.delete(terminal);
    note(script, exitCode);
    settle(script, at);
  }
}

/** Of several commands, the first that failed speaks for the script. */
function note(script: Script, exitCode: number | undefined): void {
  const { tool } = script.call;
  if (!tool || exitCode === undefined) return;
  tool.exitCode ||= exitCode;
  if (exitCode !== 0) script.hasFailed = true;
}

function settle(script: Script, at?: number): void {
  const { tool } = script.call;
  if (!tool) return;
  const state = stateOf(script);
  if (tool.state === "background" && state !== "background") tool.ranUntil = at;
  tool.state = state;
}

function stateOf({ end, running, hasFailed }: Script): ToolFacts["state"] {
  if (end === "terminated") return "cancelled";
  if (end === "failed") return "error";
  if (end === undefined || running.size > 0) return "background";
  return hasFailed ? "error" : "ok";
}
