import type { Tokens, Turn } from "./loop.ts";

/** Null when no turn has a count. */
export function sumTokens(turns: Turn[]): Tokens | null {
  let sum: Tokens | null = null;
  for (const { tokens } of turns) {
    if (!tokens) continue;
    sum ??= { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    sum.input += tokens.input;
    sum.output += tokens.output;
    sum.cacheRead += tokens.cacheRead;
    sum.cacheWrite += tokens.cacheWrite;
  }
  return sum;
}
