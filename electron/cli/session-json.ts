import type { SessionSummary } from "../../shared/model/session.ts";
import { sessionAsOf } from "../../shared/model/time-as-of.ts";

export function isoTime(at: number | null | undefined): string | null {
  return at === null || at === undefined ? null : new Date(at).toISOString();
}

export function sessionJson(session: SessionSummary): object {
  return {
    ...sessionAsOf(session, Date.now()),
    startedAt: isoTime(session.startedAt),
    updatedAt: isoTime(session.updatedAt),
    machine: session.machine ?? null,
    lastSeenAt: session.lastSeenAt === undefined ? undefined : isoTime(session.lastSeenAt),
    pending: session.pending !== undefined,
    starred: session.starred ?? false,
    keptCopy: session.keptCopy ?? false,
    copyDiffers: session.copyDiffers ?? false,
    tags: session.tags ?? [],
    archived: session.archived ?? false,
  };
}
