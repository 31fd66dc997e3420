// A hub and `loopscope stdio` send each other one JSON value a line.
import { z } from "zod";
import packageJson from "../../../package.json" with { type: "json" };
import { Alert } from "../../../shared/model/alert.ts";
import { Settings } from "../../../shared/model/settings.ts";
import type { ProblemCode } from "../../../shared/problem.ts";

/** Raise `protocol` when these messages, or a method's input or output, change in a way the other end would refuse. */
export const HELLO = { type: "hello", version: packageJson.version, protocol: 2 } as const;

export const PING_EVERY_MS = 5000;
export const RECEIPTS_LAST_MS = 30 * 24 * 3_600_000;
export const MAX_EVENT_KEYS = 2000;
export const MAX_EVENT_CHARS = 2_000_000;

export const Request = z.discriminatedUnion("type", [
  /** Comes first. It and `ping` are answered with the machine's time. */
  z.object({ type: z.literal("start"), watch: z.boolean(), prices: Settings.shape.prices }),
  z.object({ type: z.literal("ping") }),
  z.object({ type: z.literal("prices"), prices: Settings.shape.prices }),
  /** A write has a `receipt`, by which `outcome` later tells what became of it. */
  z.object({
    type: z.literal("call"),
    method: z.string(),
    input: z.unknown(),
    client: z.int().optional(),
    receipt: z.uuid().optional(),
  }),
  z.object({ type: z.literal("outcome"), receipt: z.uuid() }),
  z.object({ type: z.literal("leave"), client: z.int() }),
]);
export type Request = z.infer<typeof Request>;

const CODES: Record<ProblemCode, true> = {
  "not-found": true,
  unreadable: true,
  "not-a-session": true,
  "too-large": true,
  "invalid-input": true,
  refused: true,
  "write-failed": true,
  "newer-version": true,
  internal: true,
};
const sentence = z.string().transform((text) => text.slice(0, 4000));

const Result = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), value: z.unknown() }),
  z.object({
    ok: z.literal(false),
    problem: z.object({
      code: z.enum(Object.keys(CODES) as ProblemCode[]),
      message: sentence,
      remedy: sentence.optional(),
    }),
  }),
]);

/** `unknown` is for a receipt that has expired, or an answer that makes no sense. */
export const Outcome = z.union([z.enum(["not-made", "unknown"]), Result]);
export type Outcome = z.infer<typeof Outcome>;

/** The only events that cross. None of them opens, runs or writes anything. */
export const RemoteEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("catalog-changed"),
    keys: z.array(z.string().max(4096)).max(MAX_EVENT_KEYS),
    /** The answer to the `session` call that this event would bring about, which saves a round trip. */
    ahead: z.object({ client: z.int(), key: z.string(), since: z.string(), update: z.unknown() }).optional(),
  }),
  z.object({ type: z.enum(["inbox-changed", "user-data-changed"]) }),
  z.object({ type: z.literal("alert"), alert: Alert.extend({ title: sentence, message: sentence }) }),
  z.object({ type: z.literal("message"), text: sentence }),
]);
export type RemoteEvent = z.infer<typeof RemoteEvent>;

/** The last two come from the script that starts Loopscope over ssh. */
export const Greeting = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), version: z.string().max(100), protocol: z.number() }),
  z.object({ type: z.literal("no-node"), found: z.string().max(100) }),
  z.object({ type: z.literal("no-bundle") }),
]);
export type Greeting = z.infer<typeof Greeting>;

export const Reply = z.discriminatedUnion("type", [
  z.object({ type: z.literal("answer"), id: z.int(), result: Result }),
  z.object({ type: z.literal("event"), event: z.unknown() }),
]);
export type Reply = z.infer<typeof Reply>;

/** Undefined unless it fits. `parse` alone would collect every fault, and there could be millions. */
export function checked<T>(schema: z.ZodType<T>, value: unknown): T | undefined {
  return z.validate(schema, value) ? schema.parse(value) : undefined;
}
