import "./rows.css";
import { memo, type ReactNode } from "react";
import { handFocusBack } from "../../app/pane-focus.ts";
import { useLoop } from "../../store/page.ts";
import { rowOf } from "../layout/row-key.ts";
import { useReadingState } from "../reading.ts";
import { ItemRow } from "./ItemRow.tsx";
import { LoopEnding, LoopHeading, StepsLine } from "./LoopRows.tsx";
import type { RowFacts } from "./row-facts.ts";

type Props = RowFacts & { index: number };

export const HistoryRow = memo(function HistoryRow({ index, ...facts }: Props): ReactNode {
  const isCursor = useReadingState((state) => state.cursor === facts.rowKey);
  const row = rowOf(facts.rowKey);
  const loop = useLoop(facts.sessionKey, Math.max(0, row.loop));

  return (
    <div
      ref={handFocusBack}
      className="history-row"
      tabIndex={-1}
      data-index={index}
      data-row={facts.rowKey}
      data-status={facts.status}
      data-cursor={isCursor || undefined}
      data-abandoned={(row.loop >= 0 && loop?.abandoned) || undefined}
    >
      {row.kind === "item" && <ItemRow {...facts} address={row} />}
      {row.kind === "heading" && <LoopHeading {...facts} index={row.loop} loop={loop} />}
      {row.kind === "steps" && <StepsLine {...facts} index={row.loop} loop={loop} />}
      {row.kind === "ending" && <LoopEnding {...facts} index={row.loop} loop={loop} />}
      {row.kind === "context-start" && (
        <p
          className="history-context-start"
          title="Nothing above this line is loaded in full when the agent resumes"
        >
          The working context starts here
        </p>
      )}
    </div>
  );
});
