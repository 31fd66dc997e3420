import type { CauseKind } from "../../../shared/model/status.ts";

const RATE_LIMIT =
  /rate.?limit|usage.?limit|too many requests|hit your .{0,20}limit|(hour|weekly|session) limit reached|key limit exceeded/i;
/** An allowance that comes back. Spent credit does not, and is a provider's error. */
const QUOTA =
  /exhausted your (capacity|daily quota)|quota exceeded for|per minute limit|too many tokens(, please wait| per day)|ThrottlingException|out of extra usage|premium request allowance/i;
/** It may also be a count of tokens, the end of one, or a message's place in a list. */
const STATUS_IN_TEXT = /(?<!\d[,.]|(?:messages|contents|input)[.[])\b429\b(?![,.]\d)/;
/** Google answers 429 also when its own servers are full. */
const NO_CAPACITY = /no capacity available/i;
// Each provider has words of its own for it.
const CONTEXT_OVERFLOW = [
  /(prompt|input|context|conversation) (is )?too (long|large)/i,
  /context.?(window|length|size|limit|overflow)|maximum (context|prompt length)/i,
  /token count .{0,20}exceeds|model token limit|length of the messages|range of input length/i,
  /too many input tokens|tokens in the prompt cannot exceed|reduce the input token count|tokens_limit_reached/i,
  /prompt exceeds max|maximum model length|less than max_seq_len|`max_new_tokens` must be <=/i,
];

/** Sorts a failed model call by its error text, and its HTTP status where the log has one. */
export function errorKind(message: string, httpStatus?: number): CauseKind {
  if (NO_CAPACITY.test(message)) return "provider-error";
  if (httpStatus === 429 || RATE_LIMIT.test(message) || QUOTA.test(message)) return "rate-limit";
  if (CONTEXT_OVERFLOW.some((words) => words.test(message))) return "context-overflow";
  return httpStatus === undefined && STATUS_IN_TEXT.test(message) ? "rate-limit" : "provider-error";
}
