import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ProblemError } from "../../../shared/problem.ts";
import {
  asArray,
  asNumber,
  asObject,
  asString,
  isObject,
  type JsonObject,
  parseJsonOrUndefined,
} from "../../files/json-value.ts";
import { readDocument } from "../../files/log-bytes.ts";
import { wrongEncodingOf } from "../../files/wrong-format.ts";
import { readSideText, sideFileReader } from "../../stores/side-file.ts";
import { blocksOf, textsOf } from "../transcript/blocks.ts";
import {
  compactionFile,
  extensionOf,
  historyItemFile,
  manifestFile,
  subAgentFiles,
  TASK_CONTEXT_FILE,
  TASK_FILE,
  TASK_METADATA_FILE,
} from "./layout.ts";

// All of one session or task, gathered from its files. A kept copy is this value as JSON.

export type SavedSession = {
  cline: "session";
  id: string;
  parentId?: string;
  /** For a sub-agent, its parent's. */
  manifest: JsonObject;
  compaction: JsonObject;
  subAgents: SubAgent[];
  messages: JsonObject[];
};

export type SavedTask = {
  cline: "task";
  id: string;
  /** The extension that wrote it, where its folder tells and it is not Cline. */
  extension?: string;
  /** Its entry in the tool's list of tasks. */
  entry: JsonObject;
  messages: JsonObject[];
  /** The model's view. It is large, so `load` reads it only where the messages lack the requests. */
  context?: unknown[];
  isContextDamaged?: boolean;
  /** Each time that it saved a file, if the task has a list of its files. Read along with the model's view. */
  saves?: Save[];
};

export type Save = { path: string; at: number };

type SubAgent = { id?: string; task: string; at?: unknown };

const SNAPSHOT = /^\s*\{\s*"cline"\s*:\s*"(session|task)"/;
const TASK_MESSAGE = /^\s*\[\s*\{(?=[^]*"ts"\s*:)(?=[^]*"(say|ask)"\s*:\s*")/;
const SESSION_HEAD =
  /^\s*\{(?=[^]*"agent"\s*:\s*"(lead|subagent|teammate)")(?=[^]*"sessionId"\s*:)(?=[^]*"messages"\s*:\s*\[)/;

export function claimsDocument(ends: string): boolean {
  return SNAPSHOT.test(ends) || TASK_MESSAGE.test(ends) || SESSION_HEAD.test(ends);
}

/** Undefined for another program's file, such as the translations that share a task file's name. */
export function load(path: string): SavedSession | SavedTask | undefined {
  const text = readDocument(path);
  const value = parseJsonOrUndefined(text);
  if (value === undefined) {
    const isInPlace = /^(tasks|sessions)$/.test(basename(join(path, "../..")));
    if (!isInPlace && !claimsDocument(text.slice(0, 4096))) return undefined;
    const wrong = wrongEncodingOf(path);
    const why = wrong ? `${wrong.cause}. ${wrong.remedy}` : `it is ${text ? "not valid JSON" : "empty"}.`;
    throw new ProblemError("unreadable", `Cannot read ${path}: ${why}`);
  }
  if (Array.isArray(value)) return taskOf(path, value.filter(isObject));
  const document = asObject(value);
  if (!Array.isArray(document.messages)) return undefined;
  const messages = document.messages.filter(isObject);
  return document.cline ? fromSnapshot(document, messages) : sessionOf(path, document, messages);
}

export function loadWhole(path: string): SavedSession | SavedTask | undefined {
  const saved = load(path);
  if (saved?.cline !== "task" || saved.context) return saved;
  return { ...saved, context: contextBeside(path).context };
}

export function lacksRequests(messages: JsonObject[]): boolean {
  return messages.some(
    ({ say, text }) => say === "api_req_started" && !asString(text)?.includes('"request":'),
  );
}

function contextBeside(path: string): Pick<SavedTask, "context" | "isContextDamaged"> {
  const file = join(dirname(path), TASK_CONTEXT_FILE);
  const value = readBeside(file);
  return Array.isArray(value) ? { context: value } : { context: [], isContextDamaged: existsSync(file) };
}

function savesBeside(path: string): Save[] | undefined {
  const { files_in_context: files } = asObject(readBeside(join(dirname(path), TASK_METADATA_FILE)));
  if (!Array.isArray(files)) return undefined;
  const edits = files.map(asObject).filter(({ record_source }) => record_source === "roo_edited");
  return savesIn(edits.map((edit) => ({ path: edit.path, at: edit.roo_edit_date })));
}

function savesIn(list: unknown[]): Save[] {
  return list.map(asObject).map(({ path, at }) => ({ path: asString(path) ?? "", at: asNumber(at) ?? 0 }));
}

function sessionOf(path: string, document: JsonObject, messages: JsonObject[]): SavedSession | undefined {
  const id = asString(document.sessionId);
  if (!id) return undefined;
  const parentId = document.agent === "lead" ? undefined : asString(asObject(document.origin).parentThreadId);
  const { pid, status, started_at, cwd, metadata } = asObject(readBeside(manifestFile(path, parentId ?? id)));
  const { title, terminal_marker, git } = asObject(metadata);
  const manifest = { pid, status, started_at, cwd, title, terminal_marker, branch: asObject(git).branch };
  const compaction = asObject(readBeside(compactionFile(path)));
  return {
    cline: "session",
    id,
    parentId,
    manifest,
    compaction,
    subAgents: parentId ? [] : subAgentsBeside(path),
    messages,
  };
}

const readSubAgent = sideFileReader((text): SubAgent => {
  const { sessionId, messages } = asObject(parseJsonOrUndefined(text));
  const { content, ts } = asObject(asArray(messages)[0]);
  return { id: asString(sessionId), task: textsOf(blocksOf(content)).join("").trim(), at: ts };
});

function subAgentsBeside(path: string): SubAgent[] {
  const agents = subAgentFiles(path).flatMap((file) => readSubAgent(file) ?? []);
  return agents.sort((a, b) => Number(a.at) - Number(b.at));
}

const readTaskList = sideFileReader(
  (text) => new Map(asArray(parseJsonOrUndefined(text)).map((entry) => [asObject(entry).id, entry])),
);

function taskOf(path: string, messages: JsonObject[]): SavedTask | undefined {
  if (!messages.some(({ ts, say, ask }) => ts !== undefined && (say ?? ask))) return undefined;
  if (basename(path) !== TASK_FILE)
    return { cline: "task", id: basename(path, ".json"), entry: {}, messages, context: [] };
  const id = basename(dirname(path));
  const listed =
    readBeside(historyItemFile(path)) ?? readTaskList(join(path, "../../../state/taskHistory.json"))?.get(id);
  const {
    cwdOnTaskInitialization,
    workspace = cwdOnTaskInitialization,
    parentTaskId,
    childIds,
    mode,
  } = asObject(listed);
  const entry = { workspace, parentTaskId, childIds, mode };
  const context = lacksRequests(messages) ? { ...contextBeside(path), saves: savesBeside(path) } : {};
  return { cline: "task", id, extension: extensionOf(path), entry, messages, ...context };
}

function fromSnapshot(saved: JsonObject, messages: JsonObject[]): SavedSession | SavedTask | undefined {
  const id = asString(saved.id);
  if (!id) return undefined;
  if (saved.cline === "task") {
    const [extension, entry, context] = [
      asString(saved.extension),
      asObject(saved.entry),
      asArray(saved.context),
    ];
    const saves = Array.isArray(saved.saves) ? savesIn(saved.saves) : undefined;
    return { cline: "task", id, extension, entry, messages, context, saves };
  }
  const subAgents = asArray(saved.subAgents)
    .map(asObject)
    .map((agent) => ({ id: asString(agent.id), task: asString(agent.task) ?? "" }));
  const [manifest, compaction] = [asObject(saved.manifest), asObject(saved.compaction)];
  return {
    cline: "session",
    id,
    parentId: asString(saved.parentId),
    manifest,
    compaction,
    subAgents,
    messages,
  };
}

function readBeside(path: string): unknown {
  return parseJsonOrUndefined(readSideText(path) ?? "");
}
