import { basename, dirname, join } from "node:path";
import { expandHome, type Host, pathsOf } from "../../files/host.ts";
import type { JsonObject } from "../../files/json-value.ts";
import { namesIn, readSideObject } from "../../stores/side-file.ts";
import { pathsIn } from "../transcript/paths-in.ts";

/** Memories, checkpoints, saved outputs, and the list of typed prompts. */
const BESIDE_CHATS = /[\\/]\.qwen[\\/](tmp|projects)[\\/][^\\/]+[\\/](?!(chats|subagents)$)[^\\/]+$/;
const SUBAGENT_LOG = /[\\/]subagents[\\/][^\\/]+[\\/]agent-[^\\/]+\.jsonl$/;
const SESSION_LOG = /[\\/]chats[\\/](archive[\\/])?(?!session-)[^\\/]+\.jsonl$/;
const UNDER_PROJECTS = /^(.*)[\\/]projects[\\/][^\\/]+[\\/]chats[\\/]/;
const TELEMETRY = ".telemetry.json";
const PROCESS_FILE = /^(.*)[\\/]sessions[\\/]\d+\.json$/;

/** The runtime folder applies only to the Qwen that was started with it, so the usual one is listed too. */
export function sessionFolders({ platform, env, homeDir }: Host): string[] {
  const paths = pathsOf(platform);
  const home = expandHome(env.QWEN_HOME || paths.join(homeDir, ".qwen"), homeDir);
  const runtime = expandHome(env.QWEN_RUNTIME_DIR ?? "", homeDir);
  // A relative one is relative to each project, so it names no one folder.
  const roots = paths.isAbsolute(runtime) ? [runtime, home] : [home];
  return roots.flatMap((root) => [paths.resolve(root, "projects"), paths.resolve(root, "tmp")]);
}

/** The runtime folder that a log's place suggests. */
export function rootOf(path: string): string | undefined {
  return UNDER_PROJECTS.exec(path)?.[1];
}

export function isOtherData(path: string): boolean {
  // Telemetry has the lines of a log, and can outlast its own.
  if (BESIDE_CHATS.test(path) || path.endsWith(TELEMETRY)) return true;
  // A process file holds the secret of its control socket, and its name alone does not tell it from a session.
  const root = path.endsWith(".json") ? PROCESS_FILE.exec(path)?.[1] : undefined;
  return root !== undefined && (basename(root) === ".qwen" || namesIn(root)?.includes("projects") === true);
}

export function idOfFile(path: string): string {
  return basename(path).replace(/\.jsonl$/, "");
}

/** Names the process that last had the session open. A sub-agent goes by its parent's. */
export function runtimeFile(path: string, isSubagent: boolean): string {
  const folder = dirname(path);
  if (!isSubagent) return join(folder, `${idOfFile(path)}.runtime.json`);
  return join(folder, "..", "..", "chats", `${basename(folder)}.runtime.json`);
}

export function subAgentFolders(path: string): string[] {
  const inChats = SESSION_LOG.exec(path);
  if (!inChats) return [];
  return pathsIn(join(path.slice(0, inChats.index), "subagents"), (name) => name === idOfFile(path));
}

/** The file beside a log that says how its loops ended. */
export function endingFiles(path: string): string[] {
  if (SESSION_LOG.test(path)) return [telemetryFile(path)];
  return SUBAGENT_LOG.test(path) ? [metaFileOf(path)] : [];
}

/** Where it exists, Qwen lists the session by the title in it. */
export function titleFile(path: string): string {
  return join(dirname(path), `${idOfFile(path)}.title.json`);
}

export function telemetryFile(path: string): string {
  return join(dirname(path), idOfFile(path) + TELEMETRY);
}

/** It also holds the provider's address, which may have a key in it, so it is never copied. */
export function subagentMeta(path: string): JsonObject {
  return readSideObject(metaFileOf(path)) ?? {};
}

function metaFileOf(path: string): string {
  return join(dirname(path), `${idOfFile(path)}.meta.json`);
}
