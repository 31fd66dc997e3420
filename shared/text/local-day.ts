// Spelled out, because making the first Intl.DateTimeFormat would hold up the first screen.
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const twoDigits = (value: number): string => String(value).padStart(2, "0");

/** YYYY-MM-DD in local time. */
export function localDay(at: number): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** "4 Mar". */
export function formatDay(at: number): string {
  const date = new Date(at);
  return `${date.getDate()} ${MONTHS[date.getMonth()]}`;
}

/** HH:MM in local time. */
export function localTime(at: number): string {
  const date = new Date(at);
  return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** "2027-01-02 09:30", in local time. */
export function timeText(at: number): string {
  return `${localDay(at)} ${localTime(at)}`;
}

/** The local days that a span of time touches. `before` is just past it. */
export function daysOf(since?: number, before?: number): { firstDay?: string; lastDay?: string } {
  return {
    firstDay: since === undefined ? undefined : localDay(since),
    lastDay: before === undefined ? undefined : localDay(before - 1),
  };
}
