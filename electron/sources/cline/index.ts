import { asNumber } from "../../files/json-value.ts";
import type { Outline } from "../../stores/outline.ts";
import { readOnlyRelative } from "../relative.ts";
import { resumeCommand } from "../resume-command.ts";
import type { AgentContext, Liveness, SessionPlace, Source } from "../source.ts";
import { isLiveProcess } from "../transcript/live-process.ts";
import { editing } from "./editing.ts";
import {
  changingFiles,
  isMainFile,
  isOtherData,
  KILO,
  ROO,
  SECRETS,
  storageFolders,
  subAgentPlaces,
  MESSAGES,
} from "./layout.ts";
import { claimsDocument, load, loadWhole } from "./saved.ts";
import { contextOfSession, outlineOfSession } from "./sessions/outline.ts";
import { diffsOfMessage } from "./tasks/diffs.ts";
import { outlineOfTask } from "./tasks/outline.ts";

export const cline: Source = {
  name: "cline",
  label: "Cline",
  folders: storageFolders,
  neverRead: SECRETS,
  passesOver: isOtherData,
  idsAreUnique: true,
  // Resuming a task makes a session with the same id.
  standing: ({ path, header }) => ({ isNamedRight: isMainFile(path), storage: header.own?.isTask ? 0 : 1 }),
  fileSet: {
    claims: isMainFile,
    changing: changingFiles,
    read: readOutline,
    snapshot: (path) => `${JSON.stringify(loadWhole(path))}\n`,
  },
  document: {
    // A session has two long values, and in another key order its marks may lie between them.
    claims: (ends, path) => path.endsWith(MESSAGES) || claimsDocument(ends),
    read: (path) => [readOutline(path) ?? []].flat(),
  },
  subAgents: subAgentPlaces,
  diffs: diffsOfMessage,
  liveness: livenessOf,
  context: async (place) => contextOf(place),
  resume: ({ path, header }) =>
    header.parent || header.own?.isTask || !isMainFile(path)
      ? null
      : resumeCommand(["cline", "--id"], header.id),
  forking: {
    kind: "none",
    reason:
      "Cline lists sessions from its own database, and has no command that forks one. Use /fork, then /undo, in Cline.",
  },
  editing,
};

export const clineRelatives = [ROO, KILO].map((label) =>
  readOnlyRelative(cline, {
    label,
    wrote: ({ header }) => header.own?.fork === label,
  }),
);

function readOutline(path: string): Outline | undefined {
  const saved = load(path);
  return saved && (saved.cline === "task" ? outlineOfTask(saved) : outlineOfSession(saved));
}

function contextOf({ path, header }: SessionPlace): AgentContext {
  const saved = loadWhole(path);
  const messages = saved?.cline === "session" ? contextOfSession(saved) : (saved?.context ?? []);
  return { meta: { id: header.id, title: header.title, cwd: header.project }, messages };
}

/** A task has no sign of life. A resumed session keeps its first process's id, so a dead one proves nothing. */
function livenessOf({ path, header, host }: SessionPlace): Liveness {
  if (!isMainFile(path)) return { state: "closed" };
  const pid = asNumber(header.own?.pid) ?? 0;
  if (!isLiveProcess(pid, header.startedAt ?? 0, host.platform)) return { state: "unknown" };
  return { state: header.own?.status === "idle" ? "idle" : "working" };
}
