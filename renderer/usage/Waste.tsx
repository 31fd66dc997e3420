import type { ReactNode } from "react";
import { sumCosts } from "../../shared/model/sum-costs.ts";
import type { LostCaches as Losses, Usage } from "../../shared/model/usage.ts";
import { costText, formatDollars, lostCacheText } from "../../shared/text/cost-text.ts";
import { formatCount, formatTokens } from "../../shared/text/format-count.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { OverviewBox } from "../overview/OverviewBox.tsx";
import { ShownTitle } from "../session/ShownTitle.tsx";
import { useSession } from "../store/catalog.ts";
import { select } from "../store/selection.ts";
import { CostFigure } from "./CostFigure.tsx";
import { nameOf } from "./names.ts";
import { pick, type UsageScope } from "./usage-state.ts";
import { useLastAnswer } from "../ipc/use-last-answer.ts";

const LOST_CACHE_LOOPS = 6;

export function ThrownAway({ usage: { thrownAway, total } }: { usage: Usage }): ReactNode {
  const sum = sumCosts(thrownAway);
  const usd = sum.costUsd ?? 0;
  const share = total.costUsd
    ? `${costText(sum)}, ${((100 * usd) / total.costUsd).toFixed(1)}% of the cost`
    : "";
  return (
    <Box
      title="Thrown away"
      remark={usd > 0 && share}
      none="No failed, aborted or abandoned loop made a call."
    >
      {thrownAway.map((row) => (
        <button key={row.cause} type="button" onClick={() => pick("cause", row.cause ?? null)}>
          <span className="truncate">
            {nameOf("cause", row.cause)} <span className="usage-faint">{formatCount(row.calls, "call")}</span>
          </span>
          <CostFigure cost={row} />
        </button>
      ))}
    </Box>
  );
}

export function LostCaches({ scope, revision }: { scope: UsageScope; revision: number }): ReactNode {
  const lost = useLastAnswer(useAnswer("lostCaches", { ...scope, limit: LOST_CACHE_LOOPS }, revision)).value;
  const remark = lost && lost.loopCount > 0 && `${extraText(lost)} in ${formatCount(lost.loopCount, "loop")}`;
  return (
    <Box
      title="Lost caches"
      remark={remark}
      none={lost && "No loop paid again for a context that had been cached."}
    >
      {lost?.loops.map((loss) => <LostCacheRow key={`${loss.key}:${loss.loop}`} loss={loss} />) ?? []}
    </Box>
  );
}

function extraText({ extraUsd, tokens }: Pick<Losses, "extraUsd" | "tokens">): string {
  return extraUsd === null ? `${formatTokens(tokens)} tokens` : `~${formatDollars(extraUsd)} extra`;
}

function LostCacheRow({ loss }: { loss: Losses["loops"][number] }): ReactNode {
  const session = useSession(loss.key);
  return (
    <button type="button" onClick={() => select({ key: loss.key, loop: loss.loop })}>
      <span className="usage-two-lines">
        {session && <ShownTitle session={session} />}
        <span className="truncate usage-faint">
          Loop {loss.loop + 1}: {lostCacheText(loss)}
        </span>
      </span>
      {loss.extraUsd !== null && <span>~{formatDollars(loss.extraUsd)}</span>}
    </button>
  );
}

type BoxProps = { title: string; remark: ReactNode; none: ReactNode; children: ReactNode[] };

function Box({ title, remark, none, children }: BoxProps): ReactNode {
  return (
    <OverviewBox title={title} remark={remark} aria-label={title}>
      <div className="usage-list">
        {children.length > 0 ? children : <p className="usage-faint">{none}</p>}
      </div>
    </OverviewBox>
  );
}
