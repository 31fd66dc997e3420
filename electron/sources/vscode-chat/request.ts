import type { Image } from "../../../shared/model/item.ts";
import type { Turn } from "../../../shared/model/loop.ts";
import { asCount } from "../../files/as-count.ts";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { Outline, OutlineLoop } from "../../stores/outline.ts";
import { promptHeading } from "../transcript/prompt-heading.ts";
import { touch, Transcript } from "../transcript/transcript.ts";
import { endingOf, type Form, STATE, stateOf } from "./endings.ts";
import { Response } from "./response.ts";

/** A request as an outline of one loop, and its sub-agents by the calls that started them. */
export type ReadRequest = { own: Outline; agents: Map<string, Transcript>; isWaiting: boolean };

/** Every request that VS Code writes has one, if only an empty one. */
export function promptOf({ message }: JsonObject): string | undefined {
  return asString(message) ?? asString(asObject(message).text);
}

/** The summary that replaced everything before a round of this request. */
export function summaryOf({ result }: JsonObject): string | undefined {
  const { summaries, summary } = asObject(asObject(result).metadata);
  return asString(asObject(asArray(summaries).at(-1) ?? summary).text);
}

/** An undone request stays in the file until the next is sent. With `afterUndoStop`, only its end was undone. */
export function isUndone({ shouldBeRemovedOnSend: undone, isHidden }: JsonObject): boolean {
  return isHidden === true || (isObject(undone) && undone.afterUndoStop === undefined);
}

export function readRequest(request: JsonObject, form: Form): ReadRequest {
  const { requestId, message, timestamp, modelId, confirmation, modelState } = request;
  const result = asObject(request.result);
  const transcript = new Transcript("");
  const at = asTime(timestamp);
  const text = promptOf(request) ?? "";
  const attached = attachedImages(request);
  const images = attached.flatMap(imageIn);
  const isTyped = request.isSystemInitiated !== true && request.hiddenFromTranscript !== true;
  const loop = transcript.openLoop({
    id: asString(requestId) ?? "",
    prompt: isTyped ? promptHeading(text, attached.length > 0) : "",
    startedAt: at,
    abandoned: isUndone(request) || undefined,
  });
  const content = {
    text,
    ...(images.length > 0 && { images }),
    raw: { requestId, timestamp, modelId, confirmation, message },
  };
  transcript.add(
    isTyped ? { kind: "prompt", at, content } : { kind: "notice", label: "From VS Code", at, content },
  );

  const summary = summaryOf(request);
  if (summary) transcript.addCompaction({ content: { text: summary } });
  const firstOutput = loop.items.length;
  loop.ending = endingOf(request, form);
  const response = new Response(transcript, loop, asObject(result.metadata));
  response.read(request.response);
  if (loop.ending) noteEnd(loop, request);
  loop.turns = turnsOf(request).map((turn) => ({ item: firstOutput, at, endedAt: loop.endedAt, ...turn }));

  const error = asString(asObject(result.errorDetails).message);
  if (error && loop.ending && loop.ending.kind !== "cancelled") {
    const raw = { modelState, errorDetails: result.errorDetails };
    const notice = { label: "Error", isError: true, at: loop.endedAt, content: { text: error, raw } };
    loop.ending.item = transcript.add({ kind: "notice", ...notice });
  }
  return { own: transcript.outline, agents: response.agents, isWaiting: stateOf(request) === STATE.waiting };
}

function attachedImages({ variableData }: JsonObject): JsonObject[] {
  const attached = asArray(asObject(variableData).variables).map(asObject);
  return attached.filter(({ kind, isImage }) => kind === "image" || isImage === true);
}

/** Earlier versions save the bytes as an object, with a key for each. Some save only the file's address. */
function imageIn({ value, mimeType }: JsonObject): Image[] {
  const saved = asObject(value);
  const base64 =
    "0" in saved ? Buffer.from(Object.values(saved).map(Number)).toString("base64") : asString(saved.$base64);
  return base64 ? [{ mediaType: asString(mimeType) ?? "image/png", base64 }] : [];
}

function noteEnd(loop: OutlineLoop, request: JsonObject): void {
  // The time of a request that was cut off is when its chat was next opened.
  if (loop.startedAt === undefined || loop.ending?.kind === "cut-off") return;
  const elapsedMs = asCount(asObject(asObject(request.result).timings).totalElapsed);
  const until = asTime(asObject(request.modelState).completedAt) ?? loop.startedAt + (elapsedMs ?? 0);
  touch(loop, until);
  // `elapsedMs` leaves out the waits for a person.
  const ms = asCount(request.elapsedMs) ?? elapsedMs;
  if (ms !== undefined) loop.statedWork = { ms, until };
}

/** Only a request's totals are saved, so each model's calls count as one. `promptTokens` is of the last call alone. */
function turnsOf(request: JsonObject): Omit<Turn, "item">[] {
  const metadata = asObject(asObject(request.result).metadata);
  const requestId = asString(request.requestId);
  const contextTokens = asCount(request.promptTokens ?? metadata.promptTokens);
  const stated = asArray(request.modelTotals).map(asObject);
  const named = asString(metadata.resolvedModel) ?? asString(request.modelId)?.replace(/^copilot\//, "");
  const totals = stated.length > 0 ? stated : [{ model: named, outputTokens: request.completionTokens }];
  return totals.map(({ model, inputTokens, cachedTokens, outputTokens }, index) => {
    const output = asCount(outputTokens);
    const cacheRead = asCount(cachedTokens) ?? 0;
    const input = Math.max(0, (asCount(inputTokens) ?? 0) - cacheRead);
    return {
      // Exports keep a request's UUID. The oldest chats only number their requests.
      id: requestId && /[\da-f-]{36}$/.test(requestId) ? `${requestId}:${index}` : undefined,
      model: asString(model),
      tokens: output === undefined ? undefined : { input, output, cacheRead, cacheWrite: 0 },
      lacksInput: asCount(inputTokens) === undefined || undefined,
      contextTokens,
    };
  });
}
