const LATEST_MS = 8.64e15;
// As milliseconds this is 1973, as seconds the year 5138.
const SECONDS_BELOW = 1e11;
const DATE_FIRST = /^\d{4}[-/]\d\d[-/]\d\d/;
const WITHOUT_ZONE = /\d:\d\d(\.\d+)?$/;
const NUMERIC_ZONE = /:\d\d(\.\d+)? ?[+-]\d\d:\d\d$/;
const NAMED_MONTH = /\b[a-z]{3,9}\b.*\b\d{4}\b/i;

/** Unix milliseconds from a date string or an epoch number. Agents write UTC, so no zone means UTC. */
export function asTime(value: unknown): number | undefined {
  const ms = typeof value === "number" ? fromEpoch(value) : typeof value === "string" ? fromText(value) : NaN;
  return Math.abs(ms) <= LATEST_MS ? ms : undefined;
}

function fromEpoch(value: number): number {
  return Math.round(value < SECONDS_BELOW ? value * 1000 : value);
}

function fromText(text: string): number {
  if (text.endsWith("Z") || NUMERIC_ZONE.test(text)) return Date.parse(text);
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  // 01/02/2027 could be either month, so it stays unknown.
  if (!DATE_FIRST.test(text) && !NAMED_MONTH.test(text)) return NaN;
  return Date.parse(WITHOUT_ZONE.test(text) ? `${text}Z` : text);
}
