import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { formatBytes, formatCount } from "../../shared/text/format-count.ts";
import { RecentFiles } from "../changes/RecentFiles.tsx";
import { Board } from "../now/Board.tsx";
import { SessionCard } from "../session/SessionCard.tsx";
import { useAllSessions, useCatalog } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { ActivityChart } from "./ActivityChart.tsx";
import { HomePage } from "./HomePage.tsx";
import { OverviewBox } from "./OverviewBox.tsx";
import { Welcome } from "./Welcome.tsx";

const LIST_LENGTH = 6;

export function Overview(): ReactNode {
  const sessions = useAllSessions();
  const isComplete = useCatalog((state) => state.complete);
  const { recent, sizeBytes } = useMemo(() => survey(sessions.values()), [sessions]);
  // At launch the tree and the board are drawn first.
  const isPastFirstScreen = useAfterPaint(sessions.size > 0) || isComplete;
  if (sessions.size === 0) return <Welcome />;

  return (
    <HomePage>
      <div className="overview-title">
        <h1>Now</h1>
        <p className="muted">
          {isComplete
            ? `${formatCount(sessions.size, "session")} · ${formatBytes(sizeBytes)}`
            : "Reading sessions…"}
        </p>
      </div>
      <Board />
      {isPastFirstScreen && (
        <RecentFiles>
          {recent.length > 0 && (
            <OverviewBox title="Recent">
              <div className="overview-list">{recent.map(sessionButton)}</div>
            </OverviewBox>
          )}
          <ActivityChart />
        </RecentFiles>
      )}
    </HomePage>
  );
}

function useAfterPaint(isDrawn: boolean): boolean {
  const [isPainted, setIsPainted] = useState(false);
  useEffect(() => {
    if (!isDrawn) return undefined;
    const frame = requestAnimationFrame(() => setTimeout(() => setIsPainted(true)));
    return () => cancelAnimationFrame(frame);
  }, [isDrawn]);
  return isPainted;
}

function sessionButton(session: SessionSummary): ReactNode {
  return (
    <button key={session.key} type="button" onClick={() => select({ key: session.key })}>
      <SessionCard sessionKey={session.key} />
    </button>
  );
}

type Survey = { recent: SessionSummary[]; sizeBytes: number };

function survey(sessions: Iterable<SessionSummary>): Survey {
  const found: Survey = { recent: [], sizeBytes: 0 };
  for (const session of sessions) {
    if (session.status !== "running" && session.parentKey === undefined && !session.archived)
      found.recent.push(session);
    found.sizeBytes += session.sizeBytes;
  }
  found.recent.sort((a, b) => b.updatedAt - a.updatedAt).splice(LIST_LENGTH);
  return found;
}
