import { excerpt } from "../../../shared/text/excerpt.ts";
import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../files/json-value.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import type { OutlineItem, OutlineLoop } from "../../stores/outline.ts";
import { blocksOf, textsOf } from "./blocks.ts";
import { viewOfCall } from "./tool-view.ts";

/** Finding a command costs a read of each candidate's output. */
const MAX_CANDIDATES = 8;
const MAX_NAME_CHARS = 40;
const TERMINAL = /^Process running with session ID (\d+)$/m;
const TO_AGENTS =
  /^(wait_agent|close_agent|resume_agent|interrupt_agent|send_input|send_message|followup_task)$/;

/**
 * Codex's calls name a running command or a sub-agent by an id, among their time limits. This says what they are
 * about, and is empty for any other call.
 */
export function followUpHeadline(
  call: OutlineItem,
  input: JsonObject,
  loops: OutlineLoop[],
  bodies: BodyLoader,
): string {
  const { label = "", at = Infinity } = call;
  if (label === "spawn_agent") return taskOf(input);
  if (label === "wait" && typeof input.cell_id === "string") return `script ${input.cell_id}`;
  if (label === "write_stdin" && typeof input.session_id === "number") {
    const { items = [] } = loops.findLast(({ startedAt = 0 }) => startedAt <= at) ?? {};
    const command = commandIn(input.session_id, items, at, bodies) ?? `terminal ${input.session_id}`;
    return input.chars ? `${JSON.stringify(input.chars)} to ${command}` : `output of ${command}`;
  }
  // `wait` was the first name of `wait_agent`.
  if (!TO_AGENTS.test(label) && !(label === "wait" && input.ids)) return "";
  const ids = [...asArray(input.targets ?? input.ids), input.target ?? input.id].flatMap(
    (id) => asString(id) ?? [],
  );
  if (ids.length === 0) return label === "wait_agent" ? "any agent" : "";
  const names = ids.map((id) => nameOfAgent(id, loops, bodies) || id).join(", ");
  // The message of the other calls is encrypted.
  const message = label === "send_input" && taskOf(input);
  return message ? `${names}: ${message}` : names;
}

function taskOf({ task_name, message, items }: JsonObject): string {
  return asString(task_name ?? message) ?? textsOf(blocksOf(items)).join(" ");
}

function commandIn(
  terminal: number,
  items: OutlineItem[],
  at: number,
  bodies: BodyLoader,
): string | undefined {
  const started = items
    .filter(
      ({ tool, at: calledAt = 0 }) => calledAt <= at && (tool?.state === "background" || tool?.ranUntil),
    )
    .slice(-MAX_CANDIDATES)
    .findLast(({ result }) => result && Number(TERMINAL.exec(bodies.body(result).text)?.[1]) === terminal);
  const view = started && viewOfCall(started.label ?? "", bodies.body(started.content));
  return view?.kind === "shell" ? view.command : undefined;
}

/** Early versions give an agent no nickname, so the start of its task stands for it. */
function nameOfAgent(id: string, loops: OutlineLoop[], bodies: BodyLoader): string {
  for (const { items } of loops) {
    const spawn = items.find(({ tool }) => tool?.childId === id);
    if (!spawn) continue;
    const { nickname } = asObject(spawn.result && parseJsonOrUndefined(bodies.body(spawn.result).text));
    const task = excerpt(taskOf(asObject(bodies.body(spawn.content).input)), MAX_NAME_CHARS);
    return asString(nickname) ?? (task && `"${task}"`);
  }
  return "";
}
