import type { ReactNode } from "react";
import { quotaWindowText } from "../../shared/text/cost-text.ts";
import { inert } from "../../shared/text/inert.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { OverviewBox } from "../overview/OverviewBox.tsx";
import { formatMoment } from "../ui/format-time.ts";
import { useNow } from "../ui/use-now.ts";
import { nameOf } from "./names.ts";

export function Quotas({ revision }: { revision: number }): ReactNode {
  const quotas = useAnswer("quotas", {}, revision).value ?? [];
  const now = useNow(60_000);
  if (quotas.length === 0) return null;
  return (
    <OverviewBox title="Quotas">
      <div className="usage-quotas">
        {quotas.map((quota) => {
          const { source, name, usedPercent, resetsAt, at } = quota;
          const hasReset = resetsAt !== null && resetsAt <= now;
          const label = `${name === source ? nameOf("source", source) : inert(name)}, ${quotaWindowText(quota)}`;
          return (
            <div key={label}>
              <span>{label}</span>
              <b>{hasReset ? "Has reset" : `${Math.round(usedPercent)}% used`}</b>
              <progress aria-label={label} max={100} value={hasReset ? 0 : usedPercent} />
              <span className="usage-faint">
                {hasReset ? `${Math.round(usedPercent)}% used on` : "As of"} {formatMoment(at)}
                {resetsAt !== null && (
                  <>
                    {" · "}
                    <span>
                      {hasReset ? "reset" : "resets"} {formatMoment(resetsAt)}
                    </span>
                  </>
                )}
              </span>
            </div>
          );
        })}
      </div>
    </OverviewBox>
  );
}
