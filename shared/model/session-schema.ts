import { z } from "zod";
import { Item, ItemAddress } from "./item-schema.ts";
import { Cost, Loop, LoopShape, Tokens } from "./loop.ts";
import { CauseKind, Status } from "./status-schema.ts";

export const SourceInfo = z.object({ name: z.string(), label: z.string() });
export type SourceInfo = z.infer<typeof SourceInfo>;

/** What the person added to a session. */
export const Marks = z.object({
  /** A title that Loopscope keeps itself; it wins over the file's. */
  title: z.string().optional(),
  /** Why the title has not been written to the file yet. */
  pending: z.string().optional(),
  /** Why writing the title to the file failed. */
  titleFailure: z.string().optional(),
  starred: z.boolean().optional(),
  /** The star's copy holds something that the original has lost. */
  copyDiffers: z.boolean().optional(),
  tags: z.array(z.string()).optional(),
  /** It or a session above it was archived, and has done no work since. */
  archived: z.boolean().optional(),
  /** The edit that an undo would take back. */
  undoable: z.enum(["rename", "compact", "fork"]).optional(),
  lastEditId: z.string().optional(),
});
export type Marks = z.infer<typeof Marks>;

/** The address is always http or https. */
export const PullRequest = z.object({ number: z.number(), url: z.string() });
export type PullRequest = z.infer<typeof PullRequest>;

export const SessionSummary = z.object({
  key: z.string(),
  source: z.string(),
  /** The tool that wrote it, where that is another than the one whose format it has. */
  relative: z.string().optional(),
  id: z.string(),
  path: z.string(),
  title: z.string().nullable(),
  firstPrompt: z.string().nullable(),
  agent: z.string().nullable(),
  createdBy: z.string().nullable(),
  /** The working directory. */
  project: z.string().nullable(),
  /** The main checkout's folder, else the project. */
  repository: z.string().nullable(),
  /** The latest; null if the log names none, or the head was detached. */
  branch: z.string().nullable(),
  /** The latest that the session opened or was linked to. */
  pullRequest: PullRequest.nullable(),
  earlierPullRequests: z.array(PullRequest).optional(),
  /** Unix milliseconds. */
  startedAt: z.number().nullable(),
  updatedAt: z.number(),
  /** Time at work, up to `updatedAt`. */
  uptimeSecs: z.number().nullable(),
  /** The rest of its loops' time: waits for a person, and long silences. */
  waitingSecs: z.number().nullable(),
  /** The last loop's; null without a loop. */
  status: Status.nullable(),
  /** The status of every loop, each once. */
  statuses: z.array(Status),
  /** Why those that did not complete stopped, each kind once. */
  causes: z.array(CauseKind),
  /** Of all the calls that it holds, without its sub-agents'. */
  ...Cost.shape,
  loopCount: z.number(),
  sizeBytes: z.number(),
  /** For a sub-agent whose parent is in the catalog. */
  parentKey: z.string().optional(),
  /** What a running session needs from the person, such as a permission. */
  waitingFor: z.string().optional(),
  /** Running only because it was active lately. */
  runningIsInferred: z.boolean().optional(),
  /** Qualifies the status, such as "last saved run". */
  statusNote: z.string().optional(),
  /** How its own tool has put it away, such as "reset archive". */
  archiveNote: z.string().optional(),
  /** Unreadable lines and other faults in the file. */
  faultCount: z.number(),
  /** This is the copy that a star kept, of an original that is gone or has lost something. */
  keptCopy: z.boolean().optional(),
  /** The name of the other machine that it is on. */
  machine: z.string().optional(),
  /** Set while that machine is out of reach. A loop that was running then has no status. */
  lastSeenAt: z.number().optional(),
  ...Marks.omit({ title: true }).shape,
});
export type SessionSummary = z.infer<typeof SessionSummary>;

export const ModelUsage = z.object({ model: z.string().nullable(), tokens: Tokens });
export type ModelUsage = z.infer<typeof ModelUsage>;

/** An open session without any of its text. */
export const SessionDetail = z.object({
  summary: SessionSummary,
  /** Differs whenever loops or items may differ. */
  revision: z.string(),
  preambleLetters: z.string(),
  loops: z.array(LoopShape),
  /** The first item of what the agent would load next; null when that is the start. */
  contextStart: ItemAddress.nullable(),
  usage: z.array(ModelUsage),
  changedFiles: z.array(z.string()),
  /** The first few faults, each naming the file and the cause. */
  faults: z.array(z.string()),
  forkedFromKey: z.string().optional(),
  /** How many lines there are of each type that we do not know. */
  unknownTypes: z.record(z.string(), z.number()),
});
export type SessionDetail = z.infer<typeof SessionDetail>;

export const PageRows = z.object({ loops: z.array(z.number()), items: z.array(ItemAddress) });
export type PageRows = z.infer<typeof PageRows>;

/** In the order asked, with null for what no longer exists. */
export const Page = z.object({ loops: z.array(Loop.nullable()), items: z.array(Item.nullable()) });
export type Page = z.infer<typeof Page>;

export const SessionUpdate = SessionDetail.extend({
  /** This many loops are as the caller has them, and `loops` holds only those after them. */
  keptLoops: z.number(),
  /** The session's last rows, so that they can be drawn without a second call. */
  tail: z.object({ rows: PageRows, page: Page }),
});
export type SessionUpdate = z.infer<typeof SessionUpdate>;

/** A file or folder that could not be read at all. */
export const FileProblem = z.object({ path: z.string(), message: z.string() });
export type FileProblem = z.infer<typeof FileProblem>;
