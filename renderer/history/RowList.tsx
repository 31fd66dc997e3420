import { ArrowDown } from "lucide-react";
import { type MouseEvent, type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from "react";
import type { SessionDetail } from "../../shared/model/session.ts";
import { Button } from "../ui/Button.tsx";
import type { RowKey } from "./layout/row-key.ts";
import { useReading, useReadingState } from "./reading.ts";
import { HistoryRow } from "./rows/HistoryRow.tsx";
import { rowFacts } from "./rows/row-facts.ts";
import { isInView, keyOf, rowElement, rowElements } from "./scroll-anchor.ts";
import { useMatches } from "./use-highlights.ts";
import { useHistoryKeys } from "./use-history-keys.ts";
import { useVirtualRows } from "./use-virtual-rows.ts";

const ESTIMATED_ROW_PX = 40;
const OVERSCAN_ROWS = 6;

export type RowListHandle = { focus: () => void; readerPlace: () => RowKey };
type Props = { detail: SessionDetail; rows: RowKey[]; ref: Ref<RowListHandle> };

export function RowList({ detail, rows, ref }: Props): ReactNode {
  const reading = useReading();
  const scrollerRef = useRef<HTMLDivElement>(null);
  const destination = useReadingState((state) => state.destination);
  const view = useVirtualRows(scrollerRef, rows, {
    destination,
    estimatedRowPx: ESTIMATED_ROW_PX,
    overscanRows: OVERSCAN_ROWS,
    onAnchor: (anchor) => reading.noteAnchor(anchor),
  });
  const cursor = useReadingState((state) => state.cursor);

  /** The cursor if it is in view; otherwise just outside the edge of the view that a step leaves from. */
  const readerPlace = (step: 1 | -1): RowKey => {
    const scroller = scrollerRef.current;
    const shown = scroller ? rowElements(scroller).filter((element) => isInView(scroller, element)) : [];
    const keys = shown.map(keyOf);
    if (cursor !== undefined && keys.includes(cursor)) return cursor;
    return step === 1 ? (keys[0] ?? 0) - 1 : (keys.at(-1) ?? 0) + 0.5;
  };
  const onKeyDown = useHistoryKeys(detail, rows, readerPlace);
  useImperativeHandle(ref, () => ({
    focus: () => scrollerRef.current?.focus(),
    readerPlace: () => readerPlace(1),
  }));

  const marks = {
    words: useReadingState((state) => (state.marksWords ? state.words : undefined)),
    revealed: useReadingState((state) => state.revealed),
    number: useReadingState((state) => state.match),
  };
  const takeOver = useMatches(scrollerRef, marks, {
    destination,
    hold: view.hold,
    onCount: (row, count) => reading.noteShownMatches(row, count),
  });

  // Focus follows the cursor, so that a screen reader reads its row and Tab reaches the row's buttons.
  useEffect(() => {
    const scroller = scrollerRef.current;
    const element = scroller && cursor !== undefined ? rowElement(scroller, cursor) : null;
    const focused = document.activeElement;
    if (element && scroller?.contains(focused) && !element.contains(focused))
      element.focus({ preventScroll: true });
  }, [cursor]);

  const onClickCapture = ({ target }: MouseEvent): void => {
    const element = (target as Element).closest<HTMLElement>("[data-row]");
    if (element) reading.setCursor(keyOf(element));
    view.holdClicked(target as Element);
  };

  const follow = (): void => {
    reading.scrollToEnd();
    // Its button is about to go.
    scrollerRef.current?.focus();
  };

  return (
    <div className="history-view">
      <div
        ref={scrollerRef}
        className="history-log"
        role="log"
        aria-label="History"
        // Rows come and go with scrolling, which is no news.
        aria-live="off"
        tabIndex={0}
        // Captured, to note the reader's place before the virtualizer redraws.
        onScrollCapture={view.onScroll}
        onKeyDown={onKeyDown}
        {...takeOver}
        onClickCapture={onClickCapture}
      >
        <div
          className="history-rows"
          style={{ paddingTop: view.paddingTop, paddingBottom: view.paddingBottom }}
        >
          {view.items.map(({ index }) => (
            <HistoryRow key={rows[index]} index={index} {...rowFacts(detail, rows[index] ?? 0)} />
          ))}
          {rows.length === 0 && <p className="history-empty">Nothing has been said in this session yet.</p>}
        </div>
      </div>
      {!view.isFollowing && detail.summary.status === "running" && (
        <Button className="history-follow" icon={ArrowDown} onClick={follow}>
          Follow
        </Button>
      )}
    </div>
  );
}
