import { MAX_EXPORT_BYTES } from "../../../shared/limits.ts";
import type { Item } from "../../../shared/model/item.ts";
import type { Loop } from "../../../shared/model/loop.ts";
import { displayTitle, type SessionSummary } from "../../../shared/model/session.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { formatBytes, formatCount } from "../../../shared/text/format-count.ts";
import { formatDuration } from "../../../shared/text/format-duration.ts";
import { loopDuration, loopOrigin } from "../../../shared/text/loop-text.ts";
import { wholeItem } from "../../catalog/session/items.ts";
import { itemsOf, noSuchLoop, type OpenSession } from "../../catalog/session/open-session.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import { contentsOf, isLineRef, type Outline, type OutlineItem } from "../../stores/outline.ts";

export type ExportLoop = Omit<Loop, "prompt"> & { items: Item[] };

/** What every format writes out. It shares no object with the catalog, so masking may change it. */
export type ExportDocument = Pick<
  SessionSummary,
  "key" | "source" | "id" | "agent" | "project" | "startedAt" | "uptimeSecs" | "status"
> & { title: string; maskedCount: number; preamble: Item[]; loops: ExportLoop[] };

/** A document whose text is still to be read, so that its first parts can be masked meanwhile. */
export type UnreadDocument = {
  document: ExportDocument;
  items: OutlineItem[];
  /** Reads each part into the document, and yields it. */
  parts: Generator<object>;
};

export function documentOf(
  session: OpenSession,
  bodies: BodyLoader,
  onlyLoop: number | undefined,
): UnreadDocument {
  const { outline, summary } = session;
  const indexes = onlyLoop === undefined ? [...outline.loops.keys()] : [onlyLoop];
  const preamble = onlyLoop === undefined ? outline.preamble : [];
  const items = preamble.concat(indexes.flatMap((index) => itemsOf(outline, index)));
  assertFits(summary, items);

  const { key, source, id, agent, project, startedAt, uptimeSecs, status } = summary;
  const document: ExportDocument = {
    key,
    source,
    id,
    title: displayTitle(summary),
    agent,
    project,
    startedAt,
    uptimeSecs,
    status,
    maskedCount: 0,
    preamble: [],
    loops: [],
  };
  const load = (item: OutlineItem): Item => wholeItem(session, bodies, item);
  function loadLoop(index: number): ExportLoop {
    const loop = session.loop(index);
    if (!loop) throw noSuchLoop(session, index);
    const { prompt: _excerpt, ...facts } = loop;
    return copyOf({ ...facts, items: itemsOf(outline, index).map(load) });
  }
  document.preamble = copyOf(preamble.map(load));
  // An agent may go on writing meanwhile, and the document has to be of one moment. Reading a loop now also
  // opens the log, before an edit can replace it.
  const early = indexes.map((index) =>
    index === onlyLoop || mayChange(outline, index) ? loadLoop(index) : undefined,
  );
  function* parts(): Generator<object> {
    yield document;
    for (const [position, index] of indexes.entries()) {
      const loop = early[position] ?? loadLoop(index);
      document.loops.push(loop);
      yield loop;
    }
  }
  return { document, items, parts: parts() };
}

function mayChange({ loops }: Outline, index: number): boolean {
  const loop = loops[index];
  if (!loop?.ending || loop === loops.at(-1)) return true;
  return loop.items.some(({ tool }) => tool?.state === "pending" || tool?.state === "background");
}

/** Unlike `structuredClone`, this does not copy strings, which are nearly all of a session's bytes. */
function copyOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const copy = { ...value };
  for (const name in copy) copy[name] = copyOf(copy[name]);
  return copy;
}

function assertFits({ path }: SessionSummary, items: OutlineItem[]): void {
  const lines = items.flatMap(contentsOf).filter(isLineRef);
  const lengths = new Map(lines.map((line) => [line.offsetBytes, line.lengthBytes]));
  if (lengths.values().reduce((sum, length) => sum + length, 0) <= MAX_EXPORT_BYTES) return;
  throw new ProblemError(
    "too-large",
    `This export of ${path} would be over the limit of ${formatBytes(MAX_EXPORT_BYTES)}.`,
    "Export one loop at a time.",
  );
}

/** The facts shown under the title. */
export function sessionFacts(document: ExportDocument): string[] {
  const { source, agent, project, startedAt, uptimeSecs, maskedCount } = document;
  return [
    source,
    agent,
    project,
    startedAt === null ? null : `${new Date(startedAt).toISOString().slice(0, -8).replace("T", " ")} UTC`,
    uptimeSecs === null ? null : `active for ${formatDuration(uptimeSecs * 1000)}`,
    maskedCount > 0 ? `${formatCount(maskedCount, "secret")} masked` : null,
  ].filter((fact) => fact !== null);
}

/** The facts shown beside a loop's number and status. */
export function loopFacts(loop: ExportLoop): string[] {
  return [loopDuration(loop), loopOrigin(loop), loop.abandoned ? "abandoned" : null].filter(
    (fact) => fact !== null,
  );
}
