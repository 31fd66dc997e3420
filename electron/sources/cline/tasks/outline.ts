import {
  asArray,
  asObject,
  asString,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../../files/json-value.ts";
import type { Outline } from "../../../stores/outline.ts";
import { blocksOf, textsOf } from "../../transcript/blocks.ts";
import { Transcript } from "../../transcript/transcript.ts";
import { ROO, TASK_CONTEXT_FILE } from "../layout.ts";
import { lacksRequests, type SavedTask } from "../saved.ts";
import { isCallOrAnswer, Loops } from "./loops.ts";
import { repliesTo } from "./replies.ts";

const ONLY_IN_ROO = /"apiProtocol":|# Current Mode\\n<slug>/;
const WORKSPACE = /^# Current Work(?:ing|space) Directory \((.+)\) Files$/m;

export function outlineOfTask(task: SavedTask): Outline {
  const { id, extension, entry, messages, context = [] } = task;
  // Away from its extension's folder, a task of Roo or Kilo shows by what only they write.
  const isLikeRoo = messages.some(
    ({ say, text }) =>
      say === "checkpoint_saved" || (say === "api_req_started" && ONLY_IN_ROO.test(asString(text) ?? "")),
  );
  const fork = extension ?? (isLikeRoo ? ROO : null);
  const requests = messages.filter(({ say }) => say === "api_req_started");
  const transcript = new Transcript(id);
  transcript.outline.header.project = asString(entry.workspace) || projectIn(requests[0], context[0]);
  if (task.isContextDamaged)
    transcript.addFault(`The calls' results are unknown: ${TASK_CONTEXT_FILE} is not a valid JSON list.`);
  const loops = new Loops(
    transcript,
    fork !== null,
    repliesTo(requests, lacksRequests(messages) ? context : []),
    fork === null ? undefined : task.saves,
  );
  for (const message of withoutDrafts(messages)) loops.add(message);
  loops.end();

  const { outline } = transcript;
  const parentId = asString(entry.parentTaskId);
  Object.assign(outline.header, {
    agent: asString(entry.mode) ?? null,
    parent: parentId ? { id: parentId } : undefined,
    own: { isTask: true, fork },
  });
  linkSubTasks(outline, asArray(entry.childIds));
  return outline;
}

/**
 * Both tools may write a text a second time, and leave one marked as partial although the model went on to
 * something else.
 */
function withoutDrafts(messages: JsonObject[]): JsonObject[] {
  const shown = messages.filter(({ say }) => say !== "checkpoint_saved");
  return shown.flatMap<JsonObject>((message, index) => {
    const next = shown[index + 1];
    if (!next || (message.say !== "text" && message.say !== "reasoning")) return message;
    const isPartial = message.partial === true;
    if (message.say === "text" && next.say === "text") {
      const [text = "", later = ""] = [asString(message.text), asString(next.text)];
      return (isPartial ? later.startsWith(text) : later === text) ? [] : message;
    }
    const wentOn = next.say === "text" || isCallOrAnswer(next);
    return isPartial && wentOn ? { ...message, partial: false } : message;
  });
}

/** The first request names it, in either file. */
function projectIn(first: JsonObject | undefined, inContext: unknown): string | null {
  const request =
    asString(asObject(parseJsonOrUndefined(asString(first?.text) ?? "")).request) ??
    textsOf(blocksOf(asObject(inContext).content)).join("\n");
  return WORKSPACE.exec(request.slice(request.lastIndexOf("<environment_details>")))?.[1] ?? null;
}

/** Until a result names its sub-task only their order links them, so none is linked if the counts differ. */
function linkSubTasks({ loops }: Outline, childIds: unknown[]): void {
  const calls = loops.flatMap(({ items }) =>
    items.flatMap(({ label, tool }) => (label === "newTask" && tool?.state !== "refused" && tool) || []),
  );
  if (calls.length !== childIds.length) return;
  for (const [index, tool] of calls.entries()) tool.childId ??= asString(childIds[index]);
}
