import { asObject, asString, isObject, type JsonObject } from "../../files/json-value.ts";
import type { Ending } from "../../stores/outline.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";

export type Form = "log" | "document";

/** The values of a request's `modelState`. */
export const STATE = { complete: 1, cancelled: 2, failed: 3, waiting: 4 };

/** Copilot's apology and the request's id, which would leave a verdict no room for the reason. */
const BEFORE_REASON = /^Sorry, your request failed\.[^]*?\n\nReason: /;

export function stateOf(request: JsonObject): unknown {
  return asObject(request.modelState).value;
}

/** Null for a request that may still be running. */
export function endingOf(request: JsonObject, form: Form): Ending | null {
  const state = stateOf(request);
  if (!isObject(request.result) && request.isCanceled !== true) {
    if (state === STATE.complete) return { kind: "completed" };
    if (state === STATE.failed) return { kind: "provider-error" };
    // A document calls a running request cancelled. A log does so only when it is opened again after a kill.
    return state === STATE.cancelled && form === "log" ? { kind: "cut-off" } : null;
  }
  const { errorDetails, metadata } = asObject(request.result);
  const { code, message, isRateLimited, isQuotaExceeded } = asObject(errorDetails);
  if (
    state === STATE.cancelled ||
    request.isCanceled === true ||
    code === "canceled" ||
    message === "Canceled"
  )
    return { kind: "cancelled" };
  const text = asString(message) ?? "";
  const detail = errorDetail(text.replace(BEFORE_REASON, "")) || undefined;
  if (isRateLimited === true || isQuotaExceeded === true) return { kind: "rate-limit", detail };
  if (code === "promptFiltered" || code === "offTopic") return { kind: "input-rejected", detail };
  if (code === "length") return { kind: "limit", detail };
  if (asObject(metadata).maxToolCallsExceeded === true)
    return { kind: "limit", detail: "the request made as many tool calls as it may" };
  if (!isObject(errorDetails) && state !== STATE.failed) return { kind: "completed" };
  // A request's id is quoted in the text, and can look like an HTTP status.
  return { kind: errorKind(text.replaceAll(/request id: \S+/gi, "")), detail };
}
