import { displayTitle } from "../../shared/model/session.ts";
import { toProblem } from "../../shared/problem.ts";
import { inert } from "../../shared/text/inert.ts";
import { call } from "../ipc/client.ts";
import { coalesce } from "../ipc/coalesce.ts";
import { useCatalog } from "../store/catalog.ts";
import { problemText } from "../ui/problem-text.ts";

/** Drawing takes longer with every row, so it must not happen once for each of them. */
const DRAW_EVERY_MS = 250;

export type Row = {
  key: string;
  /** Its title, or else its first prompt. */
  now: string;
  hasTitle: boolean;
  isChosen: boolean;
  typed?: string;
  summarised?: string;
  suggested?: string;
  failure?: string;
};
type FieldsByKey = Map<string, Partial<Row>>;

/** Closing the dialog loses nothing that a person or a summariser wrote: it is kept until it is saved. */
const written = new Map<string, Row>();

/** A title that someone gave is replaced only if it is ticked, unless all of them have one. */
export function rowsFor(keys: string[]): Row[] {
  const sessions = keys.flatMap((key) => useCatalog.getState().sessions.get(key) ?? []);
  const areAllTitled = sessions.every(({ title }) => title !== null);
  return sessions.map((session) => {
    const hasTitle = session.title !== null;
    const now = inert(displayTitle(session));
    const kept = written.get(session.key);
    // What was written gives way to a title that the session got since.
    return kept?.now === now
      ? kept
      : { key: session.key, now, hasTitle, isChosen: areAllTitled || !hasTitle };
  });
}

export function textOf({ typed, summarised, suggested }: Row): string {
  return typed ?? summarised ?? suggested ?? "";
}

export function isAwaited({ typed, summarised, suggested }: Row): boolean {
  return (typed ?? summarised ?? suggested) === undefined;
}

export function withFields(rows: Row[], fields: FieldsByKey): Row[] {
  return rows.map((row) => (fields.has(row.key) ? { ...row, ...fields.get(row.key) } : row));
}

/** A field that was emptied starts afresh the next time. */
export function keepWritten(rows: Row[]): void {
  for (const row of rows)
    if ((row.typed ?? row.summarised)?.trim()) written.set(row.key, row);
    else written.delete(row.key);
}

export function forgetWritten(keys: string[]): void {
  for (const key of keys) written.delete(key);
}

/** Asks for one suggestion at a time, and shows those that have come a few times a second. */
export async function suggestTitles(
  keys: string[],
  stop: AbortSignal,
  show: (found: FieldsByKey) => void,
): Promise<void> {
  let found: FieldsByKey = new Map();
  const showFound = coalesce(async () => {
    show(found);
    found = new Map();
  }, DRAW_EVERY_MS);
  for (const key of keys) {
    if (stop.aborted) return;
    const fields = await call("suggestTitle", { key }).then(
      (title) => ({ suggested: inert(title), failure: undefined }),
      (error: unknown) => ({ suggested: "", failure: problemText(toProblem(error)) }),
    );
    found.set(key, fields);
    showFound();
  }
}
