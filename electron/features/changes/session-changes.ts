import type { ChangeCall, SessionChanges } from "../../../shared/model/changes.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath } from "../../catalog/changes/places.ts";
import {
  callsOf,
  filesOf,
  ownTouches,
  type TouchedCall,
  withoutRepeats,
} from "../../catalog/changes/touched.ts";
import { touchesOf } from "../../catalog/facts/touches.ts";
import { noSuchLoop, type OpenSession } from "../../catalog/session/open-session.ts";
import type { Session } from "../../catalog/session/session.ts";

export function addressOf({ session, loop, call, at }: TouchedCall): ChangeCall {
  return { key: session.key, loop: loop.loop, item: call.item, relayed: call.relayed?.position, at };
}

export async function sessionChanges(catalog: Catalog, key: string, only?: number): Promise<SessionChanges> {
  const open = await catalog.open(key);
  const { listed, outline, summary } = open;
  if (only !== undefined && only >= outline.loops.length) throw noSuchLoop(open, only);
  const startedIn = subAgentsOf(catalog, open);
  // The parent is among them, so that what a sub-agent replays of it is left out.
  const ofFamily = startedIn.size > 0 ? await ownTouches(catalog, [listed, ...startedIn.keys()]) : [];
  const ofSubAgents = ofFamily.filter(({ session }) => startedIn.has(session));
  const all = [withoutRepeats(catalog, { session: listed, ...touchesOf(outline) }), ...ofSubAgents];

  // A sub-agent can be given more work in a later loop.
  const loopOf = (session: Session, { loop, calls }: TouchedCall["loop"]): number => {
    if (session === listed) return loop;
    const at =
      (loop > 0 && session.digest.loops[loop]?.startedAt) || (startedIn.get(session) === -1 && calls[0]?.at);
    const current = at ? outline.loops.findLastIndex(({ startedAt = Infinity }) => startedAt <= at) : 0;
    return Math.max(startedIn.get(session) ?? 0, current, 0);
  };
  const made = (one: TouchedCall): { loop: number; call: ChangeCall } => ({
    loop: loopOf(one.session, one.loop),
    call: addressOf(one),
  });
  const shown = all.map((one) => ({
    ...one,
    loops: one.loops.filter((loop) => only === undefined || loopOf(one.session, loop) === only),
  }));
  const calls = shown.flatMap(callsOf).sort((a, b) => a.at - b.at);
  const files = shown.flatMap((one) => filesOf(one)).sort((a, b) => a.at - b.at);
  const pullRequests = calls.flatMap((one) =>
    (one.call.pullRequests ?? []).map((pull) => ({ ...pull, ...made(one) })),
  );
  const linked = only === undefined && summary.pullRequest;
  const project = summary.project && fullPath(summary.project);
  const changing = new Set(all.flatMap(({ session, loops }) => loops.map((loop) => loopOf(session, loop))));

  return {
    files: Array.from(
      Map.groupBy(files, ({ path }) => path),
      ([path, touches]) => {
        const changes = touches.filter(({ how }) => how !== "committed");
        return {
          path,
          relativePath: relativePath(project, path),
          changes: (changes.length > 0 ? changes : touches).map((one) => ({
            ...made(one),
            how: one.how,
            file: one.file,
          })),
        };
      },
    ).sort((a, b) => Number(isOutside(a)) - Number(isOutside(b))),
    commits: calls.flatMap((one) => (one.call.commits ?? []).map((commit) => ({ ...commit, ...made(one) }))),
    pullRequests:
      linked && !pullRequests.some(({ url }) => url === linked.url)
        ? [...pullRequests, linked]
        : pullRequests,
    loops: [...changing]
      .sort((a, b) => a - b)
      .map((loop) => ({ loop, prompt: outline.loops[loop]?.prompt ?? "" })),
  };
}

/** Such as a plan or a scratch file, which an agent often writes first. */
function isOutside(file: { path: string; relativePath: string }): boolean {
  return file.relativePath === file.path;
}

/** Sub-agents at any depth, each with the session's loop that led to it, or -1 where the log does not say. */
function subAgentsOf(catalog: Catalog, open: OpenSession): Map<Session, number> {
  const children = catalog.childrenOf(open.listed);
  const loops = children.length > 0 ? open.detail().loops : [];
  const loopOfKey = new Map(loops.flatMap(({ childKeys = [] }, loop) => childKeys.map((key) => [key, loop])));
  const found = new Map(children.map((child) => [child, loopOfKey.get(child.key) ?? -1]));
  for (const [session, loop] of found)
    for (const child of catalog.childrenOf(session))
      if (child.key !== open.summary.key && !found.has(child)) found.set(child, loop);
  return found;
}
