import { join } from "node:path";
import { expect, test } from "vitest";
import { readJson } from "../../support/phi-events.ts";
import { GOLDEN, scratchCopy } from "../../support/scratch.ts";
import { openService } from "../../support/service.ts";

const REFUSED =
  "rejected, input-rejected: The input was refused: policy: requests that touch production need an approver";
const UNEXPLAINED =
  "aborted, unknown: Stopped before a reply to the prompt, and the log does not say why [1 input]";

/** Every loop that did not complete, as "status, cause: verdict [what was left]". */
async function endingsIn(path) {
  const { ask } = await openService([scratchCopy(join(GOLDEN, path))]);
  const { sessions } = await ask("changes", { since: 0 });
  const endings = [];
  for (const { key, loopCount } of sessions.toSorted((a, b) => a.key.localeCompare(b.key))) {
    for (let index = 0; index < loopCount; index++) {
      const { loop, left } = await ask("inspect", { key, loop: index });
      if (!loop.cause) continue;
      const open = [
        ...left.calls.entries.map((call) => `${call.name} ${call.headline}`),
        ...(left.partialReply ? ["partial reply"] : []),
        ...(left.unanswered.total > 0 ? [`${left.unanswered.total} input`] : []),
      ];
      const verdict = loop.cause.message.replace(" (inferred from its silence)", "");
      expect(loop.cause.item).not.toBeNull();
      endings.push(
        `${loop.status}, ${loop.cause.kind}: ${verdict}${open.length > 0 ? ` [${open.join(", ")}]` : ""}`,
      );
    }
  }
  return endings;
}

const PHI_CORE = {
  "cancelled-before-turn": [UNEXPLAINED],
  "cancelled-in-stream": ["aborted, cancelled: Cancelled in the middle of a reply [partial reply]"],
  "cancelled-in-tool": ["aborted, cancelled: Cancelled while `bash` had run for 5.3 s [bash npm run e2e]"],
  "checkpoint-twin": [REFUSED, REFUSED],
  "compaction-block": ["aborted, unknown: Stopped after `bash` returned, and the log does not say why"],
  "continuation-rerun-branch": ["failed, provider-error: The provider was overloaded (529) [1 input]"],
  "cut-mid-parallel": [
    "aborted, cut-off: The loop breaks off before a reply to the prompt [1 input]",
    "aborted, cut-off: The log ends before a reply to the prompt [1 input]",
  ],
  "cut-mid-stream": ["aborted, cut-off: The log ends in the middle of a reply [partial reply]"],
  "cut-mid-tool": ["aborted, cut-off: The log ends while `bash` was running [bash npm run migrate]"],
  "execution-limit": ["failed, limit: Stopped at a limit: Max turns reached (2/2)"],
  "input-rejected": [REFUSED, REFUSED],
  "provider-error": [
    "failed, provider-error: The model call failed: Auth error: invalid x-api-key [1 input]",
    "failed, provider-error: The provider was overloaded [partial reply]",
  ],
  "two-prompts-follow-up": [
    "failed, limit: Stopped at a limit: the reply reached its maximum length [partial reply]",
  ],
};

// phi-core's own recorder keeps no streamed text, and saves over a twin loop.
const PHI_CORE_SAVED = {
  ...PHI_CORE,
  "checkpoint-twin": [],
  "provider-error": [
    PHI_CORE["provider-error"][0],
    "failed, provider-error: The provider was overloaded [1 input]",
  ],
};

test("every phi-core scenario that the reference says ends badly is listed here", () => {
  const badly = Object.entries(readJson(join(GOLDEN, "phi-core-endings.json")))
    .filter(([, loops]) => loops.some(([, ending]) => ending !== "finished" && ending !== "compaction"))
    .map(([scenario]) => scenario);
  expect(Object.keys(PHI_CORE)).toEqual(expect.arrayContaining(badly));
});

test.each(Object.entries(PHI_CORE))("phi-core's events: %s", async (scenario, endings) => {
  expect(await endingsIn(`phi-core/${scenario}/events.jsonl`)).toEqual(endings);
});

test.each(Object.entries(PHI_CORE_SAVED))("phi-core's saved file: %s", async (scenario, endings) => {
  expect(await endingsIn(`phi-core/${scenario}/sessions`)).toEqual(endings);
});

test.each(
  Object.entries({
    "v0.0.18": [],
    "v0.0.18-damaged": [UNEXPLAINED, UNEXPLAINED, UNEXPLAINED, UNEXPLAINED],
    "v0.0.20": [
      "failed, limit: Stopped at a limit: the maximum of 2 steps",
      "failed, provider-error: The model call failed: the model sent neither text nor a tool call [1 input]",
      "failed, rate-limit: A rate or usage limit was reached: provider error (HTTP 429): rate limit reached [1 input]",
    ],
    "v0.0.21": [],
    "v0.0.22": [],
  }),
)("crabtalk %s", async (version, endings) => {
  expect(await endingsIn(`crabtalk/${version}`)).toEqual(endings);
});
