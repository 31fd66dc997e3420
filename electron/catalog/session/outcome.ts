import { QUIET_LIMIT_MS } from "../../../shared/limits.ts";
import { type Cause, type Outcome, STATUS_OF_CAUSE } from "../../../shared/model/status.ts";
import type { Liveness } from "../../sources/source.ts";

/** What the log alone says of a loop's end. `open` marks one that could still be running. */
export type LoggedEnd = { cause?: Cause; open?: boolean };

export type Writer = "working" | "recent" | "gone" | "silent";

export function writerOf(liveness: Liveness, lastActivityAt: number, now: number): Writer {
  // A time far ahead comes from a wrong clock, and would keep a loop running until it came.
  const isRecent = Math.abs(now - lastActivityAt) < QUIET_LIMIT_MS;
  if (liveness.state === "unknown") return isRecent ? "recent" : "silent";
  return liveness.state === "working" ? "working" : "gone";
}

export function outcomeOf({ cause, open }: LoggedEnd, writer: Writer): Outcome {
  if (!cause) return { status: "completed", cause: null };
  if (open && (writer === "working" || writer === "recent")) return { status: "running", cause: null };
  const status = STATUS_OF_CAUSE[cause.kind];
  if (!open || writer === "gone") return { status, cause };
  return {
    status,
    cause: { ...cause, inferred: true, message: `${cause.message} (inferred from its silence)` },
  };
}
