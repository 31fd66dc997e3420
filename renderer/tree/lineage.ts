import type { SessionSummary } from "../../shared/model/session.ts";

type Sessions = ReadonlyMap<string, SessionSummary>;

/** Each sub-agent's parent. A link to a missing session is left out, and so is one link of every cycle. */
export function parentsOf(sessions: Sessions): Map<string, string> {
  const parents = new Map<string, string>();
  for (const { key, parentKey } of sessions.values()) {
    if (parentKey !== undefined && sessions.has(parentKey)) parents.set(key, parentKey);
  }
  const reachedFrom = new Map<string, string>();
  for (const start of parents.keys()) {
    let key: string | undefined = start;
    while (key !== undefined && !reachedFrom.has(key)) {
      reachedFrom.set(key, start);
      key = parents.get(key);
    }
    if (key !== undefined && reachedFrom.get(key) === start) parents.delete(key);
  }
  return parents;
}

/** Nearest first. */
export function ancestorsOf(key: string, parents: ReadonlyMap<string, string>): string[] {
  const ancestors = [];
  for (let parent = parents.get(key); parent !== undefined; parent = parents.get(parent)) {
    ancestors.push(parent);
  }
  return ancestors;
}
