import type { FileChange } from "../../../shared/model/changes.ts";
import type { Commit } from "../../stores/outline.ts";
import type { Catalog } from "../catalog.ts";
import type { Touch, TouchedLoop, Touches } from "../facts/touches.ts";
import { ownLoopsOf } from "../session/own-loops.ts";
import { repeatsAmong } from "../session/repeats.ts";
import type { Session } from "../session/session.ts";
import { fullPath } from "./places.ts";

export type TouchedSession = Touches & { session: Session };
export type TouchedCall = { session: Session; loop: TouchedLoop; call: Touch; at: number };
/** `file` is its position among those that the call changed in this way. */
export type TouchedFile = TouchedCall & { path: string; how: FileChange["how"]; file: number };
export type MadeCommit = TouchedCall & Commit;

const HOWS = ["edited", "shell", "committed"] as const;

/** What these sessions changed. Work that a fork or copy repeats is left to the session that first did it. */
export async function ownTouches(catalog: Catalog, sessions: Session[]): Promise<TouchedSession[]> {
  const owners = ownLoopsOf(sessions).filter(({ session }) => session.digest.toolNames.length > 0);
  const touches = await catalog.touches(owners.map(({ session }) => session));
  const all = owners.flatMap(({ session, positions }) => {
    const { paths = [], loops = [] } = touches.get(session) ?? {};
    if (loops.length === 0) return [];
    const touched = withoutRepeats(catalog, { session, paths, loops });
    const own = new Set(positions);
    const shared = touched.loops.flatMap(({ loop, calls }) => (own.has(loop) ? [] : calls));
    return { touched, shared };
  });
  // A fork that was taken in mid-loop has only the start of that loop, so a shared loop is divided by call.
  const sharedCalls = new Set(all.flatMap(({ shared }) => shared));
  const unowned = new Set(sharedCalls.values().map(({ hash }) => hash));
  if (unowned.size > 0)
    for (const { touched } of all)
      for (const { calls } of touched.loops)
        for (const call of calls) if (!sharedCalls.has(call)) unowned.delete(call.hash);
  const repeats = repeatsAmong(
    all.map(({ touched: { session }, shared }) => ({
      session,
      count: shared.length,
      hashAt: (at) => shared[at]?.hash ?? 0,
    })),
  );
  return all.map(({ touched, shared }) => {
    const repeated = new Set(
      shared.filter(({ hash }, at) => !unowned.has(hash) || repeats.get(touched.session)?.has(at)),
    );
    return repeated.size > 0 ? without(touched, (call) => repeated.has(call)) : touched;
  });
}

/** A sub-agent's own log says more than its parent's repeats of it. */
export function withoutRepeats(catalog: Catalog, touched: TouchedSession): TouchedSession {
  return without(
    touched,
    ({ relayed }) =>
      relayed !== undefined && catalog.withId(touched.session.source.name, relayed.agentId).length > 0,
  );
}

function without(touched: TouchedSession, isRepeat: (call: Touch) => boolean): TouchedSession {
  const loops = touched.loops.map((loop) => ({
    ...loop,
    calls: loop.calls.filter((call) => !isRepeat(call)),
  }));
  return { ...touched, loops: loops.filter(({ calls }) => calls.length > 0) };
}

export function callsOf({ session, loops }: TouchedSession): TouchedCall[] {
  return loops.flatMap((loop) =>
    loop.calls.map((call) => ({ session, loop, call, at: call.at ?? session.summary.updatedAt })),
  );
}

/** Oldest first. A commit counts for a file only if nothing else here shows the session to have changed it. */
export function filesOf(
  touched: TouchedSession,
  isWanted = (_logged: string): boolean => true,
): TouchedFile[] {
  const { project } = touched.session.summary;
  const paths = touched.paths.map((path) => (isWanted(path) ? fullPath(path, project) : undefined));
  if (paths.every((path) => path === undefined)) return [];
  const files: TouchedFile[] = [];
  for (const one of callsOf(touched))
    for (const how of HOWS)
      one.call[how]?.forEach((position, file, all) => {
        const path = paths[position];
        if (path !== undefined && all.indexOf(position) === file) files.push({ ...one, path, how, file });
      });
  const changed = new Set(files.flatMap(({ how, path }) => (how === "committed" ? [] : path)));
  return files.filter(({ how, path }) => how !== "committed" || !changed.has(path));
}

/** Either hash may be the shorter. */
export function commitsNamed(touched: TouchedSession[], sha: string): MadeCommit[] {
  const wanted = sha.toLowerCase();
  return touched
    .filter(({ loops }) => loops.some(({ calls }) => calls.some(({ commits }) => commits)))
    .flatMap(callsOf)
    .flatMap((one) =>
      (one.call.commits ?? []).flatMap(({ sha: own, subject }) =>
        own && (own.startsWith(wanted) || wanted.startsWith(own)) ? { ...one, sha: own, subject } : [],
      ),
    );
}

export function latestFirst(a: TouchedCall, b: TouchedCall): number {
  return b.at - a.at || b.loop.loop - a.loop.loop || b.call.item - a.call.item;
}
