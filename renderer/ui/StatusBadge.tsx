import "./status-badge.css";
import { Ban, CircleCheck, CircleDashed, CirclePlay, CircleStop, CircleX, Hand } from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "../../shared/model/status.ts";

/** `waiting` is a running session that needs the person; `empty` is a session without a loop. */
export type ShownStatus = Status | "waiting" | "empty";

export const STATUS_WORDS: Record<ShownStatus, string> = {
  running: "Running",
  completed: "Completed",
  aborted: "Aborted",
  failed: "Failed",
  rejected: "Rejected",
  waiting: "Waiting for you",
  empty: "Empty",
};

const ICONS = {
  running: CirclePlay,
  completed: CircleCheck,
  aborted: CircleStop,
  failed: CircleX,
  rejected: Ban,
  waiting: Hand,
  empty: CircleDashed,
};

/** For where the word is given some other way. */
export function StatusIcon({ status }: { status: ShownStatus }): ReactNode {
  const Icon = ICONS[status];
  return <Icon className="status-icon" data-status={status} />;
}

export function StatusBadge({ status }: { status: ShownStatus }): ReactNode {
  return (
    <span className="status-badge" data-status={status}>
      <StatusIcon status={status} />
      {STATUS_WORDS[status]}
    </span>
  );
}
