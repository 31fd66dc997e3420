import { basename, dirname, join } from "node:path";
import { type Host, pathsOf } from "../../files/host.ts";
import { namesIn, readSideObject } from "../../stores/side-file.ts";
import type { SessionPlace, SubAgentPlaces } from "../source.ts";
import { userFolders } from "../transcript/editor-folders.ts";
import { pathsIn } from "../transcript/paths-in.ts";

export const TASK_FILE = "ui_messages.json";
export const TASK_CONTEXT_FILE = "api_conversation_history.json";
export const TASK_METADATA_FILE = "task_metadata.json";
export const MESSAGES = ".messages.json";
export const ROO = "Roo Code";
export const KILO = "Kilo Code";
export const SECRETS = /^(secrets|globalState|global-state|providers|(cline_)?mcp_settings)\.json/;

/** Each extension's name, where it is not Cline's own. */
const EXTENSIONS = new Map([
  ["saoudrizwan.claude-dev", undefined],
  ["rooveterinaryinc.roo-cline", ROO],
  ["kilocode.kilo-code", KILO],
]);
const EDITORS = ["Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"];

const SESSION_FILE = /[\\/](?:sessions[\\/][^\\/]+[\\/][^\\/]+|([^\\/]+)[\\/]\1)\.messages\.json$/;
const IN_SESSION = /[\\/]([^\\/]+)[\\/]\1(\.compaction)?\.json$/;
const IN_TASK = /[\\/]tasks[\\/][^\\/]+[\\/][^\\/]+$/;
/** Keys, databases, and whole copies of projects. */
const IN_ROOT = /[\\/](settings|state|db|logs|locks|cache|checkpoints|puppeteer|workspaces)([\\/][^\\/]+)?$/;
/** Kilo's first CLI and its Agent Manager run the extension outside the editor. */
const KILO_ROOT = /[\\/]\.kilocode[\\/]cli[\\/]global$/;
const WORKTREES = /[\\/]\.cline[\\/]worktrees$/;

export function storageFolders(host: Host): string[] {
  const paths = pathsOf(host.platform);
  return [
    sessionsFolder(host),
    paths.join(dataFolder(host), "tasks"),
    paths.join(host.homeDir, ".kilocode", "cli", "global", "tasks"),
    ...userFolders(host, EDITORS).flatMap((user) =>
      [...EXTENSIONS.keys()].map((id) => paths.join(user, "globalStorage", id, "tasks")),
    ),
  ];
}

export function sessionsFolder(host: Host): string {
  const paths = pathsOf(host.platform);
  return paths.resolve(host.env.CLINE_SESSION_DATA_DIR || paths.join(dataFolder(host), "sessions"));
}

function dataFolder({ platform, env, homeDir }: Host): string {
  const paths = pathsOf(platform);
  return paths.resolve(
    env.CLINE_DATA_DIR || paths.join(env.CLINE_DIR || paths.join(homeDir, ".cline"), "data"),
  );
}

/** The file that a session or a task is known by. */
export function isMainFile(path: string): boolean {
  return path.endsWith("messages.json") && (basename(path) === TASK_FILE || SESSION_FILE.test(path));
}

export function isOtherData(path: string): boolean {
  const has = (name: string): boolean => namesIn(dirname(path))?.includes(name) === true;
  if (IN_TASK.test(path) && !path.endsWith(TASK_FILE) && (has(TASK_FILE) || has(TASK_CONTEXT_FILE)))
    return true;
  if (path.endsWith(".json") && IN_SESSION.test(path)) return has(basename(dirname(path)) + MESSAGES);
  const inRoot = IN_ROOT.exec(path);
  return inRoot ? isRoot(path.slice(0, inRoot.index)) : WORKTREES.test(path);
}

function isRoot(folder: string): boolean {
  if (EXTENSIONS.has(basename(folder).toLowerCase()) || KILO_ROOT.test(folder)) return true;
  const names = namesIn(folder) ?? [];
  const hasKeys =
    names.includes("globalState.json") || namesIn(join(folder, "settings"))?.includes("providers.json");
  return hasKeys === true || /[\\/]\.cline[\\/]data$/.test(folder);
}

export function extensionOf(taskFile: string): string | undefined {
  const root = join(taskFile, "../../..");
  return KILO_ROOT.test(root) ? KILO : EXTENSIONS.get(basename(root).toLowerCase());
}

/** A sub-agent has no manifest, and lies beside its parent's. */
export function manifestFile(path: string, id: string): string {
  return join(dirname(path), `${basename(id)}.json`);
}

/** A task's have folders beside its own. */
export function subAgentPlaces({ path, header }: SessionPlace): SubAgentPlaces {
  if (basename(path) !== TASK_FILE) return { paths: subAgentFiles(path) };
  const tasks = pathsIn(join(path, "../.."), () => true).map((folder) => join(folder, TASK_FILE));
  return { paths: tasks.filter((task) => readSideObject(historyItemFile(task))?.parentTaskId === header.id) };
}

export function subAgentFiles(path: string): string[] {
  return pathsIn(dirname(path), (name) => name.startsWith("agent_") && name.endsWith(MESSAGES));
}

export function compactionFile(path: string): string {
  return join(dirname(path), `${basename(path, MESSAGES)}.compaction.json`);
}

export function historyItemFile(taskFile: string): string {
  return join(dirname(taskFile), "history_item.json");
}

/** A session's folder changes when a sub-agent starts. */
export function changingFiles(path: string): string[] {
  if (basename(path) === TASK_FILE) return [historyItemFile(path), join(dirname(path), TASK_CONTEXT_FILE)];
  return [dirname(path), manifestFile(path, basename(dirname(path))), compactionFile(path)];
}
