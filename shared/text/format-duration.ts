/** "0.4 s", "94 s", "3 m 12 s", "2 h 5 m", "3 d 4 h". */
export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Number((Math.max(0, ms) / 1000).toFixed(1))} s`;
  const secs = Math.round(ms / 1000);
  if (secs < 100) return `${secs} s`;
  if (secs < 3600) return pair(secs, 60, "m", "s");
  const minutes = Math.round(secs / 60);
  if (minutes < 48 * 60) return pair(minutes, 60, "h", "m");
  return pair(Math.round(minutes / 60), 24, "d", "h");
}

function pair(count: number, perUnit: number, unit: string, smallerUnit: string): string {
  const whole = `${Math.floor(count / perUnit)} ${unit}`;
  return count % perUnit === 0 ? whole : `${whole} ${count % perUnit} ${smallerUnit}`;
}
