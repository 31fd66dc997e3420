import { z } from "zod";
import { CauseKind, Outcome, Status } from "./status-schema.ts";

/** Counts that never overlap: `input` leaves out what was read from or written to the cache. */
export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

/** One call to the model. */
export const Turn = z.object({
  /** The first item of the loop that this call produced. */
  item: z.number(),
  /** The same in every copy of this call, and in no other call of any session. Only where the log has one. */
  id: z.string().optional(),
  at: z.number().optional(),
  endedAt: z.number().optional(),
  model: z.string().optional(),
  tokens: Tokens.optional(),
  /** The log has only its output, so what it cost by itself is unknown. */
  lacksInput: z.boolean().optional(),
  /** What a later total of the session's states for it, together with other calls. */
  inTotal: z.object({ input: z.boolean(), cost: z.boolean() }).partial().optional(),
  /** Only for such a total: how many calls it has that no other turn counts. */
  calls: z.number().optional(),
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  hourCacheTokens: z.number().optional(),
  contextTokens: z.number().optional(),
  /** Only where the log states it. */
  costUsd: z.number().optional(),
});
export type Turn = z.infer<typeof Turn>;

export const Cost = z.object({
  /** Dollars. Null where nothing has a price, which is not the same as free. */
  costUsd: z.number().nullable(),
  /** Some of it is worked out from prices, and not stated in the log. */
  costIsEstimate: z.boolean().optional(),
  /** Models whose calls it leaves out, because they have no price. */
  unpricedModels: z.array(z.string()).optional(),
  /** It falls short by calls whose log counts no input, which no price would make up for. */
  lacksInput: z.boolean().optional(),
});
export type Cost = z.infer<typeof Cost>;

/** Calls of one loop that paid again for context that had been cached. */
export const LostCache = z.object({
  calls: z.number(),
  tokens: z.number(),
  /** What they cost more than reading it from the cache would have. */
  extraUsd: z.number().nullable(),
  /** The first such call's. */
  model: z.string().nullable(),
  at: z.number(),
  /** The pause before it, in which the cache may have expired. */
  pauseMs: z.number(),
  changedModel: z.boolean().optional(),
});
export type LostCache = z.infer<typeof LostCache>;

export const Relation = z.enum(["continuation", "retry", "branch", "parallel"]);
export type Relation = z.infer<typeof Relation>;

export const LoopFacts = z.object({
  id: z.string(),
  /** The start of the prompt, on one line. Empty when the loop has none. */
  prompt: z.string(),
  startedAt: z.number().optional(),
  /** The time of the loop's last activity. */
  endedAt: z.number().optional(),
  /** The earlier loop that this one continues, retries, branches from or runs beside. */
  from: z.object({ loop: z.number(), relation: Relation }).optional(),
  /** Rewound, reverted or not selected: no longer part of the agent's context. */
  abandoned: z.boolean().optional(),
  /** The status in the file's own words, where it has one. */
  recordedStatus: z.string().optional(),
  contextWindowTokens: z.number().optional(),
});
export type LoopFacts = z.infer<typeof LoopFacts>;

export const Loop = LoopFacts.extend(Outcome.shape).extend({
  index: z.number(),
  /** Time at work. Null where the log gives no times. */
  uptimeSecs: z.number().nullable(),
  /** The rest of its time: waits for a person, and long silences. */
  waitingSecs: z.number().nullable(),
  toolCalls: z.number(),
  contextTokens: z.number().nullable(),
  ...Cost.shape,
  lostCache: LostCache.optional(),
});
export type Loop = z.infer<typeof Loop>;

/** The little that tree and history need of every loop to lay themselves out. */
export const LoopShape = z.object({
  status: Status,
  cause: CauseKind.optional(),
  /** See `ITEM_LETTERS`. */
  letters: z.string(),
  from: LoopFacts.shape.from,
  /** The item where a loop that ended badly stopped. */
  evidence: z.number().optional(),
  /** Sub-agent sessions that this loop started. */
  childKeys: z.array(z.string()).optional(),
});
export type LoopShape = z.infer<typeof LoopShape>;
