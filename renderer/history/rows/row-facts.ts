import { ITEM_LETTERS } from "../../../shared/model/item.ts";
import type { SessionDetail } from "../../../shared/model/session.ts";
import type { Status } from "../../../shared/model/status.ts";
import { lettersOf } from "../layout/lay-out.ts";
import { type RowKey, rowOf } from "../layout/row-key.ts";

/** Plain values, so that a change to the session redraws only the rows that it touches. */
export type RowFacts = {
  sessionKey: string;
  project: string | null;
  rowKey: RowKey;
  /** Undefined before the first loop. */
  status: Status | undefined;
  /** The loop's letters; for an item, only its own. */
  letters: string;
  /** It proves why its loop stopped. An error's notice stays closed, since the loop's ending quotes it. */
  startsOpen: boolean;
  subAgents: number;
};

export function rowFacts(detail: SessionDetail, rowKey: RowKey): RowFacts {
  const row = rowOf(rowKey);
  const loop = detail.loops[row.loop];
  const letters = lettersOf(detail, row.loop);
  const own = row.kind === "item" ? letters.charAt(row.item) : letters;
  const isEvidence = row.kind === "item" && loop?.status !== "running" && loop?.evidence === row.item;
  return {
    sessionKey: detail.summary.key,
    project: detail.summary.project,
    rowKey,
    status: loop?.status,
    letters: own,
    startsOpen: isEvidence && own !== ITEM_LETTERS.errorNotice,
    subAgents: loop?.childKeys?.length ?? 0,
  };
}
