import type { CatalogChanges, Progress } from "../../shared/model/library.ts";
import type { FileProblem, Marks, SessionSummary } from "../../shared/model/session.ts";
import type { Host } from "../files/host.ts";
import type { Folders } from "./discovery/scope.ts";
import type { Calls } from "./facts/calls.ts";
import type { Touches } from "./facts/touches.ts";
import type { KeptCopy } from "./origin.ts";
import type { CountedHit, FindOptions } from "./search/find-in-session.ts";
import type { ItemQuery } from "./search/search-file.ts";
import type { OpenSession } from "./session/open-session.ts";
import type { Candidate, Session } from "./session/session.ts";
import type { Prices } from "./usage/spend.ts";

/** The sessions in a set of folders. This is all that anything outside the catalog may ask of it. */
export type Catalog = AsyncDisposable & {
  host: Host;
  /** Reads these folders, and forgets any others. */
  setFolders: (folders: Folders) => Promise<void>;
  folders: () => Folders;
  /** Whether a session that is saved in this folder could be listed. */
  showsSomeOf: (folder: string) => boolean;
  /** Catches up with these paths and their side files. A file that is not in the folders joins them. */
  refresh: (...paths: string[]) => Promise<void>;
  /** Catches up with all the folders. */
  rescan: () => Promise<void>;
  /** Resolves when everything that was found has been read. */
  settled: () => Promise<void>;
  /** Null once everything is read, and when watching, indexed. */
  progress: () => Progress | null;
  problems: () => FileProblem[];
  /** Whether this file is in the folders and all of it has been read, be it a session or not. */
  hasRead: (path: string) => boolean;

  get: (key: string) => Session | undefined;
  /** Newest first. */
  sessions: () => Session[];
  summaries: () => SessionSummary[];
  /** A file's sessions, or those that are listed in its place. It may be named through a link. */
  at: (path: string) => Session[];
  withId: (source: string, id: string) => Session[];
  childrenOf: (session: Session) => Session[];
  /** Those whose status can change without their file changing. */
  active: () => Session[];
  /** Differs whenever any session does. */
  revision: () => number;
  changesSince: (revision: number) => Pick<CatalogChanges, "revision" | "more" | "sessions" | "removedKeys">;
  /** Asks for the marks and prices of these sessions again. */
  restate: (sessions: Session[]) => void;

  /** These two open no session. A session's value stays the same object until it changes. */
  calls: (sessions: Session[]) => Promise<Map<Session, Calls>>;
  touches: (sessions: Session[]) => Promise<Map<Session, Touches>>;

  /** The session with its items, as its file is at this moment. */
  open: (key: string) => Promise<OpenSession>;
  /** Makes this the session whose appends show soonest. */
  follow: (key: string) => void;
  /** Lets go of an opened session's items, for a caller that goes through many. */
  release: (key: string) => void;
  /** With a `key`, only in that session, where each hit also counts its item's matches. */
  searchItems: (query: ItemQuery, options: FindOptions & { key?: string }) => Promise<CountedHit[]>;
};

export type CatalogOptions = {
  host: Host;
  /** Keep following the folders, and build the search index. Off for a command that answers once. */
  watch: boolean;
  /** Until this resolves, only the newest sessions are read. */
  firstScreen?: Promise<void>;
  marksOf: (session: Candidate) => Marks;
  prices: () => Prices;
  /**
   * Every kept copy that should be listed. Asked after each refresh, with the paths that have changed or gone
   * since the last time, or with null after a look at all the folders.
   */
  copiesToShow: (changedPaths: string[] | null) => KeptCopy[];
  /** A session changed, or without a key, the progress or the problems did. */
  onChange: (key?: string) => void;
  /** A failure of work that nobody waits for. */
  report: (error: unknown) => void;
};
