import { openingOf } from "../identity.ts";
import { plainKey } from "./keys.ts";
import { hashOfText, type Holder, originKeysOf, repeatsAmong } from "./repeats.ts";
import type { Session } from "./session.ts";

/** A session, and the positions of the loops that count for it. */
export type OwnLoops = { session: Session; positions: number[] };

/** The key that a session shares with its backups and named forks. */
export function familyKeyOf(session: Session, byKey: Map<string, Session>): string {
  const { parent, copyOfId } = session.header;
  return (!parent && originKeysOf(session, byKey).at(-1)) || plainKey(session, copyOfId);
}

/**
 * Forks and backups repeat loops. Each counts once, for the session that made it first. A loop is known by its first
 * model call, and among sessions that are known to be related, by its start. A file in which it was cut short
 * leaves it to a copy that has all of it.
 */
export function ownLoopsOf(sessions: Session[]): OwnLoops[] {
  const byKey = new Map(sessions.map((session) => [session.key, session]));
  const families = Map.groupBy(sessions, (session) => familyKeyOf(session, byKey));
  const holders = [...families].flatMap(([family, members]) => holdersOf(family, members));
  const repeats = repeatsAmong(holders);
  return sessions.map((session) => {
    const { loops } = session.digest;
    const repeated = repeats.get(session);
    const positions = loops.map((_, at) => at);
    return {
      session,
      positions: repeated
        ? positions.filter((at) => !repeated.has(at) && !repeated.has(at + loops.length))
        : positions,
    };
  });
}

/** Each loop has two hashes: those of the first calls, followed by those of the starts. */
function holdersOf(family: string, members: Session[]): Holder[] {
  const latestEnds = new Map<string, number>();
  return members.map((session) => {
    const { loops } = session.digest;
    const starts = members.length > 1 ? startHashesOf(session, family) : [];
    // A fork may have logged more in a loop without having made it, so only a session's copies are compared.
    const names = starts.map((start) => `${plainKey(session, session.header.copyOfId)} ${start}`);
    for (const [at, name] of names.entries())
      latestEnds.set(name, Math.max(latestEnds.get(name) ?? 0, loops[at]?.endedAt ?? 0));
    const isCut = (at: number): boolean => (loops[at]?.endedAt ?? 0) < (latestEnds.get(names[at] ?? "") ?? 0);
    return {
      session,
      count: loops.length + starts.length,
      hashAt: (at) => (at < loops.length ? loops[at]?.callHash : starts[at - loops.length]) ?? 0,
      fullnessAt: (at) => Number(!isCut(at % loops.length)),
    };
  });
}

/** Some tools give a deleted session's id to the next, so how the session began counts too. */
function startHashesOf(session: Session, family: string): number[] {
  const { at, createdAt, prompt } = openingOf(session);
  const seen = new Map<number | undefined, number>();
  return session.digest.loops.map(({ startedAt }) => {
    seen.set(startedAt, (seen.get(startedAt) ?? 0) + 1);
    return hashOfText(`${family}:${at ?? createdAt}:${prompt}:${startedAt}:${seen.get(startedAt)}`);
  });
}
