import { z } from "zod";
import type { Identity } from "../catalog/identity.ts";

// Every later release must read these as they are. A new kind of mark is a new part, which needs no new format.

/** What one write put into a file, and how to take it out again. */
export const Patch = z.object({
  /** The file's size after the write. */
  sizeBytes: z.int(),
  /** For a session that is a folder. */
  file: z.string().optional(),
  appended: z.boolean(),
  /** Where our bytes lie, and in base64 what they replaced. */
  regions: z.array(
    z.object({ offsetBytes: z.int(), lengthBytes: z.int(), sha256: z.string(), former: z.string() }),
  ),
  /** A file beside the log that changed with it. Its contents are in base64, and null if there was no file. */
  side: z.object({ name: z.string(), ours: z.string(), former: z.string().nullable() }).optional(),
});
export type Patch = z.infer<typeof Patch>;

/** A patch, and the file's name before it if that changed too. */
const Write = z.object({ patch: Patch, formerName: z.string().optional() });
export type Write = z.infer<typeof Write>;

/** A title that is not in the file. */
export const OwnTitle = z.object({
  text: z.string(),
  /** Why it is not there yet. It is written as soon as it can be. */
  pending: z.string().optional(),
  /** Why writing it failed. It is tried again when the person asks. */
  failure: z.string().optional(),
});
export type OwnTitle = z.infer<typeof OwnTitle>;

const Rename = z.object({
  kind: z.literal("rename"),
  id: z.string(),
  title: z.string(),
  formerOwn: OwnTitle.optional(),
  /** Absent while only Loopscope has the title. It has no patch where the agent's own tool wrote it. */
  written: Write.partial().extend({ formerTitle: z.string().nullable() }).optional(),
});
export type Rename = z.infer<typeof Rename>;

export const ContextStart = z.object({ loop: z.int(), item: z.int() }).nullable();

const Compaction = z.object({
  kind: z.literal("compact"),
  id: z.string(),
  /** Format 1 did not store it. */
  summary: z.string().optional(),
  patch: Patch,
  formerStart: ContextStart,
  /** The titles that we have written to the file since, oldest first. */
  followedBy: z.array(Write),
});
export type Compaction = z.infer<typeof Compaction>;

export type Edit = Rename | Compaction;

const EditHistory = z.object({
  ownTitle: OwnTitle.optional(),
  /** Oldest first, as are the summaries. */
  edits: z.array(z.discriminatedUnion("kind", [Rename, Compaction])).default([]),
  undoneSummaries: z.array(z.object({ editId: z.string(), text: z.string() })).default([]),
});
export type EditHistory = z.infer<typeof EditHistory>;

/** Stored before a session's file is touched, so that the next launch can finish or forget the write. */
const Intent = z.object({
  patch: Patch,
  /** The write takes `patch` out of the file, rather than putting it in. */
  removes: z.boolean(),
  /** The text of an append, by which a half-written one is recognised. */
  text: z.string().optional(),
  renameTo: z.string().optional(),
  history: EditHistory,
});
export type Intent = z.infer<typeof Intent>;

/** `path` is where the original is; `copy` is relative to the record's folder and cannot leave it. */
export const KeptSession = z.object({
  id: z.string(),
  path: z.string(),
  copy: z.string().refine((copy) => !copy.split(/[\\/]/).includes("..")),
  /** For a session of a database: the version that was copied. */
  version: z.string().optional(),
  /** The session has gone on in a later file, which is kept too. */
  isEarlierFile: z.boolean().optional(),
  /** What its tool's own record last said of it. The record holds settings too, so it is not copied. */
  facts: z
    .object({
      tool: z.string(),
      title: z.string().optional(),
      folder: z.string().optional(),
      isArchived: z.boolean().optional(),
    })
    .optional(),
});
export type KeptSession = z.infer<typeof KeptSession>;

const Star = z.object({
  /** The session, its earlier files and its sub-agents. */
  sessions: z.array(KeptSession),
  /** The copies that hold something which their originals have lost, each with that original's version. */
  differing: z.record(z.string(), z.string()).optional(),
  /** When the star was taken off a session of which the copy holds more than is left elsewhere. */
  unstarredAt: z.number().optional(),
  /** "Keep every session" holds the copy, so it needs no star. Says whether it has one too. */
  kept: z.enum(["starred", "unstarred"]).optional(),
});
export type Star = z.infer<typeof Star>;

/** One way in which one loop stopped. Without a cause it covers any. */
const Dismissal = z.object({ loop: z.string(), cause: z.string().optional() });
export type Dismissal = z.infer<typeof Dismissal>;

/** How far a session's loops had come when it was archived. A new title or file time adds nothing to that. */
const ArchiveMark = z.object({
  loops: z.int(),
  /** The latest time in its loops and its sub-agents'; 0 if they have none. */
  endedAt: z.number(),
});
export type ArchiveMark = z.infer<typeof ArchiveMark>;

/** A session that Loopscope made as a fork, and how much it held then. */
const MadeFork = z.object({
  editId: z.string(),
  originalId: z.string(),
  originalPath: z.string(),
  loops: z.int(),
  items: z.int(),
});
export type MadeFork = z.infer<typeof MadeFork>;

const StoredIdentity = z.object({
  source: z.string(),
  id: z.string(),
  opening: z.object({
    at: z.number().optional(),
    createdAt: z.number().optional(),
    loopId: z.string().optional(),
    prompt: z.string().optional(),
  }),
  path: z.string(),
  fileId: z.string().optional(),
  storage: z.number().optional(),
  isEarlierFile: z.boolean().optional(),
  begunBy: z.number().optional(),
}) satisfies z.ZodType<Identity>;

/** What a person made of one session. Each part is stored, and changed, by itself. */
export const Parts = EditHistory.extend({
  identity: StoredIdentity,
  /** The paths of other files that were seen to hold the session while its own did. */
  copies: z.array(z.string()).default([]),
  /** The files that had the marks before, and would get them back. Earliest first. */
  formerFiles: z.array(StoredIdentity.pick({ path: true, fileId: true })).default([]),
  /** The version of the file as our last write left it. */
  leftAs: z.string().optional(),
  intent: Intent.optional(),
  star: Star.optional(),
  /** How the session stood when its copy was deleted. No new one is made until that changes. */
  copyDeletedAt: z.string().optional(),
  dismissals: z.array(Dismissal).default([]),
  tags: z.array(z.string()).default([]),
  archive: ArchiveMark.optional(),
  fork: MadeFork.optional(),
  /** Format 1 knew the session of a dismissal only by its key. Such a record has no path. */
  formerKey: z.string().optional(),
});
export type Parts = z.infer<typeof Parts>;

/** The id names a folder of ours, so it can be nothing but a UUID. */
export const SessionRecord = Parts.extend({ uuid: z.uuid() });
export type SessionRecord = z.infer<typeof SessionRecord>;
