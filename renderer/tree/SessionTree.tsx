import { Archive, ListFilter } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import { formatNumber } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { openRetitleDialog } from "../edits/retitle.ts";
import { openSessionMenu } from "../session/session-menu.ts";
import { CARD_HEIGHT_PX, SessionCard } from "../session/SessionCard.tsx";
import { useCatalog, useSourceLabel } from "../store/catalog.ts";
import { replaceSelection, type Selection, select, useSelection } from "../store/selection.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState, Looking } from "../ui/EmptyState.tsx";
import { type MenuAnchor, openMenu } from "../ui/menus.ts";
import { LINE_HEIGHT_PX } from "../ui/use-drawn-rows.ts";
import { newListPlace } from "../ui/use-steady-rows.ts";
import { VirtualTree } from "../ui/VirtualTree.tsx";
import type { Group } from "./arrange.ts";
import { isFiltering, NO_FILTERS } from "./filters.ts";
import { ancestorsOf } from "./lineage.ts";
import { LoopRow } from "./LoopRow.tsx";
import { clearPicked, usePicked } from "./picked.ts";
import { type Row, rowId } from "./rows.ts";
import { RunsCard } from "./RunsCard.tsx";
import { openSelectionMenu } from "./SelectionBar.tsx";
import { setFilters, toggleRow, useTree, visit } from "./tree-state.ts";
import { usePicking } from "./use-picking.ts";
import { useStepPastArchived } from "./use-step-past-archived.ts";
import { useTreeRows } from "./use-tree-rows.ts";

/** The tree's own last move: to a group or to runs, which are no selection, or to the selection it made. */
type Move = { selection: Selection | null; headingId?: string; hasDisplaced?: boolean };

const place = newListPlace<Row>();

export function SessionTree(): ReactNode {
  const { arrangement, rows } = useTreeRows();
  const filters = useTree((state) => state.filters);
  const order = useTree((state) => state.order);
  const hasSessions = useCatalog((state) => state.sessions.size > 0);
  const isEarly = useCatalog((state) => rows.length === 0 && !state.complete);
  const selection = useSelection((state) => state.selection);
  const [lastMove, setLastMove] = useState<Move>();
  const ownMove = lastMove?.selection === selection ? lastMove : undefined;
  const cursor = useMemo(() => cursorOf(rows, selection, ownMove?.headingId), [rows, selection, ownMove]);
  const wish = useMemo(() => [selection, lastMove, filters, order], [selection, lastMove, filters, order]);

  const reveal = useEffectEvent(() => selection && !ownMove && visit(selection.key, arrangement));
  const lineage = selection && [selection.key, ...ancestorsOf(selection.key, arrangement.parents)].join();
  useEffect(() => void reveal(), [lineage]);

  const picking = usePicking(rows, cursor, moveCursor);
  const leavePicks = useEffectEvent(() => ownMove ?? clearPicked());
  useEffect(() => void leavePicks(), [selection?.key]);

  useStepPastArchived(rows, cursor, move);

  function move(row: Row): void {
    clearPicked();
    moveCursor(row);
  }

  function moveCursor(row: Row): void {
    if (!("session" in row)) return setLastMove({ selection, headingId: rowId(row) });
    const next = { key: row.session.key, loop: row.kind === "loop" ? row.loop : undefined };
    const hasDisplaced = next.key !== selection?.key;
    if (hasDisplaced) select(next);
    else replaceSelection(next);
    setLastMove({ selection: next, hasDisplaced });
  }

  function showMenu(row: Row, anchor: MenuAnchor): void {
    const isByPointer = !(anchor instanceof Element);
    if (picking.isPicked?.(row)) return openSelectionMenu(anchor);
    clearPicked();
    if (row.kind === "runs") {
      usePicked.setState({ keys: new Set(row.runs.sessions.map(({ key }) => key)) });
      return openSelectionMenu(anchor);
    }
    if (row.kind !== "group")
      return openSessionMenu(row.session, anchor, [], isByPointer && ownMove?.hasDisplaced);
    const fold = (foldedGroups: string[]) => () => useTree.setState({ foldedGroups });
    const entries = [
      { label: "Fold All Groups", run: fold(arrangement.groups.map((group) => group.id)) },
      { label: "Unfold All Groups", run: fold([]) },
    ];
    const untitled = row.group.sessions.filter(({ title }) => title === null).map(({ key }) => key);
    if (untitled.length > 0)
      entries.push({ label: "Title Untitled Sessions…", run: () => openRetitleDialog(untitled) });
    openMenu("Group actions", anchor, [{ entries }]);
  }

  if (isEarly && hasSessions) return <Looking what="sessions" />;
  if (rows.length === 0 && isFiltering(filters) && hasSessions) {
    const clear = <Button onClick={() => setFilters(NO_FILTERS)}>Clear filters</Button>;
    return <EmptyState icon={ListFilter} title="No session matches" actions={clear} />;
  }
  if (rows.length === 0 && hasSessions) {
    const show = <Button onClick={() => setFilters({ archived: true })}>Show archived sessions</Button>;
    return <EmptyState icon={Archive} title="Every session is archived" actions={show} />;
  }
  return (
    <VirtualTree
      label="Sessions"
      rows={rows}
      idOf={rowId}
      heightOf={(row) => (row.kind === "session" || row.kind === "runs" ? CARD_HEIGHT_PX : LINE_HEIGHT_PX)}
      cursor={cursor}
      wish={wish}
      query={{ order: JSON.stringify(order), filter: isFiltering(filters) ? JSON.stringify(filters) : null }}
      place={place}
      onMove={move}
      onOpen={(row) => row.kind === "session" && visit(row.session.key, arrangement)}
      onToggle={toggleRow}
      onMenu={showMenu}
      picking={picking}
      foldsWhenOpened={(row) => row.kind === "runs"}
    >
      {drawRow}
    </VirtualTree>
  );
}

function drawRow(row: Row): ReactNode {
  if (row.kind === "session") return <SessionCard sessionKey={row.session.key} />;
  if (row.kind === "loop") return <LoopRow session={row.session} index={row.loop} shape={row.shape} />;
  if (row.kind === "runs") return <RunsCard runs={row.runs} />;
  return <GroupHeading group={row.group} />;
}

function GroupHeading({ group }: { group: Group }): ReactNode {
  // Sessions without a project or an agent of their own are grouped under their source's name.
  const source = useSourceLabel(group.id);
  return (
    <span className="tree-heading" title={inert(group.id)}>
      <span className="truncate">{inert(source === group.id ? group.label : source)}</span>
      <span className="tree-count">{formatNumber(group.sessions.length)}</span>
    </span>
  );
}

/** A selected loop that is folded away leaves the cursor on its session. */
function cursorOf(rows: Row[], selection: Selection | null, headingId: string | undefined): number {
  if (headingId !== undefined) return rows.findIndex((row) => rowId(row) === headingId);
  if (!selection) return -1;
  return rows.findLastIndex(
    (row) =>
      "session" in row &&
      (row.kind === "session" || row.loop === selection.loop) &&
      row.session.key === selection.key,
  );
}
