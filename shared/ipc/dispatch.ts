import type { z } from "zod";
import { ProblemError, type Result, toProblem } from "../problem.ts";

type Contract = Record<string, { input: z.ZodType }>;

/** Checks a call from outside against its contract, runs it, and turns any failure into a value. */
export async function dispatch<C extends Contract, Caller>(
  contract: C,
  handlers: Record<keyof C, (input: never, client: Caller) => unknown>,
  { method, input, client }: { method: string; input: unknown; client: Caller },
): Promise<Result<unknown>> {
  try {
    const entry = Object.hasOwn(contract, method) ? contract[method] : undefined;
    if (!entry) throw new ProblemError("invalid-input", `There is no method named ${method}.`);
    const parsed = entry.input.safeParse(input, { error: plainWords });
    if (!parsed.success) throw new ProblemError("invalid-input", `${parsed.error.issues[0]?.message}.`);
    return { ok: true, value: await handlers[method as keyof C](parsed.data as never, client) };
  } catch (error) {
    return { ok: false, problem: toProblem(error) };
  }
}

/** Names a value by its field. A schema's own message is used instead, where it has one. */
function plainWords(issue: z.core.$ZodRawIssue): string {
  const name = issue.path?.findLast((part) => typeof part === "string") ?? "input";
  switch (issue.code) {
    case "too_small":
      return issue.origin !== "number" && issue.minimum === 1
        ? `The ${name} is empty`
        : `The ${name} ${limitText("at least", issue.minimum, issue.origin)}`;
    case "too_big":
      return `The ${name} ${limitText("at most", issue.maximum, issue.origin)}`;
    case "invalid_type":
      return issue.input === undefined
        ? `The ${name} is missing`
        : `The ${name} is not of the type ${issue.expected}`;
    case "invalid_value":
      return `The ${name} has to be one of ${issue.values.join(", ")}`;
    case "unrecognized_keys":
      return `There is no field named ${issue.keys.join(" or ")}`;
    default:
      return `The ${name} is not valid`;
  }
}

function limitText(bound: "at least" | "at most", limit: number | bigint, origin: string): string {
  const verb = bound === "at most" ? "may" : "has to";
  if (origin !== "string" && origin !== "array") return `${verb} be ${bound} ${limit}`;
  return `${verb} have ${bound} ${limit} ${origin === "string" ? "characters" : "entries"}`;
}
