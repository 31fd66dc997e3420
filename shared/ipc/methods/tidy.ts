import { z } from "zod";
import { MAX_TAG_CHARS } from "../../limits.ts";
import { key, writes } from "../method.ts";

const Tag = z
  .string()
  .trim()
  .min(1, "A tag cannot be empty")
  .max(MAX_TAG_CHARS, `A tag may have at most ${MAX_TAG_CHARS} characters`)
  .regex(/^\P{Cc}*$/u, "A tag cannot hold a line break or another control character");
const tagChanges = z.array(z.strictObject({ key, add: z.array(Tag), remove: z.array(Tag) }));

export const tidyMethods = {
  archive: writes(
    "Archives sessions with their sub-agents, or brings them back: all or none. Gives the keys for an undo.",
    { keys: z.array(key), archived: z.boolean() },
    () => z.array(key),
  ),
  tag: writes(
    "Adds tags to sessions and removes others: all or none. Gives what that changed.",
    { changes: tagChanges },
    () => tagChanges,
  ),
};
