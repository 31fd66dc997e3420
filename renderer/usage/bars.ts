import { addDays, mondayOf } from "../../shared/text/calendar.ts";
import { formatDay } from "../../shared/text/local-day.ts";
import { formatDate, formatMonth, needsYear, noonOf } from "../ui/format-time.ts";

type Period = "day" | "week" | "month";

const MAX_BARS = 92;
const MIN_BARS = 7;
const LABELS = 6;
const LABELS_WITH_YEAR = 4;

export const PERIOD_OF: Record<Period, (day: string) => string> = {
  day: (day) => day,
  week: mondayOf,
  month: (day) => day.slice(0, "YYYY-MM".length),
};

/**
 * The periods between two days, the idle ones too. Where those asked for would be too many, longer ones.
 * A few are filled up with earlier ones, unless a range cuts those off: they would look idle, whatever they cost.
 */
export function barsFor(
  first: string,
  last: string,
  wanted: Period,
  isCutOff: boolean,
): { period: Period; names: string[] } {
  const longer = { day: "week", week: "month", month: undefined } as const;
  const names = new Set<string>();
  for (
    let day = last;
    names.size <= MAX_BARS && (day >= first || (!isCutOff && names.size < MIN_BARS));
    day = addDays(day, -1)
  )
    names.add(PERIOD_OF[wanted](day));
  const next = names.size > MAX_BARS && longer[wanted];
  return next ? barsFor(first, last, next, isCutOff) : { period: wanted, names: [...names].reverse() };
}

/** The dates under some of the bars, by the bar's name. The last always has one. */
export function axisLabels(period: Period, names: string[], today: string): Map<string, string> {
  const hasYear = period !== "month" && needsYear(noonOf(names[0] ?? today), noonOf(today));
  const step = Math.ceil(names.length / (hasYear ? LABELS_WITH_YEAR : LABELS));
  const labelled = names.filter((_, index) => (names.length - 1 - index) % step === 0);
  const dateOf = (name: string, index: number): string => {
    if (period === "month") return formatMonth(name);
    const startsYear = !labelled[index - 1]?.startsWith(name.slice(0, "YYYY".length));
    return (hasYear && startsYear ? formatDate : formatDay)(noonOf(name));
  };
  return new Map(labelled.map((name, index) => [name, dateOf(name, index)]));
}
