import { z } from "zod";
import { COMMIT_HASH } from "../../search/query.ts";
import { key, loop, reads } from "../method.ts";

/** Lines on each side of a blamed one. They tell it from others with the same text. */
export const MAX_NEIGHBOURS = 5000;
const MAX_DIFFS = 1000;

const position = z.int().min(0);
/** Only ever compared with the paths in logs. */
const path = z.string().min(1).max(4096);
const neighbours = z.array(z.string()).max(MAX_NEIGHBOURS);

export const changesMethods = {
  sessionChanges: reads(
    "Lists the files, commits and pull requests of a session or one of its loops, with those of its sub-agents.",
    { key, loop: loop.optional() },
    (model) => model.SessionChanges,
  ),
  changedFileCount: reads("Counts the files that `sessionChanges` lists for a whole session.", { key }, () =>
    z.int().min(0),
  ),
  diffs: reads(
    "Gives the diffs of edits that `sessionChanges` listed, and null where the log has none.",
    {
      edits: z
        .array(z.strictObject({ key, loop, item: position, relayed: position.optional(), file: position }))
        .max(MAX_DIFFS),
    },
    (model) => z.array(model.Diff.nullable()),
  ),
  blameFile: reads(
    "Lists the loops that changed a file, newest first, or with `line` the one that wrote that line. No path is opened.",
    {
      /** Absolute, or the end of a path. */
      path,
      /** From a caller that can see the disk: the file's absolute paths and, if it exists, its path in its checkout and its text. */
      found: z
        .strictObject({
          paths: z.array(path).max(4),
          inCheckout: path.optional(),
          text: z.string().optional(),
        })
        .optional(),
      line: z.strictObject({ text: z.string(), above: neighbours, below: neighbours }).optional(),
    },
    (model) => z.array(model.Blame),
  ),
  blameCommit: reads("Finds the loop that made a commit.", { sha: z.string().regex(COMMIT_HASH) }, (model) =>
    z.array(model.Blame),
  ),
  recentFiles: reads(
    "Lists the files that were changed last, after any that two live agents are both editing.",
    {},
    (model) => z.array(model.RecentFile),
  ),
};
