import { type ReactNode, use, useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Anchor, destinationOf, jumpOnHomeOrEnd, START } from "../scroll-anchor.ts";
import { useVirtualRows } from "../use-virtual-rows.ts";
import { Chunk, shownText } from "./Chunk.tsx";
import { ItemContext } from "./item-context.ts";

const ESTIMATED_CHUNK_PX = 2000;

/** How a search reaches the chunks that are not drawn. */
export type LongText = { chunks: () => string[]; draw: (chunk: number) => void };
export const longTextOf = new WeakMap<Element, LongText>();

type Props = { text: string; language: string; starts: number[]; part: string };

/** Draws only the pieces in view, so that megabytes open as quickly as a page. */
export function ScrolledChunks({ text, language, starts, part }: Props): ReactNode {
  const { memory, isStreaming } = use(ItemContext);
  const scroller = useRef<HTMLDivElement>(null);
  const [destination, setDestination] = useState(() =>
    destinationOf((memory?.get(part) as Anchor | undefined) ?? (isStreaming ? "end" : START)),
  );
  const rows = useMemo(() => [...starts.keys()], [starts]);
  const view = useVirtualRows(scroller, rows, {
    destination,
    estimatedRowPx: ESTIMATED_CHUNK_PX,
    overscanRows: 0,
    onAnchor: (anchor) => memory?.set(part, anchor),
  });

  useLayoutEffect(() => {
    if (!scroller.current) return;
    let chunks: string[] | undefined;
    longTextOf.set(scroller.current, {
      chunks: () =>
        (chunks ??= starts.map((start, index) => shownText(text.slice(start, starts[index + 1]), language))),
      draw: (row) => setDestination({ row, align: 0 }),
    });
  }, [text, language, starts]);

  return (
    <div
      ref={scroller}
      className="output-scroller"
      role="group"
      aria-label="Long text"
      tabIndex={0}
      onScrollCapture={view.onScroll}
      onKeyDown={(event) => jumpOnHomeOrEnd(event, setDestination)}
    >
      <div style={{ paddingTop: view.paddingTop, paddingBottom: view.paddingBottom }}>
        {view.items.map(({ index }) => (
          <div key={index} data-index={index}>
            <Chunk
              text={text.slice(starts[index], starts[index + 1])}
              language={language}
              part={part + index}
            />
          </div>
        ))}
      </div>
    </div>
  );
}
