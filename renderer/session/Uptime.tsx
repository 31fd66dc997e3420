import type { ReactNode } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { useNow } from "../ui/use-now.ts";
import { isTicking, uptimeMsOf, wholeSeconds } from "./describe.ts";

/** Nothing when the log doesn't tell. */
export function Uptime({ session }: { session: SessionSummary }): ReactNode {
  const ticking = isTicking(session);
  const uptimeMs = uptimeMsOf(session, useNow(ticking ? 1000 : null));
  if (uptimeMs === null) return null;
  const shown = uptimeMs < 1000 ? "<1 s" : formatDuration(ticking ? wholeSeconds(uptimeMs) : uptimeMs);
  return <span title="Uptime">{shown}</span>;
}

/** How long a session that only seems to be running has written nothing. */
export function QuietTime({ since }: { since: number }): ReactNode {
  const minutes = Math.floor((useNow(15_000) - since) / 60_000);
  return <span>quiet for {minutes < 1 ? "<1" : minutes} m</span>;
}
