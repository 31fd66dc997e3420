import stringWidth from "fast-string-width";
import type { Output } from "../../shared/ipc/contract.ts";
import { LOCAL } from "../../shared/model/machine.ts";
import {
  type Dimension,
  type LostCaches,
  TOKEN_KINDS,
  type Usage,
  type UsageRow,
  type UsageTotal,
} from "../../shared/model/usage.ts";
import { costNote, costText, formatDollars, quotaWindowText } from "../../shared/text/cost-text.ts";
import { excerpt } from "../../shared/text/excerpt.ts";
import { formatCount, formatNumber, formatTokens } from "../../shared/text/format-count.ts";
import { timeText } from "../../shared/text/local-day.ts";
import { tokenCell } from "../../shared/text/token-figures.ts";
import { plain, styled } from "./output.ts";

const TITLE_CHARS = 48;

export function usageLines(
  { rows, total, thrownAway }: Usage,
  by: Dimension[],
  lost: LostCaches,
  quotas: Output<"quotas">,
): string[] {
  const nameOf = (row: UsageRow, dimension: Dimension): string =>
    dimension === "session"
      ? `${row.session}  ${excerpt(row.title ?? "", TITLE_CHARS)}`
      : (row[dimension] ?? (dimension === "machine" ? LOCAL : "–"));
  const table = aligned(
    [
      [
        ...by.map((name) => name.replace(/^./, (letter) => letter.toUpperCase())),
        "Calls",
        ...TOKEN_KINDS.map(([, label]) => label),
        "Cost",
      ],
      ...rows.map((row) => [...by.map((dimension) => plain(nameOf(row, dimension))), ...figuresOf(row)]),
      [...by.map((_, index) => (index === 0 ? "Total" : "")), ...figuresOf(total)],
    ],
    by.length,
  );
  const causes = thrownAway.map((row) => `${row.cause} ${costText(row)}`).join(", ");
  const extra = lost.extraUsd === null ? "" : `, ~${formatDollars(lost.extraUsd)} more than from the cache`;
  const notes = [
    causes && `Thrown away: ${causes}`,
    lost.loopCount > 0 &&
      `Lost caches: ${formatTokens(lost.tokens)} tokens sent again in ${formatCount(lost.loopCount, "loop")}${extra}`,
    ...quotas.map(quotaLine),
    (total.costIsEstimate || total.lacksInput) &&
      styled(
        "dim",
        `${total.costIsEstimate ? "~ " : ""}${costNote({ ...total, unpricedModels: undefined })}`,
      ),
  ].filter((note) => typeof note === "string" && note !== "") as string[];
  return [
    ...table.map((line, index) => (index === 0 || index === table.length - 1 ? styled("bold", line) : line)),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

function figuresOf(usage: UsageTotal): string[] {
  return [
    formatNumber(usage.calls),
    ...TOKEN_KINDS.map(([kind]) => tokenCell(usage.tokens, kind)),
    costText(usage) ?? "",
  ];
}

/** Names to the left, and figures to the right. */
function aligned(table: string[][], nameCount: number): string[] {
  const widths = table.map((cells) => cells.map((cell) => stringWidth(cell)));
  const widest = widths.reduce((most, row) => row.map((width, column) => Math.max(width, most[column] ?? 0)));
  return table.map((cells, row) =>
    cells
      .map((cell, column) => {
        const padding = " ".repeat((widest[column] ?? 0) - (widths[row]?.[column] ?? 0));
        return column < nameCount ? cell + padding : padding + cell;
      })
      .join("  "),
  );
}

function quotaLine(quota: Output<"quotas">[number]): string {
  const { name, usedPercent, at, resetsAt } = quota;
  const reset =
    resetsAt === null ? "" : `; ${resetsAt <= Date.now() ? "has reset, on" : "resets"} ${timeText(resetsAt)}`;
  return `Quota ${plain(name)}, ${quotaWindowText(quota)}: ${Math.round(usedPercent)}% used on ${timeText(at)}${reset}`;
}
