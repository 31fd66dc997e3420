import { z } from "zod";
import { PullRequest } from "./session-schema.ts";

/** A call, in the session itself or in one of its sub-agents. Times are Unix milliseconds. */
export const ChangeCall = z.object({
  key: z.string(),
  loop: z.number(),
  item: z.number(),
  /** Set where `item` started a sub-agent whose own log is missing: which of that one's calls it is. */
  relayed: z.number().optional(),
  at: z.number(),
});
export type ChangeCall = z.infer<typeof ChangeCall>;

/** `shell` and `committed` are files that a command only names, so the log has no diff of them. */
const How = z.enum(["edited", "shell", "committed"]);

/** `loop` is the session's own, also where a sub-agent made the call. */
const Made = z.object({ loop: z.number(), call: ChangeCall });

export const FileChange = Made.extend({ how: How, file: z.number() });
export type FileChange = z.infer<typeof FileChange>;

export const SessionChanges = z.object({
  /** By `fileRank`, then in the order of their first change, and each file's changes oldest first. */
  files: z.array(z.object({ path: z.string(), relativePath: z.string(), changes: z.array(FileChange) })),
  /** Without `sha` where the log proves a commit and does not have its hash. */
  commits: z.array(Made.extend({ sha: z.string().optional(), subject: z.string() })),
  /** One that the session was only linked to has no call. */
  pullRequests: z.array(PullRequest.extend(Made.partial().shape)),
  /** Every loop that changed something, whichever was asked for. */
  loops: z.array(z.object({ loop: z.number(), prompt: z.string() })),
});
export type SessionChanges = z.infer<typeof SessionChanges>;

export const Diff = z.object({
  /** A unified diff. */
  text: z.string(),
  /** False where the log does not say where in the file the lines are. The hunks then count from 1. */
  hasLineNumbers: z.boolean(),
  note: z.string().optional(),
  added: z.number(),
  /** Null where the log lacks what the file held. */
  removed: z.number().nullable(),
});
export type Diff = z.infer<typeof Diff>;

/** A loop's latest call that changed the file, wrote the line or made the commit. */
export const Blame = ChangeCall.extend({
  prompt: z.string(),
  how: How,
  path: z.string().optional(),
  /** The file is inferred to have been moved or copied from `path`. */
  isMoved: z.boolean().optional(),
  sha: z.string().optional(),
  subject: z.string().optional(),
});
export type Blame = z.infer<typeof Blame>;

export const RecentFile = z.object({
  repository: z.string(),
  path: z.string(),
  latest: ChangeCall,
  /** The latest edit of each live agent, if two or more are editing it. */
  clash: z.object({ calls: z.array(ChangeCall), inOneCheckout: z.boolean() }).optional(),
});
export type RecentFile = z.infer<typeof RecentFile>;
