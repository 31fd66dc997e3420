import type { ToolFacts } from "../../shared/model/item.ts";
import type { LoopFacts } from "../../shared/model/loop.ts";
import type { Host } from "../files/host.ts";
import type { JsonObject } from "../files/json-value.ts";
import type { Editing } from "./editing.ts";
import type { Forking } from "./forking.ts";
import type { Launching } from "./launching.ts";
import type { FileDiff } from "./transcript/file-diff.ts";
import type { Header } from "../stores/outline.ts";
import type { Formats } from "../stores/store.ts";

export type Liveness =
  | { state: "working"; waitingFor?: string }
  /** The agent has the session open, but no loop of it runs. */
  | { state: "idle" }
  | { state: "closed" }
  /** `elsewhere` is a file that says the session is open on a machine whose processes we cannot see. */
  | { state: "unknown"; elsewhere?: string; waitingFor?: string };

export type SessionPlace = { path: string; header: Header; host: Host };

/** What the agent would load next, in the source's own shape. A source may add fields. */
export type AgentContext = { meta: unknown; messages: unknown[] };

export type SubAgentPlaces = {
  /** Files and folders that are read whole. */
  paths?: string[];
  /** Files among which a sub-agent is told by its parent's id near its start. */
  candidates?: string[];
};

/** How a file compares with others that hold a session of the same id. */
export type Standing = {
  /** The agent would know the file by its name. */
  isNamedRight: boolean;
  /** It lies in the subfolder where the agent puts this session. */
  isPlacedRight?: boolean;
  /** Where a session goes on in a new file, the later file's is higher. */
  generation?: number;
  /** The folder within which those files follow one another. */
  library?: string;
  /** Where an upgrade copies sessions to a new kind of storage, that one's is higher, and only it is listed. */
  storage?: number;
};

/** Another session's file, of which the part before `endBytes` is inherited. */
export type Beginning = { path: string; endBytes?: number };

export type Source = Formats & {
  label: string;
  /** Where the tool usually keeps its sessions, starting with where it would put a new one. They need not exist. */
  folders: (host: Host) => string[];
  /** Names of files that must not even be opened, such as credentials. */
  neverRead?: RegExp;
  /** Whether this is something else that the tool keeps among its sessions, and is neither searched nor watched. */
  passesOver?: (path: string) => boolean;
  /** No later session is ever given the same id, so one that starts differently is still the same session. */
  idsAreUnique?: boolean;
  standing: (place: SessionPlace) => Standing;

  /** Other files that say something about a session. They need not exist. */
  side?: {
    paths: (place: SessionPlace) => string[];
    /** The header with their facts. Never stored in the index, so it runs for each session at each launch. */
    apply: (place: SessionPlace) => Header;
    /** Where one file has lines for all sessions: those that a copy of this one needs. */
    ownLines?: (place: SessionPlace) => string;
  };
  /** Other files and folders that hold a part of the session, and that a copy of it needs. They need not exist. */
  needs?: (place: SessionPlace) => string[];
  /** The files of the sessions that it goes on from, nearest first, where its own does not repeat them. A copy needs these too. */
  beginsIn?: (place: SessionPlace) => Beginning[];
  /** Where its sub-agents lie, if not in its own file, for a run that reads no more than this session. */
  subAgents?: (place: SessionPlace, lastActiveAt: number) => SubAgentPlaces;
  /** What a call changed, where the record of its result says that and not only what it asked for. */
  diffs?: (record: JsonObject, call: ToolFacts) => FileDiff[];
  /** Polled for sessions that are open or were active lately. */
  liveness?: (place: SessionPlace) => Liveness;

  /** What the agent would load next. */
  context: (place: SessionPlace) => Promise<AgentContext>;
  /** Where the format has a context for each loop. */
  loopContext?: (place: SessionPlace, loop: Pick<LoopFacts, "id" | "startedAt">) => Promise<AgentContext>;
  /** The command that reopens the session, as separate words. It runs in the session's project. */
  resume?: (place: SessionPlace) => string[] | null;
  /** Without it, `resume` runs only for a session in the usual folders, and the tool is sent no prompt. */
  launching?: Launching;
  forking?: Forking;
  editing: Editing;
};
