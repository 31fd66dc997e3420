import type { SessionSummary } from "../../../shared/model/session.ts";
import type { Host } from "../../files/host.ts";
import type { Catalog } from "../catalog.ts";
import { continues } from "../identity.ts";
import type { Session } from "./session.ts";

// Logs can name each other as parents, so every walk stops at a session that it has seen.

export function parentOf({ summary }: Session, catalog: Pick<Catalog, "get">): Session | undefined {
  return summary.parentKey === undefined ? undefined : catalog.get(summary.parentKey);
}

/** A session, and then those above it. */
export function lineageOf(session: Session, catalog: Pick<Catalog, "get">): Session[] {
  const lineage = new Map([[session.key, session]]);
  for (const member of lineage.values()) {
    const parent = parentOf(member, catalog);
    if (parent && !lineage.has(parent.key)) lineage.set(parent.key, parent);
  }
  return [...lineage.values()];
}

/** A session, and then its sub-agents at every depth. */
export function withSubAgents(session: Session, catalog: Pick<Catalog, "childrenOf">): Session[] {
  const family = new Set([session]);
  for (const member of family) for (const child of catalog.childrenOf(member)) family.add(child);
  return [...family];
}

/** The sessions whose text this one may repeat, itself among them: those above it or that it was forked from, and all their sub-agents. */
export function kinOf(
  session: Session,
  catalog: Pick<Catalog, "get" | "childrenOf" | "withId">,
  host: Host,
): Session[] {
  const elders = new Map([[session.key, session]]);
  for (const one of elders.values()) {
    const { forkedFromId, id } = one.header;
    // A thread that was reverted goes on in another file under the same id.
    const earlier = catalog.withId(one.source.name, id).filter(({ path }) => continues(one, path, host));
    const originals = forkedFromId === undefined ? [] : catalog.withId(one.source.name, forkedFromId);
    for (const elder of [...lineageOf(one, catalog), ...originals, ...earlier])
      if (!elders.has(elder.key)) elders.set(elder.key, elder);
  }
  const kin = elders.values().flatMap((elder) => withSubAgents(elder, catalog));
  return [...new Map(kin.map((one) => [one.key, one])).values()];
}

/** For a filter that picks work: a sub-agent's goes with the tags and stars of the sessions above it. */
export function withInheritedMarks(summary: SessionSummary, catalog: Pick<Catalog, "get">): SessionSummary {
  const parent = summary.parentKey === undefined ? undefined : catalog.get(summary.parentKey);
  if (!parent) return summary;
  const all = [summary, ...lineageOf(parent, catalog).map((one) => one.summary)];
  return {
    ...summary,
    tags: all.flatMap(({ tags = [] }) => tags),
    starred: all.some(({ starred }) => starred),
  };
}
