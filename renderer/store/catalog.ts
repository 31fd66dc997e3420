import { useMemo } from "react";
import { create } from "zustand";
import type { CatalogChanges, Progress } from "../../shared/model/library.ts";
import type { MachineState } from "../../shared/model/machine.ts";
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

let revisions = { since: 0, remoteSince: 0 };
let restarted = false;

function outcomesOf(session: SessionSummary | undefined): string | undefined {
  return (
    session &&
    `${session.loopCount} ${session.status} ${session.statuses.join()} ${session.causes.join()} ${session.waitingFor} ${session.archived}`
  );
}

function applyChanges(changes: CatalogChanges, afresh: boolean): void {
  const { progress, problems, folders, sources, demo, removedKeys } = changes;
  let { sessions, outcomesRevision } = useCatalog.getState();
  const removed = afresh || removedKeys.length > 0;
  if (removed || changes.sessions.some((next) => outcomesOf(next) !== outcomesOf(sessions.get(next.key)))) {
    outcomesRevision++;
  }
  if (removed || changes.sessions.length > 0) {
    const next = new Map(afresh ? [] : sessions);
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
    machines: changes.remote?.machines ?? NO_MACHINES,
    demo,
    complete: !changes.more && progress?.phase !== "reading",
    failure: null,
  });
}

export const refreshCatalog = coalesce(async () => {
  try {
    const afresh = restarted;
    const changes = await call("changes", afresh ? { since: 0 } : revisions);
    if (afresh) restarted = false;
    revisions = { since: changes.revision, remoteSince: changes.remote?.revision ?? 0 };
    applyChanges(changes, afresh);
    if (changes.more) refreshCatalog();
  } catch (error) {
    useCatalog.setState({ failure: toProblem(error) });
  }
});

export function followCatalog(selectedKey: () => string | undefined): void {
  onEvent("catalog-changed", ({ keys }) => {
    const isBeingRead = useCatalog.getState().complete && keys.includes(selectedKey() ?? "");
    if (isBeingRead) setTimeout(refreshCatalog, HISTORY_FIRST_MS);
    else refreshCatalog();
  });
  // Views that span sessions ask again when these two change.
  onEvent("machines-changed", () =>
    useCatalog.setState((now) => ({
      sessions: new Map(now.sessions),
      outcomesRevision: now.outcomesRevision + 1,
    })),
  );
  onEvent("service-restarted", () => {
    restarted = true;
    refreshCatalog();
  });
  refreshCatalog();
}
