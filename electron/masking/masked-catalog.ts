import { ProblemError } from "../../shared/problem.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { kinOf } from "../catalog/session/family.ts";
import type { OpenSession } from "../catalog/session/open-session.ts";
import type { Session } from "../catalog/session/session.ts";
import { maskedHits } from "./masked-search.ts";
import { type KeyFilter, maskedOpenSession, maskedSession } from "./masked-session.ts";
import type { SecretReader } from "./secret-reader.ts";

/**
 * A catalog that holds only these sessions, as they are now, and none of their secrets. A feature that is built on it
 * cannot tell that there is more. One that cannot be read is left out, since its secrets are not known.
 */
export async function maskedCatalog(
  catalog: Catalog,
  visible: Session[],
  reader: SecretReader,
): Promise<Catalog> {
  const { secrets } = reader;
  const visibleKeys = new Set(visible.map(({ key }) => key));
  // A fork or sub-agent repeats text from sessions that may be out of sight.
  const hiddenKin = visible
    .filter(({ key, header, summary }) => header.forkedFromId ?? !visibleKeys.has(summary.parentKey ?? key))
    .flatMap((session) => kinOf(session, catalog, catalog.host))
    .filter(({ key }) => !visibleKeys.has(key));
  await reader.readAll(catalog, [...new Set(hiddenKin)]);
  const readable = await reader.readAll(catalog, visible);
  const keys = new Set<string | undefined>(readable.map(({ key }) => key));
  const seen: KeyFilter = (key) => (keys.has(key) ? key : undefined);
  const sessions = readable.map((session) => maskedSession(session, secrets, seen));
  const byKey = new Map(sessions.map((session) => [session.key, session]));
  const masked = (some: Session[]): Session[] => some.flatMap(({ key }) => byKey.get(key) ?? []);
  let lastOpened: OpenSession | undefined;

  const open = async (key: string): Promise<OpenSession> => {
    if (!keys.has(key)) throw new ProblemError("not-found", `There is no session ${key}.`);
    if (lastOpened?.summary.key === key) return lastOpened;
    const opened = await catalog.open(key);
    // It may have grown a moment ago.
    reader.read(opened);
    return (lastOpened = maskedOpenSession(opened, secrets, seen));
  };

  /** The whole catalog knows only its own sessions, and not their masked copies. */
  async function factsOf<T>(
    some: Session[],
    load: (sessions: Session[]) => Promise<Map<Session, T>>,
    mask: (facts: T) => T,
  ): Promise<Map<Session, T>> {
    const copies = new Map(some.map((session) => [session.key, session]));
    const loaded = await load(some.flatMap(({ key }) => catalog.get(key) ?? []));
    return new Map(
      Array.from(loaded, ([session, facts]) => [copies.get(session.key) ?? session, mask(facts)]),
    );
  }

  // Nothing is spread from the whole catalog, so that what it gains later has to be decided here.
  return {
    host: catalog.host,
    get: (key) => byKey.get(key),
    sessions: () => [...sessions],
    summaries: () => sessions.map(({ summary }) => summary),
    withId: (source, id) => masked(catalog.withId(source, id)),
    childrenOf: (session) => masked(catalog.childrenOf(session)),
    active: () => masked(catalog.active()),
    calls: (some) => factsOf(some, catalog.calls, (calls) => calls),
    touches: (some) => factsOf(some, catalog.touches, (touches) => secrets.maskFacts(touches)),
    open,
    release: catalog.release,
    searchItems(query, { key, limit, signal, admits = () => true }) {
      const admitted = new Set(
        sessions.flatMap(({ summary }) => (admits(summary) ? summary.key : [])),
      ).intersection(key === undefined ? keys : new Set([key]));
      const candidates = (asked: number) =>
        catalog.searchItems(query, {
          limit: asked,
          signal,
          admits: (summary) => admitted.has(summary.key),
        });
      return maskedHits(query.terms, limit, { candidates, openMasked: open });
    },
    revision: () => 0,
    settled: async () => {},
    progress: () => null,
    problems: () => [],
    at: refuse,
    changesSince: refuse,
    folders: refuse,
    follow: refuse,
    hasRead: refuse,
    refresh: refuse,
    rescan: refuse,
    restate: refuse,
    setFolders: refuse,
    showsSomeOf: refuse,
    [Symbol.asyncDispose]: refuse,
  };
}

function refuse(): never {
  throw new ProblemError("refused", "A masked catalog only answers questions about its sessions.");
}
