// A machine knows its sessions by their own keys, and goes by its own clock. The contract names such fields
// alike everywhere, so they are found by name, in methods that are added later too.
import { z } from "zod";
import { key } from "../../shared/ipc/method.ts";
import { LAST_MS, MAX_TITLE_CHARS } from "../../shared/limits.ts";
import { remoteKey, splitKey } from "../../shared/model/machine.ts";
import { ProblemError } from "../../shared/problem.ts";
import { excerpt } from "../../shared/text/excerpt.ts";

const NAMES: [Kind, RegExp][] = [
  ["key", /^(keys?|session)$|Keys?$/],
  ["time", /^(at|since|before|ranUntil)$|At$/],
  ["day", /^(day|week|month)$/],
  ["amount", /^(calls|input|output|cacheRead|cacheWrite)$|(Count|Bytes|Secs|Tokens|Usd)$/],
];
/** Its field names come from a log. */
const OPAQUE = "unknownTypes";
const MAX_KEY_CHARS = 3900;
/** Room for any path. A list draws many names at once, and far longer ones would stall the window. */
const MAX_NAME_CHARS = 4096;

type Kind = "key" | "time" | "reset" | "day" | "amount" | "other";
type Change = (value: string | number, kind: Kind, isListed: boolean) => string | number;

type Answered = { schema: z.ZodType; machine: string; clockAheadMs: number; isList: boolean };

/**
 * Every key gets the machine's name, so none can name a session of another, and no amount can take from a total.
 * In an answer that `isList`, and in any session's summary, no text is long.
 */
export function fromMachine<T>(answer: T, { schema, machine, clockAheadMs, isList }: Answered): T {
  // An answer that is just a key, or a list of keys, has no field's name to say so.
  const isKeys = (schema instanceof z.ZodArray ? schema.element : schema) === key;
  return walk(answer, isKeys ? "key" : "other", isList, (value, kind, isListed) => {
    if (typeof value === "number") {
      if (kind === "amount") return Math.max(value, 0);
      if (kind !== "time" && kind !== "reset") return value;
      return Math.min(Math.max(kind === "time" ? value - clockAheadMs : value, 0), LAST_MS);
    }
    if (kind === "key" ? value.length > MAX_KEY_CHARS : kind === "day" && !isDay(value))
      throw new ProblemError("refused", `${machine} gave an answer that Loopscope cannot use.`);
    if (kind === "key") return remoteKey(value, machine);
    return isListed && value.length > MAX_NAME_CHARS ? excerpt(value, MAX_TITLE_CHARS) : value;
  }) as T;
}

export function toMachine<T>(input: T, clockAheadMs: number): T {
  return walk(input, "other", false, (value, kind) => {
    if (typeof value === "number") return kind === "time" ? value + clockAheadMs : value;
    return kind === "key" ? splitKey(value).own : value;
  }) as T;
}

function isDay(text: string): boolean {
  return /^\d{4}-\d\d(-\d\d)?$/.test(text) && !Number.isNaN(Date.parse(text));
}

function walk(value: unknown, kind: Kind, isListed: boolean, change: Change): unknown {
  if (typeof value === "string" || typeof value === "number") return change(value, kind, isListed);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((one: unknown) => walk(one, kind, isListed, change));
  const copy: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(value)) {
    const isSummary = name === "summary" && typeof field === "object";
    copy[name] = name === OPAQUE ? field : walk(field, kindOf(name), isListed || isSummary, change);
  }
  return copy;
}

/** `resetsAt` is by a provider's clock. */
const kinds = new Map<string, Kind>([["resetsAt", "reset"]]);

/** Remembered, since a list of sessions has a million fields. The schemas allow only so many names. */
function kindOf(name: string): Kind {
  let kind = kinds.get(name);
  if (!kind) kinds.set(name, (kind = NAMES.find(([, pattern]) => pattern.test(name))?.[0] ?? "other"));
  return kind;
}
