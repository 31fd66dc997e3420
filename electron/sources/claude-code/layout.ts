import { basename, dirname, join, relative, sep } from "node:path";
import { type Host, pathsOf, xdgConfigFolder } from "../../files/host.ts";
import type { SessionPlace, Standing, SubAgentPlaces } from "../source.ts";
import { pathsIn } from "../transcript/paths-in.ts";

const MAX_SLUG_CHARS = 200;
const EXTENSION = /(\.(jsonl|ndjson|json))?(\.zst|\.gz)?$/i;
const UNDER_PROJECTS = /^(.*)[\\/]projects[\\/][^\\/]+[\\/](?:[^\\/]+[\\/]subagents[\\/].+|[^\\/]+)$/;
const UNDER_SUBAGENTS = /([^\\/]+)[\\/]subagents[\\/](?:workflows[\\/][^\\/]+[\\/])?[^\\/]+$/;

export function projectsFolder({ platform, env, homeDir }: Host): string {
  const paths = pathsOf(platform);
  return paths.resolve(env.CLAUDE_CONFIG_DIR || paths.join(homeDir, ".claude"), "projects");
}

/** Some 1.0 versions wrote to the second. */
export function projectsFolders(host: Host): string[] {
  return [projectsFolder(host), pathsOf(host.platform).resolve(xdgConfigFolder(host), "claude", "projects")];
}

/** The file's name is the id: lines copied from another session can still carry that one's. */
export function idOfFile(path: string): string {
  return basename(path).replace(EXTENSION, "");
}

export function parentIdOfFile(path: string): string | undefined {
  // The pattern is slow to fail, and most files are no sub-agent's.
  return path.includes("subagents") ? UNDER_SUBAGENTS.exec(path)?.[1] : undefined;
}

/** The config folder that a log's place suggests. */
export function rootOf(path: string): string | undefined {
  return UNDER_PROJECTS.exec(path)?.[1];
}

/** Where the running processes of the log's own installation are listed. */
export function processFolder(path: string): string | undefined {
  const root = rootOf(path);
  return root === undefined ? undefined : join(root, "sessions");
}

export function titleFile(path: string): string {
  return `${path.replace(EXTENSION, "")}${sep}custom-title.json`;
}

/** Where outputs too large for the log lie, relative to its folder. Sub-agents use their parent's. */
export function outputsFolder(path: string): string {
  const parentFolder = /^(.*)[\\/]subagents[\\/]/.exec(parentIdOfFile(path) ? path : "")?.[1];
  return join(parentFolder ? relative(dirname(path), parentFolder) : idOfFile(path), "tool-results");
}

/** Earlier versions wrote them beside their parent. */
export function subAgentPlaces({ path }: SessionPlace): SubAgentPlaces {
  return {
    paths: [join(dirname(path), idOfFile(path), "subagents")],
    candidates: pathsIn(dirname(path), (name) => /^agent-.*\.jsonl$/.test(name)),
  };
}

export function subagentMetaFile(path: string): string {
  return join(dirname(path), `${idOfFile(path)}.meta.json`);
}

/** A session lies in the folder that is named after its project, and a sub-agent in its parent's. */
export function standingOf({ path, header }: SessionPlace): Standing {
  const folder = basename(dirname(path));
  const slug = (header.project ?? "").replace(/[^A-Za-z0-9]/g, "-").slice(0, MAX_SLUG_CHARS);
  return {
    isNamedRight: path.endsWith(".jsonl"),
    isPlacedRight: header.parent ? folder === "subagents" : folder.slice(0, MAX_SLUG_CHARS) === slug,
  };
}
