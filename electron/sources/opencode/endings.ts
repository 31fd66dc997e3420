import { asNumber, asObject, asString, type JsonObject } from "../../files/json-value.ts";
import type { Ending } from "../../stores/outline.ts";
import { reachedMaxLength, stoppedByFilter } from "../transcript/cut-replies.ts";
import { errorDetail } from "../transcript/error-detail.ts";
import { errorKind } from "../transcript/error-kind.ts";
import type { Reply } from "./steps.ts";

/** By an error's name in version 1, and its type in version 2. */
const KINDS: [RegExp, Ending["kind"]][] = [
  [/^(MessageAbortedError|aborted)$/, "cancelled"],
  [/^ContextOverflowError$/, "context-overflow"],
  [/^(ContentFilterError|provider\.content-filter)$/, "input-rejected"],
  [/^(MessageOutputLengthError|output-limit)$/, "limit"],
  [/^provider\.(quota|.*-limit)$/, "rate-limit"],
];
/** What version 2 makes of a MessageOutputLengthError when it copies one. */
const COPIED_LENGTH_ERROR = "The model exceeded its output limit";

export function errorText(error: JsonObject): string {
  return asString(error.message ?? asObject(error.data).message ?? error.name ?? error.type) ?? "";
}

export function endingOfError(error: JsonObject): Ending {
  const text = errorText(error);
  const name = asString(error.name ?? error.type) ?? "";
  const named = text === COPIED_LENGTH_ERROR ? "limit" : KINDS.find(([names]) => names.test(name))?.[1];
  if (named === "cancelled") return { kind: named };
  const status = /^(ProviderAuthError|provider\.auth)$/.test(name)
    ? 401
    : asNumber(error.status ?? asObject(error.data).statusCode);
  return {
    kind: named ?? errorKind(text, status),
    detail: errorDetail(text),
    httpStatus: status,
  };
}

/** Null where OpenCode calls the model again. */
export function endingOfFinish({ finish, endedAt }: Reply): Ending | null {
  switch (finish) {
    case undefined:
    case "tool-calls":
      return null;
    case "stop":
      return { kind: "completed" };
    case "length":
      return reachedMaxLength();
    case "content-filter":
      return stoppedByFilter();
    case "error":
      return { kind: "provider-error", detail: "the provider ended the reply with an error" };
    default:
      // Some versions stop at `unknown`. The others write the next reply as soon as this one has ended.
      if (finish === "unknown" && endedAt === undefined) return null;
      return { kind: "unknown", detail: "the provider did not say that the reply was finished" };
  }
}
