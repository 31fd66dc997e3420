import type { Input } from "../../../shared/ipc/contract.ts";
import { filesWritten, type ToolView } from "../../../shared/model/item.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { fullPath } from "../../catalog/changes/places.ts";
import { itemsOf, type OpenSession } from "../../catalog/session/open-session.ts";
import { asObject, parseJsonOrUndefined } from "../../files/json-value.ts";
import { diffsOfPatch, type FileDiff, wholeFile } from "../../sources/transcript/file-diff.ts";
import { filesWritten as filesAskedFor, viewOfCall } from "../../sources/transcript/tool-view.ts";
import type { BodyLoader } from "../../stores/body-loader.ts";
import { isLineRef, type OutlineItem } from "../../stores/outline.ts";
import { diffLines } from "./diff-lines.ts";

type EditAddress = Input<"diffs">["edits"][number];

/** Reads edits' diffs from their logs. It keeps one session open, so a session's edits are best asked for together. */
export class DiffReader implements Disposable {
  readonly #catalog: Catalog;
  #open: { key: string; session: OpenSession; bodies: BodyLoader } | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Undefined where the log names the file but not what changed in it. */
  async read({ key, loop, item, relayed, file }: EditAddress): Promise<FileDiff | undefined> {
    if (this.#open?.key !== key) {
      const session = await this.#catalog.open(key);
      this[Symbol.dispose]();
      this.#open = { key, session, bodies: session.openBodies() };
    }
    const { session, bodies } = this.#open;
    const own = itemsOf(session.outline, loop)[item];
    const call = relayed === undefined ? own : own?.relayed?.[relayed];
    const paths = call ? filesWritten(call) : [];
    const path = paths[file];
    if (!call || path === undefined) return undefined;

    const pick = (diffs: FileDiff[]): FileDiff | undefined =>
      diffOfFile(diffs, path, session.summary.project);
    const logged = loggedDiffs(session, bodies, call);
    // The agent may have resolved a link in the path.
    if (paths.length === 1 && logged.length === 1) return logged[0];
    return pick(logged) ?? pick(await placedDiffs(call, bodies));
  }

  [Symbol.dispose](): void {
    this.#open?.bodies[Symbol.dispose]();
  }
}

function loggedDiffs(
  { source }: OpenSession,
  bodies: BodyLoader,
  { diffLines: logged, result, content, tool }: OutlineItem,
): FileDiff[] {
  const { diffs } = source;
  if (!diffs || !tool) return [];
  const lines = logged ?? (result && isLineRef(result) ? [result] : []);
  const records =
    lines.length > 0 || isLineRef(content)
      ? lines.map((line) => parseJsonOrUndefined(bodies.lineText(line)))
      : [bodies.raw(content)];
  return records.flatMap((record) => diffs(asObject(record), tool));
}

/** What a call asked for. Its paths start from its own folder, which the outline has added to them. */
async function placedDiffs({ label, content, tool }: OutlineItem, bodies: BodyLoader): Promise<FileDiff[]> {
  const view = viewOfCall(label ?? "", bodies.body(content));
  const placeOf = new Map(filesAskedFor(view)?.map((path, at) => [path, tool?.writes?.[at]]));
  return (await askedDiffs(view)).map((diff) => ({
    ...diff,
    path: placeOf.get(diff.path) ?? diff.path,
    movedTo: placeOf.get(diff.movedTo ?? "") ?? diff.movedTo,
  }));
}

async function askedDiffs(view: ToolView): Promise<FileDiff[]> {
  if (view.kind === "write") return [wholeFile(view.path, "written", view.text)];
  if (view.kind === "patch") return diffsOfPatch(view.patch, view.paths);
  if (view.kind !== "edit") return [];
  const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
  const hunks = view.edits
    .filter(({ before, after }) => before !== after)
    .map(async ({ before, after }) => ({ lines: await diffLines(linesOf(before), linesOf(after)) }));
  return hunks.length > 0
    ? [{ path: view.path, kind: "updated", hunks: await Promise.all(hunks), isFragment: true }]
    : [];
}

/** A call may patch one file twice. A moved file's hunks go with its new name. */
function diffOfFile(diffs: FileDiff[], path: string, project: string | null): FileDiff | undefined {
  const isIt = (other: string): boolean => fullPath(other, project) === fullPath(path, project);
  const [first, ...later] = diffs.filter((diff) => isIt(diff.movedTo ?? diff.path));
  if (!first) {
    const moved = diffs.find((diff) => isIt(diff.path));
    return moved && { ...moved, hunks: [] };
  }
  if (later.length === 0) return first;
  const hunks = [first, ...later].flatMap((diff) => diff.hunks.map(({ lines }) => ({ lines })));
  return { ...first, kind: "updated", hunks };
}
