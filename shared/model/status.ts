export const STATUSES = ["running", "completed", "aborted", "failed", "rejected"] as const;
export type Status = (typeof STATUSES)[number];

export const STATUS_OF_CAUSE = {
  cancelled: "aborted",
  "cut-off": "aborted",
  unknown: "aborted",
  "provider-error": "failed",
  "rate-limit": "failed",
  "context-overflow": "failed",
  limit: "failed",
  "input-rejected": "rejected",
} as const satisfies Record<string, Status>;
export type CauseKind = keyof typeof STATUS_OF_CAUSE;

export type Cause = {
  kind: CauseKind;
  /** The verdict: one plain sentence, with code in backticks. */
  message: string;
  /** The item of the loop that proves it. */
  item: number | null;
  /** Concluded from silence alone. */
  inferred?: boolean;
};

export type Outcome = { status: Status; cause: Cause | null };
