import type { Catalog } from "../catalog/catalog.ts";
import { isSkipped } from "../catalog/discovery/discover.ts";
import type { Session } from "../catalog/session/session.ts";
import { openLog } from "../files/log-bytes.ts";

/** A project's instructions can come before the parent's id. */
const START_BYTES = 64 * 1024;

/** Adds a file's sub-agents, at every depth, to a catalog that has not read the library around it. */
export async function readSubAgents(catalog: Catalog, path: string): Promise<void> {
  const [session] = catalog.at(path);
  if (!session) return;
  const chosen = catalog.folders();
  const readAlso = (paths: Iterable<string>): Promise<void> =>
    catalog.setFolders({ ...chosen, folders: [...new Set([...chosen.folders, ...paths])] });
  const family = new Map([[session.header.id, session]]);
  const tried = new Set<string>();
  for (let latest = [session]; latest.length > 0;) {
    const before = tried.size;
    for (const place of latest.flatMap((one) => placesOf(one, catalog))) tried.add(place);
    if (tried.size > before) await readAlso(tried);
    if (tried.size === 0) return;
    latest = catalog
      .sessions()
      .filter(
        ({ source, header: { id, parent } }) =>
          source.name === session.source.name && parent && family.has(parent.id) && !family.has(id),
      );
    for (const child of latest) family.set(child.header.id, child);
  }
  // Among the rest may be a copy of the session, which would be listed in place of the file that was named.
  await readAlso(
    family
      .values()
      .drop(1)
      .map((child) => child.path),
  );
}

function placesOf({ source, path, header, summary }: Session, { host }: Catalog): string[] {
  const { paths = [], candidates = [] } = source.subAgents?.({ path, header, host }, summary.updatedAt) ?? {};
  const isOther = (other: string): boolean => other !== path && !isSkipped(other);
  return [
    ...paths.filter(isOther),
    ...candidates.filter((one) => isOther(one) && startMentions(one, header.id)),
  ];
}

function startMentions(path: string, id: string): boolean {
  try {
    using log = openLog(path);
    return log.read({ offsetBytes: 0, lengthBytes: START_BYTES }).includes(id);
  } catch {
    // Nothing says whose it is, so its fault is not this session's.
    return false;
  }
}
