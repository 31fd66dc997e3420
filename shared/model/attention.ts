import type { Cause, Status } from "./status.ts";

/** An aborted or failed loop. */
export type Stop = {
  /** Stays the same across restarts, so that a dismissal can be remembered. */
  id: string;
  key: string;
  loop: number;
  status: Status;
  cause: Cause;
  prompt: string;
  at: number;
  dismissed: boolean;
};

export type DayActivity = {
  /** YYYY-MM-DD in local time. */
  day: string;
  activeSecs: number;
  outcomes: Partial<Record<Status, number>>;
  keys: string[];
};

/** Something worth a system notification. */
export type Alert = { key: string; loop: number; title: string; message: string };
