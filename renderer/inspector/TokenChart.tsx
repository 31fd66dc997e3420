import "./charts.css";
import type { ReactNode } from "react";
import type { TokenColumn } from "../../shared/model/inspection.ts";
import { formatTokens } from "../../shared/text/format-count.ts";
import { tokenFigures } from "../../shared/text/token-figures.ts";
import { useRovingFocus } from "../ui/use-roving-focus.ts";
import { showItem } from "./inspected-loop.ts";
import { Section, type SectionProps } from "./Section.tsx";

/** Context size above and output below, each on its own scale: output would vanish beside the context. */
export function TokenChart({
  inspection: { tokenColumns: columns, loop },
  address,
}: SectionProps): ReactNode {
  const lastCounted = columns.findLastIndex((column) => column.tokens ?? column.contextTokens);
  const { current, setCurrent, onKeyDown } = useRovingFocus(columns.length, lastCounted);
  const chosen = columns[current];
  if (!chosen) return null;

  const mostContext = Math.max(...columns.map((column) => column.contextTokens ?? 0));
  const mostOutput = Math.max(...columns.map((column) => column.tokens?.output ?? 0));
  const remarks = [
    columns.some((column) => column.compacted) && "┊ compacted",
    loop.contextWindowTokens && `window ${formatTokens(loop.contextWindowTokens)}`,
  ];
  const height = (value: number | null | undefined, most: number) => ({
    height: `${(100 * (value ?? 0)) / (most || 1)}%`,
  });

  return (
    <Section title="Tokens by turn" remark={<span>{remarks.filter(Boolean).join(" · ")}</span>}>
      <div className="token-chart">
        <div className="token-scale" aria-hidden>
          <span>
            Context <b>{scaleOf(mostContext)}</b>
          </span>
          <span>
            Output <b>{scaleOf(mostOutput)}</b>
          </span>
        </div>
        <div className="token-columns" role="toolbar" aria-label="Turns" onKeyDown={onKeyDown}>
          {columns.map((column, index) => (
            <button
              key={column.firstTurn}
              type="button"
              aria-label={`${turnsOf(column)}: ${figuresOf(column)}`}
              data-current={index === current || undefined}
              data-compacted={column.compacted || undefined}
              tabIndex={index === current ? 0 : -1}
              onFocus={() => setCurrent(index)}
              onPointerEnter={() => setCurrent(index)}
              onClick={() => showItem(address, column.item)}
            >
              <span style={height(column.contextTokens, mostContext)} />
              <span style={height(column.tokens?.output, mostOutput)} />
            </button>
          ))}
        </div>
      </div>
      <p className="token-readout">
        <b>{turnsOf(chosen)}</b> · {figuresOf(chosen)}
      </p>
    </Section>
  );
}

function scaleOf(mostTokens: number): string {
  return mostTokens > 0 ? `max ${formatTokens(mostTokens)}` : "unknown";
}

function turnsOf({ firstTurn, lastTurn }: TokenColumn): string {
  return firstTurn === lastTurn ? `Turn ${firstTurn}` : `Turns ${firstTurn}–${lastTurn}`;
}

function figuresOf({ tokens, contextTokens, compacted }: TokenColumn): string {
  const figures = [
    contextTokens !== null && `${formatTokens(contextTokens)} context`,
    ...(tokens ? tokenFigures(tokens) : []).map((figure) => figure.join(" ")),
    compacted && "then compacted",
  ];
  return figures.filter(Boolean).join(" · ") || "not counted";
}
