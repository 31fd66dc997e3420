import "./activity-chart.css";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { DayActivity } from "../../shared/model/day-activity.ts";
import { STATUSES } from "../../shared/model/status.ts";
import { formatCount, formatNumber } from "../../shared/text/format-count.ts";
import { formatDuration } from "../../shared/text/format-duration.ts";
import { formatDay } from "../../shared/text/local-day.ts";
import { useActivity, useFollowActivity } from "../store/activity.ts";
import { showSidebar } from "../store/layout.ts";
import { setFilters, useTree } from "../tree/tree-state.ts";
import { IconButton } from "../ui/Button.tsx";
import { formatDate, noonOf } from "../ui/format-time.ts";
import { ProblemNotice } from "../ui/Notice.tsx";
import { StatusIcon } from "../ui/StatusBadge.tsx";
import { useRovingFocus } from "../ui/use-roving-focus.ts";
import { countScaleFor, timeScaleFor } from "./chart-scale.ts";
import { daysUpTo, windowEnds } from "./day-window.ts";

const LABEL_EVERY_DAYS = 7;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const loopsOn = (day: DayActivity): number => sum(Object.values(day.outcomes));
const dateOf = (day: DayActivity | undefined): string => (day ? formatDate(noonOf(day.day)) : "");

/** Active time and outcomes by day. A day is a button that filters the tree. */
export const ActivityChart = memo(function ActivityChart(): ReactNode {
  useFollowActivity(true);
  const { days: activity = [], isPartial, problem } = useActivity();
  const [page, setPage] = useState(0);
  const ends = windowEnds(activity);
  const end = ends[Math.min(page, ends.length - 1)];
  const days = end === undefined ? [] : daysUpTo(end, activity);
  const most = {
    secs: timeScaleFor(Math.max(0, ...days.map((day) => day.activeSecs))),
    loops: countScaleFor(Math.max(0, ...days.map(loopsOn))),
  };
  const active = days.filter(({ keys }) => keys.length > 0);
  const { current, setCurrent, onKeyDown } = useRovingFocus(active.length);
  if (problem) return <ProblemNotice problem={problem} />;

  return (
    <section className="overview-box">
      <div className="overview-box-title">
        <h2>
          Activity{" "}
          <span className="muted">
            {end && `${dateOf(days[0])} to ${dateOf(days.at(-1))}${isPartial ? ", so far" : ""}`}
          </span>
        </h2>
        <IconButton
          icon={ChevronLeft}
          label="Earlier days"
          disabled={page >= ends.length - 1}
          onClick={() => setPage(page + 1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Later days"
          disabled={page === 0}
          onClick={() => setPage(page - 1)}
        />
      </div>
      <Totals days={days} />
      <div className="chart" role="toolbar" aria-label="Activity by day" onKeyDown={onKeyDown}>
        <div className="chart-scales" aria-hidden>
          <Scale title="Active time" top={most.secs} format={(secs) => formatDuration(secs * 1000)} />
          <Scale title="Loops" top={most.loops} format={formatNumber} />
        </div>
        {days.map((day, index) => (
          <Day
            key={day.day}
            day={day}
            most={most}
            labelled={(days.length - 1 - index) % LABEL_EVERY_DAYS === 0}
            isTabStop={day === active[current]}
            onFocus={() => setCurrent(active.indexOf(day))}
          />
        ))}
      </div>
    </section>
  );
});

type ScaleProps = { title: string; top: number; format: (value: number) => string };

function Scale({ title, top, format }: ScaleProps): ReactNode {
  return (
    <>
      <b>{title}</b>
      <span data-mark={format(top)} />
      <span data-mark={format(top / 2)} />
    </>
  );
}

function Totals({ days }: { days: DayActivity[] }): ReactNode {
  const loopCount = sum(days.map(loopsOn));
  // Some logs have no times, and their loops did not take none.
  const activeSecs = sum(days.map((day) => day.activeSecs));
  return (
    <div className="chart-totals">
      <p>
        <b>{activeSecs > 0 ? formatDuration(activeSecs * 1000) : "–"}</b> active
      </p>
      <p>
        <b>{days.length > 0 ? formatNumber(loopCount) : "–"}</b> {loopCount === 1 ? "loop" : "loops"}
      </p>
      {STATUSES.map((status) => {
        const count = sum(days.map((day) => day.outcomes[status] ?? 0));
        return (
          count > 0 && (
            <p key={status}>
              <StatusIcon status={status} /> <b>{formatNumber(count)}</b> {status}
            </p>
          )
        );
      })}
    </div>
  );
}

type DayProps = {
  day: DayActivity;
  most: { secs: number; loops: number };
  labelled: boolean;
  isTabStop: boolean;
  onFocus: () => void;
};

function Day({ day, most, labelled, isTabStop, onFocus }: DayProps): ReactNode {
  const picked = useTree((state) => state.filters.day === day.day);
  const statuses = STATUSES.filter((status) => day.outcomes[status]);
  const label = labelled && <span className="chart-date" data-date={formatDay(noonOf(day.day))} />;
  if (day.keys.length === 0) return <div className="chart-day">{label}</div>;

  const facts = [
    ...(day.activeSecs > 0 ? [`${formatDuration(day.activeSecs * 1000)} active`] : []),
    formatCount(day.keys.length, "session"),
    ...statuses.map((status) => `${day.outcomes[status]} ${status}`),
  ];
  const description = `${dateOf(day)}: ${facts.join(", ")}`;
  function pick(): void {
    setFilters({ day: picked ? null : day.day });
    showSidebar("sessions");
  }
  return (
    <button
      type="button"
      className="chart-day"
      aria-label={description}
      title={description}
      aria-pressed={picked}
      tabIndex={isTabStop ? 0 : -1}
      onFocus={onFocus}
      onClick={pick}
    >
      {day.activeSecs > 0 && (
        <span className="chart-time" style={{ height: `${(day.activeSecs / most.secs) * 100}%` }} />
      )}
      <span className="chart-loops" style={{ height: `${(loopsOn(day) / most.loops) * 100}%` }}>
        {statuses.map((status) => (
          <span key={status} data-status={status} style={{ flexGrow: day.outcomes[status] }} />
        ))}
      </span>
      {label}
    </button>
  );
}
