import type { Tokens, Turn } from "../../../../shared/model/loop.ts";
import { sentTokens } from "../../../../shared/model/sum-tokens.ts";
import { formatCount } from "../../../../shared/text/format-count.ts";
import { asObject, asString, type JsonObject } from "../../../files/json-value.ts";
import { asCount } from "../../../files/as-count.ts";
import { shortDetail } from "../../transcript/error-detail.ts";
import { errorKind } from "../../transcript/error-kind.ts";
import type { Ending } from "../../../stores/outline.ts";

/** What a `done` event says of its run's end. */
export function endingOf(done: JsonObject): Ending {
  const reason = asString(done.stop_reason) ?? "";
  if (reason === "text_response") return { kind: "completed" };
  if (reason === "no_action")
    return { kind: "provider-error", detail: "the model sent neither text nor a tool call" };
  if (reason === "max_iterations") {
    const steps = asCount(done.iterations);
    return { kind: "limit", detail: `the maximum of ${steps ? formatCount(steps, "step") : "steps"}` };
  }
  const detail = shortDetail(reason.replace(/^error:/, ""));
  return { kind: reason.startsWith("error") ? errorKind(reason) : "unknown", detail };
}

/** crabtalk sums usage over a run, so the whole run counts as one turn. */
export function turnOf(done: JsonObject, item: number, endedAt: number | undefined): Turn {
  const turn: Turn = { item, endedAt, model: asString(done.model) || undefined };
  const tokens = tokensOf(asObject(done.usage));
  if (sentTokens(tokens) + tokens.output === 0) return turn;
  turn.tokens = tokens;
  if (done.iterations === 1) turn.contextTokens = sentTokens(tokens);
  return turn;
}

/** Up to 0.0.22 the prompt's count includes cache hits. In 0.0.23 no two counts overlap. */
function tokensOf(usage: JsonObject): Tokens {
  const count = (key: string): number => asCount(usage[key]) ?? 0;
  if ("input_tokens" in usage) {
    return {
      input: count("input_tokens"),
      output: count("output_tokens") + count("reasoning_tokens"),
      cacheRead: count("cache_read_tokens"),
      cacheWrite: count("cache_write_tokens"),
    };
  }
  const cacheRead = count("prompt_cache_hit_tokens");
  const input = Math.max(0, count("prompt_tokens") - cacheRead);
  return { input, output: count("completion_tokens"), cacheRead, cacheWrite: 0 };
}
