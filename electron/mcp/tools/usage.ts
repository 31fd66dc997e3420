import { z } from "zod";
import { DIMENSIONS, TOKEN_KINDS, type UsageTotal } from "../../../shared/model/usage.ts";
import { costNote, costText } from "../../../shared/text/cost-text.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { daysOf } from "../../../shared/text/local-day.ts";
import { tokenCell } from "../../../shared/text/token-figures.ts";
import { filterOf, filters } from "../arguments.ts";
import { joined } from "../lines.ts";
import { describing, tool } from "../tool.ts";

const TITLE_CHARS = 60;

export const usage = tool({
  description: describing("usage"),
  input: {
    by: z.enum(DIMENSIONS).exclude(["machine"]).optional().describe("What makes a row; model if left out."),
    ...filters.shape,
  },
  none: "No model calls match. Some agents log no token counts.",
  async rows({ by = "model", ...filter }, history) {
    const { since, before, ...sessions } = filterOf(filter);
    const { rows, total } = await history.ask("usage", {
      ...sessions,
      ...daysOf(since, before),
      by: [by],
    });
    if (total.calls === 0) return [];
    const under = joined(by, "calls", ...TOKEN_KINDS.map(([, label]) => label.toLowerCase()), "cost");
    return [
      joined("total", figuresOf(total), costNote(total)),
      ...rows.map((row) => joined(row[by] ?? "none", figuresOf(row), excerpt(row.title ?? "", TITLE_CHARS))),
    ].map((text) => ({ under, text }));
  },
});

function figuresOf(sum: UsageTotal): string {
  return joined(`${sum.calls}`, ...TOKEN_KINDS.map(([kind]) => tokenCell(sum.tokens, kind)), costText(sum));
}
