import "./filter-bar.css";
import {
  Archive,
  CalendarDays,
  ChevronDown,
  ListFilter,
  Server,
  SlidersHorizontal,
  Star,
  Tag,
  X,
} from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo } from "react";
import { machineLabel } from "../../shared/model/machine.ts";
import type { SessionSummary } from "../../shared/model/session.ts";
import { type CauseKind, STATUS_OF_CAUSE, STATUSES, type Status } from "../../shared/model/status.ts";
import { formatCount, formatNumber } from "../../shared/text/format-count.ts";
import { inert } from "../../shared/text/inert.ts";
import { focusPane } from "../app/pane-focus.ts";
import { useAllSessions, useSourceLabel } from "../store/catalog.ts";
import { IconButton } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { formatDate, noonOf } from "../ui/format-time.ts";
import { STATUS_WORDS, StatusIcon } from "../ui/StatusBadge.tsx";
import { toggled } from "../ui/toggled.ts";
import { openArrangeMenu } from "./arrange-menu.ts";
import { CAUSE_WORDS, CAUSES, openCauseMenu, toggleCause } from "./cause-menu.ts";
import { matcherFor } from "./filters.ts";
import { openTagMenu } from "./tag-menu.ts";
import { setFilters, useFilterDays, useTree } from "./tree-state.ts";

export const FILTER_FIELD_ID = "session-filter";

export function FilterBar(): ReactNode {
  const filters = useTree((state) => state.filters);
  const wordFilter = useTree((state) => state.wordFilter);
  const { text, statuses, sources, machines, starred, tags, archived, day } = filters;
  const sessions = useAllSessions();
  const days = useFilterDays();
  // Which chips there are does not depend on the filters, so that they hold still while one is typed.
  const totalOf = useMemo(() => countSessions(sessions.values()), [sessions]);
  const countOf = useMemo(
    () => countSessions(sessions.values().filter(matcherFor({ ...filters, statuses: [] }, days, wordFilter))),
    [sessions, filters, days, wordFilter],
  );
  const causes = CAUSES.filter((cause) => totalOf(cause) > 0);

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
        {STATUSES.filter((status) => totalOf(status) > 0 || statuses.includes(status)).map((status) => (
          <Chip
            key={status}
            pressed={statuses.includes(status)}
            data-status={status}
            title={`${STATUS_WORDS[status]} loops, in ${formatCount(countOf(status), "session")}`}
            onClick={() => setFilters({ statuses: toggled(statuses, status) })}
          >
            <StatusIcon status={status} />
            {STATUS_WORDS[status]} <span className="chip-count">{formatNumber(countOf(status))}</span>
          </Chip>
        ))}
        {CAUSES.filter((cause) => statuses.includes(cause)).map((cause) => (
          <Chip key={cause} pressed data-status={STATUS_OF_CAUSE[cause]} onClick={() => toggleCause(cause)}>
            <StatusIcon status={STATUS_OF_CAUSE[cause]} />
            {CAUSE_WORDS[cause]} <span className="chip-count">{formatNumber(countOf(cause))}</span> <X />
          </Chip>
        ))}
        {causes.length > 0 && (
          <Chip aria-haspopup="menu" onClick={(event) => openCauseMenu(event.currentTarget, causes, countOf)}>
            Cause <ChevronDown />
          </Chip>
        )}
        {(totalOf("starred") > 0 || starred) && (
          <Chip pressed={starred} onClick={() => setFilters({ starred: !starred })}>
            <Star /> Starred <span className="chip-count">{formatNumber(countOf("starred"))}</span>
          </Chip>
        )}
        {totalOf("tagged") > 0 && (
          <Chip aria-haspopup="menu" onClick={(event) => openTagMenu(event.currentTarget)}>
            Tag <ChevronDown />
          </Chip>
        )}
        {tags.map((tag) => (
          <Chip key={tag} pressed onClick={() => setFilters({ tags: toggled(tags, tag) })}>
            <Tag /> {inert(tag)} <X />
          </Chip>
        ))}
        {(totalOf("archived") > 0 || archived) && (
          <Chip pressed={archived} onClick={() => setFilters({ archived: !archived })}>
            <Archive /> Archived <span className="chip-count">{formatNumber(totalOf("archived"))}</span>
          </Chip>
        )}
        {sources.map((source) => (
          <SourceChip
            key={source}
            source={source}
            remove={() => setFilters({ sources: toggled(sources, source) })}
          />
        ))}
        {machines.map((machine) => (
          <Chip key={machine} pressed onClick={() => setFilters({ machines: toggled(machines, machine) })}>
            <Server /> {machineLabel(machine)} <X />
          </Chip>
        ))}
        {day && (
          <Chip pressed onClick={() => setFilters({ day: null })}>
            <CalendarDays /> {formatDate(noonOf(day))} <X />
          </Chip>
        )}
      </div>
    </div>
  );
}

function SourceChip({ source, remove }: { source: string; remove: () => void }): ReactNode {
  return (
    <Chip pressed onClick={remove}>
      {useSourceLabel(source)} <X />
    </Chip>
  );
}

function countSessions(
  sessions: Iterable<SessionSummary>,
): (name: Status | CauseKind | "starred" | "tagged" | "archived") => number {
  const counts = new Map<string, number>();
  const count = (name: string): unknown => counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const session of sessions) {
    session.statuses.forEach(count);
    session.causes.forEach(count);
    if (session.starred) count("starred");
    if (session.tags) count("tagged");
    if (session.archived) count("archived");
  }
  return (name) => counts.get(name) ?? 0;
}
