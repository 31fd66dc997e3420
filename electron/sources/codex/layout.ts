import { basename, dirname, join, resolve } from "node:path";
import { type Host, pathsOf } from "../../files/host.ts";
import { namesIn } from "../../stores/side-file.ts";
import type { SessionPlace, Standing, SubAgentPlaces } from "../source.ts";
import { pathsIn } from "../transcript/paths-in.ts";

const UNDER_ROOT = /^(.*)[\\/](?:sessions(?:[\\/]\d{4}[\\/]\d\d[\\/]\d\d)?|archived_sessions)[\\/][^\\/]+$/;
const ROLLOUT_NAME = /^rollout-.*?([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$/;
const UUID_TIME_DIGITS = 12;
/** A name has a whole day, in a zone that is not known. */
const DAY_MARGIN_MS = 2 * 24 * 3_600_000;
export const SESSION_FOLDERS = ["sessions", "archived_sessions"];

export function usualRoot({ platform, env, homeDir }: Host): string {
  const paths = pathsOf(platform);
  return paths.resolve(env.CODEX_HOME || paths.join(homeDir, ".codex"));
}

export function sessionFolders(host: Host): string[] {
  return SESSION_FOLDERS.map((name) => pathsOf(host.platform).join(usualRoot(host), name));
}

/** The root that a rollout's place suggests. A copied folder has one too. */
export function rootOf(path: string): string | undefined {
  return UNDER_ROOT.exec(path)?.[1];
}

/** Starting Codex fills its root with databases, so only a folder that it already uses will do. */
export function isUsedByCodex(root: string, host: Host): boolean {
  return (
    resolve(root) === usualRoot(host) || !!namesIn(root)?.some((name) => /^state_\d+\.sqlite$/.test(name))
  );
}

/** A revert leaves a rollout as it is and goes on in a new one, whose name adds an id that starts with its time. */
export function standingOf({ path, header }: SessionPlace): Standing {
  const [, threadId, revertId] = ROLLOUT_NAME.exec(basename(path)) ?? [];
  return {
    isNamedRight: threadId === header.id,
    isPlacedRight: rootOf(path) !== undefined,
    generation: revertId ? parseInt(revertId.replace("-", "").slice(0, UUID_TIME_DIGITS), 16) : 0,
    library: rootOf(path) ?? dirname(path),
  };
}

/** The rollout that another one names as the start of its history. */
export function findRollout(id: string, nearPath: string): string | undefined {
  const isIt = (name: string): boolean => withoutZst(name).endsWith(`${id}.jsonl`);
  return foldersNear(nearPath)
    .flatMap((folder) => pathsIn(folder, isIt))
    .next().value;
}

/** A sub-agent's rollout is named by the day on which it began, which is one of its parent's. */
export function subAgentPlaces({ path, header }: SessionPlace, lastActiveAt: number): SubAgentPlaces {
  const isOfThen = (name: string): boolean => {
    const day = Date.parse(/^rollout-(\d{4}-\d\d-\d\d)T/.exec(name)?.[1] ?? "");
    return day > (header.startedAt ?? 0) - DAY_MARGIN_MS && day < lastActiveAt + DAY_MARGIN_MS;
  };
  return {
    candidates: foldersNear(path)
      .flatMap((folder) => pathsIn(folder, isOfThen))
      .toArray(),
  };
}

/** A rollout's own folder, and then all of its root's. */
function* foldersNear(path: string): Generator<string, undefined> {
  yield dirname(path);
  const root = rootOf(path);
  // Keeping a starred session's copy up to date repeats this walk, so `namesIn` lists only folders that changed.
  const folders = root === undefined ? [] : SESSION_FOLDERS.map((name) => join(root, name));
  for (const folder of folders) {
    if (folder !== dirname(path)) yield folder;
    folders.push(...pathsIn(folder, (name) => /^\d+$/.test(name)));
  }
}

export function idOfFile(path: string): string {
  return /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/.exec(basename(path))?.[0] ?? basename(path, ".jsonl");
}

function withoutZst(name: string): string {
  return name.replace(/\.zst$/, "");
}
