import type { Turn } from "../../../shared/model/loop.ts";
import { asCount } from "../../files/as-count.ts";
import { asArray, asObject, asString, asText, type JsonObject } from "../../files/json-value.ts";
import { asTime } from "../../files/timestamp.ts";
import type { InlineBody } from "../../stores/outline.ts";
import { bodyOfBlocks } from "../transcript/blocks.ts";
import { type MessageWithParts, type SavedSession, UNREADABLE } from "./saved-session.ts";

// Both layouts become the same steps, since version 2 also holds loops that it copied from version 1.

type Common = { id: string; at?: number; raw: JsonObject };
type ModelCall = { endedAt?: number; error?: JsonObject; usage: Pick<Turn, "model" | "tokens" | "costUsd"> };

export type Reply = Common & ModelCall & { kind: "reply"; blocks: JsonObject[]; finish?: string };
export type Compaction = Common &
  ModelCall & {
    kind: "compaction";
    isAutomatic: boolean;
    isDone: boolean;
    /** OpenCode writes the last prompt again after this one. */
    replaysPrompt?: boolean;
    summary: string;
    firstKeptId?: unknown;
  };
export type Prompt = Common & { kind: "prompt"; body: InlineBody };

export type Step =
  | Prompt
  | Reply
  | Compaction
  | (Common & { kind: "injected"; text: string })
  | (Common & { kind: "idle"; outcome: unknown; error?: JsonObject })
  | (Common & { kind: "notice"; label: string; text: string })
  | (Common & { kind: "other"; type: string });

const SWITCHES = new Map<unknown, string>([
  ["model-switched", "Model"],
  ["agent-switched", "Agent"],
  ["location-switched", "Folder"],
]);
const BEFORE_1_2 = /^(0|1\.[01])\./;

export function stepsOf(session: SavedSession): Step[] {
  const isOld = BEFORE_1_2.test(asString(session.info.version) ?? "");
  if (session.layout === 2) return session.messages.map((message) => stepOfRow(message, isOld));
  const summaries = new Map(
    session.messages.filter(({ info }) => info.summary === true).map((one) => [one.info.parentID, one]),
  );
  const merged = new Set<MessageWithParts | undefined>();
  return session.messages.flatMap((message): Step | Step[] => {
    const { info, parts } = message;
    const request = parts.find(({ type }) => type === "compaction");
    if (request) {
      const summary = summaries.get(info.id);
      merged.add(summary);
      return { ...compactionOf(request, summary, isOld), id: asText(info.id), at: commonOf(info).at };
    }
    // Early versions wrote a summary without a request for it.
    if (info.summary === true) return merged.has(message) ? [] : compactionOf({}, message, isOld);
    if (info.role === "assistant") return replyOf(info, parts, isOld);
    if (info.role !== "user")
      return { ...commonOf(info), kind: "other", type: asText(info.role ?? info.type) };
    const broken = parts.filter(({ type }) => type === UNREADABLE);
    return [promptOf(message), ...broken.map((part) => stepOfRow(part, isOld))];
  });
}

/** A file that a prompt or a result carries: an image if it holds one, else its name. */
export function blockOfFile(file: JsonObject): JsonObject {
  const mime = asString(file.mime) ?? "";
  const url = asString(file.data)
    ? `data:${mime};base64,${asText(file.data)}`
    : asString(file.url ?? file.uri);
  if (mime.startsWith("image/") && url?.startsWith(`data:${mime};base64,`)) return { image_url: url };
  return { text: `[Attached: ${asString(file.filename ?? file.name) ?? (mime || "a file")}]` };
}

function promptOf({ info, parts }: MessageWithParts): Step {
  const blocks = parts.flatMap((part): JsonObject[] => {
    if (part.type === "file") return [blockOfFile(part)];
    if (part.type === "subtask") return [{ text: asString(part.prompt) ?? "" }];
    return part.type === "text" && !part.synthetic && !part.ignored
      ? [{ text: asString(part.text) ?? "" }]
      : [];
  });
  const hidden = parts.find(({ type }) => type === "text");
  if (blocks.length === 0 && hidden)
    return { ...commonOf(info), kind: "injected", text: asString(hidden.text) ?? "" };
  // A prompt's `summary` holds whole files that changed after it.
  const raw = { info: { ...info, summary: undefined }, parts };
  return { ...commonOf(info), kind: "prompt", body: { ...bodyOfBlocks(blocks), raw } };
}

function compactionOf(
  request: JsonObject,
  summary: MessageWithParts | undefined,
  isOld: boolean,
): Compaction {
  const { info = {}, parts = [] } = summary ?? {};
  const call = modelCallOf(info, isOld);
  return {
    ...commonOf(info),
    ...call,
    raw: { request, ...summary },
    kind: "compaction",
    isAutomatic: request.auto === true,
    isDone: !call.error && (info.finish ?? call.endedAt) !== undefined,
    replaysPrompt: request.overflow === true,
    summary: parts.flatMap(({ type, text }) => (type === "text" && asString(text)) || []).join("\n\n"),
    firstKeptId: request.tail_start_id,
  };
}

function stepOfRow(row: JsonObject, isOld: boolean): Step {
  const common = commonOf(row);
  const text = asString(row.text) ?? "";
  switch (row.type) {
    case "user": {
      const files = asArray(row.files).map((file) => blockOfFile(asObject(file)));
      return { ...common, kind: "prompt", body: { ...bodyOfBlocks([{ text }, ...files]), raw: row } };
    }
    case "assistant":
      return replyOf(row, asArray(row.content).map(asObject), isOld);
    case "idle":
      return { ...common, kind: "idle", outcome: row.outcome, error: errorOf(row) };
    case "compaction":
      return {
        ...common,
        ...modelCallOf(row, isOld),
        kind: "compaction",
        isAutomatic: row.reason !== "manual",
        isDone: row.status === "completed",
        summary: asString(row.summary) ?? "",
        firstKeptId: asObject(row.metadata).keepID,
      };
    case "shell": {
      const texts = [row.command, asObject(row.output).output].filter(asString);
      return { ...common, kind: "notice", label: "Shell command", text: texts.join("\n\n") };
    }
    case "synthetic":
    case "system":
    case "skill":
      return { ...common, kind: "injected", text };
    default: {
      const label = SWITCHES.get(row.type);
      const to = asString(asObject(row.model).id ?? row.agent ?? asObject(row.location).directory) ?? "";
      return label
        ? { ...common, kind: "notice", label, text: to }
        : { ...common, kind: "other", type: asString(row.type) ?? "untyped" };
    }
  }
}

function replyOf(message: JsonObject, blocks: JsonObject[], isOld: boolean): Reply {
  const finish = finishOf(message, blocks);
  return { ...commonOf(message), ...modelCallOf(message, isOld), kind: "reply", blocks, finish };
}

/** OpenCode goes on after a call of its own, whatever the provider said, unless that gave the structured answer. */
function finishOf(message: JsonObject, blocks: JsonObject[]): string | undefined {
  const finish = asString(message.finish);
  if (message.structured !== undefined) return "stop";
  return finish && finish !== "tool-calls" && blocks.some(isAnsweredCall) ? "tool-calls" : finish;
}

/** Not one that the provider ran itself, nor one that broke off while the model wrote it. */
function isAnsweredCall({ type, executed, metadata, state }: JsonObject): boolean {
  if (type !== "tool" || executed === true || asObject(metadata).providerExecuted === true) return false;
  return asObject(asObject(state).metadata).interrupted !== true;
}

function commonOf(message: JsonObject): Common {
  return { id: asText(message.id), at: asTime(asObject(message.time).created), raw: message };
}

function errorOf({ error }: JsonObject): JsonObject | undefined {
  return error ? asObject(error) : undefined;
}

/** Zeros stand for "not known": in the counts of a call that broke off, and in the cost of a model without a price. */
function modelCallOf(message: JsonObject, isOld: boolean): ModelCall {
  const counts = asObject(message.tokens);
  const tokens = {
    input: asCount(counts.input) ?? 0,
    output: asCount(counts.output) ?? 0,
    cacheRead: asCount(asObject(counts.cache).read) ?? 0,
    cacheWrite: asCount(asObject(counts.cache).write) ?? 0,
  };
  const sum = tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;
  const total = asCount(counts.total);
  // Early versions counted reasoning as output too.
  if (total === undefined ? !isOld : total > sum) tokens.output += asCount(counts.reasoning) ?? 0;
  return {
    endedAt: asTime(asObject(message.time).completed),
    error: errorOf(message),
    usage: {
      model: asString(message.modelID ?? asObject(message.model).id),
      tokens: sum + tokens.output > 0 ? tokens : undefined,
      costUsd: asCount(message.cost) || undefined,
    },
  };
}
