import "./virtual-tree.css";
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useCallback, useId, useRef } from "react";
import type { MenuAnchor } from "./menus.ts";
import { type TreeRow, treeKeyAction } from "./tree-keys.ts";
import { useCursorInView } from "./use-cursor-in-view.ts";

export const LINE_HEIGHT_PX = 28;
const INDENT_PX = 18;
/** Deeper rows keep their level for assistive technology, but move no further right. */
const MAX_INDENTS = 4;

type Props<Row> = {
  label: string;
  rows: Row[];
  idOf: (row: Row) => string;
  heightOf: (row: Row) => number;
  /** The index of the current row, or -1. */
  cursor: number;
  onMove: (row: Row) => void;
  onActivate: (row: Row) => void;
  onToggle: (row: Row) => void;
  onMenu: (row: Row, anchor: MenuAnchor) => void;
  children: (row: Row) => ReactNode;
};

/** An ARIA tree over a flat list, of which only the visible rows are drawn. The tree itself keeps the focus. */
export function VirtualTree<Row extends TreeRow>(props: Props<Row>): ReactNode {
  const { label, rows, idOf, heightOf, cursor, onMove, onActivate, onToggle, onMenu, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index] ? heightOf(rows[index]) : 0),
    // A new function is how the virtualiser learns that the heights have changed.
    // oxlint-disable-next-line react/exhaustive-deps
    getItemKey: useCallback((index: number) => index, [rows]),
    rangeExtractor: useCallback((range: Range) => withIndex(defaultRangeExtractor(range), cursor), [cursor]),
    overscan: 4,
    paddingEnd: 8,
    useFlushSync: false,
  });

  const current = rows[cursor];
  const drawn = virtualizer.getVirtualItems().flatMap(({ index, start, size }) => {
    const row = rows[index];
    return row ? { row, id: idOf(row), index, start, size } : [];
  });
  useCursorInView(virtualizer, drawn, current && idOf(current));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action = treeKeyAction(event.key, rows, cursor);
    if (!action) return;
    event.preventDefault();
    if (action.row) ({ move: onMove, toggle: onToggle, activate: onActivate })[action.kind](action.row);
  }

  function openMenu(event: MouseEvent, row: Row | undefined, anchor: MenuAnchor | null): void {
    event.preventDefault();
    event.stopPropagation();
    if (row && anchor) onMenu(row, anchor);
  }

  return (
    <div
      ref={scroller}
      className="virtual-tree"
      role="tree"
      aria-label={label}
      aria-activedescendant={current && cursorId}
      tabIndex={0}
      data-pane-focus
      onKeyDown={onKeyDown}
      onContextMenu={(event) => openMenu(event, current, document.getElementById(cursorId))}
    >
      <div className="virtual-tree-rows" style={{ height: virtualizer.getTotalSize() }}>
        {drawn.map(({ row, id, index, start, size }) => {
          const indent = Math.min(MAX_INDENTS, Math.max(0, row.level - 2)) * INDENT_PX;
          return (
            <div
              key={id}
              id={index === cursor ? cursorId : undefined}
              className="virtual-tree-row"
              role="treeitem"
              aria-level={row.level}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              aria-expanded={row.expanded}
              aria-selected={index === cursor}
              style={{ top: start, height: size, paddingLeft: indent }}
              onClick={() => onActivate(row)}
              onContextMenu={(event) => openMenu(event, row, { x: event.clientX, y: event.clientY })}
            >
              <span
                className="virtual-tree-twisty"
                onClick={(event) => {
                  if (row.expanded === undefined) return;
                  event.stopPropagation();
                  onToggle(row);
                }}
              >
                {row.expanded !== undefined && <ChevronRight />}
              </span>
              {children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** The current row is always drawn, because `aria-activedescendant` has to point at it. */
function withIndex(indexes: number[], index: number): number[] {
  return index < 0 || indexes.includes(index) ? indexes : [...indexes, index].sort((a, b) => a - b);
}
