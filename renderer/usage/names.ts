import { LOCAL, machineLabel } from "../../shared/model/machine.ts";
import type { Dimension } from "../../shared/model/usage.ts";
import { inert } from "../../shared/text/inert.ts";
import { pathEnd } from "../../shared/text/path-end.ts";
import { sourceLabel } from "../store/catalog.ts";
import { CAUSE_WORDS } from "../tree/cause-menu.ts";
import { formatDate, formatMonth, noonOf } from "../ui/format-time.ts";

const THROWN_AWAY: Record<string, string> = { ...CAUSE_WORDS, abandoned: "Rewound or reverted" };

/** A row's value in the window's words. */
export function nameOf(dimension: Dimension, value: string | null | undefined): string {
  if (dimension === "machine") return machineLabel(value ?? LOCAL);
  if (value === null || value === undefined) return "Not recorded";
  switch (dimension) {
    case "day":
      return formatDate(noonOf(value));
    case "week":
      return `Week of ${formatDate(noonOf(value))}`;
    case "month":
      return formatMonth(value);
    case "project":
      return inert(pathEnd(value, 2));
    case "source":
      return inert(sourceLabel(value));
    case "cause":
      return THROWN_AWAY[value] ?? inert(value);
    default:
      return inert(value);
  }
}
