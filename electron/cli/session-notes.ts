import type { SessionSummary } from "../../shared/model/session.ts";

/** A session's state, in the few words that `list` and `show` both give. */
export function stateNotes(session: SessionSummary): string[] {
  return [
    session.starred && "starred",
    session.keptCopy ? "kept copy" : session.copyDiffers && "its kept copy differs",
    session.pending && "title pending",
    session.waitingFor && `waiting: ${session.waitingFor}`,
    session.archived && "archived",
    ...(session.tags ?? []).map((tag) => `#${tag}`),
  ].flatMap((note) => note || []);
}
