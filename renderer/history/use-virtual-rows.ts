import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { type RefObject, useEffectEvent, useLayoutEffect, useReducer, useRef, useState } from "react";
import { indexAtOrBefore, type RowKey } from "./layout/row-key.ts";
import { anchorOfLine, isInPlace, lineInView, type ReadLine } from "./read-line.ts";
import {
  type Anchor,
  anchorInView,
  type Destination,
  gapOf,
  isAtEnd,
  isLoadedUpTo,
  keyOf,
  rowElement,
  rowElements,
} from "./scroll-anchor.ts";

const EDGE_PX = 8;

type Options = {
  destination: Destination;
  estimatedRowPx: number;
  overscanRows: number;
  /** Whether a reader at the end stays there as rows are added. Otherwise what they see there holds still. */
  followsEnd?: boolean;
  /** Hears where the reader is, whenever that changes. */
  onAnchor: (anchor: Anchor) => void;
};

export type VirtualRows = {
  items: VirtualItem[];
  /** The position of the row at the top of the view. */
  topIndex: number;
  paddingTop: number;
  paddingBottom: number;
  isFollowing: boolean;
  onScroll: () => void;
  /** Keeps a row, or a point inside it, at a distance from the top of the view. */
  hold: (row: RowKey, gapPx: number) => void;
  /** Keeps a button where it was clicked while its row opens or closes. */
  holdClicked: (target: Element) => void;
};

/**
 * The rows near the view. Rows change height as their text loads, is formatted, opens and grows, so after
 * every change the view is put back on its anchor: the end of the log, or the row that is being read.
 */
export function useVirtualRows(
  scrollerRef: RefObject<HTMLElement | null>,
  rows: RowKey[],
  { destination, estimatedRowPx, overscanRows, followsEnd = true, onAnchor }: Options,
): VirtualRows {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [isFollowing, setFollowing] = useState(true);
  const anchor = useRef<Anchor>("end");
  const settledTop = useRef(0);
  const settledWidth = useRef(0);
  /** Where the anchor's row really lies, which differs when the anchor cannot be reached. */
  const settledAnchor = useRef<Anchor>("end");
  const readLine = useRef<ReadLine>(undefined);

  // Heights are remembered by position, which is cheap for any length: a stale one only skews the scrollbar.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scrollerRef.current,
    estimateSize: () => estimatedRowPx,
    overscan: overscanRows,
    initialOffset: () =>
      (destination.row === "end" ? rows.length : indexAtOrBefore(rows, destination.row)) * estimatedRowPx,
    // Only `settle` scrolls.
    scrollToFn: () => {},
  });
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = () => false;

  const setAnchor = (next: Anchor): void => {
    anchor.current = settledAnchor.current = next;
    readLine.current = undefined;
    onAnchor(next);
    setFollowing(next === "end");
  };

  const noteReadLine = (scroller: HTMLElement): void => {
    const held = anchor.current === "end" ? undefined : rowElement(scroller, anchor.current.row);
    const isInsideRow = held && gapOf(scroller, held) < 0;
    if (isInsideRow && !isInPlace(scroller, readLine.current)) readLine.current = lineInView(scroller);
  };

  const onScroll = (): void => {
    const scroller = scrollerRef.current;
    if (!scroller || Math.abs(scroller.scrollTop - settledTop.current) < 1) return;
    // Text that wrapped into fewer lines has pulled the scroll position in, which is no move of the reader's.
    if (scroller.clientWidth !== settledWidth.current) return;
    const scrolledPx = scroller.scrollTop - settledTop.current;
    settledTop.current = scroller.scrollTop;
    // Moving up and still being at the end is the browser's doing: the content became shorter.
    if (isAtEnd(scroller)) return scrolledPx > 0 ? setAnchor("end") : undefined;
    const far = virtualizer.getVirtualItemForOffset(scroller.scrollTop);
    setAnchor(
      anchorInView(scroller, scrolledPx, settledAnchor.current) ?? {
        row: rows[far?.index ?? 0] ?? 0,
        gapPx: (far?.start ?? 0) - scroller.scrollTop,
      },
    );
    // A scroll within a tall row draws nothing anew, and the width may change before anything does.
    noteReadLine(scroller);
  };

  const anchoredTop = (scroller: HTMLElement): number => {
    if (anchor.current === "end") return scroller.scrollHeight - scroller.clientHeight;
    const index = indexAtOrBefore(rows, anchor.current.row);
    const element = rowElement(scroller, rows[index] ?? 0);
    const { start = 0, size = 0 } = virtualizer.measurementsCache[index] ?? {};
    const top = element ? scroller.scrollTop + gapOf(scroller, element) : start;
    const { row, gapPx } = anchor.current;
    // A row that was folded away hands its place to the one before it, which has to be in view.
    if (rows[index] !== row) return top - Math.max(0, gapPx);
    // A row that shrank, or is only partly loaded, can end above the view. It is then brought back into it.
    const heightPx = element?.offsetHeight ?? size;
    return top - (gapPx + heightPx > -1 ? gapPx : Math.min(EDGE_PX, scroller.clientHeight / 2 - heightPx));
  };

  /** At another width the text wraps anew, and the same depth in a tall row would be other words. */
  const followRewrap = (): void => {
    const line = readLine.current;
    const next = line && anchorOfLine(line);
    if (!next) return;
    setAnchor(next);
    // The same letter again, or a dragged divider would creep up by a line at each step.
    readLine.current = line;
  };

  const settle = (): void => {
    const scroller = scrollerRef.current;
    if (!scroller) return;
    if (scroller.clientWidth !== settledWidth.current) followRewrap();
    settledWidth.current = scroller.clientWidth;
    // Left to itself the virtualizer measures a frame late while scrolling, and its offsets would be off.
    for (const element of rowElements(scroller))
      virtualizer.resizeItem(Number(element.dataset.index), element.offsetHeight);
    const top = anchoredTop(scroller);
    if (Math.abs(top - scroller.scrollTop) >= 1) scroller.scrollTop = top;
    settledTop.current = scroller.scrollTop;
    if (!followsEnd && anchor.current === "end" && isLoadedUpTo(scroller, rows.at(-1) ?? 0)) {
      const inView = anchorInView(scroller, 0, "end");
      // Until the rows fill the view, the heights above them are guesses.
      if (inView && inView.gapPx <= 0) setAnchor(inView);
    }
    const held = anchor.current === "end" ? undefined : rowElement(scroller, anchor.current.row);
    if (held) settledAnchor.current = { row: keyOf(held), gapPx: gapOf(scroller, held) };
    noteReadLine(scroller);
    if (virtualizer.scrollOffset === scroller.scrollTop) return;
    // The scroll event comes a frame later, and that frame would be drawn with the wrong rows.
    virtualizer.scrollOffset = scroller.scrollTop;
    redraw();
  };

  const reached = useRef<Destination>(undefined);
  useLayoutEffect(() => {
    const scroller = scrollerRef.current;
    if (scroller && reached.current !== destination) setAnchor(anchorFor(destination, scroller));
    else onScroll();
    reached.current = destination;
    settle();
  });

  useContentChanges(scrollerRef, () => {
    onScroll();
    settle();
  });

  const hold = (row: RowKey, gapPx: number): void => {
    setAnchor({ row, gapPx });
    settle();
  };

  const holdClicked = (target: Element): void => {
    const scroller = scrollerRef.current;
    const element = target.closest<HTMLElement>("[data-row]");
    const button = target.closest("button, summary");
    if (!scroller || !element || !button) return;
    // What opens grows downwards from where it was clicked, even at the end of the log.
    const [row, gapPx, depthPx] = [keyOf(element), gapOf(scroller, element), gapOf(element, button)];
    hold(row, gapPx);
    // What closes from its foot has lost its start from view, so the foot stays under the pointer.
    if (gapPx < 0 && button.ariaExpanded === "true")
      requestAnimationFrame(() => hold(row, Math.min(0, gapPx + depthPx - gapOf(element, button))));
  };

  const items = virtualizer.getVirtualItems();
  return {
    items,
    topIndex: virtualizer.range?.startIndex ?? 0,
    paddingTop: items[0]?.start ?? 0,
    paddingBottom: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0),
    isFollowing,
    onScroll,
    hold,
    holdClicked,
  };
}

function anchorFor({ row, align }: Destination, scroller: HTMLElement): Anchor {
  if (row === "end") return "end";
  if (typeof align === "number") return { row, gapPx: align };
  const element = align === "nearest" && rowElement(scroller, row);
  if (!element) return { row, gapPx: align === "middle" ? Math.round(scroller.clientHeight / 3) : EDGE_PX };
  const lowestGap = scroller.clientHeight - element.offsetHeight - EDGE_PX;
  return { row, gapPx: Math.max(EDGE_PX, Math.min(gapOf(scroller, element), lowestGap)) };
}

/** Resizes are reported only after the frame's scroll event, so changes to the elements are heard as well. */
function useContentChanges(scrollerRef: RefObject<HTMLElement | null>, onChange: () => void): void {
  const report = useEffectEvent(onChange);
  useLayoutEffect(() => {
    const scroller = scrollerRef.current;
    if (!scroller) return undefined;
    const resizes = new ResizeObserver(() => report());
    const mutations = new MutationObserver(() => report());
    for (const element of [scroller, ...scroller.children]) resizes.observe(element);
    mutations.observe(scroller, { childList: true, characterData: true, subtree: true });
    return () => {
      resizes.disconnect();
      mutations.disconnect();
    };
  }, [scrollerRef]);
}
