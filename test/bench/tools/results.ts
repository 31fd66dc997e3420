export type Row = { what: string; value: number; unit: string; target?: number; beside?: string };

export const rows: Row[] = [];

/** A target is an upper bound, except for a rate. */
export function report(what: string, value: number, unit: string, target?: number, beside?: string) {
  rows.push({ what, value, unit, target, beside });
  console.error(
    `${what}: ${rounded(value)} ${unit}${target === undefined ? "" : ` (target ${rounded(target)})`}`,
  );
  return value;
}

export const rounded = (value: number) =>
  Number(value.toFixed(Math.abs(value) < 10 ? 2 : 0)).toLocaleString("en");

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

export async function medianOf(runs: number, measure: (run: number) => number | Promise<number>) {
  const values: number[] = [];
  for (let run = 0; run < runs; run++) values.push(await measure(run));
  return median(values);
}

export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function table() {
  const lines = rows.map(({ what, value, unit, target, beside = "" }) => {
    const met = target !== undefined && (unit.endsWith("/s") ? value >= target : value <= target);
    return `| ${what} | ${rounded(value)} ${unit} | ${target === undefined ? "" : `${rounded(target)} ${unit}${met ? "" : " (missed)"}`} | ${beside} |`;
  });
  return ["| What | Measured | Target | Beside |", "|---|---|---|---|", ...lines].join("\n");
}
