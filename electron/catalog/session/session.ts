import type { Cost } from "../../../shared/model/loop.ts";
import type { Marks, SessionSummary } from "../../../shared/model/session.ts";
import type { Outcome } from "../../../shared/model/status.ts";
import { isRelative } from "../../sources/relative.ts";
import type { Liveness, Source } from "../../sources/source.ts";
import type { Header } from "../../stores/outline.ts";
import type { Unit } from "../../stores/store.ts";
import type { Origin } from "../origin.ts";
import type { Digest } from "./digest.ts";
import { outcomeOf, type Writer } from "./outcome.ts";

/** One session of one unit, before it is known whether it is listed and under which key. */
export type Candidate = {
  /** For a session that a relative wrote, that relative. */
  source: Source;
  path: string;
  unit: Unit;
  origin: Origin;
  digest: Digest;
  /** With its side facts. */
  header: Header;
  /** All that share its source and id, itself included. */
  namesakes: { all: ReadonlySet<Candidate>; first: Candidate | undefined };
  liveness: Liveness;
  writer: Writer;
  /** The agent goes on with this session in another file. */
  isSuperseded: boolean;
  /** Null while another stands in for it. */
  key: string | null;
  summary: SessionSummary | null;
};

/** A session as the catalog lists it, without its items. */
export type Session = Candidate & { key: string; summary: SessionSummary };

export function isListed(candidate: Candidate): candidate is Session {
  return candidate.summary !== null;
}

/** Differs whenever the session's own content may. */
export function versionOf({ digest, unit }: Candidate): string {
  return digest.share?.version ?? unit.stamp.version;
}

export function outcomesOf(session: Candidate): Outcome[] {
  return session.digest.loops.map((loop) => outcomeOf(loop, session.writer));
}

/** The log's own last timestamp; a file's time says only when it was last copied. */
export function lastLoggedAt({ digest, header }: Candidate): number | undefined {
  const latest = digest.loops.reduce(
    (at, loop) => Math.max(at, loop.endedAt ?? -Infinity),
    header.updatedAt ?? -Infinity,
  );
  return Number.isFinite(latest) ? latest : undefined;
}

export function summarise(
  session: Candidate,
  key: string,
  { title, ...marks }: Marks,
  repository: string | null,
  cost: Cost,
  parentKey?: string,
): SessionSummary {
  const { header, digest, liveness } = session;
  const outcomes = outcomesOf(session);
  const statuses = outcomes.map((outcome) => outcome.status);
  const { workedMs, waitedMs } = digest;
  const isRunning = statuses.includes("running");
  const relative = isRelative(session.source) ? session.source : undefined;
  return {
    key,
    source: session.source.name,
    relative: relative?.label,
    id: header.id,
    path: session.path,
    title: title ?? header.title,
    firstPrompt: digest.firstPrompt,
    agent: header.agent,
    createdBy: header.createdBy,
    project: header.project,
    repository,
    branch: header.branch ?? null,
    pullRequest: header.pullRequest ?? null,
    earlierPullRequests: header.earlierPullRequests,
    startedAt: header.startedAt ?? digest.loops.find((loop) => loop.startedAt)?.startedAt ?? null,
    updatedAt: lastLoggedAt(session) ?? header.startedAt ?? Math.floor(session.unit.stamp.modifiedMs),
    uptimeSecs: header.uptimeSecs ?? (workedMs === null ? null : Math.round(workedMs / 1000)),
    waitingSecs: workedMs === null ? null : Math.round(waitedMs / 1000),
    status: statuses.at(-1) ?? null,
    statuses: [...new Set(statuses)],
    causes: [...new Set(outcomes.flatMap(({ cause }) => cause?.kind ?? []))],
    ...(cost.costUsd === null && header.costUsd !== undefined ? { costUsd: header.costUsd } : cost),
    loopCount: statuses.length,
    sizeBytes: (digest.share ?? session.unit.stamp).sizeBytes,
    parentKey,
    waitingFor: isRunning && "waitingFor" in liveness ? liveness.waitingFor : undefined,
    runningIsInferred: (isRunning && session.writer === "recent") || undefined,
    statusNote: header.statusNote ?? (relative?.isUntried ? "inferred" : undefined),
    archiveNote: header.archiveNote,
    faultCount: digest.faultCount,
    keptCopy: session.origin.kind === "copy" || undefined,
    ...marks,
  };
}
