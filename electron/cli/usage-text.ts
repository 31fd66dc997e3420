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
import { flow, terminalColumns } from "./flow.ts";
import { plain, styled } from "./output.ts";

const TITLE_CHARS = 48;
const MIN_TITLE_CHARS = 24;
const GAP = "  ";

export function usageLines(
  { rows, total, thrownAway }: Usage,
  by: Dimension[],
  lost: LostCaches,
  quotas: Output<"quotas">,
): string[] {
  const headings = by.flatMap((name) =>
    name === "session" ? ["Session", "Title"] : name.replace(/^./, (letter) => letter.toUpperCase()),
  );
  const table = fitted(
    [
      headings,
      ...rows.map((row) => by.flatMap((dimension) => namesOf(row, dimension)).map(plain)),
      headings.map((_, index) => (index === 0 ? "Total" : "")),
    ],
    [["Calls", ...TOKEN_KINDS.map(([, label]) => label), "Cost"], ...[...rows, total].map(figuresOf)],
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

function namesOf(row: UsageRow, dimension: Dimension): string[] {
  if (dimension !== "session") return [row[dimension] ?? (dimension === "machine" ? LOCAL : "–")];
  const key = row.session ?? "";
  const room = terminalColumns() - (key + GAP).length;
  return [key, excerpt(row.title ?? "", room < MIN_TITLE_CHARS ? TITLE_CHARS : Math.min(TITLE_CHARS, room))];
}

function figuresOf(usage: UsageTotal): string[] {
  return [
    formatNumber(usage.calls),
    ...TOKEN_KINDS.map(([kind]) => tokenCell(usage.tokens, kind)),
    costText(usage) ?? "",
  ];
}

/** Names to the left, and figures to the right. Where a terminal is too narrow, a row's figures go under its names. */
function fitted(names: string[][], figures: string[][]): string[] {
  const fits = ([line = ""]: string[]): boolean => stringWidth(line) <= terminalColumns();
  const all = aligned(figures, "right");
  const callsAndCost = (): string[][] => figures.map((cells) => [...cells.slice(0, 1), ...cells.slice(-1)]);
  const shown = fits(all) ? all : aligned(callsAndCost(), "right");
  const lines = aligned(names, "left").map((line, row) => line + GAP + shown[row]);
  if (fits(lines)) return lines;
  const margin = " ".repeat(Math.max(0, terminalColumns() - stringWidth(shown[0] ?? "")));
  return names.map((cells, row) => `${flow(cells.filter(Boolean), GAP, 2)}\n${margin}${shown[row]}`);
}

function aligned(table: string[][], side: "left" | "right"): string[] {
  const widths = table.map((cells) => cells.map((cell) => stringWidth(cell)));
  const widest = widths.reduce((most, row) => row.map((width, column) => Math.max(width, most[column] ?? 0)));
  return table.map((cells, row) =>
    cells
      .map((cell, column) => {
        const padding = " ".repeat((widest[column] ?? 0) - (widths[row]?.[column] ?? 0));
        return side === "left" ? cell + padding : padding + cell;
      })
      .join(GAP),
  );
}

function quotaLine(quota: Output<"quotas">[number]): string {
  const { name, usedPercent, at, resetsAt } = quota;
  const reset =
    resetsAt === null ? "" : `; ${resetsAt <= Date.now() ? "has reset, on" : "resets"} ${timeText(resetsAt)}`;
  return `Quota ${plain(name)}, ${quotaWindowText(quota)}: ${Math.round(usedPercent)}% used on ${timeText(at)}${reset}`;
}
