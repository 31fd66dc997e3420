import { stringify } from "csv-stringify/sync";
import { type Dimension, TOKEN_KINDS, type UsageRow } from "../../shared/model/usage.ts";
import { inert } from "../../shared/text/inert.ts";
import { tokenCell } from "../../shared/text/token-figures.ts";

/** A text that a spreadsheet would take for a formula gets an apostrophe before it. A figure that is not known stays empty. */
export function usageCsv(rows: UsageRow[], by: Dimension[]): string {
  const names = by.flatMap((dimension) =>
    dimension === "session" ? ([dimension, "title"] as const) : dimension,
  );
  const kinds = TOKEN_KINDS.map(([kind]) => kind);
  const records = rows.map((row) => [
    ...names.map((name) =>
      inert(row[name] ?? "")
        .replace(/\s+/g, " ")
        .trim(),
    ),
    row.calls,
    ...kinds.map((kind) => tokenCell(row.tokens, kind, String, "")),
    row.costUsd?.toFixed(6),
    String(row.costIsEstimate === true),
    inert(row.unpricedModels?.join(" ") ?? "").trim(),
    String(row.lacksInput === true),
  ]);
  const header = [...names, "calls", ...kinds, "costUsd", "costIsEstimate", "unpricedModels", "lacksInput"];
  // Where a semicolon parts the cells, a formula could start after one.
  return stringify([header, ...records], { escape_formulas: true, quoted_match: ";" });
}
