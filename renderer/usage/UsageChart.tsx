import type { ReactNode } from "react";
import { sumCosts } from "../../shared/model/sum-costs.ts";
import { sentTokens } from "../../shared/model/sum-tokens.ts";
import { isPeriod, type UsageRow } from "../../shared/model/usage.ts";
import { costText, formatDollars } from "../../shared/text/cost-text.ts";
import { formatTokens } from "../../shared/text/format-count.ts";
import { localDay } from "../../shared/text/local-day.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { countScaleFor } from "../overview/chart-scale.ts";
import { Choice } from "../ui/form.tsx";
import { useNow } from "../ui/use-now.ts";
import { useRovingFocus } from "../ui/use-roving-focus.ts";
import { axisLabels, barsFor, PERIOD_OF } from "./bars.ts";
import { nameOf } from "./names.ts";
import { useLastAnswer } from "../ipc/use-last-answer.ts";
import { pick, type UsageScope, useUsage } from "./usage-state.ts";

const CENTS = 100;

const MEASURES = {
  cost: {
    of: (row: UsageRow) => (row.costUsd ?? 0) * CENTS,
    format: (cents: number) => formatDollars(cents / CENTS),
  },
  tokens: { of: ({ tokens }: UsageRow) => sentTokens(tokens) + tokens.output, format: formatTokens },
};

/** Cost or tokens over time, with the part that went into stopped loops in their status's colour. */
export function UsageChart({ scope, revision }: { scope: UsageScope; revision: number }): ReactNode {
  const { by, measure } = useUsage();
  const answer = useAnswer("usage", { ...scope, by: ["day", "status"] }, revision);
  const { value, asked: firstDay } = useLastAnswer(answer, scope.firstDay);
  const rows = value?.rows ?? [];
  const today = localDay(useNow(60_000));
  // A day that has not come was logged by a wrong clock, and the chart would end on it.
  const days = rows.flatMap(({ day }) => (day && day <= today ? day : []));
  const last = firstDay === undefined ? (days.at(-1) ?? today) : today;
  const { period, names } = barsFor(
    firstDay ?? days[0] ?? last,
    last,
    isPeriod(by) ? by : "day",
    firstDay !== undefined,
  );
  const labels = axisLabels(period, names, today);
  const rowsByName = Map.groupBy(rows, ({ day }) => PERIOD_OF[period](day ?? last));
  const { of, format } = MEASURES[measure];
  const sumOf = (some: UsageRow[] = []): number => some.reduce((sum, row) => sum + of(row), 0);
  const totalText = (some: UsageRow[] = []): string =>
    measure === "cost" ? (costText(sumCosts(some)) ?? "cost unknown") : format(sumOf(some));
  const top = countScaleFor(Math.max(1, ...names.map((name) => sumOf(rowsByName.get(name)))));
  const withCalls = names.filter((name) => rowsByName.has(name));
  const { current, setCurrent, onKeyDown } = useRovingFocus(withCalls.length);

  function bar(name: string): ReactNode {
    const own = rowsByName.get(name);
    const label = labels.has(name) && <span className="chart-date" data-date={labels.get(name)} />;
    if (!own)
      return (
        <div key={name} className="chart-day">
          {label}
        </div>
      );
    const stopped = Map.groupBy(own, ({ status }) =>
      status === "aborted" || status === "failed" ? status : "other",
    );
    const parts = (["failed", "aborted"] as const).filter((status) => sumOf(stopped.get(status)) > 0);
    const description = `${nameOf(period, name)}: ${[totalText(own), ...parts.map((status) => `${totalText(stopped.get(status))} ${status}`)].join(", ")}`;
    return (
      <button
        key={name}
        type="button"
        className="chart-day"
        aria-label={description}
        title={description}
        tabIndex={name === withCalls[current] ? 0 : -1}
        onFocus={() => setCurrent(withCalls.indexOf(name))}
        onClick={() => pick(period, name)}
      >
        <span className="usage-column" style={{ height: `${(100 * sumOf(own)) / top}%` }}>
          {parts.map((status) => (
            <span
              key={status}
              data-status={status}
              style={{ height: `${(100 * sumOf(stopped.get(status))) / sumOf(own)}%` }}
            />
          ))}
        </span>
        {label}
      </button>
    );
  }

  return (
    <>
      <div className="usage-bar usage-legend">
        <Choice
          label={`By ${period}`}
          options={{ cost: "Cost", tokens: "Tokens" }}
          value={measure}
          onChange={(next) => useUsage.setState({ measure: next })}
        />
        <p>
          <span data-status="aborted">Aborted loops</span>
          <span data-status="failed">Failed loops</span>
        </p>
      </div>
      <div
        className="chart usage-chart"
        role="toolbar"
        aria-label={`Usage by ${period}`}
        onKeyDown={onKeyDown}
      >
        <div className="chart-scales" aria-hidden>
          <b />
          <span data-mark={format(top).replace(".00", "")} />
          <span data-mark={format(top / 2).replace(".00", "")} />
        </div>
        {names.map(bar)}
      </div>
    </>
  );
}
