import { PREAMBLE } from "../../../shared/model/item.ts";
import type { Loop } from "../../../shared/model/loop.ts";
import type { SessionDetail, SessionSummary } from "../../../shared/model/session.ts";
import { ProblemError } from "../../../shared/problem.ts";
import type { Outline, OutlineItem } from "../../stores/outline.ts";
import type { SessionPlace, Source } from "../../sources/source.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import type { Session } from "./session.ts";

/** A session as features see it: up to date with its file at the moment it was opened. */
export type OpenSession = {
  listed: Session;
  summary: SessionSummary;
  source: Source;
  place: SessionPlace;
  outline: Outline;
  /** Differs whenever the file does. */
  stamp: string;
  /** The session as a document of its own, where it shares a database. Null where its file is all of it. */
  snapshot: () => string | null;
  detail: () => SessionDetail;
  /** A loop with its true status. */
  loop: (index: number) => Loop | undefined;
  /** The keys of the sub-agents that a call started, as far as they are in the catalog. */
  childKeysOf: (item: OutlineItem) => string[];
  /** Those whose text it may repeat: its parents, its originals and all their sub-agents, but for any that cannot be read. */
  openFamily: () => Promise<OpenSession[]>;
  /** The caller disposes of it. */
  openBodies: () => BodyLoader;
};

export function itemsOf(outline: Outline, loop: number): OutlineItem[] {
  return (loop === PREAMBLE ? outline.preamble : outline.loops[loop]?.items) ?? [];
}

export function noSuchLoop(session: OpenSession, index: number): ProblemError {
  return new ProblemError("not-found", `${session.summary.path} has no loop ${index + 1}.`);
}
