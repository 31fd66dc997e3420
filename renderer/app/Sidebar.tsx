import "./sidebar.css";
import { FileWarning, Unplug } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { formatCount, formatNumber } from "../../shared/text/format-count.ts";
import { InboxView } from "../inbox/InboxView.tsx";
import { useInboxCount } from "../inbox/inbox-store.ts";
import { refreshCatalog, useAllSessions, useCatalog } from "../store/catalog.ts";
import { useLayout } from "../store/layout.ts";
import { FilterBar } from "../tree/FilterBar.tsx";
import { SelectionBar } from "../tree/SelectionBar.tsx";
import { SessionTree } from "../tree/SessionTree.tsx";
import { Button } from "../ui/Button.tsx";
import { problemText } from "../ui/problem-text.ts";
import { Fallback } from "./Fallback.tsx";

export function Sidebar(): ReactNode {
  const view = useLayout((state) => state.sidebarView);
  return (
    <nav className="pane-fill" aria-label="Sidebar">
      <ViewSwitch />
      <Fallback resetBy={view}>
        {view === "inbox" ? (
          <InboxView />
        ) : (
          <>
            <FilterBar />
            <SessionTree />
            <SelectionBar />
          </>
        )}
      </Fallback>
      <CatalogStatus />
    </nav>
  );
}

function ViewSwitch(): ReactNode {
  const view = useLayout((state) => state.sidebarView);
  const sessions = useAllSessions();
  const sessionCount = useMemo(
    () => sessions.values().reduce((count, { archived }) => count + (archived ? 0 : 1), 0),
    [sessions],
  );
  const isComplete = useCatalog((state) => state.complete);
  const inboxCount = useInboxCount();
  return (
    <div className="view-switch">
      <Button variant="quiet" command="show-sessions" aria-pressed={view !== "inbox"}>
        Sessions{" "}
        {(isComplete || sessionCount > 0) && (
          <span className="view-switch-count">{formatNumber(sessionCount)}</span>
        )}
      </Button>
      <Button variant="quiet" command="show-inbox" aria-pressed={view === "inbox"}>
        <span className="truncate">Inbox</span>{" "}
        {inboxCount > 0 && <span className="view-switch-alert">{inboxCount}</span>}
      </Button>
    </div>
  );
}

function CatalogStatus(): ReactNode {
  const progress = useCatalog((state) => state.progress);
  const problemCount = useCatalog((state) => state.problems.length);
  const failure = useCatalog((state) => state.failure);
  if (!progress && !failure && problemCount === 0) return null;
  return (
    <div className="catalog-status">
      {progress && (
        <label>
          {progress.phase === "reading" ? "Reading sessions" : "Indexing for search"}
          <progress value={progress.doneBytes} max={progress.totalBytes || 1} />
        </label>
      )}
      {failure && (
        <Button variant="quiet" icon={Unplug} title={problemText(failure)} onClick={refreshCatalog}>
          Not up to date. Try again
        </Button>
      )}
      {problemCount > 0 && (
        <Button variant="quiet" icon={FileWarning} command="show-problems">
          {formatCount(problemCount, "file")} could not be read
        </Button>
      )}
    </div>
  );
}
