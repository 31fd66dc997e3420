import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import { isSkipped } from "../catalog/discovery/discover.ts";
import { within } from "../catalog/discovery/scope.ts";
import { continues } from "../catalog/identity.ts";
import { kinOf } from "../catalog/session/family.ts";
import type { Session } from "../catalog/session/session.ts";
import { openLog } from "../files/log-bytes.ts";
import { pathsIn } from "../sources/transcript/paths-in.ts";

/** A project's instructions can come before the parent's id. */
const START_BYTES = 64 * 1024;

/** A sub-agent's file lies at most this many folders below its parent's. */
const MAX_DEPTH = 4;

/**
 * Adds a file's relatives to a catalog that has not read the library around it: its sub-agents and, if it is
 * given `usualFolders` to look in, the sessions that it descends from.
 */
export async function readFamily(
  catalog: Catalog,
  path: string,
  usualFolders: string[] | null,
): Promise<void> {
  const [listed] = catalog.at(path);
  // The file that was named is meant, and not a newer storage that its library lists in its place.
  if (listed && realpathSync(listed.path) !== realpathSync(path))
    await catalog.setFolders({ ...catalog.folders(), folders: [path], named: [path], isClosed: true });
  const [session] = catalog.at(path);
  if (!session) return;
  const chosen = catalog.folders();
  const readAlso = (paths: Iterable<string>): Promise<void> =>
    catalog.setFolders({ ...chosen, folders: [...new Set([...chosen.folders, ...paths])] });
  const kin = (): Session[] =>
    catalog
      .withId(session.source.name, session.header.id)
      .flatMap((one) => kinOf(one, catalog, catalog.host));
  const tried = new Set<string>();
  const asked = new Set<string>();
  for (let latest = [session]; latest.length > 0;) {
    const before = tried.size;
    for (const one of latest) asked.add(one.path);
    const elders = latest.flatMap((one) => (usualFolders ? elderPlacesOf(one, catalog, usualFolders) : []));
    for (const place of [...subAgentPlacesOf(latest, catalog, asked), ...elders]) tried.add(place);
    if (tried.size > before) await readAlso(tried);
    if (tried.size === 0) return;
    latest = kin().filter((one) => !asked.has(one.path));
  }
  // Among the rest may be a copy of the session, which would be listed in place of the file that was named.
  await readAlso(
    kin().flatMap((one) =>
      one.header.id === session.header.id && !continues(session, one.path, catalog.host) ? [] : one.path,
    ),
  );
}

/** A file that is named after the parent or original, else the library in which this one lies. */
function elderPlacesOf(
  { source, path, header }: Session,
  catalog: Catalog,
  usualFolders: string[],
): string[] {
  const inherited = source.beginsIn?.({ path, header, host: catalog.host }).map((one) => one.path) ?? [];
  const id = header.parent?.id ?? header.forkedFromId;
  if (id === undefined || inherited.length > 0 || catalog.withId(source.name, id).length > 0)
    return inherited;
  for (let depth = 0, folder = dirname(path); depth < MAX_DEPTH; depth++, folder = dirname(folder)) {
    const named = pathsIn(folder, (name) => name.includes(`${id}.`));
    if (named.length > 0) return named;
  }
  return usualFolders.filter((folder) => within([folder])(path));
}

/** Sub-agents share their candidates, so each is looked into once for all of them. */
function subAgentPlacesOf(sessions: Session[], { host }: Catalog, known: Set<string>): string[] {
  const places = sessions.flatMap(
    ({ source, path, header, summary }) =>
      source.subAgents?.({ path, header, host }, summary.updatedAt) ?? [],
  );
  const ids = new RegExp(sessions.map(({ header }) => RegExp.escape(header.id)).join("|"));
  const isOther = (path: string): boolean => !known.has(path) && !isSkipped(path);
  const candidates = new Set(places.flatMap((place) => place.candidates ?? []));
  return [
    ...places.flatMap(({ paths = [] }) => paths.filter(isOther)),
    ...candidates.values().filter((path) => isOther(path) && ids.test(startOf(path))),
  ];
}

function startOf(path: string): string {
  try {
    using log = openLog(path);
    return log.read({ offsetBytes: 0, lengthBytes: START_BYTES }).toString();
  } catch {
    // Nothing says whose it is, so its fault is not this session's.
    return "";
  }
}
