import { z } from "zod";
import { key as anyKey } from "../../shared/ipc/method.ts";
import { STATUSES_AND_CAUSES } from "../../shared/model/status.ts";
import { ProblemError, toProblem } from "../../shared/problem.ts";
import { parsePeriod } from "../../shared/search/query.ts";
import type { SessionFilter } from "../../shared/search/session-filter.ts";
import { asObject } from "../files/json-value.ts";
import type { History } from "../service/masked-service.ts";
import { sourceFilter } from "../service/source-filter.ts";

const DATES = "2026-03-14, 2026-03, today, yesterday, 7d or 2w";
const MAX_POSITION = 1e9;
/** What a model may try first in place of an argument's name. */
const OTHER_NAMES: Record<string, string[]> = {
  query: ["q"],
  key: ["id", "session", "sessionId", "session_id"],
  file: ["path"],
  target: ["path", "file", "commit", "sha"],
};
const NUMBERS = ["loop", "step", "line", "size", "limit"];

export const key = anyKey.describe("A session's key, or the start of one.");
export const position = z.int().min(1).max(MAX_POSITION).optional();

const date = z
  .string()
  .refine((text) => parsePeriod(text, 0) !== null, `It has to be a date such as ${DATES}.`)
  .optional();

export const filters = z.object({
  status: z.enum(STATUSES_AND_CAUSES).optional().describe("Of any loop."),
  source: z.string().optional().describe("Such as claude-code or codex."),
  branch: z.string().optional(),
  since: date.describe(`The first day: ${DATES}.`),
  until: date.describe("The last day."),
});

/** Takes what can mean only one thing: another name, a number in quotes, and null for what is left out. */
export function argumentsOf(shape: z.ZodRawShape): z.ZodType {
  const names = Object.keys(shape);
  const tidy = ([given, value]: [string, unknown]): [string, unknown][] => {
    if (value === null || value === "") return [];
    const name = names.find((one) => OTHER_NAMES[one]?.includes(given)) ?? given;
    return [[name, typeof value === "string" && NUMBERS.includes(name) ? Number(value) : value]];
  };
  return z.preprocess(
    (given) => Object.fromEntries(Object.entries(asObject(given)).flatMap(tidy)),
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? `It has no ${issue.keys.join(" or ")}. It takes ${names.join(", ")}.`
          : undefined,
    }),
  );
}

export function filterOf({ status, source, branch, since, until }: z.infer<typeof filters>): SessionFilter {
  const only = (value: string | undefined): string[] => (value ? [value] : []);
  return {
    statuses: only(status),
    sources: only(source).map(sourceFilter),
    branches: only(branch),
    since: parsePeriod(since ?? "", Date.now())?.start,
    before: parsePeriod(until ?? "", Date.now())?.end,
  };
}

/** The whole key, and the loop counted from 0. */
export async function placeOf(
  { key: name, loop }: { key: string; loop?: number },
  { ask }: History,
): Promise<{ key: string; loop?: number }> {
  const found = await ask("findKey", { name }).catch((error: unknown) => {
    const { code, message } = toProblem(error);
    throw new ProblemError(code, message.replace(" or file", ""), "`list` and `search` give keys.");
  });
  return { key: found, loop: loop && loop - 1 };
}
