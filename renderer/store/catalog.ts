import { create } from "zustand";
import type { Progress } from "../../shared/ipc/events.ts";
import type { FileProblem, SessionSummary, SourceInfo } from "../../shared/model/session.ts";
import { type Problem, toProblem } from "../../shared/problem.ts";
import { call, onEvent } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";

type CatalogState = {
  sessions: ReadonlyMap<string, SessionSummary>;
  /** False until the service has answered once. */
  loaded: boolean;
  /** Why the service did not answer. */
  failure: Problem | null;
  progress: Progress | null;
  problems: FileProblem[];
  folders: string[];
  sources: SourceInfo[];
};

export const useCatalog = create<CatalogState>(() => ({
  sessions: new Map(),
  loaded: false,
  failure: null,
  progress: null,
  problems: [],
  folders: [],
  sources: [],
}));

export function useSession(key: string | undefined): SessionSummary | undefined {
  return useCatalog((state) => (key === undefined ? undefined : state.sessions.get(key)));
}

export function useSourceLabel(name: string): string {
  return useCatalog((state) => state.sources.find((source) => source.name === name)?.label ?? name);
}

let revision = 0;
let restarted = false;

async function fetchBatch(): Promise<boolean> {
  const afresh = restarted;
  restarted = false;
  if (afresh) revision = 0;
  const changes = await call("changes", { since: revision });
  revision = changes.revision;
  let { sessions } = useCatalog.getState();
  if (afresh || changes.sessions.length > 0 || changes.removedKeys.length > 0) {
    const next = new Map(afresh ? [] : sessions);
    for (const key of changes.removedKeys) next.delete(key);
    for (const session of changes.sessions) next.set(session.key, session);
    sessions = next;
  }
  const { progress, problems, folders, sources } = changes;
  useCatalog.setState({ sessions, progress, problems, folders, sources, loaded: true, failure: null });
  return changes.more;
}

export const refreshCatalog = coalesce(async () => {
  try {
    if (await fetchBatch()) refreshCatalog();
  } catch (error) {
    useCatalog.setState({ failure: toProblem(error) });
  }
});

export function followCatalog(): void {
  onEvent("catalog-changed", refreshCatalog);
  onEvent("service-restarted", () => {
    restarted = true;
    refreshCatalog();
  });
  refreshCatalog();
}
