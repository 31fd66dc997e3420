import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import type { SessionChanges } from "../../shared/model/changes.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { handFocusBack, reclaimFocus } from "../app/pane-focus.ts";
import { useCommand } from "../commands/registry.ts";
import { ItemContext, NO_WORDS, type PartMemory } from "../history/content/item-context.ts";
import { FindBar } from "../history/FindBar.tsx";
import {
  destinationOf,
  isInView,
  jumpOnHomeOrEnd,
  keyOf,
  rowElements,
  START,
} from "../history/scroll-anchor.ts";
import { useFindBar } from "../history/use-find-bar.ts";
import { useMatches } from "../history/use-highlights.ts";
import { useVirtualRows } from "../history/use-virtual-rows.ts";
import { Chip } from "../ui/Chip.tsx";
import { ChangeRow } from "./ChangeRow.tsx";
import { placeInChanges } from "./places.ts";
import { fileAbove, headingKeyOf, type Part, rowsOf } from "./rows.ts";
import { useFindInChanges } from "./use-find-in-changes.ts";

const ESTIMATED_ROW_PX = 150;
const OVERSCAN_ROWS = 3;
const PARTS = [
  ["files", "file"],
  ["commits", "commit"],
  ["pullRequests", "pull request"],
] as const;

type Props = { sessionKey: string; loop: number | undefined; changes: SessionChanges };

/** Draws the rows in view, and each of those fetches its own diff. */
export function ChangeList({ sessionKey, loop, changes }: Props): ReactNode {
  const [place] = useState(() => placeInChanges(sessionKey, loop));
  const folded = useStore(place, (state) => state.folded);
  const only = useStore(place, (state) => state.only);
  const diffs = useStore(place, (state) => state.diffs);
  const groups = useStore(place, (state) => state.groups);
  const rows = useMemo(() => rowsOf(changes, groups, folded, only), [changes, groups, folded, only]);
  const keys = useMemo(() => rows.map(({ key }) => key), [rows]);
  const [destination, setDestination] = useState(() => destinationOf(place.getState().anchor));
  const scroller = useRef<HTMLDivElement>(null);
  const view = useVirtualRows(scroller, keys, {
    destination,
    estimatedRowPx: ESTIMATED_ROW_PX,
    overscanRows: OVERSCAN_ROWS,
    // New changes come in anywhere, so there is no live end.
    followsEnd: false,
    onAnchor: (anchor) => place.setState({ anchor }),
  });
  useCommand("fold-all", () => place.setState({ folded: new Set(changes.files.map(({ path }) => path)) }));
  useCommand("unfold-all", () => place.setState({ folded: new Set() }));
  useEffect(() => reclaimFocus("centre"), []);

  const toggle = (path: string): void =>
    place.setState({ folded: folded.symmetricDifference(new Set([path])) });
  const findBar = useFindBar();
  const isFinding = findBar.request > 0;
  const allRows = useMemo(
    () => (isFinding ? rowsOf(changes, groups, new Set(), only) : []),
    [isFinding, changes, groups, only],
  );
  const find = useFindInChanges(allRows, findBar.query, {
    place(current) {
      const list = scroller.current;
      const shown = list
        ? rowElements(list)
            .filter((element) => isInView(list, element))
            .map(keyOf)
        : [];
      return shown.find((key) => key === current) ?? shown[0] ?? 0;
    },
    goTo(row) {
      const heading = allRows.find(({ key }) => key === headingKeyOf(row));
      if (heading?.kind === "file" && heading.key !== row && folded.has(heading.file.path))
        toggle(heading.file.path);
      setDestination({ row, align: "middle" });
    },
  });
  const { current } = find;
  const marks = { words: current?.words, revealed: current?.row, number: current?.match };
  const takeOver = useMatches(scroller, marks, { destination, hold: view.hold });
  const closeFind = (): void => {
    findBar.close();
    scroller.current?.focus({ preventScroll: true });
  };
  const narrow = (part: Part): void => {
    place.setState({ only: part === only ? undefined : part });
    setDestination(destinationOf(START));
  };
  const parts = PARTS.filter(([part]) => changes[part].length > 0 || part === only);
  const pinned = fileAbove(rows, view.topIndex);
  return (
    <>
      {isFinding && <FindBar within="changes" bar={findBar} find={find} onClose={closeFind} />}
      {parts.length > 1 && (
        <div className="changes-parts" role="group" aria-label="Show only">
          {parts.map(([part, noun]) => (
            <Chip key={part} pressed={part === only} onClick={() => narrow(part)}>
              {formatCount(changes[part].length, noun)}
            </Chip>
          ))}
        </div>
      )}
      <div
        ref={scroller}
        className="changes-list"
        role="region"
        aria-label="Changes"
        tabIndex={0}
        data-pane-focus
        onScrollCapture={view.onScroll}
        onKeyDown={(event) => jumpOnHomeOrEnd(event, setDestination)}
        {...takeOver}
        onClickCapture={({ target }) => view.holdClicked(target as Element)}
      >
        <div className="changes-pinned">
          {pinned && (
            <ChangeRow
              row={pinned}
              sessionKey={sessionKey}
              onFold={(path) => {
                toggle(path);
                setDestination({ row: pinned.key, align: 0 });
                scroller.current?.focus();
              }}
            />
          )}
        </div>
        <div style={{ paddingTop: view.paddingTop, paddingBottom: view.paddingBottom }}>
          {view.items.map(({ index }) => {
            const row = rows[index];
            if (!row) return null;
            const memory: PartMemory = {
              get: (part) => diffs.get(`${row.id}:${part}`),
              set: (part, state) => diffs.set(`${row.id}:${part}`, state),
            };
            return (
              <div key={row.id} ref={handFocusBack} data-index={index} data-row={row.key}>
                <ItemContext value={{ words: current?.row === row.key ? current.words : NO_WORDS, memory }}>
                  <ChangeRow row={row} sessionKey={sessionKey} onFold={toggle} />
                </ItemContext>
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
