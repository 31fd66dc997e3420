import { hash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { type Host, pathsOf, xdgConfigFolder } from "../../files/host.ts";
import { namesIn } from "../../stores/side-file.ts";
import { isEditorState, userFolder } from "../transcript/editor-folders.ts";
import { pathsIn } from "../transcript/paths-in.ts";

export const DATABASE_NAME = /^state\.vscdb$/;

const TRANSCRIPT = /^(.*)[\\/]projects[\\/]([^\\/]+)[\\/]agent-transcripts[\\/]/;
/** Terminals, tool descriptions and logins lie beside the transcripts. */
const BESIDE_TRANSCRIPTS =
  /[\\/]\.(config[\\/])?cursor[\\/](projects[\\/][^\\/]+[\\/](?!agent-transcripts$)[^\\/]+|acp-sessions|ai-tracking|chats|extensions|plugins|worktrees)$/;
/** The slugs of windows without a folder. */
const NO_PROJECT = /^(\d+|empty-window)$/;

export function cursorFolders(host: Host): string[] {
  const { env, homeDir, platform } = host;
  const paths = pathsOf(platform);
  const roots = [paths.join(homeDir, ".cursor"), env.CURSOR_CONFIG_DIR];
  if (platform === "linux") roots.push(paths.join(xdgConfigFolder(host), "cursor"));
  return [
    paths.join(userFolder(host, "Cursor"), "globalStorage", "state.vscdb"),
    ...roots.flatMap((root) => (root ? paths.join(root, "projects") : [])),
  ];
}

export function isOtherData(path: string): boolean {
  return BESIDE_TRANSCRIPTS.test(path) || isEditorState(path);
}

export function idOfTranscript(path: string): string {
  return basename(path).replace(/\.(jsonl|txt|md)(\.zst)?$/, "");
}

export function parentOfTranscript(path: string): string | undefined {
  return basename(dirname(path)) === "subagents" ? basename(dirname(dirname(path))) : undefined;
}

/** They lie in the folder that has its id. It lies in that folder too, or beside it. */
export function subAgentFolders(path: string): string[] {
  const [folder, id] = [dirname(path), idOfTranscript(path)];
  return pathsIn(basename(folder) === id ? folder : join(folder, id), (name) => name === "subagents");
}

/** Of the files that hold one chat, the later form wins, and a sub-agent's own over its twin at the top. */
export function rankOfTranscript(path: string): number {
  if (parentOfTranscript(path)) return 3;
  if (!/\.jsonl(\.zst)?$/.test(path)) return 0;
  return basename(dirname(path)) === idOfTranscript(path) ? 2 : 1;
}

/** The project's path with its symbols turned into dashes. */
export function slugOfTranscript(path: string): string | undefined {
  const slug = TRANSCRIPT.exec(path)?.[2];
  return slug && !NO_PROJECT.test(slug) ? slug : undefined;
}

/** The command line's facts about a chat, which the editor's chats lack. Their folder is named by the project's MD5. */
export function cliMetaFile(path: string, project: string | null): string | undefined {
  const root = TRANSCRIPT.exec(path)?.[1];
  if (root === undefined) return undefined;
  const [chats, id] = [join(root, "chats"), idOfTranscript(path)];
  const projects = namesIn(chats) ?? [];
  const own = hash("md5", project ?? "");
  const found = (projects.includes(own) ? [own] : projects).find((name) =>
    namesIn(join(chats, name))?.includes(id),
  );
  return found && join(chats, found, id, "meta.json");
}
