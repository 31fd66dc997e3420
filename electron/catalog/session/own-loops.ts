import { openingOf } from "../identity.ts";
import { plainKey } from "./keys.ts";
import { hashOfText, originKeysOf, repeatsAmong } from "./repeats.ts";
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
 * model call, and among sessions that are known to be related, by its start.
 */
export function ownLoopsOf(sessions: Session[]): OwnLoops[] {
  const byKey = new Map(sessions.map((session) => [session.key, session]));
  const families = Map.groupBy(sessions, (session) => familyKeyOf(session, byKey));
  const holders = [...families].flatMap(([family, members]) =>
    members.map((session) => {
      const { loops } = session.digest;
      const starts = members.length > 1 ? startHashesOf(session, family) : [];
      const hashAt = (at: number): number =>
        (at < loops.length ? loops[at]?.callHash : starts[at - loops.length]) ?? 0;
      return { session, count: loops.length + starts.length, hashAt };
    }),
  );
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

/** Some tools give a deleted session's id to the next, so how the session began counts too. */
function startHashesOf(session: Session, family: string): number[] {
  const { at, createdAt, prompt } = openingOf(session);
  const seen = new Map<number | undefined, number>();
  return session.digest.loops.map(({ startedAt }) => {
    seen.set(startedAt, (seen.get(startedAt) ?? 0) + 1);
    return hashOfText(`${family}:${at ?? createdAt}:${prompt}:${startedAt}:${seen.get(startedAt)}`);
  });
}
