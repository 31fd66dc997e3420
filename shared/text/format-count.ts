/** "2,400". */
export function formatNumber(count: number): string {
  return count.toLocaleString("en");
}

/** "1 loop", "2,400 loops". */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** "950", "12.4k", "1.2M". */
export function formatTokens(count: number): string {
  return scaled(count, ["", "k", "M", "B"]);
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, [" B", " kB", " MB", " GB"]);
}

function scaled(value: number, units: string[]): string {
  let step = 0;
  // What would round to 1000 belongs to the next unit.
  while (step < units.length - 1 && Math.round(value / 1000 ** step) >= 1000) step++;
  const amount = value / 1000 ** step;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))}${units[step]}`;
}
