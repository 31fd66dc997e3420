import { RETRY_LEAD } from "../../sources/transcript/error-detail.ts";

const UNIT_MS: Record<string, number> = { ms: 1, milli: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

const UNIX_TIME = /limit reached\|(\d{10})\b/i;
const DATED_TIME = new RegExp(
  String.raw`${RETRY_LEAD} (?:at |on |after )?(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:[\d:.]*\d) ?(Z|UTC|GMT|[+-]\d\d:\d\d)?`,
  "i",
);
const SPAN = /([\d.]+) ?(ms|milli|s|m|h|d)(?:ec|in|r|our|ay|[a-z]*(?:nd|te))?s?(?![a-z])/gi;
const AFTER_SPANS = new RegExp(
  String.raw`${RETRY_LEAD} (?:in|after) ~?((?:${SPAN.source}(?:,? (?:and )?)?)+)`,
  "i",
);
const CLOCK_TIME = new RegExp(
  String.raw`${RETRY_LEAD} (?:at |on )?(?:(?<weekday>${WEEKDAYS.join("|")})[a-z]*,? (?:at )?)?(?:(?<month>[a-z]{3})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?,? (?:(?<year>\d{4}),? )?(?:at )?)?` +
    String.raw`(?<hour>\d\d?)(?=:\d\d| ?[ap]m)(?::(?<minute>\d\d))? ?(?<half>[ap]m)?(?: ?\(?(?<zone>(?<=\()[\w/+-]+|UTC|GMT))?`,
  "i",
);

/** When a limit ends, by the words of an error that was logged at `at`. */
export function resetTimeOf(text: string, at: number): number | undefined {
  const [, date, timeOfDay, offset = ""] = DATED_TIME.exec(text) ?? [];
  const [unix, spans] = [UNIX_TIME, AFTER_SPANS].map((pattern) => pattern.exec(text)?.[1]);
  const clock = CLOCK_TIME.exec(text)?.groups;
  let time = Number.NaN;
  if (unix) time = Number(unix) * 1000;
  else if (date) time = Date.parse(`${date}T${timeOfDay}${offset.replace(/UTC|GMT/i, "Z")}`);
  else if (spans)
    time = [...spans.matchAll(SPAN)].reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0),
      at,
    );
  else if (clock) time = nextOnTheClock(clock, at);
  return Number.isNaN(new Date(time).getTime()) ? undefined : Math.round(time);
}

/** A tool that names no zone means that of the machine. */
function nextOnTheClock(
  { weekday, year, month, day, hour, minute = "0", half, zone }: Record<string, string | undefined>,
  at: number,
): number {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
  const today = new Date(at + offsetMs(zone, at));
  const monthIndex = month ? MONTHS.indexOf(month.toLowerCase()) : today.getUTCMonth();
  const daysAhead = (WEEKDAYS.indexOf(weekday?.toLowerCase() ?? "") - today.getUTCDay() + 7) % 7;
  const occurrence = (later: number): number => {
    const onTheWall = Date.UTC(
      year ? Number(year) : today.getUTCFullYear() + (month ? later : 0),
      monthIndex,
      month ? Number(day) : today.getUTCDate() + (weekday ? daysAhead + 7 * later : later),
      hours,
      Number(minute),
    );
    return onTheWall - offsetMs(zone, onTheWall - offsetMs(zone, onTheWall));
  };
  if (monthIndex === -1) return Number.NaN;
  // The clock time is rounded down to its minute.
  return occurrence(0) > at - 60_000 ? occurrence(0) : occurrence(1);
}

/** NaN for a zone that does not exist. */
function offsetMs(timeZone: string | undefined, at: number): number {
  try {
    const name = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(at);
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  } catch {
    return Number.NaN;
  }
}
