import type { CauseKind } from "../../../shared/model/status.ts";

const RATE_LIMIT = /\b429\b|rate.?limit|usage.?limit|too many requests|hit your .{0,20}limit/i;
const CONTEXT_OVERFLOW =
  /(prompt|input|context|conversation) (is )?too (long|large)|context.?(window|length|overflow)|maximum context/i;

/** Sorts a failed model call by its error text. */
export function errorKind(message: string): CauseKind {
  if (RATE_LIMIT.test(message)) return "rate-limit";
  return CONTEXT_OVERFLOW.test(message) ? "context-overflow" : "provider-error";
}
