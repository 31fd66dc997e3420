import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expandHome, type Host, pathsOf } from "../../../files/host.ts";
import { asObject, asString, parseJsonOrUndefined } from "../../../files/json-value.ts";
import type { Header } from "../../../stores/outline.ts";
import { namesIn, sideFileReader } from "../../../stores/side-file.ts";
import { readOnlyRelative, type RecordFacts } from "../../relative.ts";
import type { SessionPlace, Standing } from "../../source.ts";
import { pi } from "../index.ts";
import { headerOfFile, idOfFile } from "../layout.ts";
import { ARCHIVE, IN_SESSIONS, isOpenClawPath } from "./openclaw-paths.ts";

const INDEX = "sessions.json";
/** A copy can have a valid header. */
const COPY = /\.(checkpoint\.[^\\/]+|trajectory[.-][^\\/]+|jsonl\.bak[^\\/]*)$|[\\/]sessions\.json\.[^\\/]+$/;
const BESIDE_SESSIONS = /[\\/]agents[\\/][^\\/]+[\\/](?!sessions$)[^\\/]+$/;
const BESIDE_AGENTS = /[\\/](\.openclaw[\\/](?!agents$)[^\\/]+|credentials|identity|devices|browser)$/;

export const openClaw = readOnlyRelative(pi, {
  label: "OpenClaw",
  folders: agentFolders,
  neverRead: /^(auth-profiles\.json|openclaw\.json|openclaw-agent\.sqlite)/,
  passesOver: isOtherData,
  wrote: ({ path, header }) => header.own?.writer === "openclaw" || isOpenClawPath(path),
  standing: standingOf,
  records: {
    idsIn: (path) =>
      IN_SESSIONS.test(path) && basename(path) === INDEX ? [...(readTitles(path)?.keys() ?? [])] : [],
    read({ path, header }) {
      const title = readTitles(join(dirname(path), INDEX))?.get(header.id);
      return title ? { title } : undefined;
    },
    apply: withIndexFacts,
  },
  liveness: ({ path }) => ({ state: ARCHIVE.test(path) ? "closed" : "unknown" }),
});

/** The rest of an entry is addresses in chat channels, and settings. */
const readTitles = sideFileReader((text) => {
  const entries = Object.values(asObject(parseJsonOrUndefined(text))).map(asObject);
  const titles = new Map<string, string | undefined>();
  for (const { sessionId, label, displayName } of entries)
    if (typeof sessionId === "string")
      titles.set(
        sessionId,
        asString(label)?.trim() || titles.get(sessionId) || asString(displayName)?.trim(),
      );
  return titles;
});

function agentFolders({ platform, env, homeDir }: Host): string[] {
  const paths = pathsOf(platform);
  const root = expandHome(env.OPENCLAW_STATE_DIR || paths.join(homeDir, ".openclaw"), homeDir);
  return [paths.resolve(root, "agents")];
}

function isOtherData(path: string): boolean {
  if (COPY.test(path)) return IN_SESSIONS.test(path) || namesIn(dirname(path))?.includes(INDEX) === true;
  if (BESIDE_SESSIONS.test(path)) return isRoot(join(path, "../../.."));
  return BESIDE_AGENTS.test(path) && isRoot(dirname(path));
}

function isRoot(folder: string): boolean {
  return basename(folder) === ".openclaw" || namesIn(folder)?.includes("openclaw.json") === true;
}

/** Every session of an agent runs in its one workspace, so they are grouped by the agent. */
function withIndexFacts({ path, header }: SessionPlace, { title }: RecordFacts): Header {
  const agent = IN_SESSIONS.exec(path)?.[1];
  const reason = ARCHIVE.exec(path)?.[1];
  return {
    ...header,
    ...(agent && { agent, project: null }),
    title: title || header.title,
    archiveNote: reason && `${reason} archive`,
  };
}

/** The plain file wins, then the newest archive. A reset can also begin another conversation under the same id. */
function standingOf({ path }: SessionPlace): Standing {
  const archivedAt = ARCHIVE.exec(path)?.[2];
  if (archivedAt === undefined) return { isNamedRight: true, storage: 1 };
  const [folder, plain] = [dirname(path), `${idOfFile(path)}.jsonl`];
  const isOutdoneBy = (name: string): boolean =>
    (name === plain || (name.startsWith(plain) && (ARCHIVE.exec(name)?.[2] ?? "") > archivedAt)) &&
    isDeepStrictEqual(headerOfFile(join(folder, name)), headerOfFile(path));
  return { isNamedRight: false, storage: namesIn(folder)?.some(isOutdoneBy) ? 0 : 1 };
}
