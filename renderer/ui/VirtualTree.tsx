import "./virtual-tree.css";
import { ChevronRight } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useId, useRef } from "react";
import type { MenuAnchor } from "./menus.ts";
import { type TreeRow, treeKeyAction } from "./tree-keys.ts";
import { type RowSource, useDrawnRows } from "./use-drawn-rows.ts";

const INDENT_PX = 18;
/** Deeper rows keep their level for assistive technology, but move no further right. */
const MAX_INDENTS = 4;

type Props<Row> = RowSource<Row> & {
  label: string;
  onMove: (row: Row) => void;
  /** Follows the move to a row that was clicked or entered. Top-level rows fold instead. */
  onOpen?: (row: Row) => void;
  onToggle: (row: Row) => void;
  onMenu: (row: Row, anchor: MenuAnchor) => void;
  children: (row: Row) => ReactNode;
};

/** An ARIA tree over a flat list, of which only the visible rows are drawn. The tree itself keeps the focus. */
export function VirtualTree<Row extends TreeRow>(props: Props<Row>): ReactNode {
  const { label, rows, cursor, onMove, onOpen, onToggle, onMenu, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const { drawn, heightPx } = useDrawnRows(scroller, props);
  const current = rows[cursor];

  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus({ focusVisible: false });
  }, []);

  function activate(row: Row): void {
    if (row !== current) onMove(row);
    if (row.level === 1) onToggle(row);
    else onOpen?.(row);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action = treeKeyAction(event.key, rows, cursor);
    if (!action) return;
    event.preventDefault();
    if (action.row) ({ move: onMove, toggle: onToggle, activate })[action.kind](action.row);
  }

  /** Acts while the button is still down: it is sooner, and the row may move before the release. */
  function press(event: MouseEvent, row: Row): void {
    // A field that saves on blur has to do so before the selection moves.
    scroller.current?.focus({ focusVisible: false });
    if (row.level === 1) return;
    onMove(row);
    if (event.button === 0) onOpen?.(row);
  }

  function openMenu(event: MouseEvent, row: Row | undefined, anchor: MenuAnchor | null): void {
    event.preventDefault();
    event.stopPropagation();
    if (!row || !anchor) return;
    if (row !== current) onMove(row);
    onMenu(row, anchor);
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
      <div className="virtual-tree-rows" style={{ height: heightPx }}>
        {drawn.map(({ row, id, index, start, size, sticks }) => (
          <div
            key={id}
            id={index === cursor ? cursorId : undefined}
            className={sticks ? "virtual-tree-row virtual-tree-stuck" : "virtual-tree-row"}
            role="treeitem"
            aria-level={row.level}
            aria-posinset={row.position}
            aria-setsize={row.siblings}
            aria-expanded={row.expanded}
            aria-selected={index === cursor}
            style={{ top: sticks ? 0 : start, height: size, paddingLeft: indentOf(row) }}
            onMouseDown={(event) => press(event, row)}
            onClick={() => activate(row)}
            onContextMenu={(event) => openMenu(event, row, { x: event.clientX, y: event.clientY })}
          >
            <Twisty toggle={row.expanded === undefined ? undefined : () => onToggle(row)} />
            {children(row)}
          </div>
        ))}
      </div>
    </div>
  );
}

function indentOf({ level }: TreeRow): number {
  return Math.min(MAX_INDENTS, Math.max(0, level - 2)) * INDENT_PX;
}

function Twisty({ toggle }: { toggle: (() => void) | undefined }): ReactNode {
  if (!toggle) return <span className="virtual-tree-twisty" />;
  return (
    <span
      className="virtual-tree-twisty"
      onMouseDown={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        toggle();
      }}
    >
      <ChevronRight />
    </span>
  );
}
