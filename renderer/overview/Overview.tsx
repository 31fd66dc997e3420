import "./overview.css";
import { type ReactNode, useMemo } from "react";
import type { Stop } from "../../shared/model/attention.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import { formatBytes, formatCount } from "../../shared/text/format-count.ts";
import { stopEntry, waitingEntry } from "../attention/entries.ts";
import { EntryCard } from "../attention/EntryCard.tsx";
import { useStops } from "../attention/stops.ts";
import { SessionCard } from "../session/SessionCard.tsx";
import { useAllSessions, useCatalog } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { Button } from "../ui/Button.tsx";
import { ActivityChart } from "./ActivityChart.tsx";
import { Welcome } from "./Welcome.tsx";

const LIST_LENGTH = 5;
const MAX_RUNNING = 20;

export function Overview(): ReactNode {
  const sessions = useAllSessions();
  const waiting = useCatalog((state) => state.waiting);
  const stops = useStops((state) => state.stops.open);
  const { running, recent, loopCount, sizeBytes } = useMemo(() => survey(sessions.values()), [sessions]);
  if (sessions.size === 0) return <Welcome />;

  const entries = [...waiting.map(waitingEntry), ...newestOfEach(stops).map(stopEntry)];
  return (
    <div className="overview">
      <div className="overview-title">
        <h1>Overview</h1>
        <p className="muted">
          {formatCount(sessions.size, "session")} · {formatCount(loopCount, "loop")} ·{" "}
          {formatBytes(sizeBytes)}
        </p>
      </div>
      <ActivityChart />
      <List title="Running now" count={running.length} empty="No agent is running.">
        {running.slice(0, MAX_RUNNING).map(sessionButton)}
      </List>
      <div className="overview-lists">
        <List
          title="Needs attention"
          count={waiting.length + stops.length}
          empty="No loop has failed or been cut off."
          action={
            <Button variant="quiet" command="show-attention">
              Show all
            </Button>
          }
        >
          {entries.slice(0, LIST_LENGTH).map((entry) => (
            <button key={entry.id} type="button" onClick={() => select({ key: entry.key, loop: entry.loop })}>
              <EntryCard entry={entry} />
            </button>
          ))}
        </List>
        {recent.length > 0 && <List title="Recent">{recent.map(sessionButton)}</List>}
      </div>
    </div>
  );
}

/** One session that keeps failing would fill the whole list. */
function newestOfEach(stops: Stop[]): Stop[] {
  const byKey = new Map<string, Stop>();
  for (const stop of stops) {
    if (byKey.size === LIST_LENGTH) break;
    if (!byKey.has(stop.key)) byKey.set(stop.key, stop);
  }
  return [...byKey.values()];
}

function sessionButton(session: SessionSummary): ReactNode {
  return (
    <button key={session.key} type="button" onClick={() => select({ key: session.key })}>
      <SessionCard sessionKey={session.key} />
    </button>
  );
}

type ListProps = { title: string; count?: number; empty?: string; action?: ReactNode; children: ReactNode };

function List({ title, count, empty, action, children }: ListProps): ReactNode {
  return (
    <section className="overview-box">
      <div className="overview-box-title">
        <h2>
          {title} <span className="muted">{count}</span>
        </h2>
        {count === 0 ? <p className="overview-none">{empty}</p> : action}
      </div>
      {count !== 0 && <div className="overview-list">{children}</div>}
    </section>
  );
}

type Survey = { running: SessionSummary[]; recent: SessionSummary[]; loopCount: number; sizeBytes: number };

function survey(sessions: Iterable<SessionSummary>): Survey {
  const found: Survey = { running: [], recent: [], loopCount: 0, sizeBytes: 0 };
  for (const session of sessions) {
    if (session.status === "running") found.running.push(session);
    else if (session.parentKey === undefined) found.recent.push(session);
    found.loopCount += session.loopCount;
    found.sizeBytes += session.sizeBytes;
  }
  found.running.sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  found.recent.sort((a, b) => b.updatedAt - a.updatedAt).splice(LIST_LENGTH);
  return found;
}
