import type { ReactNode } from "react";
import { formatAgo, formatMoment } from "./format-time.ts";
import { useNow } from "./use-now.ts";

export function Ago({ at }: { at: number }): ReactNode {
  const text = formatAgo(at, useNow(60_000));
  // A narrow list leaves out the day of a date that has a year.
  const day = /^\d+ (?=\w+ \d+$)/.exec(text)?.[0] ?? "";
  return (
    <span className="ago" title={formatMoment(at)}>
      {day && <span className="ago-day">{day}</span>}
      {text.slice(day.length)}
    </span>
  );
}
