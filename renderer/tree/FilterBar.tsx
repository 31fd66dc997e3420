import "./filter-bar.css";
import { CalendarDays, ListFilter, SlidersHorizontal, Star, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo } from "react";
import type { SessionSummary } from "../../shared/model/session.ts";
import { STATUSES, type Status } from "../../shared/model/status.ts";
import { formatCount } from "../../shared/text/format-count.ts";
import { focusPane } from "../app/pane-focus.ts";
import { useAllSessions, useSourceLabel } from "../store/catalog.ts";
import { IconButton } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { formatDate, noonOf } from "../ui/format-time.ts";
import { STATUS_WORDS, StatusIcon } from "../ui/StatusBadge.tsx";
import { toggled } from "../ui/toggled.ts";
import { openArrangeMenu } from "./arrange-menu.ts";
import { matcherFor } from "./filters.ts";
import { setFilters, useTree } from "./tree-state.ts";

export const FILTER_FIELD_ID = "session-filter";

export function FilterBar(): ReactNode {
  const filters = useTree((state) => state.filters);
  const { text, statuses, sources, starred, day } = filters;
  const sessions = useAllSessions();
  // Which chips there are does not depend on the filters, so that they hold still while one is typed.
  const totals = useMemo(() => countSessions(sessions.values()), [sessions]);
  const counts = useMemo(
    () => countSessions(sessions.values().filter(matcherFor({ ...filters, statuses: [] }))),
    [sessions, filters],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape" && text) return setFilters({ text: "" });
    if (!["ArrowDown", "Enter", "Escape"].includes(event.key) || event.nativeEvent.isComposing) return;
    event.preventDefault();
    focusPane("sidebar");
  }

  return (
    <div className="sidebar-tools">
      <div className="filter-line">
        <ListFilter />
        <input
          id={FILTER_FIELD_ID}
          className="field"
          aria-label="Filter sessions"
          placeholder="Filter sessions"
          spellCheck={false}
          value={text}
          onChange={(event) => setFilters({ text: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <IconButton
          icon={SlidersHorizontal}
          label="Sort, group and sources"
          aria-haspopup="menu"
          onClick={(event) => openArrangeMenu(event.currentTarget)}
        />
      </div>
      <div className="chips" role="group" aria-label="Filters">
        {STATUSES.filter((status) => totals[status] > 0 || statuses.includes(status)).map((status) => (
          <Chip
            key={status}
            pressed={statuses.includes(status)}
            data-status={status}
            title={`${STATUS_WORDS[status]} loops, in ${formatCount(counts[status], "session")}`}
            onClick={() => setFilters({ statuses: toggled(statuses, status) })}
          >
            <StatusIcon status={status} />
            <ChipWord word={STATUS_WORDS[status]} shown={statuses.includes(status)} /> {counts[status]}
          </Chip>
        ))}
        {(totals.starred > 0 || starred) && (
          <Chip pressed={starred} title="Starred" onClick={() => setFilters({ starred: !starred })}>
            <Star /> <ChipWord word="Starred" shown={starred} /> {counts.starred}
          </Chip>
        )}
        {sources.map((source) => (
          <SourceChip
            key={source}
            source={source}
            remove={() => setFilters({ sources: toggled(sources, source) })}
          />
        ))}
        {day && (
          <Chip pressed onClick={() => setFilters({ day: null })}>
            <CalendarDays /> {formatDate(noonOf(day.day))} <X />
          </Chip>
        )}
      </div>
    </div>
  );
}

/** Six words don't fit on the line, so a chip spells out its own only while it filters. */
function ChipWord({ word, shown }: { word: string; shown: boolean }): ReactNode {
  return <span className={shown ? undefined : "visually-hidden"}>{word}</span>;
}

function SourceChip({ source, remove }: { source: string; remove: () => void }): ReactNode {
  return (
    <Chip pressed onClick={remove}>
      {useSourceLabel(source)} <X />
    </Chip>
  );
}

function countSessions(sessions: Iterable<SessionSummary>): Record<Status | "starred", number> {
  const counts = { running: 0, completed: 0, aborted: 0, failed: 0, rejected: 0, starred: 0 };
  for (const session of sessions) {
    for (const status of session.statuses) counts[status]++;
    if (session.starred) counts.starred++;
  }
  return counts;
}
