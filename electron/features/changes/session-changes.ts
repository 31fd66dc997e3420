import type { ChangeCall, SessionChanges } from "../../../shared/model/changes.ts";
import { fileRank } from "../../../shared/model/file-rank.ts";
import { relativePath } from "../../../shared/text/relative-path.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath } from "../../catalog/changes/places.ts";
import { subAgentsOf } from "../../catalog/changes/sub-agents.ts";
import {
  callsOf,
  filesOf,
  ownTouches,
  type TouchedCall,
  type TouchedSession,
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
  const { subAgents, all } = await familyTouches(catalog, open);

  const loopOf = (session: Session, { loop, calls }: TouchedCall["loop"]): number =>
    session === listed ? loop : subAgents.loopOf(session, loop, calls[0]?.at);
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
    ).sort((a, b) => fileRank(a) - fileRank(b)),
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

export async function changedFileCount(catalog: Catalog, key: string): Promise<number> {
  const { all } = await familyTouches(catalog, await catalog.open(key));
  return new Set(all.flatMap((one) => filesOf(one).map(({ path }) => path))).size;
}

/** What a session touched, and then what each of its sub-agents did. */
async function familyTouches(
  catalog: Catalog,
  open: OpenSession,
): Promise<{ subAgents: ReturnType<typeof subAgentsOf>; all: TouchedSession[] }> {
  const { listed, outline } = open;
  const subAgents = subAgentsOf(catalog, open);
  // The parent is among them, so that what a sub-agent replays of it is left out.
  const ofFamily = subAgents.all.length > 0 ? await ownTouches(catalog, [listed, ...subAgents.all]) : [];
  const ofSubAgents = ofFamily.filter(({ session }) => session !== listed);
  const all = [withoutRepeats(catalog, { session: listed, ...touchesOf(outline) }), ...ofSubAgents];
  return { subAgents, all };
}
