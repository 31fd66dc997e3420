import type { Loop } from "./loop.ts";

/** Why a loop stopped, what it left and what came next. */
export type Inspection = { loop: Loop };
