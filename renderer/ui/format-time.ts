import { formatDay, localTime } from "../../shared/text/local-day.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const YEARLESS_MS = 300 * DAY_MS;

/** "now", "12m ago", "3h ago", "5d ago", then the date. */
export function formatAgo(at: number, now: number): string {
  const age = now - at;
  if (age < -DAY_MS || age >= 7 * DAY_MS) return needsYear(at, now) ? formatDate(at) : formatDay(at);
  if (age < MINUTE_MS) return "now";
  if (age < HOUR_MS) return `${Math.floor(age / MINUTE_MS)}m ago`;
  return age < DAY_MS ? `${Math.floor(age / HOUR_MS)}h ago` : `${Math.floor(age / DAY_MS)}d ago`;
}

/** A date of the last months needs none. */
export function needsYear(at: number, now: number): boolean {
  return at > now || now - at >= YEARLESS_MS;
}

/** "Mar 2026", of a YYYY-MM. */
export function formatMonth(month: string): string {
  return formatDate(noonOf(`${month}-01`)).slice("1 ".length);
}

/** "4 Mar 2026". */
export function formatDate(at: number): string {
  return `${formatDay(at)} ${new Date(at).getFullYear()}`;
}

/** "4 Mar 2026, 09:30". */
export function formatMoment(at: number): string {
  return `${formatDate(at)}, ${localTime(at)}`;
}

/** A moment that lies in this YYYY-MM-DD, even where a change of the clocks skips midnight. */
export function noonOf(day: string): number {
  return new Date(`${day}T12:00`).getTime();
}
