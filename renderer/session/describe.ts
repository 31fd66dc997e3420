import { splitKey } from "../../shared/model/machine.ts";
import { displayTitle, type SessionSummary } from "../../shared/model/session.ts";
import { inert } from "../../shared/text/inert.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { sourceLabel } from "../store/catalog.ts";
import type { ShownStatus } from "../ui/StatusBadge.tsx";
import { suggestedTitleOf } from "./suggested-titles.ts";

/** An untitled session goes by its suggested title once that has been shown, so that it has one name everywhere. */
export function titleOf(session: SessionSummary): string {
  return inert(suggestedTitleOf(session) ?? displayTitle(session));
}

export function shownStatusOf(session: SessionSummary): ShownStatus {
  if (session.status === null && session.loopCount > 0) return "last-seen";
  return session.waitingFor === undefined ? (session.status ?? "empty") : "waiting";
}

/** Another file has the plain key, and most likely the same title. */
export function sharesItsId({ key, source, id, machine }: SessionSummary): boolean {
  return (machine === undefined ? key : splitKey(key).own) !== `${source}:${id}`;
}

/** For a running time, whose tenths of a second would never be right. */
export function wholeSeconds(ms: number): number {
  return Math.floor(ms / 1000) * 1000;
}

/** Where a session works. */
export function placeOf({ repository, branch, agent, source, machine }: SessionSummary): string {
  const name = repository === null ? (agent ?? sourceLabel(source)) : pathEnd(repository);
  return inert([machine, name, branch].filter(Boolean).join(" · "));
}
