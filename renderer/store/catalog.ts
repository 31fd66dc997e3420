import { useMemo } from "react";
import { create } from "zustand";
import type { CatalogChanges, Progress } from "../../shared/model/library.ts";
import { type MachineState, splitKey } from "../../shared/model/machine.ts";
import type { FileProblem, SessionSummary, SourceInfo } from "../../shared/model/session.ts";
import { type Problem, toProblem } from "../../shared/problem.ts";
import { call, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useThrottled } from "../ui/use-throttled.ts";

const SESSIONS_PER_MS_OF_REST = 20;

/** A new line reaches the history a frame or two before the tree is drawn again. */
const HISTORY_FIRST_MS = 35;

const NO_MACHINES: MachineState[] = [];

type CatalogState = {
  sessions: ReadonlyMap<string, SessionSummary>;
  /** Counts the changes that add or remove a session or a loop, or alter a status or a cause. */
  outcomesRevision: number;
  /** False while sessions are still being found or read. */
  complete: boolean;
  /** Why the service did not answer. */
  failure: Problem | null;
  progress: Progress | null;
  problems: FileProblem[];
  folders: string[];
  sources: SourceInfo[];
  machines: MachineState[];
  demo?: CatalogChanges["demo"];
};

export const useCatalog = create<CatalogState>(() => ({
  sessions: new Map(),
  outcomesRevision: 0,
  complete: false,
  failure: null,
  progress: null,
  problems: [],
  folders: [],
  sources: [],
  machines: NO_MACHINES,
}));

export function useSession(key: string | undefined): SessionSummary | undefined {
  return useCatalog((state) => (key === undefined ? undefined : state.sessions.get(key)));
}

/**
 * For views that go through every session. It trails a stream of changes by a time that grows with the
 * catalog, so that their share of the processor does not, and a new line reaches the history first.
 */
export function useAllSessions(): ReadonlyMap<string, SessionSummary> {
  const sessions = useCatalog((state) => state.sessions);
  const complete = useCatalog((state) => state.complete);
  const trailing = useThrottled(
    useMemo(() => ({ sessions, complete }), [sessions, complete]),
    sessions.size / SESSIONS_PER_MS_OF_REST,
  );
  // Once the catalog is complete, a part of it must not pass for the whole.
  return trailing.sessions.size === 0 || (complete && !trailing.complete) ? sessions : trailing.sessions;
}

export function sourceLabel(name: string): string {
  return useCatalog.getState().sources.find((source) => source.name === name)?.label ?? name;
}

export function useSourceLabel(name: string): string {
  return useCatalog(() => sourceLabel(name));
}

/** Whether the service has listed all that it will, of the machine that this key belongs to. */
export function isSettled(
  key: string,
  { complete, machines }: Pick<CatalogState, "complete" | "machines">,
): boolean {
  const { machine } = splitKey(key);
  return complete && !machines.some(({ name, state }) => name === machine && state === "connecting");
}

let revisions = { since: 0, remoteSince: 0 };
let restarted = false;
/** The sessions from before a restart that the service has not listed again. They stay until it is clear that it won't. */
let unconfirmed = new Set<string>();

function outcomesOf(session: SessionSummary | undefined): string | undefined {
  return (
    session &&
    `${session.loopCount} ${session.status} ${session.statuses.join()} ${session.causes.join()} ${session.waitingFor} ${session.archived}`
  );
}

function applyChanges(changes: CatalogChanges): void {
  const { progress, problems, folders, sources, demo } = changes;
  const machines = changes.remote?.machines ?? NO_MACHINES;
  const complete = !changes.more && progress?.phase !== "reading";
  for (const { key } of changes.sessions) unconfirmed.delete(key);
  const gone = [...unconfirmed].filter((key) => isSettled(key, { complete, machines }));
  for (const key of gone) unconfirmed.delete(key);
  const removedKeys = changes.removedKeys.concat(gone);
  let { sessions, outcomesRevision } = useCatalog.getState();
  const removed = removedKeys.length > 0;
  if (removed || changes.sessions.some((next) => outcomesOf(next) !== outcomesOf(sessions.get(next.key)))) {
    outcomesRevision++;
  }
  if (removed || changes.sessions.length > 0) {
    const next = new Map(sessions);
    for (const key of removedKeys) next.delete(key);
    for (const session of changes.sessions) next.set(session.key, session);
    sessions = next;
  }
  useCatalog.setState({
    sessions,
    outcomesRevision,
    // The service has read them all, but they have not all arrived.
    progress: changes.more ? (progress ?? useCatalog.getState().progress) : progress,
    problems,
    folders,
    sources,
    machines,
    demo,
    complete,
    failure: null,
  });
}

export const refreshCatalog = coalesce(async () => {
  if (restarted) {
    restarted = false;
    revisions = { since: 0, remoteSince: 0 };
    unconfirmed = new Set(useCatalog.getState().sessions.keys());
  }
  try {
    const changes = await call("changes", revisions);
    revisions = { since: changes.revision, remoteSince: changes.remote?.revision ?? 0 };
    applyChanges(changes);
    if (changes.more) refreshCatalog();
  } catch (error) {
    useCatalog.setState({ failure: toProblem(error) });
  }
});

/** Views that span sessions ask again when these two change. */
function refreshViews(): void {
  useCatalog.setState((now) => ({
    sessions: new Map(now.sessions),
    outcomesRevision: now.outcomesRevision + 1,
  }));
}

export function followCatalog(selectedKey: () => string | undefined): void {
  const refreshAfterHistory = coalesce(() =>
    new Promise((resolve) => setTimeout(resolve, HISTORY_FIRST_MS)).then(refreshCatalog),
  );
  onEvent("catalog-changed", ({ keys }) => {
    const isBeingRead = useCatalog.getState().complete && keys.includes(selectedKey() ?? "");
    if (isBeingRead) refreshAfterHistory();
    else refreshCatalog();
  });
  onEvent("machines-changed", refreshViews);
  onEvent("service-restarted", () => {
    restarted = true;
    refreshViews();
    refreshCatalog();
  });
  refreshCatalog();
}
