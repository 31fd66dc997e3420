import "./usage.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { sentTokens } from "../../shared/model/sum-tokens.ts";
import type { Usage } from "../../shared/model/usage.ts";
import { costNote } from "../../shared/text/cost-text.ts";
import { formatNumber, formatTokens } from "../../shared/text/format-count.ts";
import { handFocusBack } from "../app/pane-focus.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { HomePage } from "../overview/HomePage.tsx";
import { useCatalog } from "../store/catalog.ts";
import { useWorkRevision } from "../store/use-work-revision.ts";
import { Button } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { Choice } from "../ui/form.tsx";
import { ProblemNotice } from "../ui/Notice.tsx";
import { useNow } from "../ui/use-now.ts";
import { CostFigure } from "./CostFigure.tsx";
import { nameOf } from "./names.ts";
import { PriceNotices } from "./Prices.tsx";
import { Quotas } from "./Quotas.tsx";
import { UsageChart } from "./UsageChart.tsx";
import { UsageRows } from "./UsageRows.tsx";
import { dropPick, groupBy, GROUPINGS, orderOf, RANGES, scopeOf, useUsage } from "./usage-state.ts";
import { useLastAnswer } from "../ipc/use-last-answer.ts";
import { LostCaches, ThrownAway } from "./Waste.tsx";

const FIRST_ROWS = 31;
const MORE_ROWS = 100;
const { machine: _machine, ...ONE_MACHINES_GROUPINGS } = GROUPINGS;

export function UsageView(): ReactNode {
  const state = useUsage();
  const { range, by, picks, limit = FIRST_ROWS } = state;
  const scope = scopeOf(state, useNow(60_000));
  const revision = useWorkRevision();
  const answer = useAnswer("usage", { ...scope, by: [by], ...orderOf(by, state), limit }, revision);
  const hasMachines = useCatalog(({ machines }) => machines.length > 0);
  const { value: usage, asked: shownBy = by } = useLastAnswer(answer, by);

  return (
    <HomePage className="usage">
      <div className="usage-bar">
        <h1>Usage</h1>
        {picks.map((one) => (
          <Chip key={one.dimension} pressed title="Show all again" onClick={() => dropPick(one)}>
            {nameOf(one.dimension, one.value)} <X />
          </Chip>
        ))}
        <Choice
          label="Range"
          options={RANGES}
          value={range}
          onChange={(next) => useUsage.setState({ range: next })}
        />
      </div>
      {answer.problem && <ProblemNotice problem={answer.problem} />}
      {usage?.rowCount === 0 && (
        <p className="usage-none">
          No model calls {range === "all" ? "are logged" : "in this range"}. Some agents log no token counts.
          {range !== "all" && (
            <Button ref={handFocusBack} onClick={() => useUsage.setState({ range: "all" })}>
              Show all time
            </Button>
          )}
        </p>
      )}
      {usage && usage.rowCount > 0 && (
        <>
          <section className="overview-box">
            <Totals usage={usage} />
            <UsageChart scope={scope} revision={revision} />
          </section>
          <PriceNotices unpriced={usage.unpricedModels} />
          <section className="overview-box">
            <div className="usage-bar overview-box-title">
              <Choice
                label="Group by"
                options={
                  hasMachines || by === "machine" ? GROUPINGS : (ONE_MACHINES_GROUPINGS as typeof GROUPINGS)
                }
                value={by}
                onChange={groupBy}
              />
            </div>
            <UsageRows
              usage={usage}
              by={shownBy}
              onMore={() => useUsage.setState({ limit: limit + MORE_ROWS })}
            />
          </section>
          <div className="usage-pair">
            <ThrownAway usage={usage} />
            <LostCaches scope={scope} revision={revision} />
          </div>
        </>
      )}
      <Quotas revision={revision} />
    </HomePage>
  );
}

function Totals({ usage: { total } }: { usage: Usage }): ReactNode {
  const sent = sentTokens(total.tokens);
  return (
    <div className="chart-totals usage-totals">
      <p>
        <b>
          <CostFigure cost={total} />
        </b>
      </p>
      {total.calls > 0 && (
        <p>
          <b>{formatNumber(total.calls)}</b> {total.calls === 1 ? "call" : "calls"}
        </p>
      )}
      {sent > 0 && (
        <p>
          <b>{formatTokens(sent)}</b> tokens in, {Math.floor((100 * total.tokens.cacheRead) / sent)}% from the
          cache
        </p>
      )}
      {total.calls > 0 && (
        <p>
          <b>{formatTokens(total.tokens.output)}</b> {sent > 0 ? "out" : "tokens out"}
        </p>
      )}
      <p className="usage-basis">{costNote({ ...total, unpricedModels: undefined })}</p>
    </div>
  );
}
