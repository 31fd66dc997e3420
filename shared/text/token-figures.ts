import type { Tokens } from "../model/loop.ts";
import { sentTokens } from "../model/sum-tokens.ts";
import { formatTokens } from "./format-count.ts";

/** Input includes cache writes. Some logs count only the output, and their input is left out, not shown as none. */
export function tokenFigures({
  input,
  output,
  cacheRead,
  cacheWrite,
}: Tokens): [count: string, of: string][] {
  const counts = { in: input + cacheWrite, out: output, cached: cacheRead };
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([of, count]) => [formatTokens(count), of]);
}

/** For a table's cell. Where only output was counted, the input is not known, which is not the same as none. */
export function tokenCell(
  tokens: Tokens,
  kind: keyof Tokens,
  format: (count: number) => string = formatTokens,
  unknown = "–",
): string {
  return kind !== "output" && tokens.output > 0 && sentTokens(tokens) === 0 ? unknown : format(tokens[kind]);
}
