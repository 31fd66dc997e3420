import type { Need } from "../../../shared/model/inbox.ts";
import type { Cause } from "../../../shared/model/status.ts";
import type { LastLoop } from "../../catalog/session/digest.ts";
import { httpStatusOf } from "../../catalog/session/verdict.ts";
import { resetTimeOf } from "./reset-time.ts";

const SIGNED_OUT =
  /\/login\b|unauthori[sz]ed|authenticat|\bauth ?error|(invalid|incorrect|missing|no) (x-)?api.?key|api.?key (is )?(not valid|invalid|missing)|(log|sign) ?in again|(token|login)\b.{0,40}\b(expired|revoked)/i;
const OUT_OF_CREDIT =
  /credit (balance|limit)|out of credits?|(any|available|included|requires more) credits|billing (details|hard limit)|budget (has been )?exceeded|no quota|insufficient.(quota|credits?|funds|balance)|exceeded your current quota|quota exceeded\. check your plan|payment required|key limit exceeded \(total|free allocated quota exceeded/i;
const TOO_LARGE = /request too large/i;
const NOT_IN_PLAN = /^to use .{0,60}upgrade to/i;
const GENERAL_LEAD = /^(The model call failed|A rate or usage limit was reached): /;

/** What to do about a loop that stopped. */
export function remedyOf(
  cause: Cause,
  last: LastLoop,
  at: number,
): Pick<Need, "action" | "detail" | "resetsAt"> {
  const words = last.detail ?? "";
  const detail = cause.message.replace(GENERAL_LEAD, "");
  const status = last.httpStatus ?? httpStatusOf(words);
  const unlessDone = (action: string): string => (last.wasTendedTo ? "Resume" : action);
  if (cause.kind === "context-overflow" || TOO_LARGE.test(words))
    return { action: unlessDone("Compact or start anew"), detail };
  if (cause.kind !== "rate-limit" && cause.kind !== "provider-error") return { action: "Resume", detail };
  const resetsAt = resetTimeOf(words, at);
  const isLimit = cause.kind === "rate-limit" || /\b(limit|quota)/i.test(words);
  // Some providers word a limit for each minute as they do an empty account, but only a limit has an end.
  if (isLimit && resetsAt !== undefined) return { action: "Wait", detail, resetsAt };
  if (status === 402 || OUT_OF_CREDIT.test(words))
    return { action: "Top up", detail: `out of credit. ${detail}` };
  if (NOT_IN_PLAN.test(words)) return { action: "Change your plan", detail };
  if (cause.kind === "rate-limit") return { action: "Resume once the limit is over", detail };
  return { action: status === 401 || SIGNED_OUT.test(words) ? unlessDone("Sign in again") : "Retry", detail };
}
