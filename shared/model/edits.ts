export type RenameOutcome = {
  key: string;
  path: string;
  title: string;
  pending: boolean;
  /** Why the title is pending, or kept by Loopscope and not in the file. */
  note?: string;
};

export type EditState = {
  /** Why Compact is disabled; null when it is possible. */
  compactRefusal: string | null;
  /** Such as an earlier edit that the agent has discarded. */
  notices: string[];
};

/** Estimates, in tokens, of what the agent would load. */
export type ContextSizes = { beforeTokens: number; afterTokens: number };

export type CompactDraft = ContextSizes & {
  summary: string;
  /** The state of the session that was summarised. */
  basis: string;
  note?: string;
};

export type CompactOutcome =
  | { kind: "written"; key: string; path: string; summary: string }
  /** The session grew after the draft was made; nothing was written. */
  | { kind: "stale"; draft: CompactDraft };

export type UndoOutcome = { key: string; path: string; message: string };
