import { z } from "zod";
import { DIMENSIONS } from "../../model/usage.ts";
import { key, reads } from "../method.ts";
import { sessionFilter } from "./browse.ts";
import { elsewhere } from "./machines.ts";

const dimension = z.enum(DIMENSIONS);
const { since: _since, before: _before, ...sessions } = sessionFilter;

/** The filter picks sessions with their sub-agents, and the days and statuses pick their calls. Both days are included. */
const scope = {
  ...sessions,
  elsewhere,
  firstDay: z.iso.date().optional(),
  lastDay: z.iso.date().optional(),
  timeZone: z.string().max(100).optional(),
  /** Only the calls of one row. */
  where: z.partialRecord(dimension, z.string().max(4096).nullable()).optional(),
};

export const usageMethods = {
  usage: reads(
    "Adds up tokens and cost, counting each model call once. Rows come by time if grouped by it first, else dearest first.",
    {
      ...scope,
      by: z.array(dimension).max(DIMENSIONS.length),
      sort: z.enum(["name", "cost", "calls", "input", "output", "cacheRead", "cacheWrite"]).optional(),
      /** Names sort upwards and figures downwards, unless this is set. */
      reverse: z.boolean().optional(),
      limit: z.int().min(1).optional(),
    },
    (model) => model.Usage,
  ),
  lostCaches: reads(
    "Lists the loops that paid most for context that had been cached.",
    { ...scope, limit: z.int().min(1) },
    (model) => model.LostCaches,
  ),
  subAgentCost: reads(
    "Gives what a session's sub-agents cost together, or null if it has none.",
    { key },
    (model) => model.UsageTotal.nullable(),
  ),
  quotas: reads(
    "Gives each source's quota windows, as its logs last stated them.",
    { sources: sessions.sources, machines: sessions.machines },
    (model) => z.array(model.Quota.extend({ source: z.string() })),
  ),
};
