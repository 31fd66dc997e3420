import type { CauseKind } from "../../../shared/model/status.ts";
import { asObject, asString, type JsonObject } from "../../files/json-value.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import type { Ending } from "../../stores/outline.ts";

const REFUSALS =
  /^(invalid_prompt|cyber_policy|bio_policy|misalignment_policy_violation|inference_hook_denied)$/;

export function endingOfError(error: JsonObject, item?: number): Ending {
  const text = asString(error.message) ?? "";
  return { kind: kindOf(error.codex_error_info) ?? errorKind(text), detail: errorDetail(text), item };
}

export function endingOfAbort(reason: unknown): Ending {
  if (reason === "budget_limited") return { kind: "limit", detail: "the token budget" };
  return { kind: "cancelled", detail: reason === "interrupted" ? undefined : asString(reason)?.slice(0, 60) };
}

/** The info is a name, or an object whose one key is the name. */
function kindOf(info: unknown): CauseKind | undefined {
  const [name, fields] = typeof info === "string" ? [info] : (Object.entries(asObject(info))[0] ?? []);
  if (name === undefined) return undefined;
  if (name === "context_window_exceeded") return "context-overflow";
  if (name === "session_budget_exceeded") return "limit";
  if (/(usage|rate|spend)_limit_exceeded$/.test(name) || asObject(fields).http_status_code === 429)
    return "rate-limit";
  return REFUSALS.test(name) ? "input-rejected" : "provider-error";
}
